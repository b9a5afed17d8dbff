package sites

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/values"
	"github.com/skiff/skiff/extract/sites"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

const (
	googleForm       = "a Google form"
	questionPatience = 5 * time.Second // for a question to appear, as for any element
	answerPatience   = 2 * time.Second // for the form to show an answer that it was given
)

// asked holds the arguments that name a question of a Google form.
type asked struct {
	Question  string `json:"question" arg:"required"`
	Match     string `json:"match" enum:"contains,exact" default:"contains"`
	TimeoutMs int    `json:"timeoutMs"`
}

// answering is one question while a tool answers it.
type answering struct {
	sites.Question
	env     *call.Env
	options action.Options
	index   int
	effects page.Effects
}

// find waits for the one question that the arguments name.
func (a asked) find(ctx context.Context, env *call.Env) (*answering, error) {
	var questions []sites.Question
	var fitting []int
	var recognised bool
	options := page.Options(env, max(a.TimeoutMs, 0))
	err := watchSite(ctx, env, cmp.Or(options.Timeout, questionPatience), func(shown sites.Page) bool {
		questions, recognised = shown.Questions()
		fitting = sites.Titled(questions, a.Question, a.Match == "contains")
		return len(fitting) > 0
	})
	var titles []string
	for i, q := range questions {
		if len(fitting) == 0 || slices.Contains(fitting, i) {
			titles = append(titles, q.Title)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case !recognised:
		return nil, unrecognised(googleForm)
	case len(fitting) == 0:
		return nil, fault.New(fault.NotFound, "the form has no question %q; it has %s", a.Question, quoteSome(titles)).
			Then("Pass one of those, or go to the section that holds it.")
	case len(fitting) > 1 && !env.Settings.Compat:
		return nil, fault.New(fault.Ambiguous, "%q fits several questions: %s", a.Question, quoteSome(titles)).
			Then("Pass the whole title, or use browser_fill_form with a uid.")
	}
	return &answering{Question: questions[fitting[0]], env: env, options: options, index: fitting[0]}, nil
}

func quoteSome(texts []string) string {
	const most, longest = 30, 60
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, fmt.Sprintf("%q", budget.Label(text, longest)))
	}
	return cmp.Or(strings.Join(bounded.Names(quoted, most, "and %d more"), ", "), "none")
}

// await reads the question again until done holds, and reports whether it came to.
func (q *answering) await(ctx context.Context, done func() bool) (held bool, err error) {
	if q.effects.Interrupted() {
		return false, nil
	}
	err = watchSite(ctx, q.env, answerPatience, func(shown sites.Page) bool {
		// An answer may show or hide other questions.
		questions, _ := shown.Questions()
		same := sites.Titled(questions, q.Title, false)
		if len(same) == 0 {
			return false
		}
		if !slices.Contains(same, q.index) {
			q.index = same[0]
		}
		q.Question = questions[q.index]
		held = done()
		return held
	})
	return held, err
}

// wrongType is the error for a question that another tool answers.
func (q *answering) wrongType() error {
	setter := map[string]string{
		sites.Dropdown: "dropdown", sites.Checkboxes: "checkbox", sites.Radios: "radio", sites.Scale: "radio",
		sites.Grid: "grid", sites.CheckboxGrid: "grid",
	}[q.Type]
	err := fault.New(fault.InvalidArgument, "the question %q is of type %s", q.Title, q.Type)
	if q.Type == sites.Unknown {
		return err.Then("Take a snapshot and use its controls by uid.")
	}
	return err.Then("Use forms_google_set_%s.", cmp.Or(setter, "text"))
}

func (q *answering) noSuchOption(label string) error {
	return fault.New(fault.NotFound, "the question %q has no option %q; it has %s", q.Title, label, quoteSome(q.Labels())).
		Then("Repeat the call with one of its options.")
}

// locator names a control of the question, which has no uid while something hides it.
func (q *answering) locator(uid string) (locate.Locator, error) {
	if uid == "" {
		return locate.Locator{}, fault.New(fault.NotActionable, "the question %q is not on show", q.Title).
			Then("Take a snapshot, and close whatever is in front of it.")
	}
	return locate.Locator{UID: uid}, nil
}

func (q *answering) click(ctx context.Context, uid string, options action.Options) error {
	l, err := q.locator(uid)
	if err != nil {
		return err
	}
	outcome, err := action.Click(ctx, q.env.Reader, l, action.Press{}, options)
	q.effects = page.Report(q.env, outcome)
	return err
}

// tick brings an option to the wanted state, with a click only if it needs one.
func (q *answering) tick(ctx context.Context, label string, wanted bool, types ...string) (before, after bool, err error) {
	if !slices.Contains(types, q.Type) {
		return false, false, q.wrongType()
	}
	choice, found := q.Choice(label)
	if !found {
		return false, false, q.noSuchOption(label)
	}
	if before = choice.Chosen; before == wanted {
		return before, before, nil
	}
	if err := q.click(ctx, choice.UID, q.options); err != nil {
		return before, before, err
	}
	_, err = q.await(ctx, func() bool {
		choice, _ = q.Choice(label)
		return choice.Chosen == wanted
	})
	return before, choice.Chosen, err
}

