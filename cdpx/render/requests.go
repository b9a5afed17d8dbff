package render

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

// requestEvent holds what matters of the events that start and end a request.
type requestEvent struct {
	ID      network.RequestID `json:"requestId"`
	Loader  cdp.LoaderID      `json:"loaderId"`
	Frame   cdp.FrameID       `json:"frameId"`
	Type    string            `json:"type"`
	Failure string            `json:"errorText"`
	Blocked string            `json:"blockedReason"`
	Request struct {
		URL    string `json:"url"`
		Method string `json:"method"`
	} `json:"request"`
}

func (t *Tab) watchRequests(s *wire.Session) {
	for event, handle := range map[string]func(*requestEvent){
		network.RequestWillBeSent.Method: t.onRequest,
		network.LoadingFinished.Method:   t.onRequestEnd,
		network.LoadingFailed.Method:     t.onRequestEnd,
	} {
		wire.On(s, cdp.Event[requestEvent]{Method: event}, func(e *requestEvent) { t.change(func() { handle(e) }) })
	}
}

func (t *Tab) onRequest(e *requestEvent) {
	t.traces.noteRequest(e)
	renders := e.Type == "Fetch" || e.Type == "XHR" || e.Type == "Script" || e.Type == "Stylesheet"
	if renders && e.Loader == t.loader || e.Frame != t.main && (renders || e.Type == "Document") {
		t.requests[e.ID] = e
		t.noteActivity(e.Frame)
		t.framed = t.framed || e.Frame != t.main
	}
	if renders && t.studies && e.Loader == t.loader {
		t.noteAsset(e)
	}
}

func (t *Tab) onRequestEnd(e *requestEvent) {
	if e.Failure != "net::ERR_ABORTED" { // a beacon goes on after its page has stopped
		delete(t.traces.open, e.ID)
	}
	started := t.requests[e.ID]
	if started != nil {
		delete(t.requests, e.ID)
		t.noteActivity(started.Frame)
	}
	if e.Type == "Document" && e.Failure != "" && started == nil {
		t.failure = e.Failure
		if e.Blocked == "inspector" {
			t.failure = fault.Blocked + ".Inspector"
		}
	}
	// A document's request has the id of its loader. Only the page itself aborts it, as with window.stop.
	if string(e.ID) == string(t.loader) && e.Failure != "" && e.Failure != "net::ERR_ABORTED" {
		t.cut = true
	}
}

func (t *Tab) noteActivity(frame cdp.FrameID) {
	t.activity++
	if frame == t.main {
		t.mainActivity++
	}
}

// pending returns a frame's open requests that may add to what it shows.
func (s *state) pending(frame cdp.FrameID) (open []*requestEvent) {
	for _, request := range s.requests {
		if request.Frame == frame {
			open = append(open, request)
		}
	}
	return open
}

// unanswered names the requests for data among open, without their queries, which may hold a token.
func unanswered(open []*requestEvent) []fault.Omission {
	var addresses []string
	for _, request := range open {
		if parsed, err := url.Parse(request.Request.URL); err == nil && request.Type != "Stylesheet" {
			addresses = append(addresses, outline.Shorten(parsed.Host+parsed.EscapedPath(), longestAddress/mostNamed))
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	what := fmt.Sprint("whatever comes of requests that had not ended: ", strings.Join(addresses[:min(len(addresses), mostNamed)], ", "))
	return []fault.Omission{{What: what, Next: openInstead}}
}
