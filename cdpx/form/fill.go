// Package form enters values into fields of every kind, alone or as a whole form, and reads them back.
package form

import (
	"context"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/values"
)

const (
	// longestRetyped bounds the text that is entered again key by key when a field refuses it whole.
	longestRetyped = 200
	// mostSliderSteps bounds the key presses that move a custom slider.
	mostSliderSteps = 1000
)

// Filled is what a field held when it was read back.
type Filled struct {
	Label   string // of the field
	Kind    string // text, editor, picker, segments, toggle, select, combobox or slider
	Value   string // empty for a password
	Length  int    // in characters
	Altered bool   // the page changed or refused what was entered

	el      read.Element
	former  string // its value before
	wanted  string
	chosen  []option // in a list that the page draws itself
	typedIn bool     // it has the focus, and may take its value only once it is left
	refused bool     // of what was entered, nothing is there
}

// Fill replaces the value of a field of any kind, and reads it back once the page has reacted.
func Fill(ctx context.Context, r *read.Reader, l locate.Locator, typing Typing, options action.Options) (action.Outcome, Filled, error) {
	var filled Filled
	outcome, err := action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) (err error) {
		if filled, err = fill(ctx, a, l, typing); err != nil {
			return err
		}
		verify := func(ctx context.Context) error { return verify(ctx, a, &filled) }
		if !typing.Submit {
			a.AfterSettling = func(ctx context.Context) error {
				if !filled.typedIn {
					return verify(ctx)
				}
				return afterLeaving(ctx, a, filled.el, !filled.el.Doc.Deaf, verify)
			}
			return nil
		}
		if err := a.AwaitReaction(ctx); err != nil {
			return err
		}
		// Submitting often empties the field, so read it first.
		if err := verify(ctx); err != nil {
			return err
		}
		return a.PressNamed(ctx, nil, "Enter")
	})
	return outcome, filled, err
}

// fill enters text into the field that l names. The caller verifies it once the page has reacted.
func fill(ctx context.Context, a *action.Action, l locate.Locator, typing Typing) (filled Filled, err error) {
	err = a.Attempt(ctx, l, func(located read.Element) error {
		el, f, err := fieldToFill(ctx, located, nil)
		if err != nil {
			return err
		}
		filled = Filled{Label: el.Label, Kind: f.Kind, el: el, former: f.Value}
		a.NoteIfSecret(f)
		return enter(ctx, a, &filled, f, typing)
	})
	return filled, err
}

// fieldToFill is FieldUnless, which also goes into a frame whose whole document is an editor.
func fieldToFill(ctx context.Context, located read.Element, known *read.Field) (read.Element, read.Field, error) {
	el, f, err := located.FieldUnless(ctx, known)
	if err != nil || f.Kind != "" || el.FrameContent() == nil {
		return el, f, err
	}
	body := read.Element{Doc: el.FrameContent(), Label: el.Label}
	if body.ID, err = cdpx.Run[int](ctx, body.Doc, "editedBody"); err != nil || body.ID == 0 {
		return el, f, err
	}
	return body.Field(ctx)
}

// enter sets a field as its kind needs, and records the value that it should now report.
func enter(ctx context.Context, a *action.Action, filled *Filled, f read.Field, typing Typing) (err error) {
	switch el, text := filled.el, typing.Text; {
	case typing.Secret != nil:
		filled.wanted, err = enterSecret(ctx, a, el, f, typing.Secret)
		filled.typedIn = true
	case f.Kind == "select" || f.Kind == "combobox" || f.ReadOnly && f.Suggests:
		err = choose(ctx, a, filled, f, []string{text}, awaitOptions)
	case f.ReadOnly:
		err = action.ReadOnly(el)
	case holdsText(f) || f.Placeholder:
		err = enterText(ctx, a, filled, f, typing)
	case f.Kind == "picker":
		filled.wanted, err = pick(ctx, a, el, f, text)
		filled.typedIn = true
	case f.Kind == "segments":
		err = enterSegments(ctx, a, filled, text)
	case f.Kind == "toggle":
		filled.wanted, err = toggle(ctx, a, el, f, text)
	case f.Kind == "slider":
		filled.wanted, err = slide(ctx, a, el, f, text)
	case f.Kind == "file":
		err = fault.New(fault.InvalidArgument, "%s takes files, not text", el.Label).Then("Use browser_set_input_files.")
	default:
		err = notAField(el)
	}
	return err
}

func notAField(el read.Element) error {
	return fault.New(fault.NotActionable, "%s is not a field", el.Label).
		Then("Pass the uid of a textbox, or click this element if it opens one.")
}

func enterText(ctx context.Context, a *action.Action, filled *Filled, f read.Field, typing Typing) error {
	text := strings.ReplaceAll(typing.Text, "\r\n", "\n")
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); f.Type == "number" && text != "" && err != nil {
		return fault.New(fault.InvalidArgument, "%s takes a number, and %s is none", filled.Label, outline.Quote(text)).
			Then("Write digits with a point for decimals and no separators, such as 1234.5.")
	}
	el, f, err := focusField(ctx, a, filled.el, f, "all")
	if err != nil {
		return err
	}
	*filled = Filled{Label: el.Label, Kind: f.Kind, el: el, former: f.Value, wanted: text, typedIn: !f.Drawn}
	switch {
	case !holdsText(f):
		return notAField(el)
	case f.Terminal || f.Kind == "editor" && f.Type == "spinbutton": // the latter is a segment of a date or a time, which counts its keys
		return a.TypeText(ctx, el.Doc, text)
	case f.Kind == "editor":
		return enterInEditor(ctx, a, el, f, text)
	}
	if err := enterInField(ctx, a, el, f, text); err != nil || f.Type != "text" || typing.Submit || !mayBeDate(text) {
		return err
	}
	return commitDate(ctx, a, filled, el.ID)
}

