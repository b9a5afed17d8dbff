package sites

import (
	"context"
	"strconv"
	"unicode/utf8"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/extract/sites"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// GoogleForms is a family of tools.
var GoogleForms = call.NewFamily("Google Forms",
	googleAudit, googleSetText, googleSetDropdown, googleSetCheckbox, googleSetRadio, googleSetGrid)

type googleAuditArgs struct {
	MaxQuestions   int `json:"maxQuestions" default:"200" clamp:"1,500"`
	MaxAnswerChars int `json:"maxAnswerChars" default:"400" clamp:"20,2000"`
	call.OnTab
}

type googleAuditResult struct {
	URL             string            `json:"url"`
	Title           string            `json:"title"`
	Count           int               `json:"count"`
	UnansweredCount int               `json:"unansweredCount"` // of the required questions
	Missing         []string          `json:"missing"`
	Questions       []auditedQuestion `json:"questions"`
}

type auditedQuestion struct {
	Index    int    `json:"index"`
	Title    string `json:"title"`
	Type     string `json:"type"`
	Required bool   `json:"required,omitempty"`
	Answered bool   `json:"answered"`
	Answer   any    `json:"answer"`
}

var googleAudit = call.Tool[googleAuditArgs, googleAuditResult]{
	Name:    "forms.google_audit",
	Summary: "List a Google form's questions and answers.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a googleAuditArgs) (googleAuditResult, error) {
		var questions []sites.Question
		var recognised bool
		err := watchSite(ctx, env, layoutPatience, func(shown sites.Page) bool {
			questions, recognised = shown.Questions()
			return recognised
		})
		if err == nil && !recognised {
			err = unrecognised(googleForm)
		}
		info := env.Page.Info()
		result := googleAuditResult{URL: info.URL, Title: info.Title, Missing: []string{}, Questions: []auditedQuestion{}}
		for i, q := range questions {
			answer, complete := q.Answer(func(text string) string { return budget.Label(text, a.MaxAnswerChars) })
			if q.Required && !complete {
				result.Missing = append(result.Missing, q.Title)
			}
			if i < a.MaxQuestions {
				result.Questions = append(result.Questions, auditedQuestion{i + 1, q.Title, q.Type, q.Required, complete, answer})
			}
		}
		if len(questions) > a.MaxQuestions {
			env.Warn("Only %d of %d questions are listed, though missing covers all. Raise maxQuestions for the rest.",
				a.MaxQuestions, len(questions))
		}
		result.Count, result.UnansweredCount = len(result.Questions), len(result.Missing)
		return result, err
	},
}

// googleSetter declares a tool that finds a question and answers it.
func googleSetter[A interface {
	find(context.Context, *call.Env) (*answering, error)
}, R any](name, summary, example string, answer func(context.Context, *answering, A) (R, error)) call.Tool[A, R] {
	return call.Tool[A, R]{
		Name: name, Summary: summary, Example: example, Effect: call.ChangesPage, Tab: call.QueuedTab,
		Run: func(ctx context.Context, env *call.Env, a A) (none R, err error) {
			q, err := a.find(ctx, env)
			if err != nil {
				return none, err
			}
			return answer(ctx, q, a)
		},
	}
}

type googleTextArgs struct {
	asked
	Value string `json:"value" arg:"required"`
}

type googleTextResult struct {
	answered
	ValueLength  int `json:"valueLength"`
	ActualLength int `json:"actualLength"`
	page.ReadBack
}

var googleSetText = googleSetter("forms.google_set_text", "Answer a text, date or time question.", `{"question":"Name","value":"Ada"}`,
	func(ctx context.Context, q *answering, a googleTextArgs) (googleTextResult, error) {
		held, err := q.write(ctx, a.Value)
		result := googleTextResult{
			answered: q.result("filled", held), ValueLength: utf8.RuneCountInString(a.Value),
			ActualLength: utf8.RuneCountInString(q.Text()),
		}
		if !held && !q.effects.Interrupted() {
			result.ReadBack = page.ReadBack{Altered: true, Actual: new(budget.Label(q.Text(), page.LongestEcho))}
		}
		return result, err
	})

type googleOptionArgs struct {
	asked
	Option string `json:"option" arg:"required"`
}

type googleDropdownResult struct {
	answered
	Option         string   `json:"option" reply:"echo"`
	Chosen         *string  `json:"chosen"`
	SelectedLabels []string `json:"selectedLabels"`
}

var googleSetDropdown = googleSetter("forms.google_set_dropdown", "Answer a dropdown question.", `{"question":"Country","option":"Peru"}`,
	func(ctx context.Context, q *answering, a googleOptionArgs) (googleDropdownResult, error) {
		held, err := q.pick(ctx, a.Option)
		result := googleDropdownResult{answered: q.result("selected", held), Option: a.Option, SelectedLabels: q.Chosen()}
		if len(result.SelectedLabels) > 0 {
			result.Chosen = &result.SelectedLabels[0]
		}
		return result, err
	})

type googleCheckboxArgs struct {
	googleOptionArgs
	Checked bool `json:"checked" default:"true"`
}

type googleCheckboxResult struct {
	answered
	Option  string `json:"option" reply:"echo"`
	Desired bool   `json:"desired" reply:"echo"`
	Before  string `json:"before"`
	After   string `json:"after"`
}

var googleSetCheckbox = googleSetter("forms.google_set_checkbox", "Set a question's checkbox.",
	`{"question":"Skills","option":"Go"}`,
	func(ctx context.Context, q *answering, a googleCheckboxArgs) (googleCheckboxResult, error) {
		before, after, err := q.tick(ctx, a.Option, a.Checked, sites.Checkboxes, sites.CheckboxGrid)
		return googleCheckboxResult{
			q.result("set", after == a.Checked), a.Option, a.Checked, strconv.FormatBool(before), strconv.FormatBool(after),
		}, err
	})

type googleRadioResult struct {
	answered
	Option      string `json:"option" reply:"echo"`
	AriaChecked string `json:"ariaChecked"`
}

var googleSetRadio = googleSetter("forms.google_set_radio", "Answer a choice or scale question.", `{"question":"Remote","option":"Yes"}`,
	func(ctx context.Context, q *answering, a googleOptionArgs) (googleRadioResult, error) {
		_, after, err := q.tick(ctx, a.Option, true, sites.Radios, sites.Scale, sites.Grid)
		return googleRadioResult{q.result("selected", after), a.Option, strconv.FormatBool(after)}, err
	})

type googleGridArgs struct {
	asked
	Row    string `json:"row" arg:"required"`
	Column string `json:"column" arg:"required"`
}

type googleGridResult struct {
	answered
	Row         string `json:"row" reply:"echo"`
	Column      string `json:"column" reply:"echo"`
	CellLabel   string `json:"cellLabel"`
	AriaChecked string `json:"ariaChecked"`
}

var googleSetGrid = googleSetter("forms.google_set_grid", "Tick a grid question's cell.",
	`{"question":"Rate","row":"Speed","column":"Good"}`,
	func(ctx context.Context, q *answering, a googleGridArgs) (googleGridResult, error) {
		cell := sites.CellLabel(a.Row, a.Column)
		_, after, err := q.tick(ctx, cell, true, sites.Grid, sites.CheckboxGrid)
		return googleGridResult{q.result("selected", after), a.Row, a.Column, cell, strconv.FormatBool(after)}, err
	})
