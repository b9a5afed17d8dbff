package cdpx

import (
	"context"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/values"
)

const (
	// longestRetyped bounds the text that is entered again key by key when a field refuses it whole.
	longestRetyped = 200
	// mostSliderSteps bounds the key presses that move a custom slider.
	mostSliderSteps = 1000
)

// field mirrors Field in fields.js.
type field struct {
	ID       int    `json:"id"`
	Kind     string `json:"kind"`
	Type     string `json:"type"`
	Value    string `json:"value"`
	Secret   bool   `json:"secret"`
	ReadOnly bool   `json:"readonly"`
	Keyed    bool   `json:"keyed"`
	Drawn    bool   `json:"drawn"`
	Partial  bool   `json:"partial"`
	Closed   bool   `json:"closed"`
	Multiple bool   `json:"multiple"`
	Open     bool   `json:"open"`
	Suggests bool   `json:"suggests"`
	Popups   []int  `json:"popups"`
}

// Filled is what a field held when it was read back.
type Filled struct {
	Label   string // of the field
	Kind    string // text, editor, picker, segments, toggle, select, combobox or slider
	Value   string // empty for a password
	Length  int    // in characters
	Altered bool   // the page changed or refused what was entered

	el     element
	wanted string
}

// Fill replaces the value of a field of any kind, and reads it back once the page has reacted.
func (p *Page) Fill(ctx context.Context, l Locator, typing Typing, options ActionOptions) (outcome Outcome, filled Filled, err error) {
	outcome, err = p.act(ctx, options, func(ctx context.Context, a *action) (err error) {
		a.submits = typing.Submit
		if filled, err = a.fill(ctx, l, typing); err != nil {
			return err
		}
		verify := func(ctx context.Context) error { return a.verify(ctx, &filled) }
		if !typing.Submit {
			a.afterSettling = verify
			return nil
		}
		if err := a.pause(ctx); err != nil {
			return err
		}
		// Submitting often empties the field, so read it first.
		if err := verify(ctx); err != nil {
			return err
		}
		return a.pressNamed(ctx, nil, "Enter")
	})
	return outcome, filled, err
}

// fill enters text into the field that l names. The caller verifies it once the page has reacted.
func (a *action) fill(ctx context.Context, l Locator, typing Typing) (filled Filled, err error) {
	err = a.attempt(ctx, l, func(located element) error {
		el, f, err := a.fieldAt(ctx, located)
		if err != nil {
			return err
		}
		filled = Filled{Label: el.label, Kind: f.Kind, el: el}
		a.touchedField(f)
		filled.wanted, err = a.enterTyping(ctx, el, f, typing)
		return err
	})
	return filled, err
}

// fieldAt returns the field that el is, labels or wraps. If there is none, its Kind is empty.
func (p *Page) fieldAt(ctx context.Context, el element) (element, field, error) {
	f, err := run[*field](ctx, el.doc, "inspectField", el.id)
	switch {
	case err != nil && !p.movedOn(el.doc, err):
		return el, field{}, err
	case f == nil:
		return el, field{}, &obstacle{problem: "gone", target: el.label}
	case f.ID != el.id:
		el.id = f.ID
		if n := nodeAt(p.latest, el.ref()); n != nil {
			el.label = n.Label()
		}
	}
	return el, *f, nil
}

// enter sets a field as its kind needs, and returns the value that it should now report.
func (a *action) enter(ctx context.Context, el element, f field, text string) (wanted string, err error) {
	switch {
	case f.Kind == "select" || f.Kind == "combobox" || f.ReadOnly && f.Suggests:
		chosen, err := a.choose(ctx, el, f, []string{text})
		return strings.Join(chosen, ", "), err
	case f.ReadOnly:
		return "", readOnly(el)
	case f.Kind == "text" || f.Kind == "editor":
		return a.enterText(ctx, el, f, text)
	case f.Kind == "picker":
		return a.pick(ctx, el, f, text)
	case f.Kind == "segments":
		return a.enterSegments(ctx, el, text)
	case f.Kind == "toggle":
		return a.toggle(ctx, el, f, text)
	case f.Kind == "slider":
		return a.slide(ctx, el, f, text)
	case f.Kind == "file":
		return "", fault.New(fault.InvalidArgument, "%s takes files, not text", el.label).Then("Use browser_set_input_files.")
	}
	return "", fault.New(fault.NotActionable, "%s is not a field", el.label).Then("Pass the uid of a textbox, or click this element if it opens one.")
}

func readOnly(el element) error {
	return fault.New(fault.NotActionable, "%s is read-only", el.label).Then("Click it to see whether it opens a picker, or use the control that sets it.")
}

func (a *action) enterText(ctx context.Context, el element, f field, text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); f.Type == "number" && text != "" && err != nil {
		return "", fault.New(fault.InvalidArgument, "%s takes a number, and %s is none", el.label, outline.Quote(text)).
			Then("Write digits with a point for decimals and no separators, such as 1234.5.")
	}
	if err := a.focus(ctx, el, f, "all"); err != nil {
		return "", err
	}
	switch {
	case f.Kind == "editor" && f.Type == "spinbutton": // a segment of a date or a time, which counts its keys
		return text, a.typeText(ctx, el.doc, text)
	case f.Kind == "editor":
		return text, a.enterInEditor(ctx, el, f, text)
	}
	if err := a.enterInField(ctx, el, f, text); err != nil || f.Type != "text" || a.submits || !mayBeDate(text) {
		return text, err
	}
	return text, a.commitDate(ctx, el)
}

