// Package render loads addresses in a tab that is only ever read, and returns
// each as HTML or as the bytes of a file. It pays for none of what acting on a
// page needs: no outline, logs, uids or painted frames.
package render

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// Options describe the tab that Open takes over. Its functions run before the session's
// scripts do. They run on the connection's reader, so they must not wait.
type Options struct {
	TargetID target.ID
	// Prepare is for the tab's own session. It must arrange for Offer to be called.
	Prepare func(*Tab)
	// PrepareChild is for each frame's and worker's.
	PrepareChild func(*wire.Session)
	// Studies lets a load have Answers and a Study. Prepare must then arrange for Replay to be called too.
	Studies bool
}

// Tab loads one address at a time.
type Tab struct {
	session *wire.Session
	main    cdp.FrameID
	channel string // between the scripts of the two worlds
	changed chan struct{}
	studies bool

	// Of the present load:
	wantsLinks bool
	run        string

	mu sync.Mutex
	state
	traces  traces
	answers []Answer                    // still to be replayed
	assets  map[network.RequestID]Asset // all that the document has asked for and may render, if the tab studies
	framed  bool                        // a frame in it has asked for something
}

// state is what events have reported of the present load.
type state struct {
	crashed   bool
	leaving   bool // a navigation was asked for, and has not ended
	loader    cdp.LoaderID
	documents int // commits so far
	parsed    bool
	address   string
	failed    bool // the document is the browser's error page
	failure   string
	cut       bool // the document's body ended early
	response  Response
	file      *Response                           // paused, for its body to be taken
	requests  map[network.RequestID]*requestEvent // those that may add to what a frame shows
	// These rise when such a request starts or ends, in any frame and in the top one.
	activity, mainActivity int
	frameSessions          map[cdp.FrameID]*wire.Session // of the frames in other processes
}

// Open takes over an attached tab and lets it run. It never waits.
func Open(s *wire.Session, options Options) *Tab {
	t := &Tab{session: s, main: cdp.FrameID(options.TargetID), channel: rand.Text(), changed: make(chan struct{}, 1)}
	t.requests, t.frameSessions = map[network.RequestID]*requestEvent{}, map[cdp.FrameID]*wire.Session{}
	t.studies, t.assets = options.Studies, map[network.RequestID]Asset{}
	on(t, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) { t.crashed = true })
	wire.On(s, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		wire.Post(s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: e.Type == "beforeunload"})
	})
	t.watchNavigation()
	t.watchRequests(s)
	t.watchTraces()

	wire.Post(s, page.Enable, page.EnableParams{})
	hooks := modules.Scoped(t.channel, js.Script("fetch/hooks.js"))
	wire.Post(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hooks})
	t.adopt(s, func(*wire.Session) { options.Prepare(t) }, options.PrepareChild)
	return t
}

// Ready returns once the renderer has taken up what Open sent. An earlier load would go unreported.
func (t *Tab) Ready(ctx context.Context) error {
	_, err := cdp.Call(ctx, t.session, page.GetFrameTree, cdp.Empty{})
	return err
}

// adopt prepares s and whatever it starts.
func (t *Tab) adopt(s *wire.Session, prepare, prepareChild func(*wire.Session)) {
	wire.On(s, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		child := s.Child(e.SessionID)
		if e.TargetInfo.Type == "iframe" {
			t.watchFrame(cdp.FrameID(e.TargetInfo.TargetID), child)
		}
		t.adopt(child, prepareChild, prepareChild)
	})
	// Only a study asks for bodies, so the browser need keep none otherwise.
	var kept int64
	if t.studies && s == t.session {
		kept = keptAssetBytes
	}
	wire.Post(s, network.Enable, network.EnableParams{MaxTotalBufferSize: &kept, MaxResourceBufferSize: &kept, MaxPostDataSize: new(int64(1))})
	wire.Post(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		Filter: target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "service_worker"}},
	})
	prepare(s)
	wire.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (t *Tab) watchNavigation() {
	on(t, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		t.leaving = t.leaving || e.FrameID == t.main && e.Disposition == "currentTab" && isWeb(e.URL)
	})
	on(t, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		t.traces.noteDocument(e.Frame)
		if e.Frame.ID != t.main {
			t.activity++
			return
		}
		t.documents++
		t.leaving, t.parsed, t.cut, t.framed = false, false, false, false
		t.loader = e.Frame.LoaderID
		t.address, t.failed = e.Frame.URL+e.Frame.URLFragment, e.Frame.UnreachableURL != ""
		if t.failed {
			t.address = e.Frame.UnreachableURL
		}
		clear(t.requests)
		clear(t.assets)
		clear(t.frameSessions)
	})
	on(t, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if e.FrameID == t.main {
			t.address = e.URL
		}
	})
	on(t, page.DomContentEventFired, func(*page.EventDomContentEventFired) { t.parsed = true })
	on(t, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		if e.FrameID == t.main {
			t.leaving, t.parsed = false, true
		}
	})
}

// on handles an event as a change.
func on[E any](t *Tab, event cdp.Event[E], handle func(*E)) {
	wire.On(t.session, event, func(e *E) { t.change(func() { handle(e) }) })
}

// change runs apply under the lock, then wakes the load.
func (t *Tab) change(apply func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	apply()
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// await returns the state once holds is true of it. Its map is only for holds to read.
func (t *Tab) await(ctx context.Context, holds func(*state) bool) (state, error) {
	for {
		t.mu.Lock()
		now, done := t.state, holds(&t.state)
		t.mu.Unlock()
		switch {
		case now.crashed:
			return now, fault.New(fault.BrowserLost, "the page crashed its renderer").
				Then("Try again; if it recurs, the page is too heavy for this machine.")
		case done:
			return now, nil
		}
		select {
		case <-t.changed:
		case <-ctx.Done():
			return now, context.Cause(ctx)
		case <-t.session.Done():
			return now, t.session.Err()
		}
	}
}
