package form

import (
	"context"
	"slices"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/read"
)

// isOpen reports whether a list that shows these options is open. One that does not say so still offers what it did before.
func (l *customList) isOpen(options []option) bool {
	if l.field.Open || l.field.Closed {
		return l.field.Open
	}
	return slices.ContainsFunc(options, func(now option) bool {
		sameLabel := func(o option) bool { return o.Label == now.Label }
		at := slices.IndexFunc(l.listed, sameLabel)
		// A new element with the label of a choice is that choice's chip.
		return at >= 0 && (l.listed[at].ID == now.ID || !slices.ContainsFunc(l.chosen, sameLabel))
	})
}

// close undoes the search, and shuts the list, which would cover what comes next. Some lists save only then.
func (l *customList) close(ctx context.Context) error {
	if l.left() {
		return nil
	}
	if l.typed {
		if err := retype(ctx, l.action, l.el, l.field, l.original); err != nil {
			return err
		}
		l.typed = false
	}
	ways, err := l.waysToClose(ctx)
	if err != nil || len(ways) == 0 {
		return l.el.Doc.IgnoreMovedOn(err)
	}
	for i := 0; !l.left(); i++ {
		options, err := l.options(ctx)
		if err != nil || !l.isOpen(options) {
			return l.el.Doc.IgnoreMovedOn(err)
		}
		if i == len(ways) {
			l.action.Note("The list of %s is still open.", l.el.Label)
			return nil
		}
		if err := read.IgnoreObstacle(ways[i]()); err != nil {
			return err
		}
		if err := l.action.AwaitReaction(ctx); err != nil {
			return err
		}
	}
	return nil
}

// waysToClose returns what a person would try, in that order. There is nothing for a list that always shows.
func (l *customList) waysToClose(ctx context.Context) ([]func() error, error) {
	escape := func() error { return l.action.PressNamed(ctx, nil, "Escape") }
	toggle := func() error { return l.action.Click(ctx, l.el, action.Press{}) }
	if !l.opened && (l.field.Kind != "combobox" || l.field.Type == "listbox" || l.field.Type == "radiogroup") {
		return nil, nil
	}
	if l.searchable() {
		return []func() error{escape, func() error { return l.el.Doc.Do(ctx, "leaveTextField") }}, nil
	}
	if !l.opened { // no document is watched yet if every option was chosen already
		if err := l.action.Begin(ctx, l.el); err != nil {
			return nil, err
		}
	}
	// A list that does not take Escape for itself lets it close the dialog around it.
	if inDialog, err := cdpx.Run[bool](ctx, l.el.Doc, "isInDialog", l.el.ID); err != nil || inDialog {
		return []func() error{toggle, escape}, err
	}
	return []func() error{escape, toggle}, nil
}
