package screen

import (
	"context"
	"runtime"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/wire"
)

// Input passes on the input of someone who is viewing a tab. Like input at the browser's own
// window, it takes no turn, aims at nothing and is not recorded. A blocked page drops it.
type Input struct {
	tab        *cdpx.Page
	screencast *Screencast
}

// Input returns the way into the tab for those who view it.
func (c *Screencast) Input() Input { return Input{c.tab, c} }

// MouseEvent is one event of a person's mouse.
type MouseEvent struct {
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

// Swipe is a finger's move, in shares of the picture's sides.
type Swipe struct {
	From cdpx.Point `json:"from"` // where it came down
	By   cdpx.Point `json:"by"`   // since the last Swipe
}

// KeyEvent is one event of a person's keyboard, in the terms of their own browser.
type KeyEvent struct {
	Down      bool   `json:"down"`
	Key       string `json:"key"`
	Code      string `json:"code"`
	Text      string `json:"text"`
	KeyCode   int64  `json:"keyCode"`
	Location  int64  `json:"location"`
	Modifiers int64  `json:"modifiers"`
}

// Mouse moves, presses or releases the mouse, or turns its wheel.
func (in Input) Mouse(ctx context.Context, m MouseEvent) error {
	at := in.screencast.onPage(cdpx.Point{X: m.X, Y: m.Y})
	event := input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventType(m.Type), X: at.X, Y: at.Y,
		Button: input.MouseButton(m.Button), Buttons: m.Buttons, ClickCount: m.Count, Modifiers: m.Modifiers,
	}
	if m.Buttons != 0 {
		event.Force = action.PressedForce
	}
	if m.Type == "mousePressed" || m.Type == "mouseReleased" {
		return deliver(ctx, in.tab, input.DispatchMouseEvent, event)
	}
	// The rest are answered once a frame, so waiting for each would fall behind the hand.
	if err := in.tab.Blocked(); err != nil {
		return err
	}
	wire.Post(in.tab.Session(), action.DispatchWheel, action.WheelParams{DispatchMouseEventParams: event, DeltaX: m.DeltaX, DeltaY: m.DeltaY})
	return nil
}

// Swipe scrolls what is under the finger along with it.
func (in Input) Swipe(ctx context.Context, s Swipe) error {
	by := in.screencast.onPage(s.By)
	return in.Mouse(ctx, MouseEvent{Type: "mouseWheel", X: s.From.X, Y: s.From.Y, Button: "none", DeltaX: -by.X, DeltaY: -by.Y})
}

// Key presses or releases a key.
func (in Input) Key(ctx context.Context, k KeyEvent) error {
	event := input.DispatchKeyEventParams{
		Type: "keyUp", Key: k.Key, Code: k.Code, WindowsVirtualKeyCode: k.KeyCode, Location: k.Location, Modifiers: k.Modifiers,
	}
	if k.Down {
		event.Type, event.Text, event.UnmodifiedText = "keyDown", k.Text, k.Text
		if runtime.GOOS == "darwin" { // asking the page would need the tab's turn
			event.Commands = k.chord().Commands()
		}
	}
	return deliver(ctx, in.tab, input.DispatchKeyEvent, event)
}

func (k KeyEvent) chord() keys.Chord {
	chord := keys.Chord{Key: keys.Key{Code: k.Code}}
	for _, modifier := range []keys.Key{{Key: "Alt"}, {Key: "Control"}, {Key: "Meta"}, {Key: "Shift"}} {
		if k.Modifiers&int64(modifier.Bit()) != 0 {
			chord.Modifiers = append(chord.Modifiers, modifier)
		}
	}
	return chord
}

// Insert enters text that was pasted or composed.
func (in Input) Insert(ctx context.Context, text string) error {
	return deliver(ctx, in.tab, input.InsertText, input.InsertTextParams{Text: text})
}

// Answer closes the dialog with that id, if it is still open.
func (in Input) Answer(ctx context.Context, id string, accept bool, text string) error {
	return in.tab.Dialogs.AnswerForPerson(ctx, id, accept, text)
}

// Step goes back (-1) or forward (+1) in the tab's history, if there is such a page. It does not wait for the page.
func (in Input) Step(ctx context.Context, by int) error {
	history, err := in.tab.Loading.History(ctx)
	if err != nil {
		return err
	}
	if to := history.Beside(by); to != nil {
		wire.Post(in.tab.Session(), page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: to.ID})
	}
	return nil
}

// Reload loads the page again, unless that would send a form a second time. It does not wait for the page.
func (in Input) Reload(ctx context.Context) error {
	err := action.CheckNoRepost(ctx, in.tab)
	if err == nil {
		wire.Post(in.tab.Session(), page.Reload, page.ReloadParams{})
	}
	return err
}

// deliver waits until the page has taken an event, since a key could otherwise overtake the click before it.
func deliver[P any](ctx context.Context, tab *cdpx.Page, command cdp.Command[P, cdp.Empty], params P) error {
	ctx, stop := tab.WhileUnblocked(ctx)
	defer stop()
	return cdpx.Command(ctx, tab, command, params)
}
