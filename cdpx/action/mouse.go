package action

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

// Press describes a click.
type Press struct {
	Button    string // left if empty, middle or right
	Count     int    // 2 for a double click; 1 if zero
	Modifiers int    // bits of package keys
}

// Click clicks an element once a person could.
func Click(ctx context.Context, r *read.Reader, l locate.Locator, press Press, options Options) (Outcome, error) {
	l.ToClick = true
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.Attempt(ctx, l, func(el read.Element) error {
			// The options of a native select are drawn outside the page, where no mouse event goes.
			if n := el.Node(); n == nil || n.Role == "option" {
				if handled, err := clickNativeOption(ctx, a, el, press); handled || err != nil {
					return err
				}
			}
			return a.Click(ctx, el, press)
		})
	})
}

// Hover moves the mouse onto an element, and leaves it there.
func Hover(ctx context.Context, r *read.Reader, l locate.Locator, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.Attempt(ctx, l, func(el read.Element) error {
			at, err := a.AimAt(ctx, el, false)
			if err == nil {
				err = a.Begin(ctx, el)
			}
			if err != nil {
				return err
			}
			a.Acted = true
			return moveMouse(ctx, a.Reader, at.Point, a.Page.Mouse.Held)
		})
	})
}

// Click presses and releases on el, or returns an obstacle with nothing pressed.
func (a *Action) Click(ctx context.Context, el read.Element, press Press) error {
	return a.guarded(ctx, el, func(at cdpx.Point) error { return a.pressAt(ctx, at, press) })
}

// guarded moves the mouse onto el and runs press there, while the page's side
// makes sure that the press lands on el or on nothing.
func (a *Action) guarded(ctx context.Context, el read.Element, press func(cdpx.Point) error) error {
	at, err := a.AimAt(ctx, el, true)
	if err != nil {
		return err
	}
	if a.Force {
		if err := cmp.Or(moveMouse(ctx, a.Reader, at.Point, 0), a.Begin(ctx, el)); err != nil {
			return err
		}
		return press(at.Point)
	}
	for d, id := el.Doc, el.ID; d != nil; d, id = d.Outer, 0 {
		defer d.Post("liftGuard")
		if err := d.Do(ctx, "watchPointer", id); err != nil {
			return err
		}
	}
	// A move is delivered with the next frame, which also shows whether el stands still.
	if err := moveMouse(ctx, a.Reader, at.Point, 0); err != nil {
		return err
	}
	if _, err := el.CheckIn(ctx, el.Doc, "armGuard", at.local, at.Scrolled); err != nil {
		return err
	}
	if err := a.Begin(ctx, el); err != nil {
		return err
	}
	staying, stop := a.Page.Loading.WhileStaying(ctx)
	defer stop()
	actedBefore := a.Acted
	if err := press(at.Point); err != nil {
		return err
	}
	verdict, err := cdpx.Run[string](staying, el.Doc, "liftGuard")
	if err != nil || verdict == "hit" {
		return el.Doc.IgnoreMovedOn(err)
	}
	for d := el.Doc.Outer; d != nil && verdict == ""; d = d.Outer {
		if verdict, err = cdpx.Run[string](ctx, d, "liftGuard"); err != nil {
			return err
		}
	}
	if verdict == "missed" {
		a.Acted = actedBefore // the guard swallowed it
		return el.Obstacle("moving")
	}
	return pressLost(a, el)
}

// moveMouse moves with the given buttons down. With none, it also ends a script's hold on any.
func moveMouse(ctx context.Context, r *read.Reader, to cdpx.Point, buttons int64) error {
	r.Page.Mouse = cdpx.Mouse{At: to, Held: r.Page.Mouse.Held & buttons}
	event := input.DispatchMouseEventParams{Type: "mouseMoved", X: to.X, Y: to.Y, Button: "none"}
	if buttons != 0 {
		event.Button = []input.MouseButton{"left", "right", "middle"}[bits.TrailingZeros64(uint64(buttons))]
		event.Buttons, event.Force = buttons, PressedForce
	}
	return cdpx.Command(ctx, r.Page, input.DispatchMouseEvent, event)
}

// PressedForce is the pressure that a mouse reports while a button is down.
const PressedForce = 0.5

func (press Press) event(at cdpx.Point, down bool, count int) input.DispatchMouseEventParams {
	button := cmp.Or(press.Button, "left")
	event := input.DispatchMouseEventParams{
		Type: "mouseReleased", X: at.X, Y: at.Y, Button: input.MouseButton(button), ClickCount: int64(count), Modifiers: int64(press.Modifiers),
	}
	if down {
		event.Type, event.Force = "mousePressed", PressedForce
		event.Buttons = press.bit()
	}
	return event
}

// bit returns the button as MouseEvent.buttons has it.
func (press Press) bit() int64 {
	return map[string]int64{"left": 1, "right": 2, "middle": 4}[cmp.Or(press.Button, "left")]
}

// pressAt sends all of a click's events at once, so that a dialog in between cannot leave the button down.
func (a *Action) pressAt(ctx context.Context, at cdpx.Point, press Press) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.Acted = true
	var replies []wire.Reply[cdp.Empty]
	for count := 1; count <= max(press.Count, 1); count++ {
		replies = append(replies,
			wire.Send(a.Page.Session(), input.DispatchMouseEvent, press.event(at, true, count)),
			wire.Send(a.Page.Session(), input.DispatchMouseEvent, press.event(at, false, count)))
	}
	return cdpx.Answers(ctx, replies)
}

// pressLost explains a press that no document saw. While a request waits for an HTTP password, the
// browser's prompt takes all input. CDP does not show that prompt, and it closes only with the request.
func pressLost(a *Action, el read.Element) error {
	requests, _ := a.Page.Network.Requests()
	if !slices.ContainsFunc(requests, func(r network.Request) bool { return r.Status == nil && !r.Failed && !r.Finished }) {
		return fault.New(fault.NotActionable, "the press did not reach %s; something outside its document took it", el.Label).
			Then("Take a snapshot to see what happened before you repeat the call.")
	}
	a.Page.Loading.Stop()
	return fault.New(fault.NotActionable, "the press did not reach %s, perhaps because the browser was asking for an HTTP password "+
		"for part of the page; loading was stopped, which closes such a prompt", el.Label).
		Then("Take a snapshot, and repeat the call if nothing happened.")
}
