package browser

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/skiff/skiff/browser/jar"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
)

// visit notes the origin of a document, since the browser cannot list those that have storage. It runs under the lock.
func (t *tabs) visit(url string, byCaller bool) {
	if origin := storage.OriginOf(url); origin != "" {
		t.visited[origin] = t.visited[origin] || byCaller
	}
}

// Jar returns the cookies and storage in the browser of the tab with the given id.
// For 0 that is the present browser, which it starts if there is none.
func (c *Client) Jar(ctx context.Context, pageID int) (*jar.Jar, error) {
	_, j, err := c.browsers.jar(ctx, pageID)
	return j, err
}

func (bs *browsers) jar(ctx context.Context, pageID int) (*tabs, *jar.Jar, error) {
	if err := bs.lock(ctx); err != nil {
		return nil, nil, err
	}
	defer bs.unlock()
	t, _, err := bs.existing(pageID)
	if pageID == 0 {
		t, err = bs.running(ctx, false)
	}
	if err != nil {
		return nil, nil, err
	}
	limited := t.context.IsUsers() && !bs.launcher.Started(t.browser) && !t.config.AllowAllCookies
	if t.context.IsUsers() && !limited {
		if err := t.refresh(ctx); err != nil {
			return nil, nil, err
		}
	}
	return t, jar.New(t.context, t.origins(limited), limited), nil
}

// origins returns those known to have been visited, or only those of the caller's tabs.
func (t *tabs) origins(callersOnly bool) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	visited := maps.Clone(t.visited)
	for _, e := range t.open {
		if origin := storage.OriginOf(e.info().URL); origin != "" {
			visited[origin] = visited[origin] || e.isCallers()
		}
	}
	maps.DeleteFunc(visited, func(_ string, byCaller bool) bool { return callersOnly && !byCaller })
	return slices.Sorted(maps.Keys(visited))
}

// Export returns the cookies in reach and the storage of the origins visited.
func (c *Client) Export(ctx context.Context) (jar.Export, error) {
	if c.browsers.present.Load() == nil && !c.config.Launch.Attaches() && c.config.Launch.UserDataDir == "" {
		// An empty state must not replace a good file.
		return jar.Export{}, fault.New(fault.NotFound, "no browser is running, so there is no session to export").
			Then("Sign in first, and export before browser_close.")
	}
	t, j, err := c.browsers.jar(ctx, 0)
	if err != nil {
		return jar.Export{}, err
	}
	var driven []jar.Tab
	for _, d := range t.driven() {
		at := len(driven)
		if d.Active {
			at = 0 // its sessionStorage wins
		}
		driven = slices.Insert(driven, at, jar.Tab{ID: d.ID, Session: d.Tab.Page.Session()})
	}
	t.mu.Lock()
	seed := t.seed
	t.mu.Unlock()
	export, err := j.Export(ctx, driven, seed)
	export.State.Passkeys = t.passkeys.Passkeys()
	c.maskPasskeys(export.State.Passkeys)
	return export, err
}

// Import is what came of switching to a saved session.
type Import struct {
	Tab            *Tab
	ClosedPrevious bool
	Dropped        []storage.Cookie // those that the browser would not keep
	Omitted        []fault.Omission
}

// Import replaces the present context with a fresh one that holds state and one blank tab,
// starting a browser if there is none. If it fails, the client stays where it was.
//
// A context that skiff made ends here, as nothing could reach it again. The tabs
// of the browser's own are closed if closeOwn says so, unless its profile lasts.
func (c *Client) Import(ctx context.Context, state storage.State, closeOwn func(*launch.Browser) bool) (Import, error) {
	bs := c.browsers
	if err := bs.lock(ctx); err != nil {
		return Import{}, err
	}
	defer bs.unlock()
	old, err := bs.running(ctx, true)
	if err != nil {
		return Import{}, err
	}
	count := old.count
	if len(bs.all()) == 1 {
		count = new(counters)
	}
	t, err := freshTabs(ctx, old.context, c.caller, count)
	if err != nil {
		return Import{}, err
	}
	t.name, t.guest = old.name, old.guest
	imported, err := t.fill(ctx, state)
	if err != nil {
		t.retire()
		return Import{}, err
	}
	bs.replaceContext(old, t)
	imported.ClosedPrevious = old.context.IsFresh() || old.browser.IsTemporary() && closeOwn(old.browser) && old.closeAll(ctx) == nil
	old.retire()
	return imported, nil
}

// fill puts state and a first tab into a fresh context.
func (t *tabs) fill(ctx context.Context, state storage.State) (imported Import, err error) {
	j := jar.New(t.context, nil, false)
	if imported.Dropped, err = j.SetCookies(ctx, state.Cookies); err != nil {
		return Import{}, err
	}
	t.passkeys.Restore(state.Passkeys)
	t.maskPasskeys(state.Passkeys)
	first, err := t.create(ctx)
	if err != nil {
		return Import{}, err
	}
	if imported.Omitted, err = j.RestoreStorage(ctx, state.Origins); err != nil {
		return Import{}, err
	}
	seed := jar.SeedSessionStorage(first.session, state.Origins)
	t.mu.Change(func() {
		t.seed = seed
		for _, o := range state.Origins {
			t.visit(o.Origin, true)
		}
	})
	imported.Tab, err = t.use(ctx, first)
	return imported, err
}

func (t *tabs) closeAll(ctx context.Context) error {
	t.mu.Lock()
	open := slices.Clone(t.open)
	t.mu.Unlock()
	var err error
	for _, e := range open {
		err = errors.Join(err, t.close(ctx, e))
	}
	return err
}
