package browser

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/contexts"
	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/browser/jar"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/browser/passkey"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
)

const (
	keptClosedTabs = 100
	// borrowLimit is how long one of the user's tabs may take to answer. One
	// that shows a dialog never does.
	borrowLimit = 3 * time.Second
)

// tabs is one client's tabs, in one context of one browser.
type tabs struct {
	*caller
	browser *launch.Browser
	context *contexts.Context
	name    string // of the context; empty for the default one
	count   *counters
	inbox   *news.Inbox
	source  launch.Source // how to get the browser back, while it is not the present one; guarded by browsers.turn
	guest   bool          // the browser is another client's
	dir     *scratch.Dir  // for the downloads of a fresh context

	passkeys passkey.Authenticator
	granted  atomic.Pointer[[]string] // the permissions that the caller gave its pages
	size     atomic.Int64             // of open, for the client's other contexts to read without the lock

	unsubscribe []func()
	end         context.CancelCauseFunc // ends every wait on the tabs and their inbox

	mu       await.Monitor
	open     []*entry // oldest first
	closed   []TabInfo
	active   *entry
	started  bool            // it has had a tab
	creating int             // createTarget commands in flight
	visited  map[string]bool // origins, and whether a tab of the caller's had one as its address
	seed     *jar.Seed       // nil without an import
}

// claimBlankTab makes the tab that a new browser opens with the caller's, and not the user's.
func (t *tabs) claimBlankTab(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	return t.mu.Await(ctx, func() bool {
		if at := slices.IndexFunc(t.open, (*entry).isBlank); at >= 0 {
			t.open[at].borrowed, t.active = false, t.open[at]
		}
		return len(t.open) > 0
	})
}

// create opens a blank tab and makes it the active one.
func (t *tabs) create(ctx context.Context) (*entry, error) {
	if err := t.mayOpen(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	t.countCreating(+1)
	defer t.countCreating(-1)
	blank := target.CreateTargetParams{URL: launch.BlankURL, BrowserContextID: t.context.ID}
	created, err := cdp.Call(ctx, t.browser.Session(), target.CreateTarget, blank)
	if err != nil {
		return nil, err
	}
	var e *entry
	err = t.mu.Await(ctx, func() bool {
		if e = t.byTarget(created.TargetID); e != nil {
			e.borrowed, t.active = false, e
		}
		return e != nil
	})
	return e, err
}

func (t *tabs) countCreating(delta int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.creating += delta
}

// close closes e without asking its page, and waits until it is gone.
func (t *tabs) close(ctx context.Context, e *entry) error {
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	if _, err := cdp.Call(ctx, t.browser.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: e.target}); err != nil {
		return err
	}
	return t.mu.Await(ctx, func() bool { return !slices.Contains(t.open, e) })
}

// find returns the tab with the given id. For 0 that is the active tab, which may be nil.
func (t *tabs) find(id int) (*entry, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if id == 0 {
		return t.active, nil
	}
	if at := slices.IndexFunc(t.open, func(e *entry) bool { return e.id == id }); at >= 0 {
		return t.open[at], nil
	}
	if id > 0 && id <= int(t.count.tabs.Load()) {
		return nil, fault.New(fault.NotFound, "tab %d has been closed", id).Then("Call browser_list_pages to see which tabs are open.")
	}
	return nil, noSuchTab(id)
}

// checkChosen fails if the caller has no tab, and may be thinking of one that it has not selected.
// That one could as well be another agent's.
func (t *tabs) checkChosen() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.lastUsed()
	if t.active != nil || e == nil || e.isCallers() {
		return nil
	}
	return fault.New(fault.NotFound,
		"no tab is selected; in this browser, others opened the tabs, such as tab %d at %s", e.id, news.ShortURL(e.info().URL)).
		Then(`If the user means that tab, call browser_select_page {"pageId":%d}. `+
			`browser_list_pages shows the rest, and browser_goto opens one of your own.`, e.id)
}

func noSuchTab(id int) error {
	return fault.New(fault.NotFound, "there is no tab %d", id).Then("Call browser_list_pages to see which tabs are open.")
}

// refresh asks the browser for the addresses and titles of all tabs. It needs
// no renderer, so a stuck page cannot hold it up.
func (t *tabs) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	reply, err := cdp.Call(ctx, t.browser.Session(), target.GetTargets, target.GetTargetsParams{})
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, info := range reply.TargetInfos {
		if e := t.byTarget(info.TargetID); e != nil {
			e.url, e.title = info.URL, info.Title
		}
	}
	return err
}

// list returns the open tabs and the last closed ones, by id.
func (t *tabs) list() []TabInfo {
	t.mu.Lock()
	defer t.mu.Unlock()
	infos := slices.Clone(t.closed)
	for _, e := range t.open {
		info := e.info()
		info.Active = e == t.active
		infos = append(infos, info)
	}
	slices.SortFunc(infos, byID)
	return infos
}

// driven returns the open tabs that skiff drives, oldest first.
func (t *tabs) driven() (driven []DrivenTab) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.open {
		if e.tab != nil {
			info := e.info()
			info.Active = e == t.active
			driven = append(driven, DrivenTab{info, e.tab})
		}
	}
	return driven
}

func byID(a, b TabInfo) int { return a.ID - b.ID }

func (t *tabs) hasCrashed(e *entry) bool {
	return t.test(e, func(e *entry) bool { return e.tab != nil && e.tab.Page.Crashed() })
}

// test asks a question about e under the lock.
func (t *tabs) test(e *entry, question func(*entry) bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return question(e)
}

// The rest of this file runs under the lock.

func (t *tabs) byTarget(id target.ID) *entry {
	if at := slices.IndexFunc(t.open, func(e *entry) bool { return e.target == id }); at >= 0 {
		return t.open[at]
	}
	return nil
}

// successor returns the newest of the caller's own tabs that is not blank, else the newest, else nil.
func (t *tabs) successor() *entry {
	var best *entry
	for _, e := range t.open {
		if e.isCallers() && (best == nil || best.isBlank() || !e.isBlank()) {
			best = e
		}
	}
	return best
}

// lastUsed returns the tab with a page that the user is likeliest to mean, or nil if all are blank.
func (t *tabs) lastUsed() *entry {
	for _, id := range t.browser.Recent {
		if e := t.byTarget(id); e != nil && !e.isBlank() {
			return e
		}
	}
	for _, e := range slices.Backward(t.open) {
		if !e.isBlank() {
			return e
		}
	}
	return nil
}
