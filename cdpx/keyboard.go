package cdpx

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/wire"
)

// longestTyped bounds the characters sent key by key, at a few milliseconds each.
const longestTyped = 5000

// Typing describes text to enter.
type Typing struct {
	Text   string
	Secret Secret // entered in place of Text; for Fill only
	Clear  bool   // empty the field first
	Submit bool   // press Enter afterwards
}

// Type sends text key by key to an element, or to whatever has the focus if l is zero.
func (p *Page) Type(ctx context.Context, l Locator, typing Typing, options ActionOptions) (Outcome, error) {
	if count := len([]rune(typing.Text)); count > longestTyped {
		return Outcome{}, fault.New(fault.InvalidArgument, "%d characters are too many to type key by key; the limit is %d", count, longestTyped).
			Then("Use browser_fill, which enters any amount at once.")
	}
	return p.act(ctx, options, func(ctx context.Context, a *action) error {
		el, f, err := a.focusForTyping(ctx, l)
		if err != nil {
			return err
		}
		a.touchedField(f)
		if typing.Clear && (f.Value != "" || f.Drawn) {
			if err := a.clear(ctx, el, f); err != nil {
				return err
			}
		}
		if err := a.typeText(ctx, el.doc, typing.Text); err != nil || !typing.Submit {
			return err
		}
		return a.submit(ctx)
	})
}

func (a *action) focusForTyping(ctx context.Context, l Locator) (el element, f field, err error) {
	if !l.IsZero() {
		err = a.attempt(ctx, l, func(located element) (err error) {
			if el, f, err = a.fieldAt(ctx, located); err != nil {
				return err
			}
			return a.focus(ctx, el, f, "end")
		})
		return el, f, err
	}
	if el, err = a.beginAtFocus(ctx); err != nil {
		return el, f, err
	}
	if el.id == 0 {
		return el, f, fault.New(fault.InvalidArgument, "nothing has the focus, so the text would go nowhere").Then("Pass the uid of the field to type into.")
	}
	return a.fieldAt(ctx, el)
}

// PressKey presses a key or chord on an element, or on whatever has the focus if
// l is zero. If the focus moves, it also returns the label of what has it then.
func (p *Page) PressKey(ctx context.Context, l Locator, chord keys.Chord, options ActionOptions) (outcome Outcome, focused string, err error) {
	outcome, err = p.act(ctx, options, func(ctx context.Context, a *action) (err error) {
		var el element
		if l.IsZero() {
			el, err = a.beginAtFocus(ctx)
		} else {
			err = a.attempt(ctx, l, func(located element) error {
				el = located
				return a.focus(ctx, el, field{}, "")
			})
		}
		if err != nil {
			return err
		}
		if el.id != 0 && chord.Key.Text != "" {
			_, f, _ := a.fieldAt(ctx, el) // the press itself will meet any fault
			a.touchedField(f)
		}
		a.afterReport = func(ctx context.Context) {
			if now, err := a.focused(ctx); err == nil && now.id != 0 && now.ref() != el.ref() {
				focused = now.label
			}
		}
		return a.press(ctx, el.doc, chord)
	})
	return outcome, focused, err
}

// focused returns the element that has the focus, through frames. Its id is 0 if only a document has it.
func (p *Page) focused(ctx context.Context) (element, error) {
	d, err := p.mainDocument(ctx)
	for err == nil {
		var f *found
		if f, err = run[*found](ctx, d, "describeFocus"); err != nil || f == nil {
			break
		}
		inner := peek(p, func() *document {
			if frame := p.frames.byID[d.frameAt[f.ID]]; frame != nil {
				return frame.doc
			}
			return nil
		})
		if inner == nil {
			f.doc = d
			return element{doc: d, id: f.ID, label: p.identify(*f).Label()}, nil
		}
		d = inner
	}
	return element{doc: d}, err
}

func (a *action) beginAtFocus(ctx context.Context) (element, error) {
	if _, err := a.look(ctx); err != nil {
		return element{}, err
	}
	el, err := a.focused(ctx)
	if err != nil {
		return element{}, err
	}
	if el.id != 0 {
		a.outcome.Touches = append(a.outcome.Touches, a.touch(ctx, el, Locator{}))
	}
	return el, a.begin(ctx, el)
}

