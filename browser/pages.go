package browser

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Active returns the active tab, or nil if skiff is driving none. It never blocks.
func (c *Client) Active() *Tab {
	t := c.tabs.Load()
	if t == nil || t.browser.lost() {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.active == nil {
		return nil
	}
	return t.active.tab
}

// ActiveID returns the id of the active tab, driven yet or not, or 0 if there is none.
func (c *Client) ActiveID() int {
	if _, e, _ := c.existing(0); e != nil {
		return e.id
	}
	return 0
}

// Tab returns the tab with the given id, or for 0 the active one, starting a
// browser and opening a tab if need be. It never picks a tab that someone else opened.
func (c *Client) Tab(ctx context.Context, pageID int) (*Tab, error) {
	t, e, err := c.existing(pageID)
	if err != nil {
		return nil, err
	}
	if e != nil {
		return t.use(ctx, e)
	}
	if t, err = c.current(ctx, false); err != nil {
		return nil, err
	}
	if err := t.checkChosen(); err != nil {
		return nil, err
	}
	return c.obtain(ctx, false, (*entry).isCallers)
}

// TabToNavigate is Tab for a caller about to load a new page. It replaces a lost
// browser or crashed tab, and opens a tab rather than take over one that the
// user opened and the caller never chose.
func (c *Client) TabToNavigate(ctx context.Context, pageID int) (*Tab, error) {
	t, e, err := c.existing(pageID)
	switch {
	case err != nil && pageID != 0:
		return nil, err
	case e != nil && t.hasCrashed(e):
		return c.replace(ctx, t, e)
	case pageID != 0:
		return t.use(ctx, e)
	}
	return c.obtain(ctx, true, (*entry).isCallers)
}

// NewTab opens a blank tab and makes it the active one.
func (c *Client) NewTab(ctx context.Context) (*Tab, error) {
	before := c.tabs.Load()
	// A browser launched for this very call comes with a blank tab.
	return c.obtain(ctx, true, func(e *entry) bool { return c.tabs.Load() != before && !e.borrowed })
}

// Select makes a tab the active one and brings it to the front.
func (c *Client) Select(ctx context.Context, pageID int) (*Tab, error) {
	t, e, err := c.named(ctx, pageID)
	if err != nil {
		return nil, err
	}
	// This also wakes a tab that the browser has put to sleep.
	wire.Post(t.browser.Session(), target.ActivateTarget, target.ActivateTargetParams{TargetID: e.target})
	tab, err := t.use(ctx, e)
	if err == nil {
		err = c.switchTo(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if e.session.Err() == nil {
		e.selected, t.active = true, e
		t.visit(e.info().URL, true)
	}
	return tab, nil
}

// Present is Select for when the user is needed. Only this gets a tab in front of theirs through the extension.
func (c *Client) Present(ctx context.Context, pageID int) error {
	if _, err := c.Select(ctx, pageID); err != nil {
		return err
	}
	_, e, err := c.named(ctx, pageID)
	if err == nil {
		wire.Post(e.session, page.BringToFront, cdp.Empty{})
	}
	return err
}

// CloseTab closes a tab, or for 0 the active one, and returns its id.
func (c *Client) CloseTab(ctx context.Context, pageID int) (int, error) {
	t, e, err := c.existing(pageID)
	switch {
	case err != nil:
		return 0, err
	case e == nil:
		return 0, fault.New(fault.NotFound, "no tab of yours is open").
			Then("To close one that someone else opened, pass its pageId from browser_list_pages.")
	}
	windowed := !t.guest && !t.browser.Attached() && !t.browser.Options().Headless
	if windowed && t.test(e, func(*entry) bool { return len(t.open) == 1 }) {
		// The browser would exit with its last window, and take the cookies along.
		if _, err := t.create(ctx); err != nil {
			return 0, err
		}
	}
	return e.id, t.close(ctx, e)
}

// Tabs lists the open tabs and the last closed ones of every browser, by id. It
// attaches if an endpoint is configured, but launches no browser just to list a blank tab.
func (c *Client) Tabs(ctx context.Context) ([]TabInfo, error) {
	if err := c.known(ctx); err != nil {
		return nil, err
	}
	var infos []TabInfo
	all, present := c.all(), c.tabs.Load()
	for _, t := range all {
		if err := t.refresh(ctx); err != nil && (len(all) == 1 || !t.browser.lost()) {
			return nil, err
		}
		for _, info := range t.list() {
			info.Profile, info.Active = t.browser.profile, info.Active && t == present
			info.Crashed = info.Crashed || !info.Closed && t.browser.lost()
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, byID)
	return infos, nil
}

// known finds the tabs that exist without launching anything. It fails if every browser was lost.
func (c *Client) known(ctx context.Context) error {
	switch t := c.tabs.Load(); {
	case t != nil && len(c.live()) == 0:
		return t.lostError()
	case t != nil || !c.config.attaches():
		return nil
	}
	_, err := c.current(ctx, false)
	return err
}

// named returns the tab with exactly this id.
func (c *Client) named(ctx context.Context, pageID int) (*tabs, *entry, error) {
	if err := c.known(ctx); err != nil {
		return nil, nil, err
	}
	if pageID == 0 {
		return nil, nil, noSuchTab(pageID)
	}
	return c.existing(pageID)
}

// existing looks a tab up without waiting. Only for 0 may the entry be nil.
func (c *Client) existing(pageID int) (*tabs, *entry, error) {
	t := c.holder(pageID)
	if t == nil {
		if pageID != 0 {
			return nil, nil, noSuchTab(pageID)
		}
		return nil, nil, nil
	}
	e, err := t.find(pageID)
	if t.browser.lost() && (e != nil || err != nil) {
		return nil, nil, t.lostError()
	}
	return t, e, err
}

// obtain returns the active tab if it is suitable, and else a new one.
func (c *Client) obtain(ctx context.Context, replaceLost bool, suitable func(*entry) bool) (*Tab, error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	t, err := c.running(ctx, replaceLost)
	var e *entry
	if err == nil {
		if e, _ = t.find(0); e == nil || !t.test(e, suitable) {
			e, err = t.create(ctx)
		}
	}
	c.turn.Release(1)
	if err != nil {
		return nil, err
	}
	return t.use(ctx, e)
}

// replace opens a tab in place of a crashed one, which it closes unless it is the user's.
func (c *Client) replace(ctx context.Context, t *tabs, crashed *entry) (*Tab, error) {
	if err := c.switchTo(ctx, t); err != nil {
		return nil, err
	}
	tab, err := c.obtain(ctx, true, func(e *entry) bool { return e != crashed && e.isBlank() && !e.borrowed })
	if err != nil {
		return nil, err
	}
	t.noteRecovery(fmt.Sprintf("tab %d had crashed, so tab %d takes its place", crashed.id, tab.ID))
	if t.test(crashed, func(e *entry) bool { return !e.borrowed }) {
		_ = t.close(ctx, crashed) // a call that came with this one may have closed it
	}
	return tab, nil
}

func (t *tabs) hasCrashed(e *entry) bool {
	return t.test(e, func(e *entry) bool { return e.tab != nil && e.tab.Page.Crashed() })
}

// test asks a question about e under the lock.
func (t *tabs) test(e *entry, question func(*entry) bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return question(e)
}

// Driven returns the open tabs that skiff drives, oldest first. It never blocks.
func (c *Client) Driven() []*Tab {
	var driven []*Tab
	for _, t := range c.live() {
		t.mu.Lock()
		for _, e := range t.open {
			if e.tab != nil {
				driven = append(driven, e.tab)
			}
		}
		t.mu.Unlock()
	}
	return driven
}
