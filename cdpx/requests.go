package cdpx

import (
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/wire"
)

// unrelatedCaller is the function of early/hooks.js through which intervals and earlier timers run.
const unrelatedCaller = "unrelatedToAction"

// requestTracker knows which requests of the running action are still under way. Guarded by Page.mu.
type requestTracker struct {
	open     map[network.RequestID]openRequest // nil between actions
	activity int                               // rises when one starts or ends
}

type openRequest struct {
	frame    cdp.FrameID
	document bool // it loads that frame, and lasts until the frame is parsed
}

type requestStarted struct {
	ID      network.RequestID `json:"requestId"`
	Loader  cdp.LoaderID      `json:"loaderId"`
	Frame   cdp.FrameID       `json:"frameId"`
	Type    string            `json:"type"`
	Request struct {
		Method string `json:"method"`
	} `json:"request"`
	Initiator struct {
		Stack struct {
			Callers []caller `json:"callFrames"`
		} `json:"stack"`
	} `json:"initiator"`
}

type caller struct {
	Function string `json:"functionName"`
}

type requestEnded struct {
	ID       network.RequestID `json:"requestId"`
	Canceled bool              `json:"canceled"`
	Reason   string            `json:"errorText"`
}

func (p *Page) watchRequests(s *wire.Session) {
	on(p, s, cdp.Event[requestStarted]{Method: network.RequestWillBeSent.Method}, func(e *requestStarted) {
		if e.Type == "Document" && e.Frame == p.frames.main.id {
			p.loading.request(e.Loader, e.Request.Method)
		} else if p.requests.open != nil && e.shapesPage() {
			p.requests.open[e.ID] = openRequest{frame: e.Frame, document: e.Type == "Document"}
			p.requests.activity++
		}
	})
	on(p, s, cdp.Event[requestEnded]{Method: network.LoadingFinished.Method}, func(e *requestEnded) {
		if !p.requests.open[e.ID].document {
			p.requests.end(e.ID)
		}
	})
	on(p, s, cdp.Event[requestEnded]{Method: network.LoadingFailed.Method}, func(e *requestEnded) {
		p.requests.end(e.ID)
		// A navigation's request has its loader's id. One that fails for another reason commits an error page.
		if e.Canceled && string(e.ID) == string(p.loading.pending) {
			p.loading.abandon()
		}
		if !e.Canceled {
			p.loading.fail(cdp.LoaderID(e.ID), e.Reason)
		}
	})
	on(p, s, page.LifecycleEvent, func(e *page.EventLifecycleEvent) {
		if e.Name == "DOMContentLoaded" {
			p.requests.end(network.RequestID(e.LoaderID))
			p.requests.end(loadOf(e.FrameID))
		}
	})
	// A frame can load with no request at all, as from srcdoc.
	on(p, s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		if p.requests.open != nil && e.FrameID != p.frames.main.id && e.Disposition == "currentTab" {
			p.requests.open[loadOf(e.FrameID)] = openRequest{frame: e.FrameID, document: true}
			p.requests.activity++
		}
	})
	on(p, s, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) { p.requests.end(loadOf(e.FrameID)) })
	on(p, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) { p.requests.end(loadOf(e.FrameID)) })
}

// loadOf returns the key under which a frame's own loading is tracked.
func loadOf(frame cdp.FrameID) network.RequestID { return "frame " + network.RequestID(frame) }

// shapesPage reports whether the answer can change the outline, and the action may have asked for it.
func (e *requestStarted) shapesPage() bool {
	switch e.Type {
	case "Fetch", "XHR", "Script", "Stylesheet", "Document":
		// A worker's script has no loader, and ends in a target that skiff does not watch.
		return e.Loader != "" && !slices.Contains(e.Initiator.Stack.Callers, caller{unrelatedCaller})
	}
	return false
}

func (t *requestTracker) start() {
	if t.open == nil {
		t.open = map[network.RequestID]openRequest{}
	}
}

func (t *requestTracker) stop() { t.open = nil }

// forget drops the requests of a page that has been replaced.
func (t *requestTracker) forget() { clear(t.open) }

func (t *requestTracker) end(id network.RequestID) {
	if _, ok := t.open[id]; ok {
		delete(t.open, id)
		t.activity++
	}
}

func (t *requestTracker) frameDone(frame cdp.FrameID) {
	for id, request := range t.open {
		if request.frame == frame {
			t.end(id)
		}
	}
}
