package browser

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security/secrets"
)

// OnAttached takes a new tab of the context.
func (t *tabs) OnAttached(event *target.EventAttachedToTarget) {
	info, session := event.TargetInfo, t.browser.Session().Child(event.SessionID)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byTarget(info.TargetID) != nil {
		t.context.LetGo(event.SessionID)
		return
	}
	if t.turnAway(event) {
		return
	}
	first := !t.started
	t.started = true
	e := &entry{id: int(t.count.tabs.Add(1)), target: info.TargetID, session: session, url: info.URL, title: info.Title}
	opener, openerDriven := t.openerOf(info)
	e.borrowed = t.context.IsUsers() && !openerDriven
	t.open = append(t.open, e)
	t.size.Add(+1)
	defer t.mu.Announce()

	if e.borrowed {
		wire.Post(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		return
	}
	tab := t.drive(e)
	tab.Opener = opener
	// A link opened with a modifier key or the middle button has no opener.
	if opener != 0 || event.WaitingForDebugger && !first && t.creating == 0 {
		t.inbox.AddPopup(tab.Page, e.id, opener, !event.WaitingForDebugger)
	} else if t.active == nil {
		t.active = e
	}
}

// openerOf returns the id of the tab that opened a new one, or 0. It runs under the lock.
func (t *tabs) openerOf(info *target.Info) (id int, driven bool) {
	if opener := t.byTarget(info.OpenerID); opener != nil {
		return opener.id, opener.tab != nil
	}
	if t.creating == 0 {
		id = t.inbox.ClaimOrphan()
	}
	return id, id != 0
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
	t.size.Add(-1)
	t.inbox.OnClosed(e.id)
	info := e.info()
	info.Closed = true
	t.closed = bounded.Append(t.closed, info, keptClosedTabs)
	if t.active == e {
		t.active = t.successor()
	}
	t.mu.Announce()
}

// Drives reports whether skiff drives that tab.
func (t *tabs) Drives(id target.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.byTarget(id)
	return e != nil && e.tab != nil
}

// drive enables what skiff needs on e, and lets it run if it was waiting. It runs under the lock.
func (t *tabs) drive(e *entry) *Tab {
	if e.tab != nil {
		return e.tab
	}
	size := t.browser.Options().Viewport
	e.tab = &Tab{ID: e.id, Desktop: cdpx.Screen{Width: size.Width, Height: size.Height}, browser: t.browser, context: t, config: &t.config}
	page := cdpx.NewPage(e.session, cdpx.Options{
		IDs: t.ids, PageID: e.id, TargetID: e.target, URL: e.url, Identity: t.context.Guard.Identity(), Attended: t.browser.Attended(),
		HasAuthenticator: t.passkeys.On,
		LoadMap:          e.tab.loadMap,
		OnSecret:         func(edit cdpx.SecretEdit) { t.typed.Learn(secrets.Edit(edit)) },
		Prepare:          func(s *wire.Session, frame bool) { t.prepare(e, s, frame) },
	})
	reader := read.NewReader(page)
	reader.PDF = t.config.PDF
	e.tab.Page, e.tab.Reader = page, reader
	e.tab.Screencast, e.tab.Scraper = screen.NewScreencast(page), scrape.New(reader)
	if t.config.Recorder != nil {
		t.config.Recorder.Watch(reader)
	}
	page.Start()
	return e.tab
}

// prepare sets up e or one of its frames, before its first script runs.
func (t *tabs) prepare(e *entry, s *wire.Session, frame bool) {
	wire.On(s, page.FrameNavigated, func(event *page.EventFrameNavigated) {
		t.mu.Change(func() {
			top := event.Frame.ParentID == ""
			t.visit(event.Frame.URL, top && e.isCallers())
			t.inbox.OnNavigated(e.id, top)
		})
	})
	t.inbox.WatchIntents(e.id, s)
	t.context.Guard.Apply(s, t.shaper)
	if !frame {
		t.passkeys.Attach(s)
	}
	if !frame && !t.browser.Attended() {
		t.allowCopying()
	}
	if !frame && t.mayLocate() {
		e.tab.Page.Emulation.HideRealPlace()
	}
	if !frame && !t.browser.Attached() { // the user's window keeps its size
		wire.Post(s, emulation.SetDeviceMetricsOverride, t.browser.Options().Viewport.Metrics())
	}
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
		return nil, fault.New(fault.BrowserLost,
			"the renderer of tab %d crashed, and with it went the page %s and whatever was entered there", e.id, tab.Page.Info().URL).
			Then("Call browser_goto to load it again. Cookies and other tabs are intact.")
	}
	limit := launch.StartLimit
	if borrowed {
		limit = borrowLimit
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	switch err := tab.Page.Ready(limited); {
	case err == nil:
		return tab, cmp.Or(t.shaper.Confirm(limited, e.session), t.passkeys.Confirm(limited, e.session))
	case borrowed && limited.Err() != nil && ctx.Err() == nil:
		return nil, fault.New(fault.DialogOpen,
			"tab %d does not answer; most likely it shows a dialog that opened before skiff came, or it is busy or asleep", e.id).
			Then("Ask the user to look at that tab, or call browser_new_page and work in another.").Because(err)
	default:
		return nil, err
	}
}

// mayDrive keeps skiff from even touching a tab of the user's that shows such an address.
func (t *tabs) mayDrive(ctx context.Context, e *entry) error {
	if t.test(e, func(e *entry) bool { return e.tab != nil || !e.borrowed }) {
		return nil
	}
	if err := t.refresh(ctx); err != nil {
		return err
	}
	t.mu.Lock()
	address, blank := e.url, e.isBlank()
	t.mu.Unlock()
	if blank {
		return nil
	}
	return checkAddress(t.config.Policy, e.id, address)
}