// enterInField replaces the text of an input or a textarea that has the focus.
func enterInField(ctx context.Context, a *action.Action, el read.Element, f read.Field, text string) error {
	// Keys would submit or leave a one-line field at a newline or a tab.
	typeable := len(text) <= longestRetyped && !strings.ContainsAny(text, "\n\t")
	if f.Keyed && typeable || text == "" {
		return retype(ctx, a, el, f, text)
	}
	if f.Type == "textarea" {
		if err := selectAll(ctx, a, el, f); err != nil {
			return err
		}
	}
	if err := a.InsertText(ctx, text); err != nil || !typeable || el.Doc.Deaf {
		return err
	}
	// A mask may drop or scramble text that arrives whole. Mere formatting is no reason to try again.
	_, now, err := el.Field(ctx)
	if err != nil || significant(now.Value) == significant(text) {
		return read.IgnoreObstacle(err)
	}
	return retype(ctx, a, el, now, text)
}

// significant returns the letters and digits of text in lower case.
func significant(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func retype(ctx context.Context, a *action.Action, el read.Element, f read.Field, text string) error {
	if f.Value != "" || f.Type == "number" || f.Type == "textarea" {
		if err := clearField(ctx, a, el, f); err != nil {
			return err
		}
	}
	return a.TypeText(ctx, el.Doc, text)
}

func clearField(ctx context.Context, a *action.Action, el read.Element, f read.Field) error {
	if err := selectAll(ctx, a, el, f); err != nil {
		return err
	}
	return a.PressNamed(ctx, el.Doc, "Backspace")
}

// selectAll selects a field's content. An editor keeps its own selection, and
// may draw only part of its text, so it gets the shortcut that a person would use.
func selectAll(ctx context.Context, a *action.Action, el read.Element, f read.Field) error {
	if f.Kind == "text" && f.Type != "textarea" {
		return el.Doc.Do(ctx, "focusOn", el.ID, "all")
	}
	mac, err := el.Doc.IsMac(ctx)
	if err != nil {
		return err
	}
	shortcut := "Control+a"
	if mac {
		shortcut = "Meta+a"
	}
	if err := a.PressNamed(ctx, el.Doc, shortcut); err != nil || f.Kind != "editor" {
		return err
	}
	return a.AwaitReaction(ctx)
}

func toggle(ctx context.Context, a *action.Action, el read.Element, f read.Field, text string) (string, error) {
	on, err := values.Bool(text)
	if err != nil {
		return "", err
	}
	wanted := strconv.FormatBool(on)
	switch {
	case f.Value == wanted:
		return wanted, el.CheckUsable(ctx)
	case !on && f.Type == "radio":
		return "", fault.New(fault.InvalidArgument, "%s cannot be unchecked by itself", el.Label).Then("Choose another option of its group.")
	}
	return wanted, a.Click(ctx, el, action.Press{})
}

// slide moves a custom slider or spin button with the arrow keys until it is as near the value as it gets.
func slide(ctx context.Context, a *action.Action, el read.Element, f read.Field, text string) (string, error) {
	wanted, err := values.ForInput("range", text)
	if err != nil {
		return "", err
	}
	if err := a.Focus(ctx, el, f, ""); err != nil {
		return "", err
	}
	goal, _ := strconv.ParseFloat(wanted, 64)
	now, _ := strconv.ParseFloat(f.Value, 64)
	// A horizontal slider may know only the sideways arrows, and a spin button only the others.
	arrows := [][2]string{{"ArrowLeft", "ArrowRight"}, {"ArrowDown", "ArrowUp"}}
	if f.Type == "spinbutton" {
		arrows = arrows[1:]
	}
	for step := 0; step < mostSliderSteps && now != goal && len(arrows) > 0; step++ {
		key := arrows[0][1]
		if goal < now {
			key = arrows[0][0]
		}
		if err := a.PressNamed(ctx, nil, key); err != nil {
			return "", err
		}
		before := now
		if now, err = sliderValue(ctx, el, before); err != nil {
			return "", err
		}
		switch {
		case now == before:
			arrows = arrows[1:]
		case math.Abs(goal-now) <= math.Abs(now-before)/2:
			return wanted, nil
		}
	}
	return wanted, nil
}

// sliderValue reads a slider, giving it a frame to move on from before.
func sliderValue(ctx context.Context, el read.Element, before float64) (float64, error) {
	for waited := false; ; waited = true {
		_, f, err := el.Field(ctx)
		now, _ := strconv.ParseFloat(f.Value, 64)
		if err != nil || now != before || waited {
			return now, err
		}
		if err := el.Doc.Do(ctx, "nextFrame"); err != nil {
			return now, err
		}
	}
}
