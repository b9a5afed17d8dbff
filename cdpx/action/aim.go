package action

import (
	"context"
	"errors"
	"slices"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

const (
	// pointsInFrame is how many points to offer from within a frame, where an outer page may cover some.
	pointsInFrame = 25
)

type aimNeeds struct {
	Enabled bool `json:"enabled"`
	Force   bool `json:"force"`
	Scroll  bool `json:"scroll"`
	Points  int  `json:"points"`

	Words read.Words `json:"words"`
}

// Spot is where to point at an element.
type Spot struct {
	cdpx.Point              // in the tab's viewport
	local      []cdpx.Point // in the element's own frame; one of them is Point
	Scrolled   bool
}

// Attempt locates l and runs step on it, again and again while an obstacle
// stands in the way. When patience runs out, it reports the last one.
func (a *Action) Attempt(ctx context.Context, l locate.Locator, step func(read.Element) error) error {
	// Without a limit of the caller's, a frame gets longer to load than an element to appear.
	if a.Timeout == 0 && l.Frame.Selector != "" && l.UID == "" && l.Listed == 0 {
		if _, err := locate.AwaitFrame(ctx, a.Reader, l.Frame, 0); err != nil {
			return err
		}
	}
	earlier := len(a.outcome.Targets)
	return a.AttemptOn(ctx, func(snapshot *outline.Snapshot) (read.Element, error) {
		el, err := locate.One(ctx, a.Reader, snapshot, l)
		if err == nil {
			a.outcome.Targets = append(a.outcome.Targets[:earlier], a.Describe(ctx, el, l))
		}
		if err == nil && l.UID == "" && l.Listed == 0 && l.Place == nil {
			a.NameHit(ctx, el)
		}
		return el, err
	}, step)
}

// AttemptOn is Attempt for an element that no Locator names.
func (a *Action) AttemptOn(ctx context.Context, find func(*outline.Snapshot) (read.Element, error), step func(read.Element) error) error {
	return a.waitUntil(ctx, func(snapshot *outline.Snapshot) error {
		el, err := find(snapshot)
		if err == nil {
			err = step(el)
		}
		blocked, inTheWay := errors.AsType[*read.ObstacleError](err)
		switch {
		case inTheWay && blocked.Lasting():
			return blocked.Explain(a.patience())
		case inTheWay:
			changing := blocked.Problem == "moving" || blocked.Problem == "gone"
			return &read.NotYetError{Reason: blocked.Explain(a.patience()), In: el.Doc, AtOnce: changing}
		case errors.Is(err, locate.ErrAbsent):
			return &read.NotYetError{Reason: err, In: el.Doc}
		}
		return err
	})
}

// waitUntil is Reader.Wait with the action's patience, and a fresh outline for each try.
func (a *Action) waitUntil(ctx context.Context, try func(*outline.Snapshot) error) error {
	return a.Reader.Wait(ctx, a.patience(), func() error {
		snapshot, err := a.Look(ctx)
		if err != nil {
			return err
		}
		return try(snapshot)
	})
}

// AimAt returns where a real click would reach el, or an obstacle. It scrolls as
// needed, and hovers over the row of a control that shows only under the pointer.
func (a *Action) AimAt(ctx context.Context, el read.Element, mustBeEnabled bool) (Spot, error) {
	at, err := a.aimAtShown(ctx, el, mustBeEnabled)
	blocked, ok := errors.AsType[*read.ObstacleError](err)
	if !ok || !slices.Contains([]string{"hidden", "offscreen", "untouchable", "covered"}, blocked.Problem) {
		return at, err
	}
	id, _ := cdpx.Run[int](ctx, el.Doc, "hoverFirst", el.ID) // if that fails, the obstacle stands
	if id == 0 {
		return at, err
	}
	row, err := a.aimAtShown(ctx, read.Element{Doc: el.Doc, ID: id, Label: "the row of " + el.Label}, false)
	if err == nil {
		err = moveMouse(ctx, a.Reader, row.Point, 0)
	}
	if err != nil {
		return Spot{}, err
	}
	return a.aimAtShown(ctx, el, mustBeEnabled)
}

// aimAtShown is AimAt for an element that needs no hovering.
func (a *Action) aimAtShown(ctx context.Context, el read.Element, mustBeEnabled bool) (Spot, error) {
	needs := a.needsFor(el, mustBeEnabled)
	if el.Doc.Frame.IsMain() {
		return aimOnce(ctx, a.Reader, el, needs)
	}
	// A frame cannot tell whether the page around it shows it, so scroll when the page says no.
	needs.Points = pointsInFrame
	at, err := aimOnce(ctx, a.Reader, el, needs)
	if blocked, ok := errors.AsType[*read.ObstacleError](err); ok && (blocked.Problem == "offscreen" || blocked.Problem == "covered") {
		needs.Scroll = true
		return aimOnce(ctx, a.Reader, el, needs)
	}
	return at, err
}

func (a *Action) needsFor(el read.Element, mustBeEnabled bool) aimNeeds {
	return aimNeeds{Enabled: mustBeEnabled, Force: a.Force, Points: 1, Words: el.Words}
}

func aimOnce(ctx context.Context, r *read.Reader, el read.Element, needs aimNeeds) (Spot, error) {
	inner, err := el.CheckIn(ctx, el.Doc, "aim", el.ID, needs)
	if err != nil {
		return Spot{}, err
	}
	points := inner.Points
	for d := el.Doc; !d.Frame.IsMain(); d = d.Outer {
		if d.Outer == nil {
			return Spot{}, el.Obstacle("hidden")
		}
		outer, err := el.CheckIn(ctx, d.Outer, "aimThrough", d.OwnerID, points, needs.Force)
		if err != nil {
			return Spot{}, err
		}
		points = outer.Points
	}
	at, err := onScreen(ctx, r, points[0])
	return Spot{Point: at, local: inner.Points, Scrolled: inner.Scrolled}, err
}

// onScreen converts the main document's client coordinates to the mouse's. They differ only where a phone has panned across a wider page.
func onScreen(ctx context.Context, r *read.Reader, at cdpx.Point) (cdpx.Point, error) {
	if !r.Page.Emulation.Screen().Mobile {
		return at, nil
	}
	view, err := r.Viewport(ctx)
	return at.Sub(view.Pan), err
}
