package action

import (
	"context"
	"math"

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
	waypointSteps = 3
	// dropDepth is how many pixels past the target's middle to go.
	// A sortable list swaps only once the pointer has crossed the middle.
	dropDepth = 3
)

// DragPath is the way of a drag. It has one start, From or Start, and one end, To, End or By. Points are in the viewport.
type DragPath struct {
	From, To       locate.Locator
	Start, End, By *cdpx.Point
	Through        []cdpx.Point
}

// Drop is what a drag did. From and Onto name what lay at the ends that were given as points.
type Drop struct {
	Outcome

	From, Onto string
}

// drag is one drag under way.
type drag struct {
	DragPath

	action         *Action
	source, target read.Element // the target is zero for a drag to a point
	sourceBox      read.Box     // as the button went down
	start, end     cdpx.Point
	scrolled       bool // reaching the target took scrolling
	from, onto     string
}

// Drag presses the mouse, moves it along path and lets go, for HTML5 and pointer-event dragging alike.
func Drag(ctx context.Context, r *read.Reader, path DragPath, options Options) (Drop, error) {
	d := &drag{DragPath: path}
	outcome, err := Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		d.action, a.afterReport = a, d.checkDrop
		// Check the target first: once the button is down, any failure is half a drag.
		if err := d.findTarget(ctx); err != nil {
			return err
		}
		err := d.pickUp(ctx)
		if err == nil {
			err = d.carry(ctx)
		}
		if err != nil {
			letGo(a, d.start)
			return err
		}
		return cdpx.Command(ctx, r.Page, input.DispatchMouseEvent, Press{}.event(d.end, false, 1))
	})
	return Drop{outcome, d.from, d.onto}, err
}

func (d *drag) findTarget(ctx context.Context) error {
	if d.To.IsZero() {
		return nil
	}
	return d.action.Attempt(ctx, d.To, func(el read.Element) error {
		d.target = el
		if d.Start != nil { // to scroll now would put something else at the start
			_, err := el.Box(ctx, false)
			return err
		}
		_, err := d.action.AimAt(ctx, el, false)
		return err
	})
}

// pickUp presses the button at the start.
func (d *drag) pickUp(ctx context.Context) (err error) {
	a := d.action
	if d.Start == nil {
		return a.Attempt(ctx, d.From, func(el read.Element) error {
			d.source = el
			return a.guarded(ctx, el, func(at cdpx.Point) error { return d.press(ctx, at) })
		})
	}
	if _, err := a.Look(ctx); err != nil {
		return err
	}
	if err := moveMouse(ctx, a.Reader, *d.Start, 0); err != nil {
		return err
	}
	if d.source, err = d.elementAt(ctx, *d.Start); err != nil {
		return err
	}
	d.from = d.source.Label
	if err := a.Begin(ctx, d.source); err != nil {
		return err
	}
	return d.press(ctx, *d.Start)
}

// press makes the last checks, which need to know where the drag starts, and presses the button there.
func (d *drag) press(ctx context.Context, at cdpx.Point) (err error) {
	a := d.action
	d.start = at
	if err := d.checkWay(ctx); err != nil {
		return err
	}
	if d.source.ID != 0 {
		if d.sourceBox, err = d.source.Box(ctx, false); err != nil {
			return err
		}
	}
	if _, err := takeNativeDrag(ctx, a); err != nil { // an earlier one's
		return err
	}
	if err := d.source.Doc.Do(ctx, "askHooks", "hold"); err != nil {
		return err
	}
	a.Acted = true
	return cdpx.Command(ctx, a.Page, input.DispatchMouseEvent, Press{}.event(at, true, 1))
}

// checkWay refuses a point outside the viewport, and finds out what lies at the end.
func (d *drag) checkWay(ctx context.Context) error {
	for _, point := range d.Through {
		if _, err := d.inViewport(ctx, point); err != nil {
			return err
		}
	}
	switch {
	case d.End != nil:
		d.end = *d.End
	case d.By != nil:
		d.end = d.start.Add(*d.By)
	default:
		return nil
	}
	under, err := d.elementAt(ctx, d.end)
	if err != nil {
		return err
	}
	if d.End != nil {
		d.onto = under.Label
	}
	return d.action.Begin(ctx, read.Element{Doc: under.Doc})
}

func (d *drag) elementAt(ctx context.Context, at cdpx.Point) (read.Element, error) {
	view, err := d.inViewport(ctx, at)
	if err != nil {
		return read.Element{}, err
	}
	return elementAt(ctx, d.action, at.Add(view.Pan))
}

