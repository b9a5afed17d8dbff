package act

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Keyboard is a family of tools.
var Keyboard = call.NewFamily("Fields and keys", Fill, Type, Press, SelectText, SelectOption, SetInputFiles, Clipboard)

func readBackOf(filled form.Filled) page.ReadBack {
	if !filled.Altered {
		return page.ReadBack{}
	}
	if filled.Value == "" && filled.Length > 0 {
		return page.ReadBack{Altered: true}
	}
	return page.ReadBack{Altered: true, Actual: new(budget.Label(filled.Value, page.LongestEcho))}
}

func warnIfAltered(env *call.Env, filled form.Filled) {
	if filled.Altered {
		env.Warn("The page altered or refused the value: %s does not hold what was entered.", filled.Label)
	}
}

// FillArgs are for Fill.
type FillArgs struct {
	page.Target
	Text   *string `json:"text" alias:"value" arg:"operand"`
	Secret string  `json:"secret" desc:".env key instead of text"`
	Submit bool    `json:"submit"`
	page.Timeout
}

type fillResult struct {
	Status       string `json:"status"`
	TextLength   *int   `json:"textLength,omitempty"` // absent for a secret, as is ActualLength
	Via          string `json:"via,omitempty" reply:"echo"`
	UID          string `json:"uid,omitempty" reply:"echo"`
	ActualLength *int   `json:"actualLength,omitempty"`
	page.ReadBack
	page.Effects
}

// Fill is browser_fill.
var Fill = call.Tool[FillArgs, fillResult]{
	Name:    "browser.fill",
	Summary: "Replace any field's value. submit presses Enter.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-7","text":"kettle","submit":true}`,
	Run: func(ctx context.Context, env *call.Env, a FillArgs) (fillResult, error) {
		text := budget.Or(a.Text, "")
		secret, err := secretOr(env, a.Secret, "text", a.Text != nil, text == "")
		if err != nil {
			return fillResult{}, err
		}
		typing := form.Typing{Text: text, Secret: secret, Submit: a.Submit}
		outcome, filled, err := form.Fill(ctx, env.Reader, a.Locator(env), typing, a.Options(env))
		warnIfAltered(env, filled)
		return fillResult{
			Status: "filled", Via: a.Via(), UID: a.UID,
			TextLength: call.OnlyIf(secret == nil, utf8.RuneCountInString(text)), ActualLength: call.OnlyIf(secret == nil, filled.Length),
			ReadBack: readBackOf(filled), Effects: page.Report(env, outcome),
		}, err
	},
	Note: func(n notebook.Call, a FillArgs, _ fillResult) {
		step := flowfile.Step{Action: flowfile.Fill, Secret: a.Secret, Submit: a.Submit, TimeoutMs: a.TimeoutMs}
		n.Entry(n.Target(0), budget.Or(a.Text, ""), step)
	},
}

// TypeArgs are for Type.
type TypeArgs struct {
	page.Target
	Text   *string `json:"text" arg:"required"` // may be empty
	Clear  bool    `json:"clear" arg:"rare"`
	Submit bool    `json:"submit"`
	page.Timeout
}

type typeResult struct {
	Status     string `json:"status"`
	TextLength int    `json:"textLength"`
	page.Effects
}

// Type is browser_type.
var Type = call.Tool[TypeArgs, typeResult]{
	Name:    "browser.type",
	Summary: "Type key by key at the caret or end, for code boxes and suggestions.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-7","text":"730514"}`,
	Run: func(ctx context.Context, env *call.Env, a TypeArgs) (typeResult, error) {
		outcome, err := form.Type(ctx, env.Reader, a.Locator(env), form.Typing{Text: *a.Text, Clear: a.Clear, Submit: a.Submit}, a.Options(env))
		return typeResult{"typed", utf8.RuneCountInString(*a.Text), page.Report(env, outcome)}, err
	},
	Note: func(n notebook.Call, a TypeArgs, _ typeResult) {
		n.Entry(n.Target(0), *a.Text, flowfile.Step{Action: flowfile.Type, Clear: a.Clear, Submit: a.Submit, TimeoutMs: a.TimeoutMs})
	},
}

// PressArgs are for Press.
type PressArgs struct {
	Key string `json:"key" arg:"required"`
	page.Target
	page.Timeout
}

type pressResult struct {
	Status  string `json:"status"`
	Key     string `json:"key"`
	Focused string `json:"focused,omitempty"` // where the focus went, if it moved
	page.Effects
}

