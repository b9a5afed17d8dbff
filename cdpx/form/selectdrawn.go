package form

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/cdpx/read"
)

// A code editor draws only the lines near its view, scrolls by its own count, and may keep its selection to itself.

const (
	// mostPagesTurned bounds the search through an editor, each way.
	mostPagesTurned = 150
	// mostWheelTurns allows for editors that scroll by less than they are told.
	mostWheelTurns = 6
)

// seekInField pages through an editor that draws only the lines in view, until they hold the words.
func (s *selector) seekInField(ctx context.Context, scope read.Element) ([]occurrence, error) {
	el, f, err := scope.Field(ctx)
	switch {
	case err != nil:
		return nil, err
	case f.Secret:
		return nil, fault.New(fault.Permission, "%s is a field for a secret, whose value is never searched", el.Label).
			Then("Replace the whole value with browser_fill.")
	case f.Terminal || !f.Drawn && !f.Partial || s.paged:
		return nil, nil
	}
	s.paged = true
	if el, _, err = focusField(ctx, s.action, el, read.Field{Kind: f.Kind, Value: f.Value}, ""); err != nil {
		return nil, err
	}
	for _, key := range []string{"PageDown", "PageUp"} {
		if found, err := s.turnPages(ctx, el, key); err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

func (s *selector) turnPages(ctx context.Context, editor read.Element, key string) ([]occurrence, error) {
	last := ""
	for range mostPagesTurned {
		if err := s.action.PressNamed(ctx, editor.Doc, key); err != nil {
			return nil, err
		}
		view, err := cdpx.Run[string](ctx, editor.Doc, "restingView", editor.ID)
		if err != nil || view == last {
			return nil, err
		}
		last = view
		if found, err := s.occurrences(ctx, editor); err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

// clickEdges selects with the mouse.
func (s *selector) clickEdges(ctx context.Context, editor read.Element) error {
	if err := s.clickEdge(ctx, editor, cmp.Or(s.Caret, "before"), action.Press{}); err != nil || s.Caret != "" {
		return err
	}
	return s.clickEdge(ctx, editor, "after", action.Press{Modifiers: keys.Shift})
}

func (s *selector) clickEdge(ctx context.Context, editor read.Element, edge string, press action.Press) error {
	for range mostWheelTurns {
		if err := s.findAgain(ctx, editor); err != nil {
			return err
		}
		editor.Words = read.Words{Text: s.Text, Nth: s.found.Nth, Edge: edge}
		by, err := cdpx.Run[cdpx.Point](ctx, editor.Doc, "distanceToWords", editor.ID, editor.Words)
		if err != nil {
			return err
		}
		if by == (cdpx.Point{}) {
			break
		}
		if err := s.turnWheel(ctx, editor, by); err != nil {
			return err
		}
	}
	return s.action.Click(ctx, editor, press)
}

// findAgain finds the occurrence among the lines that are drawn once the editor is at rest.
func (s *selector) findAgain(ctx context.Context, editor read.Element) error {
	if err := editor.Doc.Do(ctx, "restingView", editor.ID); err != nil {
		return err
	}
	all, err := s.occurrences(ctx, editor)
	all = slices.DeleteFunc(all, func(o occurrence) bool { return o.Line != s.found.Line })
	switch {
	case err != nil:
		return err
	case len(all) == 0:
		return editor.Obstacle("moving")
	case !slices.ContainsFunc(all, func(o occurrence) bool { return o.Nth == s.found.Nth }):
		s.found = all[0]
	}
	return nil
}

func (s *selector) turnWheel(ctx context.Context, editor read.Element, by cdpx.Point) error {
	editor.Words = read.Words{}
	at, err := s.action.AimAt(ctx, editor, false)
	if err == nil {
		err = s.action.Begin(ctx, editor)
	}
	if err != nil {
		return err
	}
	event := action.WheelParams{DeltaX: by.X, DeltaY: by.Y}
	event.DispatchMouseEventParams = input.DispatchMouseEventParams{Type: "mouseWheel", X: at.X, Y: at.Y}
	return cdpx.Command(ctx, s.action.Page, action.DispatchWheel, event)
}
