package screen

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
)

// Focus is what a viewer must know of the focused element, and no picture shows. It mirrors focusForViewer in viewer.js.
type Focus struct {
	TakesText bool    `json:"takesText"`
	Select    *Select `json:"select"` // nil unless its list has just opened
}

// Select is a native select. The browser draws its list in a window of its own, so a viewer has to draw another.
type Select struct {
	ID       int      `json:"id"`
	Name     string   `json:"name"`
	Multiple bool     `json:"multiple"`
	Options  []Option `json:"options"`

	world *cdpx.World
}

// Option is one line of a Select.
type Option struct {
	ID       int    `json:"id"`
	Label    string `json:"label"`
	Group    string `json:"group"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

// Focus tells what has the focus. It closes the list of a select, which would otherwise swallow the next input unseen.
func (in Input) Focus(ctx context.Context) (Focus, error) {
	ctx, stop := in.tab.WhileUnblocked(ctx)
	defer stop()
	w, err := in.tab.Frames.FocusedWorld(ctx)
	if err != nil {
		return Focus{}, err
	}
	focus, err := cdpx.Run[Focus](ctx, w, "focusForViewer")
	if err != nil || focus.Select == nil {
		return focus, err
	}
	focus.Select.world = w
	// The list takes the press. A release would reach the page, and might close its dialog.
	const escapeKeyCode = 27
	escape := input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Escape", Code: "Escape", WindowsVirtualKeyCode: escapeKeyCode}
	return focus, cdpx.Command(ctx, in.tab, input.DispatchKeyEvent, escape)
}

// Choose does what a click on the option with that id would, in the select's own list.
func (in Input) Choose(ctx context.Context, list *Select, id int) error {
	at := slices.IndexFunc(list.Options, func(o Option) bool { return o.ID == id })
	if at < 0 || list.Options[at].Disabled || list.Options[at].Selected && !list.Multiple {
		return nil
	}
	chosen := []int{}
	for _, o := range list.Options {
		if wasChosen := list.Multiple && o.Selected; wasChosen != (o.ID == id) {
			chosen = append(chosen, o.ID)
		}
	}
	ctx, stop := in.tab.WhileUnblocked(ctx)
	defer stop()
	return list.world.Do(ctx, "chooseOptions", list.ID, chosen)
}
