package form

import (
	"context"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// customList is a combobox, listbox, menu or radio group that the page draws itself.
type customList struct {
	action   *action.Action
	el       read.Element
	field    read.Field
	before   map[outline.Ref]bool // what was on the page before the list opened
	opened   bool
	typed    bool
	original string // the field's text before that
}

// choose opens the list, finds the option and clicks it. It returns the option's label.
func (l *customList) choose(ctx context.Context, name string) (string, error) {
	options, err := l.open(ctx, name)
	if err != nil {
		return "", err
	}
	offered := options
	if len(findOption(options, name)) == 0 {
		if l.searchable() {
			if chosen, err := cdpx.Run[bool](ctx, l.el.Doc, "showsAsChosen", l.el.ID, name); chosen || err != nil {
				return name, err
			}
		}
		if options, offered, err = l.seek(ctx, options, name); err != nil {
			return "", err
		}
	}
	if len(findOption(options, name)) == 0 {
		if err := l.close(ctx); err != nil {
			return "", err
		}
		if len(offered) == 0 {
			return "", fault.New(fault.NotActionable, "%s shows no list of options", l.el.Label).
				Then("Click it and read what appears, or use browser_fill if it takes text.")
		}
		return "", noSuchOption(l.el, offered, name)
	}
	match, err := matchOption(l.el, options, name)
	switch {
	case err != nil:
		return "", err
	case match.Selected: // in a list of many, a click would take it away again
		return match.Label, l.close(ctx)
	}
	click := func(o read.Element) error { return l.action.Click(ctx, o, action.Press{}) }
	if err := l.action.Attempt(ctx, locate.Locator{UID: match.node.UID.String()}, click); err != nil {
		return "", err
	}
	l.action.CentreOn(l.el)
	l.typed = false
	return match.Label, l.action.AwaitReaction(ctx)
}

func isOptionRole(role string) bool {
	return slices.Contains([]string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem", "radio"}, role)
}

// options returns the choices on show: those in el or in a list that it controls, or else those that opening it brought up.
func (l *customList) options(ctx context.Context) ([]option, error) {
	snapshot, err := l.action.Look(ctx)
	if err != nil {
		return nil, err
	}
	if _, f, err := l.el.Field(ctx); err == nil {
		l.field = f
	} else if !read.IsObstacle(err) {
		return nil, err
	}
	var own, fresh, plain []*outline.Node
	for n := range snapshot.Root.Elements() {
		isNew := l.before != nil && !l.before[n.Ref()]
		switch {
		case n.Doc != &l.el.Doc.Document:
		case isOptionRole(n.Role) && l.owns(n):
			own = append(own, n)
		case isOptionRole(n.Role) && (isNew || l.field.Open && n.Role == "option" && n.Parent().State().Options == 0):
			fresh = append(fresh, n)
		case isNew && (n.Role == "clickable" || n.Role == "link" || n.Role == "button"):
			plain = append(plain, n)
		}
	}
	for _, nodes := range [][]*outline.Node{own, fresh, plain} {
		if len(nodes) > 0 {
			return l.describe(ctx, nodes)
		}
	}
	return nil, nil
}

func (l *customList) owns(n *outline.Node) bool {
	for ; n != nil && n.Doc == &l.el.Doc.Document; n = n.Parent() {
		if n.ID == l.el.ID || slices.Contains(l.field.Popups, n.ID) {
			return true
		}
	}
	return false
}

func (l *customList) describe(ctx context.Context, nodes []*outline.Node) ([]option, error) {
	ids := make([]int, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	values, err := cdpx.Run[[]string](ctx, l.el.Doc, "optionValues", ids)
	if err != nil {
		return nil, err
	}
	options := make([]option, len(nodes))
	for i, n := range nodes {
		states := n.State()
		// In a list of one choice, "selected" often marks only where the keyboard is.
		chosen := states.Checked == "true" || states.Selected && l.inMultiple(ctx, n)
		options[i] = option{ID: n.ID, Label: n.Name, Value: values[i], Selected: chosen, Disabled: states.Disabled, node: n}
	}
	return options, nil
}

func (l *customList) inMultiple(ctx context.Context, n *outline.Node) bool {
	multiple, _ := cdpx.Run[bool](ctx, l.el.Doc, "allowsSeveral", n.ID) // on an error, the click that follows reports it
	return multiple
}

// open returns the options, after a click on el if they are not on show yet.
func (l *customList) open(ctx context.Context, name string) ([]option, error) {
	options, err := l.options(ctx)
	if err == nil && l.before != nil && !l.field.Open {
		// What is new since an earlier choice is that choice's chip, not an option.
		l.before = nil
		options, err = l.options(ctx)
	}
	// A shut list may show its present choice as an option.
	if err != nil || len(options) > 0 && (!l.field.Closed || len(findOption(options, name)) > 0) {
		return options, err
	}
	l.before = map[outline.Ref]bool{}
	for n := range l.action.Reader.Latest.Root.Elements() {
		l.before[n.Ref()] = true
	}
	if err := l.action.Click(ctx, l.el, action.Press{}); err != nil {
		return nil, err
	}
	l.opened = true
	if err := l.action.AwaitReaction(ctx); err != nil {
		return nil, err
	}
	if l.searchable() {
		return l.options(ctx) // it may offer nothing until something is typed
	}
	// A list that is loading says so in a disabled option.
	return l.await(ctx, func(options []option) bool {
		return slices.ContainsFunc(options, func(o option) bool { return !o.Disabled })
	})
}

func (l *customList) searchable() bool { return l.field.Kind == "text" && !l.field.ReadOnly }

// await returns the options once they are enough, or as they are after listLimit.
func (l *customList) await(ctx context.Context, enough func([]option) bool) (options []option, err error) {
	err = l.action.Reader.Wait(ctx, listLimit, func() (err error) {
		if options, err = l.options(ctx); err == nil && !enough(options) {
			return &read.NotYetError{In: l.el.Doc}
		}
		return err
	})
	return options, err
}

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

// close undoes the search, and shuts the list if skiff opened it.
func (l *customList) close(ctx context.Context) error {
	if l.typed {
		if err := retype(ctx, l.action, l.el, l.field, l.original); err != nil {
			return err
		}
		l.typed = false
	}
	// With no list open, Escape could close a dialog around it instead.
	if options, err := l.options(ctx); err != nil || !l.opened || len(options) == 0 && !l.field.Open {
		return err
	}
	l.opened = false
	if err := l.action.PressNamed(ctx, nil, "Escape"); err != nil {
		return err
	}
	return l.action.AwaitReaction(ctx)
}