// pick opens the question's list and clicks an option, unless it is chosen already.
func (q *answering) pick(ctx context.Context, label string) (held bool, err error) {
	if q.Type != sites.Dropdown && q.ListUID == "" {
		return false, q.wrongType()
	}
	choice, _ := q.Choice(label)
	if choice.Chosen {
		return true, nil
	}
	unreported := action.Options{Timeout: q.options.Timeout}
	if !q.ListOpen {
		if err := q.click(ctx, q.ListUID, unreported); err != nil {
			return false, err
		}
	}
	offered, err := q.await(ctx, func() bool {
		choice, _ = q.Choice(label)
		return choice.UID != ""
	})
	if err != nil || q.effects.Interrupted() {
		return false, err
	}
	if !offered && choice.Label == "" {
		return false, cmp.Or(q.closeList(ctx), q.noSuchOption(label))
	}
	if err := q.click(ctx, choice.UID, q.options); err != nil {
		return false, err
	}
	return q.await(ctx, func() bool { return slices.Contains(q.Chosen(), choice.Label) })
}

func (q *answering) closeList(ctx context.Context) error {
	escape, err := keys.Parse("Escape")
	if err == nil && q.ListOpen {
		_, _, err = action.PressKey(ctx, q.env.Reader, locate.Locator{}, escape, action.Options{})
	}
	return err
}

// write enters text into the question's field, or a date or time into its parts, and reports whether all of it held.
func (q *answering) write(ctx context.Context, text string) (held bool, err error) {
	if len(q.Inputs) == 0 {
		return false, q.wrongType()
	}
	parts, half := []string{text}, ""
	if q.Inputs[0].Part != 0 {
		if parts, half, err = q.spread(text); err != nil {
			return false, err
		}
	}
	if half != "" {
		if held, err := q.pick(ctx, half); !held {
			return false, err
		}
	}
	fields := make([]form.Entry, len(parts))
	for i, part := range parts {
		if fields[i].Locator, err = q.locator(q.Inputs[i].UID); err != nil {
			return false, err
		}
		fields[i].Kind, fields[i].Values = "text", []string{part}
	}
	outcome, results, err := form.FillAll(ctx, q.env.Reader, fields, q.options)
	if q.effects = page.Report(q.env, outcome); outcome.Interrupted() {
		return false, nil
	}
	held = true
	for _, result := range results {
		if result.Altered { // a refused value is a status, not an error
			held = false
		} else {
			err = cmp.Or(err, result.Err)
		}
	}
	if err == nil {
		_, err = q.await(ctx, func() bool { return true })
	}
	return held, err
}

// answered opens the result of every setter.
type answered struct {
	Status   string `json:"status"`
	Question string `json:"question"` // the whole title
	page.Effects
}

func (q *answering) result(status string, held bool) answered {
	if !held {
		status = "failed"
	}
	return answered{status, q.Title, q.effects}
}

// spread returns what each field of the question takes of text, and AM or PM if text settles which.
func (q *answering) spread(text string) (parts []string, half string, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return make([]string, len(q.Inputs)), "", nil
	case q.Has(sites.Seconds):
		parts, err = q.spreadDuration(text)
		return parts, "", err
	}
	inputType, layout := "datetime-local", "2006-01-02T15:04"
	if q.Type == sites.Time {
		inputType, layout = "time", "15:04"
	} else if !q.Has(sites.Hour) {
		inputType, layout = "date", time.DateOnly
	}
	plain, err := values.ForInput(inputType, text)
	if err != nil {
		return nil, "", err
	}
	parsed, err := time.Parse(layout, plain)
	if err != nil {
		return nil, "", values.Refusal(inputType, text) // it has seconds
	}
	layouts := map[sites.Part]string{
		sites.WholeDate: time.DateOnly, sites.Year: "2006", sites.Month: "01", sites.Day: "02", sites.Hour: "15", sites.Minute: "04",
	}
	if q.ListUID != "" {
		layouts[sites.Hour] = "03"
		if regexp.MustCompile(`(?i)[ap]\.?m\.?$`).MatchString(text) || parsed.Hour() == 0 || parsed.Hour() > 12 {
			half = parsed.Format("PM")
		} else {
			q.env.Warn("This clock has AM and PM, and stays at %s. To choose, write the time like 9:30 PM.", strings.Join(q.Chosen(), ""))
		}
	}
	for _, input := range q.Inputs {
		parts = append(parts, parsed.Format(layouts[input.Part]))
	}
	return parts, half, nil
}

func (q *answering) spreadDuration(text string) ([]string, error) {
	if !regexp.MustCompile(`^\d+(:[0-5]\d){1,2}$`).MatchString(text) {
		return nil, fault.New(fault.InvalidArgument, "the question %q takes a duration, and %q is none", q.Title, text).
			Then("Write it like 01:30:00.")
	}
	return strings.Split(text+":00", ":")[:3], nil
}
