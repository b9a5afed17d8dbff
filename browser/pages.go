package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Active returns the active tab, or nil if skiff is driving none. It never blocks.
func (c *Client) Active() *Tab {
	t := c.browsers.livePresent()
	if t == nil {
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
	if _, e, _ := c.browsers.existing(0); e != nil {
		return e.id
	}
	return 0
}

// Tab returns the tab with the given id, or for 0 the active one, starting a
// browser and opening a tab if need be. It never picks a tab that someone else opened.
func (c *Client) Tab(ctx context.Context, pageID int) (*Tab, error) {
	t, e, err := c.browsers.existing(pageID)
	if err != nil {
		return nil, err
	}
	if e != nil {
		return t.use(ctx, e)
	}
	if t, err = c.browsers.current(ctx, false); err != nil {
		return nil, err
	}
	if err := t.checkChosen(); err != nil {
		return nil, err
	}
	return c.browsers.obtain(ctx, false, (*entry).isCallers)
}

// TabToNavigate is Tab for a caller about to load a new page. It replaces a lost
// browser or crashed tab, and opens a tab rather than take over one that the
// user opened and the caller never chose.
func (c *Client) TabToNavigate(ctx context.Context, pageID int) (*Tab, error) {
	t, e, err := c.browsers.existing(pageID)
	switch {
	case err != nil && pageID != 0:
		return nil, err
	case e != nil && t.hasCrashed(e):
		return c.browsers.replace(ctx, t, e)
	case pageID != 0:
		return t.use(ctx, e)
	}
	return c.browsers.obtain(ctx, true, (*entry).isCallers)
}

// Select makes a tab the active one and brings it to the front.
func (c *Client) Select(ctx context.Context, pageID int) (*Tab, error) {
	t, e, err := c.browsers.named(ctx, pageID)
	if err != nil {
		return nil, err
	}
	// This also wakes a tab that the browser has put to sleep.
	wire.Post(t.browser.Session(), target.ActivateTarget, target.ActivateTargetParams{TargetID: e.target})
	tab, err := t.use(ctx, e)
	if err == nil {
		err = c.browsers.switchTo(ctx, t)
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
	_, e, err := c.browsers.named(ctx, pageID)
	if err == nil {
		wire.Post(e.session, page.BringToFront, cdp.Empty{})
	}
	return err
}

// CloseTab closes a tab, or for 0 the active one, and returns its id.
func (c *Client) CloseTab(ctx context.Context, pageID int) (int, error) {
	t, e, err := c.browsers.existing(pageID)
	switch {
	case err != nil:
		return 0, err
	case e == nil:
		return 0, fault.New(fault.NotFound, "no tab of yours is open").
			Then("To close one that someone else opened, pass its pageId from browser_list_pages.")
	}
	windowed := !t.guest && t.name == "" && !t.browser.Attached() && !t.browser.Options().Headless
	if windowed && t.test(e, func(*entry) bool { return len(t.open) == 1 }) {
		// The browser would exit with its last window, and take the cookies along.
		if _, err := t.create(ctx); err != nil {
			return 0, err
		}
	}
	if err := t.close(ctx, e); err != nil {
		return e.id, err
	}
	return e.id, c.browsers.leaveIfEmpty(ctx, t)
}

// Tabs lists the open tabs and the last closed ones of every browser, by id. It
// attaches if an endpoint is configured, but launches no browser just to list a blank tab.
func (c *Client) Tabs(ctx context.Context) ([]TabInfo, error) {
	if err := c.browsers.known(ctx); err != nil {
		return nil, err
	}
	var infos []TabInfo
	all, present := c.browsers.all(), c.browsers.present.Load()
	for _, t := range all {
		if err := t.refresh(ctx); err != nil && (len(all) == 1 || !t.browser.Lost()) {
			return nil, err
		}
		for _, info := range t.list() {
			info.Profile, info.Context = t.browser.Profile, t.name
			info.Active = info.Active && t == present
			info.Crashed = info.Crashed || !info.Closed && t.browser.Lost()
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, byID)
	return infos, nil
}

// Driven returns the open tabs that skiff drives, oldest first. It never blocks.
func (c *Client) Driven() (driven []*Tab) {
	for _, t := range c.browsers.all() {
		if !t.browser.Lost() {
			for _, d := range t.driven() {
				driven = append(driven, d.Tab)
			}
		}
	}
	return driven
}

// ListDriven describes the present context's tabs that skiff drives. It starts
// no browser, and leaves out those of the user's own that no call has used.
func (c *Client) ListDriven(ctx context.Context) []DrivenTab {
	t := c.browsers.livePresent()
	if t == nil {
		return nil
	}
	_ = t.refresh(ctx) // the titles last heard will do
	return t.driven()
}
