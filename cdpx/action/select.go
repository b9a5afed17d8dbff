package action

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/read"
)

// SetOptions makes ids the chosen options of a native select.
func SetOptions(ctx context.Context, a *Action, el read.Element, f read.Field, ids []int) error {
	if err := a.Begin(ctx, el); err != nil {
		return err
	}
	if f.Open {
		if err := a.PressNamed(ctx, nil, "Escape"); err != nil {
			return err
		}
	}
	a.Acted = true
	return el.Doc.Do(ctx, "chooseOptions", el.ID, ids)
}

// clickNativeOption chooses el if it is an option of a drop-down select, and reports whether it was.
func clickNativeOption(ctx context.Context, a *Action, el read.Element, press Press) (bool, error) {
	id, err := cdpx.Run[int](ctx, el.Doc, "selectAround", el.ID)
	if err != nil || id == 0 || id == el.ID {
		return false, err
	}
	list, f, err := read.Element{Doc: el.Doc, ID: id, Label: el.Label}.Field(ctx)
	if err != nil || f.Type == "listbox" || press.Modifiers&keys.Shift != 0 {
		return false, err
	}
	if err := el.CheckUsable(ctx); err != nil {
		return true, err
	}
	if _, err := a.AimAt(ctx, list, true); err != nil {
		return true, err
	}
	return true, SetOptions(ctx, a, list, f, []int{el.ID})
}
