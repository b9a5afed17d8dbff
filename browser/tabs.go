package browser

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
)

const (
	blankURL       = "about:blank"
	keptClosedTabs = 100
	// startLimit is how long a browser may take to show a new tab.
	startLimit = 30 * time.Second
	// borrowLimit is how long one of the user's tabs may take to answer. One
	// that shows a dialog never does.
	borrowLimit = 3 * time.Second
)

// belongings are what all the tabs of one client share, in whichever browser.
type belongings struct {
	ids     *cdpx.IDs
	shaper  *traffic.Shaper
	witness *cdpx.Witness
	typed   *secrets.Typed
	confinement
}

func newBelongings(policy *security.Policy) belongings {
	return belongings{ids: cdpx.NewIDs(), shaper: traffic.NewShaper(policy), typed: new(secrets.Typed)}
}

// tabs is one client's tabs, in one context of one browser.
type tabs struct {
	browser *Browser
	belongings
	count    *counters
	source   source // how to get the browser back, while it is not the present one; guarded by Client.turn
	contexts *contexts
	context  cdp.BrowserContextID // empty for the browser's own
	dir      *scratch.Dir         // for the downloads of a fresh context
	guest    bool                 // the browser is another client's

	mu       sync.Mutex
	open     []*entry // oldest first
	closed   []TabInfo
	active   *entry
	started  bool          // it has had a tab
	creating int           // createTarget commands in flight
	changed  chan struct{} // closed and replaced whenever any of this changes
	inbox    inbox
	visited  map[string]bool // origins, and whether a tab of the caller's had one as its address
	retired  bool            // the client has moved on
	// unseeded returns the imported sessionStorage that still waits for its origin to load. It is nil without an import.
	unseeded func() []storage.Origin
	// claim, if set, takes each new tab of the context in place of the client. It runs under the lock.
	claim func(*target.EventAttachedToTarget)
}

func newTabs(b *Browser, own belongings, count *counters) *tabs {
	return &tabs{browser: b, belongings: own, count: count, changed: make(chan struct{}), visited: map[string]bool{}}
}

// watchTabs takes charge of b's tabs, and returns once it knows those already open.
func watchTabs(ctx context.Context, b *Browser, own belongings, count *counters) (*tabs, error) {
	t := newTabs(b, own, count)
	t.contexts = routeEvents(t)
	root := b.Session()
	// New tabs wait for us, or a popup's first requests would be over before its log began.
	watching := wire.Send(root, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
	})
	t.watchDownloads()

	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if _, err := watching.Wait(ctx); err != nil {
		return nil, err
	}
	if !b.Attached() {
		return t, t.await(ctx, func() bool { return len(t.open) > 0 })
	}
	return t, nil
}

func (t *tabs) onAttached(event *target.EventAttachedToTarget) {
	root, info := t.browser.Session(), event.TargetInfo
	session := root.Child(event.SessionID)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.claim != nil {
		t.claim(event)
		return
	}
	if t.byTarget(info.TargetID) != nil {
		t.contexts.letGo(event.SessionID)
		return
	}
	if t.turnAway(event) {
		return
	}
	first := !t.started
	t.started = true
	e := &entry{id: int(t.count.tabs.Add(1)), target: info.TargetID, session: session, url: info.URL, title: info.Title}
	opener := t.byTarget(info.OpenerID)
	if opener == nil && t.creating == 0 {
		opener = t.inbox.claimOrphan()
	}
	e.borrowed = t.isUsers() && (opener == nil || opener.tab == nil)
	t.open = append(t.open, e)
	defer t.announce()

	if e.borrowed {
		wire.Post(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		return
	}
	t.drive(e)
	// A link opened with a modifier key or the middle button has no opener.
	if opener != nil || event.WaitingForDebugger && !first && t.creating == 0 {
		t.addPopup(e, opener)
		e.popup.ripe = !event.WaitingForDebugger && !e.isBlank() // it may have loaded before skiff came
	} else if t.active == nil {
		t.active = e
	}
}

func (t *tabs) onDetached(event *target.EventDetachedFromTarget) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.open, func(e *entry) bool { return e.session.ID() == event.SessionID })
	if at < 0 {
		return
	}
	e := t.open[at]
	t.open = slices.Delete(t.open, at, at+1)
	if e.popup != nil {
		e.popup.close()
	}
	info := e.info()
	info.Closed = true
	t.closed = appendBounded(t.closed, info, keptClosedTabs)
	if t.active == e {
		t.active = t.successor()
	}
	t.announce()
}

