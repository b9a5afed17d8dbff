package form

import (
	"cmp"
	"context"
	"slices"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// listPatience is how long options may take to come.
type listPatience int

const (
	awaitOptions     listPatience = iota // up to listLimit
	settleForOptions                     // only for as long as the page is at work, since the field also takes free text
)

// customList is a combobox, listbox, menu or radio group that the page draws itself.
type customList struct {
	action   *action.Action
	el       read.Element
	patience listPatience
	field    read.Field
	before   map[outline.Ref]bool // what was on the page before the list opened
	opening  map[outline.Ref]bool // what had come since, when its first option was clicked
	listed   []option             // what it last offered while it was open
	chosen   []option
	opened   bool
	typed    bool
	original string // the field's text before that
}

// choose opens the list, finds the option and clicks it, unless it is chosen already.
// The result is Selected if the list was seen to show it so.
func (l *customList) choose(ctx context.Context, name string) (option, error) {
	options, err := l.open(ctx, name)
	if err != nil {
		return option{}, err
	}
	offered := options
	if l.listed = options; len(findOption(options, name)) == 0 {
		if l.searchable() || l.isCombobox() { // some lists leave out what is chosen
			if chosen, err := cdpx.Run[bool](ctx, l.el.Doc, "showsAsChosen", l.el.ID, name); chosen || err != nil {
				return option{Label: name, Selected: true}, err
			}
		}
		if options, offered, err = l.seek(ctx, options, name); err != nil {
			return option{}, err
		}
		l.listed = offered
	}
	switch {
	case len(offered) == 0:
		return option{}, fault.New(fault.NotActionable, "%s shows no list of options", l.el.Label).
			Then("Click it and read what appears, or use browser_fill if it takes text.")
	case len(findOption(options, name)) == 0:
		return option{}, noSuchOption(l.el, offered, name)
	}
	match, err := matchOption(l.el, options, name)
	if err != nil || match.Selected { // in a list of many, a click would take it away again
		return match, err
	}
	l.noteOpening()
	return l.tick(ctx, match)
}

// tick clicks an option and, if the list stays open, checks that it shows as chosen.
func (l *customList) tick(ctx context.Context, o option) (option, error) {
	now, stays, err := l.click(ctx, o)
	// The list allows several without saying so, and the click took this one away.
	if err == nil && stays && o.node.State().Selected && !now.node.State().Selected {
		now, stays, err = l.click(ctx, now)
	}
	if err != nil || !stays {
		return o, err
	}
	if o.showsTicks && !now.Selected {
		if err := l.action.Settle(ctx); err != nil { // the tick may wait for a server
			return o, err
		}
		if now, stays, err = l.find(ctx, o); err == nil && stays && !now.Selected {
			return o, fault.New(fault.NotActionable, "%s was clicked in %s, but the page did not tick it", outline.Quote(o.Label), l.el.Label).
				Then("Take a snapshot to see why; the list may allow no more choices.")
		}
	}
	o.Selected = now.Selected || stays && now.node.State().Selected
	return o, err
}

// press clicks a part of the list on the words given, which may be a link. The report stays about the field.
func (l *customList) press(ctx context.Context, n *outline.Node, words string) error {
	err := l.action.Attempt(ctx, locate.Locator{UID: n.UID.String()}, func(el read.Element) error {
		el.Words.Text = words
		return l.action.Click(ctx, el, action.Press{})
	})
	if err == nil {
		l.action.CentreOn(l.el)
	}
	return err
}

// click clicks an option, and returns it as it is then, if it stays on show.
func (l *customList) click(ctx context.Context, o option) (now option, stays bool, err error) {
	err = l.press(ctx, o.node, o.title)
	if fault.Is(err, fault.StaleRef) { // it may say more under the pointer, or have moved to another row as the list scrolled
		options, _ := l.options(ctx) // if that fails, the first error stands
		if again := findOption(options, o.Label); len(again) == 1 {
			err = l.press(ctx, again[0].node, again[0].title)
		}
	}
	if err != nil {
		return now, false, err
	}
	l.typed = false
	if err := l.action.AwaitReaction(ctx); err != nil {
		return now, false, err
	}
	return l.find(ctx, o)
}

// find returns o as the list shows it now, if it is open.
func (l *customList) find(ctx context.Context, o option) (now option, found bool, err error) {
	if l.left() {
		return now, false, nil
	}
	options, err := l.options(ctx)
	at := slices.IndexFunc(options, func(other option) bool { return other.Label == o.Label && other.Value == o.Value })
	if err != nil || at < 0 || l.field.Closed {
		return now, false, l.el.Doc.IgnoreMovedOn(err)
	}
	return options[at], true, nil
}

// left reports whether a choice has led to another page.
func (l *customList) left() bool { return l.el.Doc.IsGone() || l.action.Page.Loading.State().Leaving() }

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
	} else if read.IsObstacle(err) { // it was redrawn, so what it last said of its list is void
		l.field.Open, l.field.Closed = false, false
	} else {
		return nil, err
	}
	var own, fresh, ticks, plain []*outline.Node
	for n := range snapshot.Root.Elements() {
		isNew := l.before != nil && !l.before[n.Ref()]
		switch {
		case n.Doc != &l.el.Doc.Document:
		case isOptionRole(n.Role) && l.owns(n):
			own = append(own, n)
		case l.field.Open && (n.Role == "link" || n.Role == "clickable") && l.ownsAsItem(n):
			own = append(own, n)
		case isOptionRole(n.Role) && (isNew || l.field.Open && n.Role == "option" && n.Parent().State().Options == 0):
			fresh = append(fresh, n)
		case l.field.Closed && l.owns(n): // a chip
		case isNew && n.Role == "checkbox":
			ticks = append(ticks, n)
		case isNew && (n.Role == "clickable" || n.Role == "link" || n.Role == "button"):
			plain = append(plain, n)
		}
	}
	for _, nodes := range [][]*outline.Node{own, fresh, ticks, plain} {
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

// ownsAsItem reports whether n stands for an option in the list that el controls, with no such role.
func (l *customList) ownsAsItem(n *outline.Node) bool {
	for n = n.Parent(); n != nil && n.Doc == &l.el.Doc.Document && !isOptionRole(n.Role); n = n.Parent() {
		if slices.Contains(l.field.Popups, n.ID) {
			return true
		}
	}
	return false
}

// optionDetails mirrors the result of the function of that name in options.js.
type optionDetails struct {
	Value            string `json:"value"`
	Text             string `json:"text"`
	Title            string `json:"title"`
	SelectedIsChosen bool   `json:"selectedIsChosen"`
	Highlighted      bool   `json:"highlighted"`
	ShowsTicks       bool   `json:"showsTicks"`
}

func (l *customList) describe(ctx context.Context, nodes []*outline.Node) ([]option, error) {
	ids := make([]int, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	details, err := cdpx.RunMasked[[]optionDetails](ctx, l.el.Doc, "optionDetails", ids)
	if err != nil {
		return nil, err
	}
	options := make([]option, len(nodes))
	for i, n := range nodes {
		states, more := n.State(), details[i]
		// With no tick, "selected" often marks only where the keyboard is. In a list of many, the field's chips settle that.
		chosen := states.Selected && more.SelectedIsChosen
		if chosen && !more.ShowsTicks && (states.Active || more.Highlighted) && l.isCombobox() {
			if chosen, err = cdpx.Run[bool](ctx, l.el.Doc, "showsAsChosen", l.el.ID, cmp.Or(more.Title, n.Name)); err != nil {
				return nil, err
			}
		}
		options[i] = option{
			ID: n.ID, Label: cmp.Or(n.Name, more.Text), Value: more.Value, Selected: chosen || states.Checked == "true",
			Disabled: states.Disabled, node: n, title: more.Title, showsTicks: more.ShowsTicks,
		}
	}
	return options, nil
}

// open returns the options, after a click on el if they are not on show yet.
func (l *customList) open(ctx context.Context, name string) ([]option, error) {
	options, err := l.options(ctx)
	if err == nil && l.before != nil && !l.isOpen(options) {
		// What is new since an earlier choice is that choice's chip, not an option.
		l.before = nil
		options, err = l.options(ctx)
	}
	// A shut list may show its present choice as an option.
	if err != nil || l.before != nil || len(options) > 0 && (!l.field.Closed || len(findOption(options, name)) > 0) {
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

func (l *customList) isCombobox() bool {
	n := l.el.Node()
	return n != nil && n.Role == "combobox"
}

func (l *customList) searchable() bool { return l.field.Kind == "text" && !l.field.ReadOnly }

// await returns the options once they are enough, or as they are after listLimit.
func (l *customList) await(ctx context.Context, enough func([]option) bool) (options []option, err error) {
	if l.patience == settleForOptions {
		if err := l.action.Settle(ctx); err != nil {
			return nil, err
		}
		return l.options(ctx)
	}
	err = l.action.Reader.Wait(ctx, listLimit, func() (err error) {
		if options, err = l.options(ctx); err == nil && !enough(options) {
			return &read.NotYetError{In: l.el.Doc}
		}
		return err
	})
	return options, err
}
