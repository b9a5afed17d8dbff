package browser

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// defaultContext names the context that a browser starts with. Its tabs have no name.
	defaultContext = "default"
	// maxContexts bounds the named contexts of one client in one browser.
	maxContexts        = 20
	longestContextName = 60
)

// NewTab opens a blank tab in the present browser, and makes it the active one. Without a name, it is in
// the default context. A named context is made at its first use, and lasts as long as the browser.
func (c *Client) NewTab(ctx context.Context, name string) (*Tab, error) {
	name = ContextName(name)
	if utf8.RuneCountInString(name) > longestContextName || strings.ContainsFunc(name, unicode.IsControl) {
		return nil, fault.New(fault.InvalidArgument, "a context's name is one line of up to %d characters", longestContextName).
			Then("Use a name such as guest.")
	}
	t, e, err := c.browsers.openTab(ctx, name)
	if err != nil {
		return nil, err
	}
	return t.use(ctx, e)
}

// ContextName returns the name by which a context is known, which is empty for the default one.
func ContextName(given string) string {
	if name := strings.TrimSpace(given); name != defaultContext {
		return name
	}
	return ""
}

func (bs *browsers) openTab(ctx context.Context, name string) (*tabs, *entry, error) {
	if err := bs.lock(ctx); err != nil {
		return nil, nil, err
	}
	defer bs.unlock()
	before := bs.present.Load()
	present, err := bs.running(ctx, true)
	if err != nil {
		return nil, nil, err
	}
	t, err := bs.namedContext(ctx, present, name)
	if err != nil {
		return nil, nil, err
	}
	// A browser launched for this very call comes with a blank tab.
	e, _ := t.find(0)
	if justLaunched := t == present && present != before; !justLaunched || e == nil || !t.test(e, (*entry).isCallers) {
		if e, err = t.create(ctx); err != nil {
			return nil, nil, err
		}
	}
	bs.makePresent(t)
	return t, e, nil
}

// namedContext returns the tabs of that name in the same browser as beside. It runs with the turn held.
func (bs *browsers) namedContext(ctx context.Context, beside *tabs, name string) (*tabs, error) {
	siblings := bs.siblings(beside)
	if at := slices.IndexFunc(siblings, func(t *tabs) bool { return t.name == name }); at >= 0 {
		return siblings[at], nil
	}
	if len(siblings) > maxContexts {
		return nil, fault.New(fault.Permission, "the browser already has its limit of %d named contexts", maxContexts).
			Then("Use one of them again, such as %q, or call browser_close to end them all.", siblings[1].name)
	}
	t, err := freshTabs(ctx, beside.context, bs.caller, beside.count)
	if err != nil {
		return nil, err
	}
	t.name, t.guest = name, beside.guest
	bs.open.Store(new(append(slices.Clone(bs.all()), t)))
	return t, nil
}

// siblings returns the client's contexts in the browser of t, the default one first.
func (bs *browsers) siblings(t *tabs) []*tabs {
	return slices.DeleteFunc(slices.Clone(bs.all()), func(other *tabs) bool { return other.browser != t.browser })
}

// leaveIfEmpty moves on from the present context once it has no tab, to one that has or else to the default one.
func (bs *browsers) leaveIfEmpty(ctx context.Context, t *tabs) error {
	hasTab := func(t *tabs) bool {
		active, _ := t.find(0)
		return active != nil
	}
	siblings := bs.siblings(t)
	if t != bs.present.Load() || hasTab(t) || len(siblings) == 0 {
		return nil
	}
	return bs.switchTo(ctx, siblings[max(slices.IndexFunc(siblings, hasTab), 0)])
}

// replaceContext makes t the present context, in the place of old. It runs with the turn held.
func (bs *browsers) replaceContext(old, t *tabs) {
	all := slices.Clone(bs.all())
	all[slices.Index(all, old)] = t
	bs.open.Store(&all)
	bs.makePresent(t)
}

// openElsewhere counts the tabs of the client's other contexts. It takes no lock.
func (t *tabs) openElsewhere() (count int) {
	for _, other := range t.contexts() {
		if other.name != t.name { // another of this name is about to be replaced
			count += int(other.size.Load())
		}
	}
	return count
}
