package cdpx

import (
	"context"
	"slices"

	"github.com/skiff/skiff/cdpx/place"
)

// Touch is an element that an action was aimed at, as it could be found again after a reload.
type Touch struct {
	Locator *place.Locator // nil if nothing tells it from all others
	Label   string
	Secret  bool // it is a password, card, code or key field

	// How a field of a form was set.
	Field   int // its index in the form
	Chosen  bool
	Checked *bool
}

// handles mirrors the result of lastingHandles in unique.js.
type handles struct {
	TestID    string   `json:"testId"`
	Text      string   `json:"text"`
	Selectors []string `json:"selectors"`
}

// locators returns a locator for each handle, best first.
func (h handles) locators() []place.Locator {
	all := []place.Locator{{TestID: h.TestID}, {Text: h.Text}}
	for _, selector := range h.Selectors {
		all = append(all, place.Locator{Selector: selector})
	}
	return slices.DeleteFunc(all, func(l place.Locator) bool { return l == place.Locator{} })
}

// touch describes el, which given led to, before input reaches it. It asks
// the page only about an element that the outline cannot tell from the rest.
func (a *action) touch(ctx context.Context, el element, given Locator) Touch {
	touch := Touch{Locator: given.Place, Label: el.label}
	if a.latest == nil {
		return touch
	}
	if n := nodeAt(a.latest, el.ref()); n != nil {
		touch.Secret = n.State().Type == "password" || n.State().Filled
		if touch.Locator == nil {
			touch.Locator = place.Of(a.latest.Root, n)
		}
	}
	if touch.Locator == nil {
		touch.Locator = a.placeInDOM(ctx, el, given)
	}
	return touch
}

// placeInDOM returns the first of el's test id, text and short selectors that fits el alone, or nil.
func (a *action) placeInDOM(ctx context.Context, el element, given Locator) *place.Locator {
	has, err := runMasked[handles](ctx, el.doc, "lastingHandles", el.id)
	if err != nil {
		return nil // the action's own checks will meet the same fault
	}
	candidates := has.locators()
	if given.UID == "" && place.Lasts(given.Selector) {
		candidates = append(candidates, place.Locator{Selector: given.Selector})
	}
	for _, l := range candidates {
		// A text is el's own, but may be found on a child of el, or on the element around a text node.
		if matches, err := a.atPlace(ctx, a.latest, &l); err == nil && len(matches) == 1 && matches[0].doc == el.doc &&
			(matches[0].ID == el.id || l.Text != "" && matches[0].Visible) {
			return &l
		}
	}
	return nil
}

// touchedField records what the page says of the field behind the last touch.
func (a *action) touchedField(f field) {
	if touches := a.outcome.Touches; f.Secret && len(touches) > 0 {
		touches[len(touches)-1].Secret = true
	}
}

// touchAwaited describes the element that a wait named by uid, if it is there.
func (a *action) touchAwaited(ctx context.Context, l Locator, match *found) {
	if l.UID != "" && match != nil {
		a.outcome.Touches = []Touch{a.touch(ctx, element{doc: match.doc, id: match.ID, label: l.UID}, l)}
	}
}

// formTouches returns the elements that were set for the fields that succeeded.
func formTouches(results []FieldResult) (touches []Touch) {
	for i, result := range results {
		if result.Err != nil {
			continue
		}
		for _, part := range result.parts {
			touch := part.touch
			touch.Field, touch.Chosen = i, part.Kind == "select" || part.chosen != nil
			if part.Kind == "toggle" {
				touch.Checked = new(part.wanted == "true")
			}
			touches = append(touches, touch)
		}
	}
	return touches
}
