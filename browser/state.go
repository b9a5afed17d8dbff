package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// watchVisits notes the origin of each document in a frame of e, since the
// browser cannot list the origins that have storage.
func (t *tabs) watchVisits(e *entry, s *wire.Session) {
	wire.On(s, page.FrameNavigated, func(event *page.EventFrameNavigated) {
		t.change(func() {
			top := event.Frame.ParentID == ""
			t.visit(event.Frame.URL, top && e.isCallers())
			if top && e.popup != nil && !e.isBlank() {
				e.popup.ripe = true
			}
		})
	})
}

// visit runs under the lock.
func (t *tabs) visit(url string, byCaller bool) {
	if origin := storage.OriginOf(url); origin != "" {
		t.visited[origin] = t.visited[origin] || byCaller
	}
}

// Export is a saved session, and what it lacks.
type Export struct {
	State   storage.State
	Limited bool // as in Jar
	Omitted []Omission
}

// Export returns the cookies in reach and the storage of the origins visited.
func (c *Client) Export(ctx context.Context) (Export, error) {
	if c.tabs.Load() == nil && !c.config.attaches() && c.config.Launch.UserDataDir == "" {
		// An empty state must not replace a good file.
		return Export{}, fault.New(fault.NotFound, "no browser is running, so there is no session to export").
			Then("Sign in first, and export before browser_close.")
	}
	j, err := c.Jar(ctx)
	if err != nil {
		return Export{}, err
	}
	origins := make([]storage.Origin, len(j.origins))
	for i, origin := range j.origins {
		origins[i].Origin = origin
	}
	export := Export{Limited: j.Limited}
	if export.Omitted, err = j.tabs.collectStorage(ctx, origins); err != nil {
		return Export{}, err
	}
	export.Omitted = append(export.Omitted, j.tabs.collectSessionStorage(ctx, origins)...)
	if lasting := j.tabs.browser.Attached() || j.tabs.browser.Options().UserDataDir != ""; lasting && !j.tabs.isFresh() && !j.Limited {
		export.Omitted = append(export.Omitted, Omission{
			What: "the storage, but not the cookies, of sites that this profile visited only before skiff came",
			Next: "If you need such a site, open it and export again.",
		})
	}
	export.State.Origins = slices.DeleteFunc(origins, storage.Origin.IsEmpty)
	if export.State.Cookies, err = j.Cookies(ctx, nil); err != nil {
		return Export{}, err
	}
	for _, what := range export.State.ShedDatabases() {
		export.Omitted = append(export.Omitted, Omission{what, useAProfile})
	}
	return export, nil
}

// Import is what came of switching to a saved session.
type Import struct {
	Tab            *Tab
	ClosedPrevious bool
	Dropped        []storage.Cookie // those that the browser would not keep
	Omitted        []Omission
}

// Import switches to a fresh context that holds state and one blank tab,
// starting a browser if there is none. If it fails, the client stays where it was.
//
// A context that skiff made ends here, as nothing could reach it again. The tabs
// of the browser's own are closed if closeOwn says so, unless its profile lasts.
func (c *Client) Import(ctx context.Context, state storage.State, closeOwn func(*Browser) bool) (Import, error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return Import{}, err
	}
	defer c.turn.Release(1)
	old, err := c.running(ctx, true)
	if err != nil {
		return Import{}, err
	}
	t, err := old.contexts.add(ctx, c.belongings)
	if err != nil {
		return Import{}, err
	}
	t.guest, t.count = old.guest, c.countersFor(old.browser)
	imported, err := t.fill(ctx, state)
	if err != nil {
		t.contexts.dispose(t)
		return Import{}, err
	}
	c.swap(t, t.browser.replaces)
	defer old.retire()
	switch b := old.browser; {
	case old.isFresh():
		old.contexts.dispose(old)
		imported.ClosedPrevious = true
	case !b.Attached() && b.Options().UserDataDir == "" && closeOwn(b):
		imported.ClosedPrevious = old.closeAll(ctx) == nil
	}
	return imported, nil
}

// fill puts state and a first tab into a fresh context.
func (t *tabs) fill(ctx context.Context, state storage.State) (imported Import, err error) {
	if imported.Dropped, err = (&Jar{tabs: t}).SetCookies(ctx, state.Cookies); err != nil {
		return Import{}, err
	}
	first, err := t.create(ctx)
	if err != nil {
		return Import{}, err
	}
	if imported.Omitted, err = t.restoreStorage(ctx, state.Origins); err != nil {
		return Import{}, err
	}
	unseeded := seedSessionStorage(first.session, state.Origins)
	t.change(func() {
		t.unseeded = unseeded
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
