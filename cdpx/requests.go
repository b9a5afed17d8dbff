package cdpx

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/wire"
)

// unrelatedCaller is the function of early/hooks.js through which intervals and earlier timers run.
const unrelatedCaller = "unrelatedToAction"

// Requests knows which requests of the running action are still under way.
type Requests struct {
	page     *Page
	open     openRequests // nil between actions, unless the last one is unsettled
	earlier  openRequests // what an unsettled action had left when the next one began
	running  bool
	arrived  bool                       // the action has led to a new document
	silent   map[network.RequestID]bool // the WebSockets that left their last message unanswered
	polls    longPolls
	stopped  time.Time
	activity time.Time // when one last started or ended, or was left to the page to read
}

func newRequests(p *Page) *Requests {
	return &Requests{page: p, silent: map[network.RequestID]bool{}, polls: longPolls{open: map[network.RequestID]poll{}}}
}

type openRequests map[network.RequestID]openRequest

type openRequest struct {
	name     string // its method and address
	frame    cdp.FrameID
	document bool      // it loads that frame, and lasts until the frame is parsed
	unread   time.Time // when it got an answer that is left to the page to read, if it has
	sent     time.Time // when it was sent, if it is a WebSocket's message
}

type requestStarted struct {
	ID      network.RequestID `json:"requestId"`
	Loader  cdp.LoaderID      `json:"loaderId"`
	Frame   cdp.FrameID       `json:"frameId"`
	Type    string            `json:"type"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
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

type requestAnswered struct {
	ID       network.RequestID `json:"requestId"`
	Type     string            `json:"type"`
	Response struct {
		MimeType string `json:"mimeType"`
	} `json:"response"`
}

type requestEnded struct {
	ID       network.RequestID `json:"requestId"`
	Canceled bool              `json:"canceled"`
	Reason   string            `json:"errorText"`
}

func (t *Requests) watch(s *wire.Session) {
	p, loading := t.page, &t.page.Loading.state
	on(p, s, cdp.Event[requestStarted]{Method: network.RequestWillBeSent.Method}, func(e *requestStarted) {
		t.notePoll(e)
		if e.Type == "Document" && e.Frame == p.Frames.main.id {
			loading.request(e.Loader, e.Request.Method)
		} else if t.open != nil && e.shapesPage() {
			t.open[e.ID] = openRequest{name: e.Request.Method + " " + e.Request.URL, frame: e.Frame, document: e.Type == "Document"}
			t.activity = time.Now()
		}
	})
	on(p, s, cdp.Event[requestAnswered]{Method: network.ResponseReceived.Method}, func(e *requestAnswered) {
		request, tracked := t.open[e.ID]
		switch {
		case t.arrived && e.Response.MimeType == "text/event-stream" && strings.HasPrefix(request.name, "GET "):
			t.end(e.ID) // a page subscribes as it loads, for as long as it lives
		case tracked && e.Type == "Fetch":
			t.activity = time.Now()
			request.unread = t.activity
			t.open[e.ID] = request
		}
	})
	on(p, s, cdp.Event[requestEnded]{Method: network.LoadingFinished.Method}, func(e *requestEnded) {
		t.polls.finish(e.ID)
		if !t.open[e.ID].document {
			t.end(e.ID)
		}
	})
	on(p, s, cdp.Event[requestEnded]{Method: network.LoadingFailed.Method}, func(e *requestEnded) {
		delete(t.polls.open, e.ID)
		t.end(e.ID)
		// A navigation's request has its loader's id. One that fails for another reason commits an error page.
		if e.Canceled && string(e.ID) == string(loading.Pending) {
			loading.abandon()
		}
		if !e.Canceled {
			loading.fail(cdp.LoaderID(e.ID), e.Reason)
		}
	})
	on(p, s, page.LifecycleEvent, func(e *page.EventLifecycleEvent) {
		if e.Name == "DOMContentLoaded" {
			t.end(network.RequestID(e.LoaderID))
			t.end(loadOf(e.FrameID))
		}
	})
	t.watchSockets(s)
	// A frame can load with no request at all, as from srcdoc.
	on(p, s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		if t.open != nil && e.FrameID != p.Frames.main.id && e.Disposition == "currentTab" {
			t.open[loadOf(e.FrameID)] = openRequest{name: "a frame at " + e.URL, frame: e.FrameID, document: true}
			t.activity = time.Now()
		}
	})
	on(p, s, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		// A document that another replaced before it was parsed has no other end.
		for id, request := range t.open {
			if request.document && request.frame == e.FrameID {
				t.end(id)
			}
		}
		t.end(loadOf(e.FrameID))
	})
	on(p, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) { t.end(loadOf(e.FrameID)) })
}

// socketPatience is how long a WebSocket gets to answer. Some never do, and those are waited for only once.
const socketPatience = time.Second

type socketEvent struct {
	ID network.RequestID `json:"requestId"`
}

// watchSockets takes a message that an action sends for a request, which the socket's next message answers.
func (t *Requests) watchSockets(s *wire.Session) {
	p := t.page
	on(p, s, cdp.Event[socketEvent]{Method: network.WebSocketFrameSent.Method}, func(e *socketEvent) {
		if _, awaited := t.open[e.ID]; t.open == nil || awaited || t.silent[e.ID] {
			return
		}
		t.activity = time.Now()
		sent := openRequest{name: "the answer to a WebSocket message", sent: t.activity}
		t.open[e.ID] = sent
		time.AfterFunc(socketPatience, func() {
			p.update(func() {
				if t.open[e.ID] == sent || t.earlier[e.ID] == sent {
					t.silent[e.ID] = true
					t.end(e.ID)
				}
			})
		})
	})
	for _, method := range []string{network.WebSocketFrameReceived.Method, network.WebSocketClosed.Method} {
		on(p, s, cdp.Event[socketEvent]{Method: method}, func(e *socketEvent) {
			delete(t.silent, e.ID)
			t.end(e.ID)
		})
	}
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

// Start begins to track the requests that start from now on.
func (t *Requests) Start() {
	t.page.update(func() {
		if t.running {
			return
		}
		if len(t.open) > 0 {
			t.earlier = t.open
		}
		t.open, t.running, t.arrived, t.polls.answered = openRequests{}, true, false, ""
	})
}

// Resume is Start, and also takes up the requests that unsettled actions left.
func (t *Requests) Resume() {
	t.page.update(func() {
		all := openRequests{}
		maps.Copy(all, t.earlier)
		maps.Copy(all, t.open)
		t.open, t.earlier, t.running = all, nil, true
	})
}

// Stop ends the tracking. For an action that is unsettled, it goes on until the next Start, so that Resume misses nothing.
func (t *Requests) Stop(unsettled bool) {
	t.page.update(func() {
		if t.running && !unsettled {
			t.open = nil
		}
		t.running, t.stopped = false, time.Now()
	})
}

// Stopped returns when the last action or load ended.
func (t *Requests) Stopped() time.Time { return peek(t.page, func() time.Time { return t.stopped }) }

// Names returns the method and address of each tracked request that is under way.
func (t *Requests) Names() []string {
	return peek(t.page, func() (names []string) {
		for _, request := range t.open {
			names = append(names, request.name)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}

// Pending reports whether a tracked request is under way.
func (t *Requests) Pending() bool { return peek(t.page, func() bool { return len(t.open) > 0 }) }

// QuietSince reports whether no request or navigation is under way, and none has started or ended since then.
func (t *Requests) QuietSince(then time.Time) bool {
	return peek(t.page, func() bool { return t.activity.Before(then) && len(t.open) == 0 && !t.page.Loading.state.Leaving() })
}

// Await waits until no tracked request is under way, or for limit.
func (t *Requests) Await(ctx context.Context, limit time.Duration) error {
	_, err := t.page.awaitFor(ctx, limit, func() bool { return len(t.open) == 0 })
	return err
}

// AwaitAnswers is Await that also returns if there is news since then, and all that are left wait for the page to read them.
func (t *Requests) AwaitAnswers(ctx context.Context, then time.Time, limit time.Duration) error {
	_, err := t.page.awaitFor(ctx, limit, func() bool {
		for _, request := range t.open {
			if request.unread.IsZero() || t.activity.Before(then) {
				return false
			}
		}
		return true
	})
	return err
}

// EndUnread stops tracking the answers that a frame had by then, and has turned out not to read.
func (t *Requests) EndUnread(f *Frame, then time.Time) {
	t.page.update(func() {
		maps.DeleteFunc(t.open, func(_ network.RequestID, request openRequest) bool {
			return request.frame == f.id && !request.unread.IsZero() && request.unread.Before(then)
		})
	})
}

// forget drops the requests of a page that has been replaced.
func (t *Requests) forget() {
	clear(t.open)
	clear(t.earlier)
	clear(t.silent)
	clear(t.polls.open)
	t.arrived = true
}

func (t *Requests) end(id network.RequestID) {
	delete(t.earlier, id)
	if _, ok := t.open[id]; ok {
		delete(t.open, id)
		t.activity = time.Now()
	}
}

func (t *Requests) frameDone(frame cdp.FrameID) {
	maps.DeleteFunc(t.earlier, func(_ network.RequestID, request openRequest) bool { return request.frame == frame })
	for id, request := range t.open {
		if request.frame == frame {
			t.end(id)
		}
	}
}
