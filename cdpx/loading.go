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
	Committed Stage = iota
	Parsed
	Loaded
	NetworkIdle
)

// ParseStage reads a waitUntil argument.
func ParseStage(name string) (Stage, error) {
	stages := map[string]Stage{"commit": Committed, "": Parsed, "domcontentloaded": Parsed, "load": Loaded, "networkidle": NetworkIdle}
	stage, ok := stages[name]
	if !ok {
		return 0, fault.New(fault.InvalidArgument, "waitUntil cannot be %q", name).Then("Use domcontentloaded, load, networkidle or commit.")
	}
	return stage, nil
}

// Method is how the present document was asked for.
type Method int

// The methods.
const (
	MethodUnseen Method = iota // it was there before skiff came
	MethodGet
	MethodPost
)

// Loading follows the main frame's navigations.
type Loading struct {
	page    *Page
	state   LoadState
	detours []int64 // history entries left by escaping a stuck page
}

// LoadState is where those navigations stand.
type LoadState struct {
	requested bool         // the page asked to leave, and the browser has not started yet
	Pending   cdp.LoaderID // a navigation that has started and not committed
	address   string       // where that one goes
	crossing  bool         // whether it goes to another document
	Loader    cdp.LoaderID
	Reached   Stage
	Documents int // commits so far
	Moves     int // navigations that came to any end, within the document too

	posting   cdp.LoaderID // the latest navigation whose request, after any redirect, is a POST
	Method    Method       // of the present document
	ErrorPage bool         // it is the browser's, in place of the site's
	Failed    cdp.LoaderID // the latest navigation whose request failed, before its commit or after
	Failure   string       // why
}

// Leaving reports whether a navigation has been asked for or is under way.
func (l LoadState) Leaving() bool { return l.requested || l.Pending != "" }

func (l *LoadState) abandon() {
	l.requested, l.Pending = false, ""
	l.Moves++
}

// request notes a request for a new document. Each redirect is another, and most turn a POST into a GET.
func (l *LoadState) request(loader cdp.LoaderID, verb string) {
	l.posting = ""
	if verb == http.MethodPost {
		l.posting = loader
	}
}

// fail notes that a request has failed, if it is for the main document. Such a request has its loader's id.
func (l *LoadState) fail(id cdp.LoaderID, reason string) {
	if id == l.Pending || id == l.Loader {
		l.Failed, l.Failure = id, reason
	}
}

func (l *LoadState) commit(e *page.EventFrameNavigated) {
	if l.Pending == e.Frame.LoaderID || e.Type == "BackForwardCacheRestore" {
		l.Pending = ""
	}
	l.requested, l.Loader, l.Reached = false, e.Frame.LoaderID, Committed
	l.Method, l.ErrorPage = MethodGet, e.Frame.UnreachableURL != ""
	if e.Type == "BackForwardCacheRestore" {
		l.Reached = NetworkIdle
	}
	if l.posting == e.Frame.LoaderID {
		l.Method = MethodPost
	}
	l.Documents++
	l.Moves++
}

func (l *Loading) watch(s *wire.Session) {
	p := l.page
	isMain := func(id cdp.FrameID) bool { return id == p.Frames.main.id }
	on(p, s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		l.state.requested = l.state.requested || isMain(e.FrameID) && e.Disposition == "currentTab"
	})
	on(p, s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if isMain(e.FrameID) {
			l.state.requested, l.state.Pending, l.state.address = false, e.LoaderID, e.URL
			l.state.crossing = e.NavigationType != "sameDocument" && e.NavigationType != "historySameDocument"
		}
	})
	on(p, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		// A script may rewrite the address while a real navigation is under way.
		if isMain(e.FrameID) && (l.state.Pending == "" || !l.state.crossing) {
			l.state.abandon()
		}
	})
	on(p, s, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		if isMain(e.FrameID) {
			l.state.Reached = max(l.state.Reached, Loaded)
			if l.state.Pending != "" {
				l.state.abandon()
			}
		}
	})
	on(p, s, page.LifecycleEvent, func(e *page.EventLifecycleEvent) {
		if isMain(e.FrameID) && e.LoaderID == l.state.Loader {
			stage := map[string]Stage{"DOMContentLoaded": Parsed, "load": Loaded, "networkIdle": NetworkIdle}[e.Name]
			l.state.Reached = max(l.state.Reached, stage)
		}
	})
}

// Await waits until no navigation is under way and the document has reached
// stage, and reports whether it did. A document that has arrived is usable
// regardless; one that has not by the limit is given up, as the tab answers nothing meanwhile.
func (l *Loading) Await(ctx context.Context, stage Stage, limit time.Duration) (bool, error) {
	p := l.page
	deadline := time.Now().Add(limit)
	for {
		started, err := p.awaitFor(ctx, startGrace, func() bool { return !l.state.requested })
		if err != nil {
			return false, err
		}
		if !started {
			p.update(func() { l.state.requested = false })
		}
		inTime, err := p.awaitFor(ctx, time.Until(deadline), func() bool {
			return l.state.requested || l.state.Pending == "" && l.state.Reached >= stage
		})
		state := l.State()
		switch {
		case state.Pending != "" && !inTime && !fault.Interrupted(err):
			l.Stop()
			if err == nil {
				err = NoAnswer(state.address, limit)
			}
			return false, err
		case err != nil || !inTime || !state.requested:
			return inTime, err
		}
	}
}

// ShortAddress cuts an address to the length that a message can hold.
func ShortAddress(address string) string {
	const longest = 300
	return outline.Shorten(address, longest)
}

// NoAnswer is the error of a navigation that was given up.
func NoAnswer(address string, limit time.Duration) error {
	return fault.New(fault.Timeout, "%s did not answer within %v, so the tab stays where it was", ShortAddress(address), limit).
		Then("Try again with a larger timeoutMs, or go elsewhere.")
}

// State returns where the navigations stand now.
func (l *Loading) State() LoadState { return peek(l.page, func() LoadState { return l.state }) }

// HasReached reports whether the document has loaded as far as stage, with no other on its way.
func (l LoadState) HasReached(stage Stage) bool { return !l.Leaving() && l.Reached >= stage }

// CutShort returns why the document's body broke off, or "" if it did not.
func (l LoadState) CutShort() string {
	if l.Failed != l.Loader || l.ErrorPage {
		return ""
	}
	return l.Failure
}

// AwaitMove waits for the end of one navigation more than before counted.
func (l *Loading) AwaitMove(ctx context.Context, before LoadState) error {
	return l.page.mu.Await(ctx, func() bool { return l.state.Moves != before.Moves })
}

// Stop gives up the navigation under way.
func (l *Loading) Stop() {
	wire.Post(l.page.session, page.StopLoading, cdp.Empty{})
	l.page.update(l.state.abandon)
}

// ErrLeaving is the cause when the page starts to navigate. It answers nothing more until that ends.
var ErrLeaving = errors.New("the page is navigating")

// WhileStaying returns a context that ends when the page starts to leave its present document.
func (l *Loading) WhileStaying(ctx context.Context) (context.Context, context.CancelFunc) {
	documents := l.State().Documents
	return l.page.until(ctx, func() error {
		if now := l.state; now.requested || now.Pending != "" && now.crossing || now.Documents != documents {
			return ErrLeaving
		}
		return nil
	})
}