// focus gives el the keyboard once a person could reach it. caret is "all", "end" or "".
func (a *action) focus(ctx context.Context, el element, f field, caret string) error {
	if f.ReadOnly {
		return readOnly(el)
	}
	if _, err := a.aimAt(ctx, el, true); err != nil {
		return err
	}
	if err := a.begin(ctx, el); err != nil {
		return err
	}
	took, err := run[bool](ctx, el.doc, "focusOn", el.id, caret)
	if err != nil || took {
		return err
	}
	if caret != "" {
		// Some editors keep a hidden field, and focus it when they are clicked.
		if err := a.click(ctx, el, Press{}); err != nil {
			return err
		}
		if now, err := a.focused(ctx); err != nil || now.id != 0 {
			return err
		}
	}
	return fault.New(fault.NotActionable, "%s does not take the keyboard focus", el.label).
		Then("Pass the uid of a field, or click this element first and repeat the call without one.")
}

func (a *action) submit(ctx context.Context) error {
	if err := a.pause(ctx); err != nil {
		return err
	}
	return a.pressNamed(ctx, nil, "Enter")
}

// pressNamed presses one of skiff's own chords, which always parse.
func (a *action) pressNamed(ctx context.Context, d *document, name string) error {
	chord, err := keys.Parse(name)
	if err != nil {
		return err
	}
	return a.press(ctx, d, chord)
}

// isMac reports whether the browser runs on macOS, which may not be where skiff does.
func (p *Page) isMac(ctx context.Context, d *document) (bool, error) {
	if p.onMac == nil {
		mac, err := run[bool](ctx, d, "isMac")
		if err != nil {
			return false, err
		}
		p.onMac = &mac
	}
	return *p.onMac, nil
}

// press sends a chord's events at once, so that a dialog in between cannot leave a key down.
// d is any live document; without one, macOS gets no editing commands.
func (a *action) press(ctx context.Context, d *document, chord keys.Chord) error {
	commands := chord.Commands()
	if len(commands) > 0 && d != nil {
		mac, err := a.isMac(ctx, d)
		if err != nil {
			return err
		}
		if mac {
			chord = chord.OnMac()
		} else {
			commands = nil
		}
	} else {
		commands = nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.acted = true
	var replies []wire.Reply[cdp.Empty]
	send := func(down bool, key keys.Key, held int, commands []string) {
		event := input.DispatchKeyEventParams{
			Type: "keyUp", Modifiers: int64(held), Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: int64(key.KeyCode), Location: int64(key.Location),
		}
		if key.Location == keys.LocationNumpad {
			event.IsKeypad = new(true)
		}
		if down {
			event.Type, event.Text, event.UnmodifiedText, event.Commands = "keyDown", key.Text, key.Text, commands
		}
		replies = append(replies, wire.Send(a.session, input.DispatchKeyEvent, event))
	}
	held := 0
	for _, modifier := range chord.Modifiers {
		held |= modifier.Bit()
		send(true, modifier, held, nil)
	}
	shift := 0
	if chord.Key.Shifted {
		shift = keys.Shift
	}
	send(true, chord.Key, held|shift|chord.Key.Bit(), commands)
	send(false, chord.Key, held|shift, nil)
	for _, modifier := range slices.Backward(chord.Modifiers) {
		held &^= modifier.Bit()
		send(false, modifier, held, nil)
	}
	return answers(ctx, replies)
}

// typeText presses a key for each character. One that no key types arrives as an input method would send it.
func (a *action) typeText(ctx context.Context, d *document, text string) error {
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		var err error
		if key, ok := keys.ForRune(r); ok {
			err = a.press(ctx, nil, keys.Chord{Key: key})
		} else {
			err = a.insertText(ctx, string(r))
		}
		// A page may move the focus or the caret in a timer of its own, and a person is never faster than that.
		if err == nil {
			staying, stop := a.whileStaying(ctx)
			err = d.do(staying, "nextTask")
			stop()
			err = unless(err != nil && a.movedOn(d, err), err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *action) insertText(ctx context.Context, text string) error {
	a.acted = true
	_, err := ask(ctx, a.session, input.InsertText, input.InsertTextParams{Text: text})
	return err
}