// drive enables what skiff needs on e, and lets it run if it was waiting.
func (t *tabs) drive(e *entry) *Tab {
	if e.tab == nil {
		e.tab = &Tab{ID: e.id, manner: t.browser.manner, Desktop: t.browser.desktop(), Page: cdpx.Open(e.session, cdpx.Options{
			IDs: t.ids, PageID: e.id, TargetID: e.target, URL: e.url, Identity: t.browser.disguise.Identity(), Witness: t.witness,
			OnSecret: func(edit cdpx.SecretEdit) { t.typed.Learn(secrets.Edit(edit)) },
			Prepare: func(s *wire.Session, frame bool) {
				t.watchVisits(e, s)
				t.watchIntents(e, s)
				t.prepare(s, frame)
			},
		})}
	}
	return e.tab
}

// prepare sets up a tab or frame before its first script runs.
func (t *tabs) prepare(s *wire.Session, frame bool) {
	t.browser.equipSession(s, t.shaper)
	if frame || t.browser.Attached() {
		return // the user's window keeps its size
	}
	size := t.browser.Options().Viewport
	wire.Post(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(size.Width), Height: int64(size.Height), ScreenWidth: int64(size.Width), ScreenHeight: int64(size.Height),
	})
}

// use returns e ready for commands.
func (t *tabs) use(ctx context.Context, e *entry) (*Tab, error) {
	if err := t.mayDrive(ctx, e); err != nil {
		return nil, err
	}
	t.mu.Lock()
	tab, borrowed := t.drive(e), e.borrowed
	t.mu.Unlock()
	if tab.Page.Crashed() {
		return nil, fault.New(fault.BrowserLost, "the renderer of tab %d crashed, and with it went the page %s and whatever was entered there", e.id, tab.Page.Info().URL).
			Then("Call browser_goto to load it again. Cookies and other tabs are intact.")
	}
	limit := startLimit
	if borrowed {
		limit = borrowLimit
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	switch err := tab.Page.Ready(limited); {
	case err == nil:
		return tab, t.shaper.Confirm(limited, e.session)
	case borrowed && limited.Err() != nil && ctx.Err() == nil:
		return nil, fault.New(fault.DialogOpen, "tab %d does not answer; most likely it shows a dialog that opened before skiff came, or it is busy or asleep", e.id).
			Then("Ask the user to look at that tab, or call browser_new_page and work in another.").Because(err)
	default:
		return nil, err
	}
}

// create opens a blank tab and makes it the active one.
func (t *tabs) create(ctx context.Context) (*entry, error) {
	if err := t.mayOpen(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	t.countCreating(+1)
	defer t.countCreating(-1)
	created, err := cdp.Call(ctx, t.browser.Session(), target.CreateTarget, target.CreateTargetParams{URL: blankURL, BrowserContextID: t.context})
	if err != nil {
		return nil, err
	}
	var e *entry
	err = t.await(ctx, func() bool {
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
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if _, err := cdp.Call(ctx, t.browser.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: e.target}); err != nil {
		return err
	}
	return t.await(ctx, func() bool { return !slices.Contains(t.open, e) })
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
	return fault.New(fault.NotFound, "no tab is selected; in this browser, others opened the tabs, such as tab %d at %s", e.id, shortURL(e.info().URL)).
		Then(`If the user means that tab, call browser_select_page {"pageId":%d}. browser_list_pages shows the rest, and browser_goto opens one of your own.`, e.id)
}

func noSuchTab(id int) error {
	return fault.New(fault.NotFound, "there is no tab %d", id).Then("Call browser_list_pages to see which tabs are open.")
}

// refresh asks the browser for the addresses and titles of all tabs. It needs
// no renderer, so a stuck page cannot hold it up.
func (t *tabs) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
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

func byID(a, b TabInfo) int { return a.ID - b.ID }

// await waits until done, which runs under the lock, reports true.
func (t *tabs) await(ctx context.Context, done func() bool) error {
	for {
		t.mu.Lock()
		finished, changed, retired := done(), t.changed, t.retired
		t.mu.Unlock()
		if finished {
			return nil
		}
		if retired {
			return fault.New(fault.BrowserLost, "the tabs were closed or replaced during the call").
				Then("Call browser_list_pages to see which tabs are open.")
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-t.browser.Session().Done():
			return t.browser.Session().Err()
		}
	}
}

// change runs apply under the lock, and wakes whoever waits.
func (t *tabs) change(apply func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	apply()
	t.announce()
}

// retire ends every wait on t.
func (t *tabs) retire() { t.change(func() { t.retired = true }) }

// The rest of this file runs under the lock.

func (t *tabs) announce() {
	close(t.changed)
	t.changed = make(chan struct{})
}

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
	for _, id := range t.browser.recent {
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

func appendBounded[T any](items []T, item T, limit int) []T {
	if len(items) == limit {
		items = slices.Delete(items, 0, 1)
	}
	return append(items, item)
}