// enterInField replaces the text of an input or a textarea that has the focus.
func (a *action) enterInField(ctx context.Context, el element, f field, text string) error {
	// Keys would submit or leave a one-line field at a newline or a tab.
	typeable := len(text) <= longestRetyped && !strings.ContainsAny(text, "\n\t")
	if f.Keyed && typeable || text == "" {
		return a.retype(ctx, el, f, text)
	}
	if f.Type == "textarea" {
		if err := a.selectAll(ctx, el, f); err != nil {
			return err
		}
	}
	if err := a.insertText(ctx, text); err != nil || !typeable {
		return err
	}
	// A mask may drop or scramble text that arrives whole. Mere formatting is no reason to try again.
	_, now, err := a.fieldAt(ctx, el)
	if err != nil || significant(now.Value) == significant(text) {
		return unless(isObstacle(err), err)
	}
	return a.retype(ctx, el, now, text)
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

func (a *action) retype(ctx context.Context, el element, f field, text string) error {
	if f.Value != "" || f.Type == "number" || f.Type == "textarea" {
		if err := a.clear(ctx, el, f); err != nil {
			return err
		}
	}
	return a.typeText(ctx, el.doc, text)
}

func (a *action) clear(ctx context.Context, el element, f field) error {
	if err := a.selectAll(ctx, el, f); err != nil {
		return err
	}
	return a.pressNamed(ctx, el.doc, "Backspace")
}

// selectAll selects a field's content. An editor keeps its own selection, and
// may draw only part of its text, so it gets the shortcut that a person would use.
func (a *action) selectAll(ctx context.Context, el element, f field) error {
	if f.Kind == "text" && f.Type != "textarea" {
		return el.doc.do(ctx, "focusOn", el.id, "all")
	}
	mac, err := a.isMac(ctx, el.doc)
	if err != nil {
		return err
	}
	shortcut := "Control+a"
	if mac {
		shortcut = "Meta+a"
	}
	if err := a.pressNamed(ctx, el.doc, shortcut); err != nil || f.Kind != "editor" {
		return err
	}
	return a.pause(ctx)
}

func (a *action) pick(ctx context.Context, el element, f field, text string) (string, error) {
	value, err := values.ForInput(f.Type, text)
	if err != nil {
		return "", err
	}
	if _, err := a.aimAt(ctx, el, true); err != nil {
		return "", err
	}
	if err := a.begin(ctx, el); err != nil {
		return "", err
	}
	a.acted = true
	took, err := run[bool](ctx, el.doc, "pickValue", el.id, value)
	if err == nil && !took {
		return "", values.Refusal(f.Type, text)
	}
	return value, err
}

func (a *action) toggle(ctx context.Context, el element, f field, text string) (string, error) {
	on, err := values.Bool(text)
	if err != nil {
		return "", err
	}
	wanted := strconv.FormatBool(on)
	switch {
	case f.Value == wanted:
		_, err = a.check(ctx, el, el.doc, "checkUsable", el.id)
		return wanted, err
	case !on && f.Type == "radio":
		return "", fault.New(fault.InvalidArgument, "%s cannot be unchecked by itself", el.label).Then("Choose another option of its group.")
	}
	return wanted, a.click(ctx, el, Press{})
}

// slide moves a custom slider or spin button with the arrow keys until it is as near the value as it gets.
func (a *action) slide(ctx context.Context, el element, f field, text string) (string, error) {
	wanted, err := values.ForInput("range", text)
	if err != nil {
		return "", err
	}
	if err := a.focus(ctx, el, f, ""); err != nil {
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
		if err := a.pressNamed(ctx, nil, key); err != nil {
			return "", err
		}
		before := now
		if now, err = a.sliderValue(ctx, el, before); err != nil {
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
func (a *action) sliderValue(ctx context.Context, el element, before float64) (float64, error) {
	for waited := false; ; waited = true {
		_, f, err := a.fieldAt(ctx, el)
		now, _ := strconv.ParseFloat(f.Value, 64)
		if err != nil || now != before || waited {
			return now, err
		}
		if err := el.doc.do(ctx, "nextFrame"); err != nil {
			return now, err
		}
	}
}

// verify reads a field back. A value that is just as asked is left out of the report of changes.
func (a *action) verify(ctx context.Context, filled *Filled) error {
	_, f, err := a.fieldAt(ctx, filled.el)
	if isObstacle(err) {
		a.note("The page replaced %s, so its value could not be read back.", filled.Label)
		filled.Length = len([]rune(filled.wanted))
		return nil
	}
	if err != nil {
		return err
	}
	a.compare(filled, f)
	return nil
}

// compare records whether a field holds what was entered.
func (a *action) compare(filled *Filled, f field) {
	filled.Length = len([]rune(f.Value))
	if !f.Secret {
		filled.Value = f.Value
	}
	switch f.Kind {
	case "combobox":
		return // it shows its choice in ways of its own, which the report of changes tells
	case "editor":
		held := editorHolds(f, filled.wanted)
		if filled.Altered = held == holdsOther; !filled.Altered && (f.Drawn || f.Partial) {
			filled.Length = len([]rune(filled.wanted))
		}
		if held == holdsPart {
			a.note("%s draws only some of its lines, so only those were read back.", filled.Label)
		}
	default:
		// A card's number in groups is still that number, and the reply cannot show it to say so.
		regrouped := f.Secret && f.Type != "password" && significant(f.Value) == significant(filled.wanted)
		filled.Altered = f.Value != filled.wanted && !regrouped
	}
	if !filled.Altered {
		a.quiet[filled.el.ref()] = true
	}
}
