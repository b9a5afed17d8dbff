package browser

import (
	"context"

	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
)

// Isolated returns a client on a fresh context of c's browser, which it starts
// if need be. Neither client sees the other's tabs, popups, downloads, cookies
// or storage. Closing the new client frees its context and leaves the browser.
func (c *Client) Isolated(ctx context.Context) (*Client, error) {
	guest := c.newGuest()
	if _, err := guest.browsers.current(ctx, true); err != nil {
		return nil, err
	}
	return guest, nil
}

// Guest is Isolated for a caller that must not reach c's other guests. It makes its context
// only when one is needed, keeps at most maxTabs tabs, and can start or attach to no browser.
func (c *Client) Guest(maxTabs int) *Client {
	guest := c.newGuest()
	guest.maxTabs = max(maxTabs, 1)
	return guest
}

// NewVisitor returns a client that is confined as a Guest is, but to the browser that config
// attaches to, and with that browser's own cookies. The extension keeps visitors' tabs apart.
func NewVisitor(config Config, maxTabs int) *Client {
	visitor := newClient(config, nil)
	visitor.maxTabs = max(maxTabs, 1)
	return visitor
}

func (c *Client) newGuest() *Client {
	config := c.config
	config.Recorder = nil
	return newClient(config, c.browsers)
}

// Apart returns a client with a browser of its own on a temporary profile, under
// the same policy. It shares with c only what to mask, and the caller closes it.
func (c *Client) Apart(visible bool) (*Client, error) {
	if visible && !launch.HasDisplay() {
		return nil, fault.New(fault.Unsupported, "there is no display, so no window can be shown to the user").
			Then("Pass credKeys without headed. Or ask the user to start skiff on a desktop (with DISPLAY set), " +
				"or to sign in there and copy the file from sessions/ in SKIFF_HOME.")
	}
	apart := NewClient(Config{Policy: c.config.Policy, Launch: c.config.Launch.Temporary(!visible)})
	apart.typed = c.typed
	return apart, nil
}

func (c *caller) confined() bool { return c.maxTabs > 0 }

// mayChooseBrowser refuses a confined client, since another browser may be the shared one or hold its profile.
func (c *caller) mayChooseBrowser() error {
	if !c.confined() {
		return nil
	}
	return fault.New(fault.Permission, "this server's clients share one browser, so a client cannot choose a browser or a profile").
		Then("Call browser_goto: it opens a tab of your own.")
}

// renew is Launch for a confined client: a fresh context in place of the one it had.
func (c *Client) renew(ctx context.Context) (*launch.Browser, []string, error) {
	c.Close()
	t, err := c.browsers.current(ctx, true)
	if err == nil {
		_, err = c.TabToNavigate(ctx, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	if t.context.IsUsers() {
		return t.browser, []string{"This server works in its owner's browser, so no launch option applies. " +
			"You have a new tab there, with their sign-ins."}, nil
	}
	return t.browser, []string{"This server's clients share one browser, so no launch option applies. You have a fresh context in it."}, nil
}

// mayOpen refuses a tab past the limit.
func (t *tabs) mayOpen() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.full() {
		return nil
	}
	return fault.New(fault.Permission, "the session already has its limit of %d tabs", t.maxTabs).
		Then("Call browser_close_page on one, or load the page in a tab that is open.")
}

// The rest of this file runs under the lock.

// full leaves out the user's tabs, and crashed ones, whose replacements open before they close.
func (t *tabs) full() bool {
	live := t.openElsewhere()
	for _, e := range t.open {
		if e.isCallers() && (e.tab == nil || !e.tab.Page.Crashed()) {
			live++
		}
	}
	return t.confined() && live >= t.maxTabs
}

// turnAway closes a popup past the limit, and reports whether it did. In the user's
// browser a tab without an opener is one that they shared, and never a popup.
func (t *tabs) turnAway(event *target.EventAttachedToTarget) bool {
	popup := event.TargetInfo.OpenerID != "" || t.creating == 0 && !t.context.IsUsers()
	if !popup || !t.full() {
		return false
	}
	t.context.CloseNew(event)
	t.warn("A popup was closed, as the session has its limit of %d tabs. Call browser_close_page to make room.", t.maxTabs)
	return true
}
