package action

import (
	"context"
	"errors"
	"slices"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/read"
)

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
