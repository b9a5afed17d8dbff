package act

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Forms is a family of tools.
var Forms = call.NewFamily("Forms", fillForm, formAudit)

// mostFormFields bounds the fields of one call.
const mostFormFields = 500

type formField struct {
	UID      string   `json:"uid"`
	Label    string   `json:"label"`
	Selector string   `json:"selector" arg:"rare"`
	Value    any      `json:"value"`
	Values   []string `json:"values" arg:"rare" desc:"Several options"`
	Secret   string   `json:"secret"`
	Kind     string   `json:"kind" enum:"text,textarea,select,radio,checkbox,contenteditable" arg:"rare"`
}

// hasList reports whether values is the answer. A client that sends every property leaves it empty beside value.
func (f formField) hasList() bool { return len(f.Values) > 0 || f.Values != nil && f.Value == nil }

// values returns the field's value as text, and whether it was a list.
func (f formField) values() (texts []string, isList bool, err error) {
	if f.hasList() {
		return f.Values, true, nil
	}
	items, isList := f.Value.([]any)
	if !isList {
		items = []any{f.Value}
	}
	for _, item := range items {
		switch item.(type) {
		case string, bool, json.Number:
			texts = append(texts, fmt.Sprint(item))
		default:
			name := cmp.Or(f.UID, f.Selector, f.Label)
			return nil, false, fault.New(fault.InvalidArgument, "the value for %q is not text, a number, a boolean or a list of them", name).
				Then("Correct it and repeat the call; nothing was filled.")
		}
	}
	return texts, isList, nil
}

type fillFormArgs struct {
	Fields    []formField `json:"fields" arg:"required"`
	TimeoutMs int         `json:"timeoutMs" clamp:"1000,300000" arg:"rare"`
}

type fillFormResult struct {
	Count   int           `json:"count"`
	OK      int           `json:"ok"`
	Failed  int           `json:"failed"`
	Results []fieldResult `json:"results,omitempty"`
	page.Effects
}

type fieldResult struct {
	OK       bool   `json:"ok"`
	Via      string `json:"via,omitempty"`
	UID      string `json:"uid,omitempty"`
	Label    string `json:"label,omitempty"`
	Selector string `json:"selector,omitempty"`
	Kind     string `json:"kind,omitempty"`
	page.ReadBack
	Unverified bool       `json:"unverified,omitempty"` // it was set, but could not be read back
	Code       fault.Code `json:"code,omitempty"`
	Error      string     `json:"error,omitempty"`
	Next       string     `json:"next,omitempty"`
}

