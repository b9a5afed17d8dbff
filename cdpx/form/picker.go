package form

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/values"
)

// pick sets a date, time, colour or range input, and returns the value that it should now hold.
func pick(ctx context.Context, a *action.Action, el read.Element, f read.Field, text string) (string, error) {
	value, err := values.ForInput(f.Type, text)
	if err != nil {
		return "", err
	}
	if _, err := a.AimAt(ctx, el, true); err != nil {
		return "", err
	}
	if err := a.Begin(ctx, el); err != nil {
		return "", err
	}
	a.Acted = true
	if f.Type == "range" {
		if reached, err := stepTo(ctx, a, el, value); reached || err != nil {
			return value, err
		}
	}
	took, err := cdpx.Run[bool](ctx, el.Doc, "pickValue", el.ID, value)
	if err == nil && !took {
		return "", values.Refusal(f.Type, text)
	}
	return value, err
}

// stepTo takes a range's last step with a real key, since many sliders commit only when a key or the mouse is released.
func stepTo(ctx context.Context, a *action.Action, el read.Element, value string) (reached bool, err error) {
	key, err := cdpx.Run[string](ctx, el.Doc, "approachValue", el.ID, value)
	if key == "" || err != nil {
		return false, err
	}
	if err := a.PressNamed(ctx, el.Doc, key); err != nil {
		return false, err
	}
	_, now, err := el.Field(ctx)
	return now.Value == value || read.IsObstacle(err), read.IgnoreObstacle(err)
}
