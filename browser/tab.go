package browser

import (
	"context"

	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/cdpx/vitals"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// Tab is an open tab that skiff drives.
type Tab struct {
	ID         int
	Opener     int // the tab that opened this popup, or 0
	Page       *cdpx.Page
	Reader     *read.Reader
	Screencast *screen.Screencast
	Scraper    *scrape.Scraper
	Sampler    vitals.Sampler
	Desktop    cdpx.Screen // the screen that it started with

	browser *launch.Browser
	context *tabs
	config  *Config
}

// Pace waits out the pause that was asked for before each action, if any.
func (t *Tab) Pace(ctx context.Context) error {
	pause := t.browser.Behavior.Pause()
	if pause <= 0 {
		return nil
	}
	return await.Sleep(ctx, pause)
}

// CheckAddress refuses a tab that shows an address which the policy forbids.
func (t *Tab) CheckAddress() error { return checkAddress(t.config.Policy, t.ID, t.Page.Info().URL) }

func checkAddress(policy *security.Policy, id int, address string) error {
	if err := policy.Page(address); err != nil {
		return fault.New(fault.Permission, "tab %d is at a forbidden address: %s", id, fault.From(err).Message).
			Then("Call browser_goto with another address, or select another tab.")
	}
	return nil
}

// ScopesSiteData reports whether the tab is in a person's own browser, where other sites' data is out of reach.
func (t *Tab) ScopesSiteData() bool { return t.browser.Attached() && !t.config.AllowAllCookies }

// Offer returns paths at which the tab's browser can read the files.
func (t *Tab) Offer(ctx context.Context, paths []string) ([]string, error) {
	return t.browser.Offer(ctx, paths)
}

// TabInfo is one line of the list of tabs.
type TabInfo struct {
	ID      int    `json:"pageId"`
	Profile string `json:"profile,omitempty"`
	Context string `json:"context,omitempty"`
	Active  bool   `json:"active"`
	Closed  bool   `json:"closed"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Crashed bool   `json:"crashed,omitzero"`
}

// DrivenTab is a tab that skiff drives, with its line of the list.
type DrivenTab struct {
	TabInfo

	Tab *Tab `json:"-"`
}

// An entry is any tab of the browser. Its fields are guarded by tabs.mu.
type entry struct {
	id         int
	target     target.ID
	session    *wire.Session
	url, title string // as last heard from the browser
	tab        *Tab   // nil until skiff first drives it; until then no domain is enabled
	borrowed   bool   // the user opened it
	selected   bool   // the caller has chosen it by its id
}

// isCallers reports whether the caller opened or chose e, and so may replace its page.
func (e *entry) isCallers() bool { return !e.borrowed || e.selected }

func (e *entry) isBlank() bool { return launch.IsBlank(e.info().URL) }

func (e *entry) info() TabInfo {
	info := TabInfo{ID: e.id, URL: e.url, Title: e.title}
	if e.tab != nil {
		live := e.tab.Page.Info()
		info.URL, info.Crashed = live.URL, e.tab.Page.Crashed()
		if info.Title == "" || live.URL != e.url {
			info.Title = live.Title
		}
	}
	return info
}
