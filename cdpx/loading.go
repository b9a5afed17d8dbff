package cdpx

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

// startGrace is how long a navigation that the page asked for may take to
// start. One that does not, such as a link to another application, ends in no event.
const startGrace = time.Second

// Stage is how far a document has loaded.
type Stage int

// The stages, in the order that a document reaches them.
const (
	committed Stage = iota
	parsed
	loaded
	networkIdle
)

// ParseStage reads a waitUntil argument.
func ParseStage(name string) (Stage, error) {
	stage, ok := map[string]Stage{"commit": committed, "": parsed, "domcontentloaded": parsed, "load": loaded, "networkidle": networkIdle}[name]
	if !ok {
		return 0, fault.New(fault.InvalidArgument, "waitUntil cannot be %q", name).Then("Use domcontentloaded, load, networkidle or commit.")
	}
	return stage, nil
}

// method is how the present document was asked for.
type method int

const (
	unseenMethod method = iota // it was there before skiff came
	getMethod
	postMethod
)

// loadState follows the main frame's navigations. Guarded by Page.mu.
type loadState struct {
	requested bool         // the page asked to leave, and the browser has not started yet
	pending   cdp.LoaderID // a navigation that has started and not committed
	address   string       // where that one goes
	crossing  bool         // whether it goes to another document
	loader    cdp.LoaderID
	reached   Stage
	documents int // commits so far
	moves     int // navigations that came to any end, within the document too

	posting   cdp.LoaderID // the latest navigation whose request, after any redirect, is a POST
	method    method       // of the present document
	errorPage bool         // it is the browser's, in place of the site's
	failed    cdp.LoaderID // the latest navigation whose request failed, before its commit or after
	failure   string       // why
}

func (l *loadState) leaving() bool { return l.requested || l.pending != "" }

func (l *loadState) abandon() {
	l.requested, l.pending = false, ""
	l.moves++
}

// request notes a request for a new document. Each redirect is another, and most turn a POST into a GET.
func (l *loadState) request(loader cdp.LoaderID, verb string) {
	l.posting = ""
	if verb == http.MethodPost {
		l.posting = loader
	}
}

// fail notes that a request has failed, if it is for the main document. Such a request has its loader's id.
func (l *loadState) fail(id cdp.LoaderID, reason string) {
	if id == l.pending || id == l.loader {
		l.failed, l.failure = id, reason
	}
}

func (l *loadState) commit(e *page.EventFrameNavigated) {
	if l.pending == e.Frame.LoaderID || e.Type == "BackForwardCacheRestore" {
		l.pending = ""
	}
	l.requested, l.loader, l.reached = false, e.Frame.LoaderID, committed
	l.method, l.errorPage = getMethod, e.Frame.UnreachableURL != ""
	if e.Type == "BackForwardCacheRestore" {
		l.reached = networkIdle
	}
	if l.posting == e.Frame.LoaderID {
		l.method = postMethod
	}
	l.documents++
	l.moves++
}

func (p *Page) watchLoading(s *wire.Session) {
	isMain := func(id cdp.FrameID) bool { return id == p.frames.main.id }
	on(p, s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		p.loading.requested = p.loading.requested || isMain(e.FrameID) && e.Disposition == "currentTab"
	})
	on(p, s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if isMain(e.FrameID) {
			p.loading.requested, p.loading.pending, p.loading.address = false, e.LoaderID, e.URL
			p.loading.crossing = e.NavigationType != "sameDocument" && e.NavigationType != "historySameDocument"
		}
	})
	on(p, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		// A script may rewrite the address while a real navigation is under way.
		if isMain(e.FrameID) && (p.loading.pending == "" || !p.loading.crossing) {
			p.loading.abandon()
		}
	})
	on(p, s, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		if isMain(e.FrameID) {
			p.loading.reached = max(p.loading.reached, loaded)
			if p.loading.pending != "" {
				p.loading.abandon()
			}
		}
	})
	on(p, s, page.LifecycleEvent, func(e *page.EventLifecycleEvent) {
		if isMain(e.FrameID) && e.LoaderID == p.loading.loader {
			stage := map[string]Stage{"DOMContentLoaded": parsed, "load": loaded, "networkIdle": networkIdle}[e.Name]
			p.loading.reached = max(p.loading.reached, stage)
		}
	})
}

// errTooLong is the cause of a wait that ran into its own limit, as opposed to its caller's.
var errTooLong = errors.New("the wait reached its limit")

// awaitFor is await with a limit. It reports whether holds came true in time.
func (p *Page) awaitFor(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errTooLong)
	defer cancel()
	err := p.await(ctx, holds)
	if errors.Is(err, errTooLong) {
		return false, nil
	}
	return err == nil, err
}

// awaitLoad waits until no navigation is under way and the document has reached
// stage, and reports whether it did. A document that has arrived is usable
// regardless; one that has not by the limit is given up, as the tab answers nothing meanwhile.
func (p *Page) awaitLoad(ctx context.Context, stage Stage, limit time.Duration) (bool, error) {
	deadline := time.Now().Add(limit)
	for {
		started, err := p.awaitFor(ctx, startGrace, func() bool { return !p.loading.requested })
		if err != nil {
			return false, err
		}
		if !started {
			p.update(func() { p.loading.requested = false })
		}
		inTime, err := p.awaitFor(ctx, time.Until(deadline), func() bool {
			return p.loading.requested || p.loading.pending == "" && p.loading.reached >= stage
		})
		state := peek(p, func() loadState { return p.loading })
		switch {
		case state.pending != "" && !inTime && !fault.Halted(err):
			p.stopLoading()
			if err == nil {
				err = noAnswer(state.address, limit)
			}
			return false, err
		case err != nil || !inTime || !state.requested:
			return inTime, err
		}
	}
}

func shortAddress(address string) string {
	const longest = 300
	return outline.Shorten(address, longest)
}

func noAnswer(address string, limit time.Duration) error {
	return fault.New(fault.Timeout, "%s did not answer within %v, so the tab stays where it was", shortAddress(address), limit).
		Then("Try again with a larger timeoutMs, or go elsewhere.")
}
