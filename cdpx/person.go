package cdpx

import (
	"context"
	"regexp"
	"runtime"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/wire"
)

// Person passes on the input of someone who is viewing a tab. Like input at the browser's own
// window, it takes no turn, aims at nothing and is not recorded. A blocked page drops it.
type Person struct{ page *Page }

// Person returns the tab as a viewer works it.
func (p *Page) Person() Person { return Person{p} }

// Pointing is one event of a person's mouse.
type Pointing struct {
	Type      string  `json:"type"` // mouseMoved, mousePressed, mouseReleased or mouseWheel
	X         float64 `json:"x"`    // as a share of the picture's width
	Y         float64 `json:"y"`
	Button    string  `json:"button"`
	Buttons   int64   `json:"buttons"`
	Count     int64   `json:"count"`
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
	Modifiers int64   `json:"modifiers"`
}

// Keystroke is one event of a person's keyboard, in the terms of their own browser.
type Keystroke struct {
	Down      bool   `json:"down"`
	Key       string `json:"key"`
	Code      string `json:"code"`
	Text      string `json:"text"`
	KeyCode   int64  `json:"keyCode"`
	Location  int64  `json:"location"`
	Modifiers int64  `json:"modifiers"`
}

// Point moves, presses or releases the mouse, or turns its wheel.
func (h Person) Point(ctx context.Context, m Pointing) error {
	at := h.page.screencast.onPage(Point{m.X, m.Y})
	event := input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventType(m.Type), X: at.X, Y: at.Y,
		Button: input.MouseButton(m.Button), Buttons: m.Buttons, ClickCount: m.Count, Modifiers: m.Modifiers,
	}
	if m.Buttons != 0 {
		event.Force = pressedForce
	}
	if m.Type == "mousePressed" || m.Type == "mouseReleased" {
		return deliver(ctx, h.page, input.DispatchMouseEvent, event)
	}
	// The rest are answered once a frame, so waiting for each would fall behind the hand.
	if err := peek(h.page, h.page.blocker); err != nil {
		return err
	}
	command := cdp.Command[wheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}
	wire.Post(h.page.session, command, wheelParams{event, m.DeltaX, m.DeltaY})
	return nil
}

// wheelParams sends a delta of zero too: the browser refuses a wheel event that lacks either.
type wheelParams struct {
	input.DispatchMouseEventParams

	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}

// Strike presses or releases a key.
func (h Person) Strike(ctx context.Context, k Keystroke) error {
	event := input.DispatchKeyEventParams{
		Type: "keyUp", Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Location: k.Location, Modifiers: k.Modifiers,
	}
	if k.Down {
		event.Type, event.Text, event.UnmodifiedText = "keyDown", k.Text, k.Text
		if runtime.GOOS == "darwin" { // asking the page would need the tab's turn
			event.Commands = k.chord().Commands()
		}
	}
	return deliver(ctx, h.page, input.DispatchKeyEvent, event)
}

func (k Keystroke) chord() keys.Chord {
	chord := keys.Chord{Key: keys.Key{Code: k.Code}}
	for _, modifier := range []keys.Key{{Key: "Alt"}, {Key: "Control"}, {Key: "Meta"}, {Key: "Shift"}} {
		if k.Modifiers&int64(modifier.Bit()) != 0 {
			chord.Modifiers = append(chord.Modifiers, modifier)
		}
	}
	return chord
}

// Insert enters text that was pasted or composed.
func (h Person) Insert(ctx context.Context, text string) error {
	return deliver(ctx, h.page, input.InsertText, input.InsertTextParams{Text: text})
}

// Answer closes the dialog with that id, if it is still open. The tab's list of dialogs does not get the text.
func (h Person) Answer(ctx context.Context, id string, accept bool, text string) error {
	d := h.page.OpenDialog()
	if d == nil || d.ID != id {
		return nil
	}
	if learn := h.page.options.OnSecret; learn != nil && asksForSecret().MatchString(d.Message) {
		learn(SecretEdit{Kind: "password", Value: text})
	}
	_, err := ask(ctx, h.page.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
	return err
}

var asksForSecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(pass ?(word|phrase|code)|code|pin|token|key|secret)\b`)
})

// deliver waits until the page has taken an event, since a key could otherwise overtake the click before it.
func deliver[P any](ctx context.Context, p *Page, command cdp.Command[P, cdp.Empty], params P) error {
	ctx, stop := p.until(ctx, p.blocker)
	defer stop()
	_, err := ask(ctx, p.session, command, params)
	return err
}
