package form

import (
	"context"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/read"
)

// seek looks for an option that is not on show, by typing its name or else by
// scrolling. It returns the options on show then, and all that it came across.
func (l *customList) seek(ctx context.Context, shown []option, name string) (now, offered []option, err error) {
	has := func(options []option) bool { return len(findOption(options, name)) > 0 }
	box, state, err := l.searchBox(ctx)
	if err != nil {
		return nil, nil, err
	}
	if box.ID != 0 && len(name) <= longestRetyped {
		l.typed, l.original = box.ID == l.el.ID, state.Value
		if err := l.action.Focus(ctx, box, state, "all"); err != nil {
			return nil, nil, err
		}
		if err := retype(ctx, l.action, box, state, strings.Join(strings.Fields(name), " ")); err != nil {
			return nil, nil, err
		}
		if err := l.action.AwaitReaction(ctx); err != nil {
			return nil, nil, err
		}
		now, err = l.await(ctx, has)
		return now, merge(now, shown), err
	}
	now, offered = shown, shown
	for step := 0; step < mostListScrolls && len(now) > 0 && !has(now); step++ {
		moved, err := cdpx.Run[bool](ctx, l.el.Doc, "scrollList", now[len(now)/2].ID, step == 0)
		if err != nil || !moved && step > 0 {
			return now, offered, err
		}
		if err := l.action.AwaitReaction(ctx); err != nil {
			return nil, nil, err
		}
		if now, err = l.options(ctx); err != nil {
			return nil, nil, err
		}
		offered = merge(offered, now)
	}
	return now, offered, nil
}

// searchBox returns the field that filters the list: el itself, or one that opening the list brought up and focused.
func (l *customList) searchBox(ctx context.Context) (read.Element, read.Field, error) {
	if l.searchable() {
		return l.el, l.field, nil
	}
	box, err := l.action.Reader.Focused(ctx)
	if err != nil || box.ID == 0 || l.before == nil || l.before[box.Ref()] {
		return read.Element{}, read.Field{}, err
	}
	inner, state, err := box.Field(ctx)
	if err != nil || inner.ID != box.ID || state.Kind != "text" || state.ReadOnly {
		return read.Element{}, read.Field{}, read.IgnoreObstacle(err)
	}
	return box, state, nil
}

// merge returns options followed by those of more whose label is new.
func merge(options, more []option) []option {
	known := make(map[string]bool, len(options))
	for _, o := range options {
		known[o.Label] = true
	}
	return append(slices.Clip(options), slices.DeleteFunc(slices.Clone(more), func(o option) bool { return known[o.Label] })...)
}
