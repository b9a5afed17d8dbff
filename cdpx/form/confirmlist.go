package form

import (
	"context"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/outline"
)

// confirming are the names of a button that keeps a list's choices.
var confirming = []string{"ok", "done", "apply", "confirm"}

// noteOpening tells what belongs to the list from what a choice brings up.
func (l *customList) noteOpening() {
	if l.opening != nil || !l.opened {
		return
	}
	l.opening = map[outline.Ref]bool{}
	for n := range l.action.Reader.Latest.Root.Elements() {
		if !l.before[n.Ref()] {
			l.opening[n.Ref()] = true
		}
	}
}

// finish closes the list so that its choices hold. One with buttons of its own drops them at Escape.
func (l *customList) finish(ctx context.Context) error {
	if l.opening == nil || l.left() {
		return l.close(ctx)
	}
	options, err := l.options(ctx)
	if err != nil {
		return l.el.Doc.IgnoreMovedOn(err)
	}
	buttons := l.ownButtons(options)
	at := slices.IndexFunc(buttons, func(n *outline.Node) bool { return slices.Contains(confirming, strings.ToLower(n.Name)) })
	switch {
	case at >= 0 && !buttons[at].State().Disabled:
		if err := l.press(ctx, buttons[at], ""); err != nil {
			return err
		}
		if err := l.action.Settle(ctx); err != nil {
			return err
		}
	case len(buttons) > 1 && inModal(buttons[0]):
		l.action.Note("The dialog of %s is left open: the choice may count only once you press one of its buttons.", l.el.Label)
		return nil
	}
	return l.close(ctx)
}

// ownButtons returns the buttons that came with the list, if what was chosen still shows in it.
func (l *customList) ownButtons(options []option) (buttons []*outline.Node) {
	last := l.chosen[len(l.chosen)-1]
	if !slices.ContainsFunc(options, func(o option) bool { return o.ID == last.ID }) {
		return nil
	}
	for n := range l.action.Reader.Latest.Root.Elements() {
		if n.Role == "button" && l.opening[n.Ref()] && len(findOption(l.listed, n.Name)) == 0 {
			buttons = append(buttons, n)
		}
	}
	return buttons
}

func inModal(n *outline.Node) bool {
	for n != nil && !n.State().Modal {
		n = n.Parent()
	}
	return n != nil
}
