package act

import (
	"context"
	"math"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// mostWaypoints keeps a drag, which takes a few frames for each, well within a call's time.
const mostWaypoints = 200

// Waypoint is a point of the viewport that a drag passes.
type Waypoint struct {
	X float64 `json:"x" arg:"required"`
	Y float64 `json:"y" arg:"required"`
}

// DragArgs are for Drag.
type DragArgs struct {
	UID        string       `json:"uid"`
	Text       string       `json:"text"`
	Selector   string       `json:"selector" arg:"hidden"`
	X          *float64     `json:"x"`
	Y          *float64     `json:"y"`
	ToUID      string       `json:"toUid" arg:"operand"`
	ToText     string       `json:"toText"`
	ToSelector string       `json:"toSelector" arg:"hidden"`
	ToPlace    *place.Place `json:"toLocator" arg:"hidden"`
	ToX        *float64     `json:"toX"`
	ToY        *float64     `json:"toY"`
	DX         *float64     `json:"dx"`
	DY         *float64     `json:"dy"`
	Through    []Waypoint   `json:"through"`
	page.ByLocator
	page.Timeout
}

func (a DragArgs) path(env *call.Env) (path action.DragPath, err error) {
	path.From = locate.Locator{UID: a.UID, Place: a.Place, Selector: a.Selector, Text: a.Text, First: env.Settings.Compat}
	path.To = locate.Locator{UID: a.ToUID, Place: a.ToPlace, Selector: a.ToSelector, Text: a.ToText, First: env.Settings.Compat}
	if path.Start, err = pointOf(a.X, a.Y, "x and y"); err != nil {
		return path, err
	}
	if path.End, err = pointOf(a.ToX, a.ToY, "toX and toY"); err != nil {
		return path, err
	}
	if a.DX != nil || a.DY != nil {
		path.By = &cdpx.Point{X: budget.Or(a.DX, 0), Y: budget.Or(a.DY, 0)}
	}
	for _, point := range a.Through {
		path.Through = append(path.Through, cdpx.Point(point))
	}
	switch {
	case countGiven(!path.From.IsZero(), path.Start != nil) != 1:
		return path, fault.New(fault.InvalidArgument, "a drag needs one start").Then("Pass uid, or text, or x and y.")
	case countGiven(!path.To.IsZero(), path.End != nil, path.By != nil) != 1:
		return path, fault.New(fault.InvalidArgument, "a drag needs one end").Then("Pass toUid, or toText, or toX and toY, or dx and dy.")
	case len(path.Through) > mostWaypoints:
		return path, fault.New(fault.InvalidArgument, "through has %d points, and the limit is %d", len(path.Through), mostWaypoints).
			Then("Split it into several drags.")
	}
	return path, nil
}

func pointOf(x, y *float64, names string) (point *cdpx.Point, err error) {
	if (x == nil) != (y == nil) {
		return nil, fault.New(fault.InvalidArgument, "a point needs both %s", names).Then("Pass both, in pixels of the viewport.")
	}
	if x != nil {
		point = &cdpx.Point{X: *x, Y: *y}
	}
	return point, nil
}

func countGiven(ways ...bool) (given int) {
	for _, isGiven := range ways {
		if isGiven {
			given++
		}
	}
	return given
}

func (a DragArgs) note(n notebook.Call) {
	step := flowfile.Step{
		Action: flowfile.Drag, TimeoutMs: a.TimeoutMs,
		X: rounded(a.X), Y: rounded(a.Y), ToX: rounded(a.ToX), ToY: rounded(a.ToY), DX: rounded(a.DX), DY: rounded(a.DY),
	}
	for _, point := range a.Through {
		step.Through = append(step.Through, flowfile.Point{X: rounded(&point.X), Y: rounded(&point.Y)})
	}
	source := n.Target(0)
	if a.ToX == nil && a.DX == nil && a.DY == nil { // the destination is found first
		if step.To = n.Target(0).Place; step.To == nil {
			n.On(n.Target(0), step)
			return
		}
		source = n.Target(1)
	}
	if a.X != nil {
		n.Step(step)
	} else {
		n.On(source, step)
	}
}

func rounded(length *float64) *flowfile.Pixels {
	if length == nil {
		return nil
	}
	return new(flowfile.Pixels(math.Round(*length)))
}

type dragResult struct {
	Status string `json:"status"`
	From   string `json:"from,omitempty"`
	Onto   string `json:"onto,omitempty"`
	page.Effects
}

// Drag is browser_drag.
var Drag = call.Tool[DragArgs, dragResult]{
	Name:    "browser.drag",
	Summary: "Drag an element or point to another, or by dx,dy.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-3","toText":"Done"}`,
	Run: func(ctx context.Context, env *call.Env, a DragArgs) (dragResult, error) {
		path, err := a.path(env)
		if err != nil {
			return dragResult{}, err
		}
		drop, err := action.Drag(ctx, env.Reader, path, a.Options(env))
		return dragResult{Status: "dragged", From: drop.From, Onto: drop.Onto, Effects: page.Report(env, drop.Outcome)}, err
	},
	Note: func(n notebook.Call, a DragArgs, _ dragResult) { a.note(n) },
}
