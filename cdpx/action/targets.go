package action

import (
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// Describe describes el, which given led to, before input reaches it. It asks
// the page only about an element that the outline cannot tell from the rest.
func (a *Action) Describe(ctx context.Context, el read.Element, given locate.Locator) place.Target {
	target := place.Target{Place: given.Place, Label: el.Label}
	if a.Reader.Latest == nil {
		return target
	}
	if n := el.Node(); n != nil {
		target.Secret = n.State().Type == "password" || n.State().Filled
		if target.Place == nil {
			target.Place = place.Of(a.Reader.Latest.Root, n)
		}
	}
	if target.Place == nil {
		target.Place = placeInDOM(ctx, a, el, given)
	}
	// Any point of a button or a link will do, but in running text a replay must find the same words.
	if p := target.Place; p != nil && (!outline.IsControl(p.Role) || p.Role == "clickable" || p.Role == "textbox") {
		if !strings.EqualFold(p.Name+p.Text, el.Words.Text) {
			target.Words = el.Words.Text
		}
	}
	return target
}

// placeInDOM returns the first of el's test id, text and short selectors that fits el alone, or nil.
func placeInDOM(ctx context.Context, a *Action, el read.Element, given locate.Locator) *place.Place {
	has, err := cdpx.RunMasked[place.Handles](ctx, el.Doc, "lastingHandles", el.ID)
	if err != nil {
		return nil // the action's own checks will meet the same fault
	}
	candidates := has.Places()
	if given.UID == "" && place.Lasts(given.Selector) {
		candidates = append(candidates, place.Place{Selector: given.Selector})
	}
	for _, l := range candidates {
		// A text is el's own, but may be found on a child of el, or on the element around a text node.
		if matches, err := locate.AtPlace(ctx, a.Reader, a.Reader.Latest, &l); err == nil && len(matches) == 1 && matches[0].Doc == el.Doc &&
			(matches[0].ID == el.ID || l.Text != "" && matches[0].Visible) {
			return &l
		}
	}
	return nil
}

// NameHit says in the outcome that skiff chose el.
func (a *Action) NameHit(ctx context.Context, el read.Element) {
	const longestHit = 80
	a.outcome.Hit = el.Label
	if el.Node() != nil {
		return
	}
	// The page cut el's label short, perhaps through a secret, which no mask would then know.
	if text, err := cdpx.RunMasked[string](ctx, el.Doc, "textOnShow", el.ID); err == nil && text != "" {
		a.outcome.Hit = "text " + outline.Quote(outline.Shorten(text, longestHit))
	}
}

// NoteIfSecret records what the page says of the field behind the last target.
func (a *Action) NoteIfSecret(f read.Field) {
	if f.Secret {
		a.outcome.noteSecret()
	}
}

func (o *Outcome) noteSecret() {
	if len(o.Targets) > 0 {
		o.Targets[len(o.Targets)-1].Secret = true
	}
}
