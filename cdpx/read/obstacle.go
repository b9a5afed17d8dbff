package read

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

// ObstacleError is why an element cannot be used yet. Waiting may remove it.
type ObstacleError struct {
	Problem string
	target  string
	cover   string
}

func (o *ObstacleError) Error() string { return o.target + " is " + o.Problem }

// Lasting reports whether no wait would help.
func (o *ObstacleError) Lasting() bool { return o.Problem == "modal" || o.Problem == "inert" }

// Explain returns the failure of a call that has waited so long for o to go.
func (o *ObstacleError) Explain(waited time.Duration) error {
	because := func(what, next string) error {
		return fault.New(fault.NotActionable, "%s %s", o.target, what).Then("%s", next)
	}
	after := ""
	if waited > 0 {
		after = " after " + waited.String()
	}
	switch o.Problem {
	case "modal":
		return because("is behind the modal "+o.cover, "Finish or close that dialog first.")
	case "inert":
		return because("is inert: the page takes no input there", "Finish or close whatever the page shows instead.")
	case "disabled":
		return because("is still disabled"+after, "Do what the page needs first, such as filling its required fields.")
	case "covered":
		return because("is covered by "+o.cover+after, "Close or move what covers it, then repeat the call.")
	case "moving":
		return because("is still moving"+after, "Wait for it to come to rest, or pass a larger timeoutMs.")
	case "offscreen":
		return because("lies outside the viewport, and no scrolling brings it in", "Open the panel or slide that holds it.")
	case "untouchable":
		return because("takes no pointer events"+after, "The page has switched it off; do what it needs first.")
	case "gone":
		return because("keeps being replaced by the page", "Wait for the page to come to rest, then take a snapshot.")
	}
	return because("is not visible"+after, "Open the menu, tab or section that holds it, or hover over its parent.")
}

// IsObstacle reports whether err is an Obstacle.
func IsObstacle(err error) bool {
	_, ok := errors.AsType[*ObstacleError](err)
	return ok
}

// Aim is the result of a check. It mirrors Aim in types.d.ts.
type Aim struct {
	Problem  string       `json:"problem"`
	Cover    []Found      `json:"cover"`
	Points   []cdpx.Point `json:"points"`
	Scrolled bool         `json:"scrolled"`
}

// IgnoreObstacle returns err, or nil if it is an Obstacle.
func IgnoreObstacle(err error) error { return fault.Unless(IsObstacle(err), err) }

// Obstacle returns the Obstacle that el has that problem.
func (el Element) Obstacle(problem string) error {
	return &ObstacleError{Problem: problem, target: el.Label}
}

// CheckUsable returns an Obstacle if el is disabled, or out of reach as behind a modal.
func (el Element) CheckUsable(ctx context.Context) error {
	_, err := el.CheckIn(ctx, el.Doc, "checkUsable", el.ID)
	return err
}

// CheckIn runs an in-page check about el in d, and turns the problem that it finds into an Obstacle.
func (el Element) CheckIn(ctx context.Context, d *Document, function string, args ...any) (Aim, error) {
	result, err := cdpx.Run[Aim](ctx, d, function, args...)
	if d.MovedOn(err) {
		result.Problem, err = "gone", nil
	}
	if err != nil || result.Problem == "" {
		return result, err
	}
	return result, &ObstacleError{Problem: result.Problem, target: el.Label, cover: d.nameCover(result.Cover)}
}

// nameCover names what lies on top: the element hit, and the dialog or box that it is part of.
func (d *Document) nameCover(layers []Found) string {
	if len(layers) == 0 {
		return ""
	}
	identify := func(f Found) string { return d.Identify(f).Label() }
	box := len(layers) - 1
	if dialog := slices.IndexFunc(layers, func(f Found) bool { return f.Role == "dialog" || f.Role == "alertdialog" }); dialog >= 0 {
		box = dialog
	}
	if control := slices.IndexFunc(layers[:box], func(f Found) bool { return outline.IsControl(f.Role) }); control >= 0 {
		return identify(layers[control]) + " in " + identify(layers[box])
	}
	return identify(layers[box])
}