// inViewport measures the viewport, and fails unless a drag's point lies within it.
func (d *drag) inViewport(ctx context.Context, at cdpx.Point) (read.Viewport, error) {
	view, err := d.action.Reader.Viewport(ctx)
	if err == nil && !at.Within(view.Width, view.Height) {
		err = fault.New(fault.InvalidArgument, "the drag would pass %.0f,%.0f, outside the viewport, which is %vx%v",
			at.X, at.Y, view.Width, view.Height).Then("Scroll first, drag in several steps, or name the end by toUid.")
	}
	return view, err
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

// carry moves the pressed mouse from the start to the end in steps.
func (d *drag) carry(ctx context.Context) (err error) {
	a := d.action
	// Hold still for as long as the press's own timers run, or a list that wants a long press sees a scroll.
	if err := a.AwaitReaction(ctx); err != nil {
		return err
	}
	// The target is measured before anything shifts: a sortable list moves it out of the way.
	var box read.Box
	if d.target.Doc != nil {
		if box, err = d.target.Box(ctx, false); err != nil {
			return err
		}
		d.end = box.Middle()
	}
	at, err := d.setOff(ctx)
	if err != nil {
		return err
	}
	for _, point := range d.Through {
		if err := glide(ctx, a, at, point, waypointSteps, 1); err != nil {
			return err
		}
		at = point
	}
	if d.target.Doc != nil {
		if d.end, err = d.dropPoint(ctx, box); err != nil {
			return err
		}
	}
	if err := glide(ctx, a, at, d.end, dragSteps, 1); err != nil {
		return err
	}
	return d.comeToRest(ctx)
}

// setOff moves just far enough for the page to begin a drag, and returns where that is.
func (d *drag) setOff(ctx context.Context) (cdpx.Point, error) {
	a, next := d.action, d.end
	if len(d.Through) > 0 {
		next = d.Through[0]
	}
	distance := float64(dragThreshold)
	if d.target.Doc == nil {
		distance = min(distance, math.Hypot(next.X-d.start.X, next.Y-d.start.Y))
	}
	at := d.start.Toward(next, distance)
	if err := glide(ctx, a, d.start, at, 2, 1); err != nil {
		return at, err
	}
	if d.target.Doc != nil {
		if err := a.Begin(ctx, read.Element{Doc: d.target.Doc}); err != nil {
			return at, err
		}
	}
	return at, a.AwaitReaction(ctx)
}

// dropPoint brings the target into view, and returns where on it to let go. box is where it was before the drag began.
func (d *drag) dropPoint(ctx context.Context, box read.Box) (cdpx.Point, error) {
	large, err := cdpx.Run[bool](ctx, d.target.Doc, "outgrowsView", d.target.ID)
	if err != nil {
		return cdpx.Point{}, err
	}
	if large { // its middle may be anywhere, so the drop goes to a part that shows
		spot, err := d.action.AimAt(ctx, d.target, false)
		if !read.IsObstacle(err) {
			d.scrolled = spot.Scrolled
			return spot.Point, err
		}
	}
	shown, err := d.target.Box(ctx, true)
	if read.IsObstacle(err) {
		return cdpx.Point{}, fault.New(fault.NotActionable, "%s went away when the drag began", d.target.Label).
			Then("Take a snapshot, and drag onto what is there now.")
	}
	if d.scrolled = shown.Scrolled; d.scrolled {
		box = shown
	}
	return pastMiddle(box, d.start), err
}

// comeToRest waits at the end, and then moves once more: a library that was animating ignores moves until it has finished.
func (d *drag) comeToRest(ctx context.Context) error {
	a := d.action
	if err := a.AwaitReaction(ctx); err != nil {
		return err
	}
	if d.target.Doc != nil { // a line that is being drawn would show it
		if err := moveMouse(ctx, a.Reader, d.end.Toward(d.start, 1), 1); err != nil {
			return err
		}
	}
	if err := moveMouse(ctx, a.Reader, d.end, 1); err != nil {
		return err
	}
	return a.AwaitReaction(ctx)
}

func glide(ctx context.Context, a *Action, from, to cdpx.Point, steps int, buttons int64) error {
	for step := 1; step <= steps; step++ {
		share := float64(step) / float64(steps)
		at := cdpx.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
		if err := moveMouse(ctx, a.Reader, at, buttons); err != nil {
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