var fillForm = call.Tool[fillFormArgs, fillFormResult]{
	Name:    "browser.fill_form",
	Summary: `Fill many fields by uid or label. value: text, an option, "true" or "false".`,
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"fields":[{"label":"Email","value":"ada@example.org"},{"uid":"ax-9","value":"true"}]}`,
	Deadline: func(a fillFormArgs) time.Duration {
		const usualField = 10 * time.Second
		return time.Minute + time.Duration(min(len(a.Fields), mostFormFields))*max(call.Milliseconds(a.TimeoutMs), usualField)
	},
	Run: func(ctx context.Context, env *call.Env, a fillFormArgs) (fillFormResult, error) {
		fields, err := a.formFields(env)
		if err != nil {
			return fillFormResult{}, err
		}
		outcome, filled, err := form.FillAll(ctx, env.Reader, fields, page.Options(env, a.TimeoutMs))
		result := fillFormResult{Count: len(fields), Effects: page.Report(env, outcome)}
		for i, fared := range filled {
			entry := a.Fields[i].result(fared, env.Settings.Compat)
			if entry.OK {
				result.OK++
			}
			if env.Settings.Compat || !entry.OK || entry.Altered || entry.Unverified {
				result.Results = append(result.Results, entry)
			}
		}
		result.Failed = result.Count - result.OK
		if err == nil && result.OK == 0 && !outcome.Interrupted() && !env.Settings.Compat {
			err = allFailed(result.Results)
		}
		return result, err
	},
	Note: func(n notebook.Call, a fillFormArgs, _ fillFormResult) {
		for _, on := range n.Targets {
			field := a.Fields[on.Field]
			values, _, _ := field.values() // none for a secret
			switch {
			case on.Checked != nil && *on.Checked:
				n.On(on, flowfile.Step{Action: flowfile.Check})
			case on.Checked != nil:
				n.On(on, flowfile.Step{Action: flowfile.Uncheck})
			case on.Chosen:
				n.On(on, flowfile.Step{Action: flowfile.Select, Values: append([]string{}, values...)})
			default:
				n.Entry(on, strings.Join(values, ", "), flowfile.Step{Action: flowfile.Fill, Secret: field.Secret})
			}
		}
	},
}

// allFailed is the failure of a form in which no field was set. It has the first field's code and next step.
func allFailed(fields []fieldResult) error {
	const mostNamed = 10
	var reasons []string
	for _, field := range fields[:min(len(fields), mostNamed)] {
		reasons = append(reasons, field.Error)
	}
	if more := len(fields) - len(reasons); more > 0 {
		reasons = append(reasons, fmt.Sprintf("and %d more", more))
	}
	return fault.New(fields[0].Code, "no field was filled: %s", strings.Join(reasons, "; ")).Then("%s", fields[0].Next)
}

func (a fillFormArgs) formFields(env *call.Env) ([]form.Entry, error) {
	if len(a.Fields) == 0 || len(a.Fields) > mostFormFields {
		return nil, fault.New(fault.InvalidArgument, "fields has %d entries", len(a.Fields)).
			Then("Pass from 1 to %d in one call.", mostFormFields)
	}
	fields := make([]form.Entry, len(a.Fields))
	for i, f := range a.Fields {
		if f.hasList() && f.Value != nil && f.Value != "" {
			return nil, fault.New(fault.InvalidArgument, "fields[%d] has both value and values", i).
				Then("Pass only one of them; nothing was filled.")
		}
		empty := len(f.Values) == 0 && (f.Value == nil || f.Value == "")
		secret, err := secretOr(env, f.Secret, fmt.Sprintf("fields[%d].value", i), f.Value != nil || f.hasList(), empty)
		if err != nil {
			return nil, err
		}
		if secret != nil {
			f.Value = ""
		}
		values, isList, err := f.values()
		if err != nil {
			return nil, err
		}
		at := page.Target{UID: f.UID, Selector: f.Selector}.Locator(env)
		fields[i] = form.Entry{Locator: at, Label: f.Label, Kind: f.Kind, Values: values, List: isList, Secret: secret}
	}
	return fields, nil
}

func (f formField) result(fared form.Result, compat bool) fieldResult {
	entry := fieldResult{UID: f.UID, Label: f.Label, Selector: f.Selector}
	if compat {
		entry.Kind = cmp.Or(f.Kind, contractKind(fared.Kind))
	}
	switch {
	case !fared.Reached:
		entry.Code, entry.Error = fault.DialogOpen, "not reached"
	case fault.Is(fared.Err, fault.DialogOpen):
		entry.Code, entry.Error = fault.DialogOpen, "a dialog opened while it was being set"
		entry.Next = "Answer the dialog, check this field, and send those not reached again."
	case fault.Is(fared.Err, fault.Paused):
		entry.Code, entry.Error = fault.Paused, "the page paused while it was being set"
		entry.Next = "Resume, check this field, and send those not reached again."
	case fared.Err != nil:
		failure := fault.From(fared.Err)
		entry.Code, entry.Error, entry.Next = failure.Code, failure.Message, failure.Next
		entry.ReadBack = readBackOf(fared.Filled)
	default:
		entry.OK, entry.ReadBack, entry.Unverified = true, readBackOf(fared.Filled), fared.Unread
		if compat {
			entry.Via = f.via(fared.ByQuestion)
		}
	}
	return entry
}

func (f formField) via(byQuestion bool) string {
	switch {
	case f.UID != "":
		return "uid"
	case f.Selector != "":
		return "selector"
	case byQuestion:
		return "label+role"
	}
	return "label"
}

// contractKind returns the contract's word for a kind of field.
func contractKind(kind string) string {
	switch kind {
	case "select", "radio", "checkbox":
		return kind
	case "combobox":
		return "select"
	case "editor":
		return "contenteditable"
	}
	return "text"
}

type formAuditArgs struct {
	MaxItems         int  `json:"maxItems" default:"200" clamp:"1,1000"`
	IncludeSelectors bool `json:"includeSelectors" default:"true"`
	MaxLabelChars    int  `json:"maxLabelChars" default:"180" clamp:"20,500"`
	call.OnTab
}

type formAuditResult struct {
	URL          string         `json:"url"`
	Title        string         `json:"title"`
	MissingCount int            `json:"missingCount"`
	Missing      []auditedField `json:"missing"`
	InvalidCount int            `json:"invalidCount,omitempty"`
	Invalid      []auditedField `json:"invalid,omitempty"`
}

type auditedField struct {
	UID       string `json:"uid"`
	Kind      string `json:"kind"`
	Label     string `json:"label"`
	Selector  string `json:"selector,omitempty"`
	FrameID   string `json:"frameId,omitempty"`
	GroupName string `json:"groupName,omitempty"`
	Message   string `json:"message,omitempty"`
}

var formAudit = call.Tool[formAuditArgs, formAuditResult]{
	Name:    "browser.form_audit",
	Summary: "List empty required fields and rejected values.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a formAuditArgs) (formAuditResult, error) {
		problems, err := form.Audit(ctx, env.Reader, a.IncludeSelectors)
		info := env.Page.Info()
		result := formAuditResult{URL: info.URL, Title: info.Title, Missing: []auditedField{}}
		for _, p := range problems {
			list, count := &result.Invalid, &result.InvalidCount
			if p.Missing {
				list, count = &result.Missing, &result.MissingCount
			}
			if *count++; *count <= a.MaxItems {
				*list = append(*list, auditedField{
					UID: p.UID, Kind: p.Kind, Label: budget.Label(p.Label, a.MaxLabelChars), Selector: p.Selector,
					FrameID: strings.TrimPrefix(p.Frame, cdpx.MainFrame), GroupName: p.GroupName, Message: budget.Label(p.Message, page.LongestEcho),
				})
			}
		}
		if max(result.MissingCount, result.InvalidCount) > a.MaxItems {
			env.Warn("Only the first %d are listed. Fill those and audit again, or raise maxItems.", a.MaxItems)
		}
		return result, err
	},
}
