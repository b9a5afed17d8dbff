package action

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

// PressKey presses a key or chord on an element, or on whatever has the focus if
// l is zero. If the focus moves, it also returns the label of what has it then.
func PressKey(ctx context.Context, r *read.Reader, l locate.Locator, chord keys.Chord, options Options) (Outcome, string, error) {
	var focused string
	edits := r.Page.SecretEdits()
	outcome, err := Run(ctx, r, options, func(ctx context.Context, a *Action) (err error) {
		var el read.Element
		if l.IsZero() {
			el, err = a.BeginAtFocus(ctx)
		} else {
			err = a.Attempt(ctx, l, func(located read.Element) error {
				el = located
				return a.Focus(ctx, el, read.Field{}, "")
			})
		}
		if err != nil {
			return err
		}
		a.afterReport = func(ctx context.Context) error {
			if now, err := a.Reader.Focused(ctx); err == nil && now.ID != 0 && now.Ref() != el.Ref() {
				focused = now.Label
			}
			return nil
		}
		edits = a.Page.SecretEdits()
		return a.press(ctx, el.Doc, chord)
	})
	// Chrome can answer a key before it passes on the page's news of the edit, but not the calls that settle the page.
	if r.Page.SecretEdits() > edits {
		outcome.noteSecret()
	}
	return outcome, focused, err
}

// Focus gives an element the keyboard, with no click.
func Focus(ctx context.Context, r *read.Reader, l locate.Locator, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.Attempt(ctx, l, func(el read.Element) error {
			err := a.Focus(ctx, el, read.Field{}, "")
			a.Acted = err == nil
			return err
		})
	})
}

// BeginAtFocus is Begin for whatever has the focus.
func (a *Action) BeginAtFocus(ctx context.Context) (read.Element, error) {
	if _, err := a.Look(ctx); err != nil {
		return read.Element{}, err
	}
	el, err := a.Reader.Focused(ctx)
	if err != nil {
		return read.Element{}, err
	}
	if el.ID != 0 {
		a.outcome.Targets = append(a.outcome.Targets, a.Describe(ctx, el, locate.Locator{}))
	}
	return el, a.Begin(ctx, el)
}

// Focusing is what came of moving the focus. It mirrors the results in focus.js.
type Focusing struct {
	Taken    bool `json:"taken"`    // the element has the focus
	Moved    bool `json:"moved"`    // what had it before has it no longer
	Answered bool `json:"answered"` // the page redrew something, or set a timer
}

// OfferFocus offers el the keyboard once a person could reach it. caret is "all", "end" or "".
func (a *Action) OfferFocus(ctx context.Context, el read.Element, f read.Field, caret string) (Focusing, error) {
	if f.ReadOnly {
		return Focusing{}, ReadOnly(el)
	}
	// A form's later fields need only one round trip, unless something is in the way.
	if el.Doc.Frame.IsMain() && slices.Contains(a.Worlds(), el.Doc.World) {
		focus, err := cdpx.Run[*Focusing](ctx, el.Doc, "aimAndOfferFocus", el.ID, a.needsFor(el, true), caret)
		if err := el.Doc.IgnoreMovedOn(err); err != nil {
			return Focusing{}, err
		}
		if focus != nil {
			return *focus, a.Begin(ctx, el)
		}
	}
	if _, err := a.AimAt(ctx, el, true); err != nil {
		return Focusing{}, err
	}
	if err := a.Begin(ctx, el); err != nil {
		return Focusing{}, err
	}
	return cdpx.Run[Focusing](ctx, el.Doc, "offerFocus", el.ID, caret)
}

// Focus is OfferFocus for an element that must take it.
func (a *Action) Focus(ctx context.Context, el read.Element, f read.Field, caret string) error {
	if focus, err := a.OfferFocus(ctx, el, f, caret); err != nil || focus.Taken {
		return err
	}
	return Unfocusable(el)
}

// Unfocusable is the failure to give el the keyboard.
func Unfocusable(el read.Element) error {
	return fault.New(fault.NotActionable, "%s does not take the keyboard focus", el.Label).
		Then("Pass the uid of a field, or click this element first and repeat the call without one.")
}

// PressNamed presses one of skiff's own chords, which always parse.
func (a *Action) PressNamed(ctx context.Context, d *read.Document, name string) error {
	chord, err := keys.Parse(name)
	if err != nil {
		return err
	}
	return a.press(ctx, d, chord)
}

// press sends a chord's events at once, so that a dialog in between cannot leave a key down.
// d is any live document; without one, macOS gets no editing commands.
func (a *Action) press(ctx context.Context, d *read.Document, chord keys.Chord) error {
	var commands []string
	if editing := chord.Commands(); len(editing) > 0 && d != nil {
		mac, err := d.IsMac(ctx)
		if err != nil {
			return err
		}
		if mac {
			chord, commands = chord.OnMac(), editing
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.Acted = true
	var replies []wire.Reply[cdp.Empty]
	send := func(down bool, key keys.Key, held int, commands []string) {
		event := input.DispatchKeyEventParams{
			Type: "keyUp", Modifiers: int64(held), Key: key.Key, Code: key.Code,
			WindowsVirtualKeyCode: int64(key.KeyCode), Location: int64(key.Location),
		}
		if key.Location == keys.LocationNumpad {
			event.IsKeypad = new(true)
		}
		if down {
			event.Type, event.Text, event.UnmodifiedText, event.Commands = "keyDown", key.Text, key.Text, commands
		}
		replies = append(replies, wire.Send(a.Page.Session(), input.DispatchKeyEvent, event))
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
	return cdpx.Answers(ctx, replies)
}

// TypeText presses a key for each character. One that no key types arrives as an input method would send it.
func (a *Action) TypeText(ctx context.Context, d *read.Document, text string) error {
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		var err error
		if key, ok := keys.ForRune(r); ok {
			err = a.press(ctx, nil, keys.Chord{Key: key})
		} else {
			err = a.InsertText(ctx, string(r))
		}
		// A page may move the focus or the caret in a timer of its own, and a person is never faster than that.
		if err == nil {
			staying, stop := a.Page.Loading.WhileStaying(ctx)
			err = d.Do(staying, "nextTask")
			stop()
			err = d.IgnoreMovedOn(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// InsertText enters text at once, as an input method would. Like a phone's keyboard it then releases
// a key with no name, since many filters, counters and checks read their field only on keyup.
func (a *Action) InsertText(ctx context.Context, text string) error {
	const inputMethodKey = 229
	a.Acted = true
	if err := cdpx.Command(ctx, a.Page, input.InsertText, input.InsertTextParams{Text: text}); err != nil || !a.watch.keysUp {
		return err
	}
	release := input.DispatchKeyEventParams{Type: "keyUp", Key: "Unidentified", WindowsVirtualKeyCode: inputMethodKey}
	return cdpx.Command(ctx, a.Page, input.DispatchKeyEvent, release)
}

// ReadOnly is the failure to enter anything into el.
func ReadOnly(el read.Element) error {
	return fault.New(fault.NotActionable, "%s is read-only", el.Label).
		Then("Click it to see whether it opens a picker, or use the control that sets it.")
}