// Press is browser_press.
var Press = call.Tool[PressArgs, pressResult]{
	Name:    "browser.press",
	Aliases: []string{"browser.press_key"},
	Summary: "Press a key, like Enter or Control+a.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"key":"Shift+Tab"}`,
	Run: func(ctx context.Context, env *call.Env, a PressArgs) (pressResult, error) {
		chord, err := keys.Parse(a.Key)
		if err != nil {
			return pressResult{}, err
		}
		outcome, focused, err := action.PressKey(ctx, env.Reader, a.Locator(env), chord, a.Options(env))
		return pressResult{"pressed", chord.String(), focused, page.Report(env, outcome)}, err
	},
	Note: func(n notebook.Call, a PressArgs, _ pressResult) {
		key := strings.TrimPrefix(a.Key, "Shift+")
		isCharacter := utf8.RuneCountInString(key) == 1 || strings.HasPrefix(key, "Key") || strings.HasPrefix(key, "Digit")
		if isCharacter && n.Target(0).Secret {
			n.Skip("press of a character in a secret field")
			return
		}
		n.OnFirstIf(a.Given(), flowfile.Step{Action: flowfile.Press, Key: a.Key, TimeoutMs: a.TimeoutMs})
	},
}

// SelectTextArgs are for SelectText.
type SelectTextArgs struct {
	UID        string `json:"uid"`
	Text       string `json:"text" arg:"required"`
	Selector   string `json:"selector" arg:"hidden"`
	Caret      string `json:"caret" enum:"before,after"`
	Occurrence int    `json:"occurrence" clamp:"0,1000"`
	page.ByLocator
	page.Timeout
}

func (a SelectTextArgs) scope() page.Target {
	return page.Target{UID: a.UID, Selector: a.Selector, ByLocator: a.ByLocator}
}

type selectTextResult struct {
	Status string `json:"status"`
	At     string `json:"at"`
	page.Effects
}

// SelectText is browser_select_text.
var SelectText = call.Tool[SelectTextArgs, selectTextResult]{
	Name:    "browser.select_text",
	Summary: "Select words, or put the caret by them, for browser_type.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-7","text":"noon sharp"}`,
	Run: func(ctx context.Context, env *call.Env, a SelectTextArgs) (selectTextResult, error) {
		want := form.Selection{Text: a.Text, Caret: a.Caret, Occurrence: a.Occurrence}
		outcome, line, err := form.SelectText(ctx, env.Reader, a.scope().Locator(env), want, a.Options(env))
		result := selectTextResult{Status: "selected", At: line, Effects: page.Report(env, outcome)}
		if a.Caret != "" {
			result.Status = "caret-" + a.Caret
		}
		return result, err
	},
	Note: func(n notebook.Call, a SelectTextArgs, _ selectTextResult) {
		step := flowfile.Step{Action: flowfile.SelectText, Text: a.Text, Caret: a.Caret, Occurrence: a.Occurrence, TimeoutMs: a.TimeoutMs}
		n.OnFirstIf(a.scope().Given(), step)
	},
}

// SelectOptionArgs are for SelectOption.
type SelectOptionArgs struct {
	UID      string   `json:"uid"`
	Selector string   `json:"selector" arg:"rare"`
	Values   []string `json:"values" alias:"value" arg:"required"`
	page.ByLocator
	page.Timeout
}

type selectOptionResult struct {
	Status   string `json:"status"`
	Selected string `json:"selected"`
	page.ReadBack
	page.Effects
}

// SelectOption is browser_select_option.
var SelectOption = call.Tool[SelectOptionArgs, selectOptionResult]{
	Name:    "browser.select_option",
	Summary: "Choose by label or value in a native or custom select.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-8","values":["Peru"]}`,
	Run: func(ctx context.Context, env *call.Env, a SelectOptionArgs) (selectOptionResult, error) {
		list := page.Target{UID: a.UID, Selector: a.Selector, ByLocator: a.ByLocator}
		outcome, filled, err := form.SelectOptions(ctx, env.Reader, list.Locator(env), a.Values, a.Options(env))
		warnIfAltered(env, filled)
		return selectOptionResult{"selected", budget.Label(filled.Value, page.LongestEcho), readBackOf(filled), page.Report(env, outcome)}, err
	},
	Note: func(n notebook.Call, a SelectOptionArgs, _ selectOptionResult) {
		n.On(n.Target(0), flowfile.Step{Action: flowfile.Select, Values: a.Values, TimeoutMs: a.TimeoutMs})
	},
}

// secretOr checks that a field has either a key or a plain value, named plainName, and returns the key's secret if that is the one.
func secretOr(env *call.Env, key, plainName string, given, empty bool) (secret form.Secret, err error) {
	switch {
	case key == "" && !given:
		err = fault.New(fault.InvalidArgument, "%s is required", plainName).Then("Pass %s, or secret with the key of a stored secret.", plainName)
	case key != "" && given && !empty:
		err = fault.New(fault.InvalidArgument, "%s and secret both give the value", plainName).Then("Pass only one of them.")
	case key != "":
		secret, err = env.Secret(key, "")
	}
	return secret, err
}
