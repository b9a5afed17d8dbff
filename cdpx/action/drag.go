package action

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// dragThreshold is past the distance at which browsers and libraries take a press for a drag.
	dragThreshold = 12
	dragSteps     = 8
	// dropDepth is how many pixels past the target's middle to go.
	// A sortable list swaps only once the pointer has crossed the middle.
	dropDepth = 3
)

// Drag drags one element onto another, for HTML5 and pointer-event dragging alike.
func Drag(ctx context.Context, r *read.Reader, from, to locate.Locator, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		// Check the target first: once the button is down, any failure is half a drag.
		var target read.Element
		if err := a.Attempt(ctx, to, func(el read.Element) error {
			target = el
			_, err := a.AimAt(ctx, el, false)
			return err
		}); err != nil {
			return err
		}
		var start cdpx.Point
		if err := a.Attempt(ctx, from, func(el read.Element) error {
			return a.guarded(ctx, el, func(at cdpx.Point) error {
				if err := el.Doc.Do(ctx, "askHooks", "hold"); err != nil {
					return err
				}
				start, a.Acted = at, true
				return cdpx.Command(ctx, r.Page, input.DispatchMouseEvent, Press{}.event(at, true, 1))
			})
		}); err != nil {
			letGo(a, start)
			return err
		}
		end, err := carry(ctx, a, start, target)
		if err != nil {
			letGo(a, start)
			return err
		}
		return cdpx.Command(ctx, r.Page, input.DispatchMouseEvent, Press{}.event(end, false, 1))
	})
}

// letGo abandons a drag where it began.
func letGo(a *Action, start cdpx.Point) {
	if a.Acted {
		wire.Post(a.Page.Session(), input.CancelDragging, cdp.Empty{})
		back := input.DispatchMouseEventParams{Type: "mouseMoved", X: start.X, Y: start.Y, Button: "left", Buttons: 1}
		wire.Post(a.Page.Session(), input.DispatchMouseEvent, back)
		wire.Post(a.Page.Session(), input.DispatchMouseEvent, Press{}.event(start, false, 0))
	}
}

// carry moves the pressed mouse from start onto target in steps, and returns where it rests.
func carry(ctx context.Context, a *Action, start cdpx.Point, target read.Element) (cdpx.Point, error) {
	// Hold still for as long as the press's own timers run, or a list that wants a long press sees a scroll.
	if err := a.AwaitReaction(ctx); err != nil {
		return cdpx.Point{}, err
	}
	// The target is measured before anything shifts: a sortable list moves it out of the way.
	box, err := target.Box(ctx, false)
	if err != nil {
		return cdpx.Point{}, err
	}
	if err := glide(ctx, a, start, start.Toward(box.Middle(), dragThreshold), 2); err != nil {
		return cdpx.Point{}, err
	}
	if err := a.Begin(ctx, read.Element{Doc: target.Doc}); err != nil {
		return cdpx.Point{}, err
	}
	if err := a.AwaitReaction(ctx); err != nil {
		return cdpx.Point{}, err
	}
	at := start.Toward(box.Middle(), dragThreshold)
	if shown, err := target.Box(ctx, true); err == nil && shown.Scrolled {
		box = shown
	} else if _, blocked := errors.AsType[*read.ObstacleError](err); blocked {
		return cdpx.Point{}, fault.New(fault.NotActionable, "%s went away when the drag began", target.Label).
			Then("Take a snapshot, and drag onto what is there now.")
	} else if err != nil {
		return cdpx.Point{}, err
	}
	end := pastMiddle(box, start)
	if err := glide(ctx, a, at, end, dragSteps); err != nil {
		return cdpx.Point{}, err
	}
	// Rest, then move a little: a library that was animating ignores moves until it has finished.
	if err := a.AwaitReaction(ctx); err != nil {
		return cdpx.Point{}, err
	}
	if err := glide(ctx, a, end, end.Toward(start, 1), 1); err != nil {
		return cdpx.Point{}, err
	}
	if err := glide(ctx, a, end, end, 1); err != nil {
		return cdpx.Point{}, err
	}
	return end, a.AwaitReaction(ctx)
}

func glide(ctx context.Context, a *Action, from, to cdpx.Point, steps int) error {
	for step := 1; step <= steps; step++ {
		share := float64(step) / float64(steps)
		if err := moveMouse(ctx, a.Reader, cdpx.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}, 1); err != nil {
			return err
		}
	}
	return nil
}

// pastMiddle returns a point a little beyond b's middle, as seen from start.
func pastMiddle(b read.Box, start cdpx.Point) cdpx.Point {
	middle := b.Middle()
	return middle.Toward(start, -min(dropDepth, b.Width()/4, b.Height()/4))
}
