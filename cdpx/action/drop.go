package action

import (
	"context"
	"fmt"
	"math"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
)

// nativeDrag mirrors the result of takeNativeDrag in drop.js.
type nativeDrag struct {
	Started bool `json:"started"`
	Dropped bool `json:"dropped"`
}

// takeNativeDrag asks the documents acted in about the browser's own drag and drop, since the last time.
func takeNativeDrag(ctx context.Context, a *Action) (all nativeDrag, err error) {
	for _, d := range a.watch.worlds {
		if d.IsGone() {
			continue
		}
		seen, err := cdpx.Run[nativeDrag](ctx, d, "takeNativeDrag")
		if err != nil && !d.MovedOn(err) {
			return all, err
		}
		all = nativeDrag{all.Started || seen.Started, all.Dropped || seen.Dropped}
	}
	return all, nil
}

// checkDrop reads back what came of a drag, where the outline does not show it.
func (d *drag) checkDrop(ctx context.Context) error {
	a := d.action
	native, err := takeNativeDrag(ctx, a)
	if err != nil || !a.outcome.sawNoChange() {
		return err
	}
	if shift := d.shiftOfSource(ctx); shift != (cdpx.Point{}) {
		a.outcome.addToReport(fmt.Sprintf("> %s moved by %v,%v.", d.source.Label, shift.X, shift.Y))
		return nil
	}
	switch {
	case native.Started && !native.Dropped && !a.outcome.Unsettled:
		return fault.New(fault.NotActionable, "the page did not accept the drop, and nothing changed").
			Then("Drop onto another element, or look for a menu or a button that does the same.")
	case !native.Dropped:
		a.Note("Nothing that skiff can read shows an effect of the drag. browser_screenshot shows whether it had one.")
	}
	return nil
}

// shiftOfSource returns how far the element that was dragged has moved, in whole pixels.
func (d *drag) shiftOfSource(ctx context.Context) cdpx.Point {
	if d.sourceBox == (read.Box{}) || d.scrolled || d.source.Doc.IsGone() {
		return cdpx.Point{}
	}
	now, err := d.source.Box(ctx, false)
	if err != nil {
		return cdpx.Point{} // it no longer shows
	}
	shift := now.From.Sub(d.sourceBox.From)
	return cdpx.Point{X: float64(int(math.Round(shift.X))), Y: float64(int(math.Round(shift.Y)))}
}
