package network

import (
	"cmp"
	"context"
	"math"
	"net/http"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	maxListedURLChars = 300
	maxURLChars       = 8000
	maxHeaderChars    = 4000
	maxPostChars      = 20000
)

// Request is one line of the log.
type Request struct {
	ID        string `json:"requestId"`
	Method    string `json:"method"`
	URL       string `json:"url"`
	Status    *int   `json:"status"` // nil until a response arrives
	Failed    bool   `json:"failed"`
	Finished  bool   `json:"finished"`
	ErrorText string `json:"errorText,omitempty"`
	Type      string `json:"type,omitempty"` // only of a WebSocket or an event stream
	Messages  int    `json:"messages,omitzero"`
	Source    string `json:"source,omitempty"` // for whoever has asked Detail.Caller
}

// Detail is all that is known of a request. Each hop of a redirect has its own.
type Detail struct {
	ID           string            `json:"requestId"`
	URL          string            `json:"url"`
	Method       string            `json:"method"`
	Headers      map[string]string `json:"requestHeaders"`
	PostData     *string           `json:"postData"`
	Time         int64             `json:"ts"` // epoch milliseconds
	Type         string            `json:"type"`
	Response     *Response         `json:"response"`
	Finished     bool              `json:"finished"`
	Failed       bool              `json:"failed"`
	ErrorText    *string           `json:"errorText"`
	Bytes        int64             `json:"encodedDataLength"`
	Timing       Timing            `json:"timing"`
	RedirectedTo string            `json:"redirectedTo,omitempty"` // the id of the next hop
	Messages     int               `json:"messages,omitzero"`      // how many there have been

	transcript []string
	callers    []sourcemap.Site
	browserID  string
	session    *wire.Session // the last to report on it, which is the one that holds the body
}

// Response is a request's answer, without its body.
type Response struct {
	Status            int               `json:"status"`
	StatusText        string            `json:"statusText"`
	MIMEType          string            `json:"mimeType"`
	Headers           map[string]string `json:"responseHeaders"`
	Protocol          string            `json:"-"`
	FromDiskCache     bool              `json:"fromDiskCache"`
	FromServiceWorker bool              `json:"fromServiceWorker"`
}

// Timing is in milliseconds. A phase that did not happen, or has not ended, is zero.
type Timing struct {
	DNS     float64 `json:"dnsMs,omitzero"`
	Connect float64 `json:"connectMs,omitzero"`
	Wait    float64 `json:"waitMs,omitzero"` // from the request sent to the headers received
	Total   float64 `json:"totalMs,omitzero"`
}

type record struct {
	Detail
	started   float64 // seconds on the browser's monotonic clock
	earlier   int     // how many requests the tab had made before
	listed    bool    // the caller has seen it as it is now
	cancelled bool
	unasked   bool // the browser fetched it by itself, as it does a favicon
}

// The event types below hold only what is kept, as they are decoded on the
// connection's reader.

type sent struct {
	RequestID string `json:"requestId"`
	Request   struct {
		URL      string            `json:"url"`
		Method   string            `json:"method"`
		Headers  map[string]string `json:"headers"`
		PostData *string           `json:"postData"`
	} `json:"request"`
	Timestamp float64 `json:"timestamp"`
	WallTime  float64 `json:"wallTime"`
	Type      string  `json:"type"`
	Initiator struct {
		Type  string          `json:"type"`
		Stack sourcemap.Trace `json:"stack"`
	} `json:"initiator"`
	Redirect *response `json:"redirectResponse"`
}

type answered struct {
	RequestID string    `json:"requestId"`
	Response  *response `json:"response"`
}

type response struct {
	Status            int               `json:"status"`
	StatusText        string            `json:"statusText"`
	MIMEType          string            `json:"mimeType"`
	Headers           map[string]string `json:"headers"`
	FromDiskCache     bool              `json:"fromDiskCache"`
	FromServiceWorker bool              `json:"fromServiceWorker"`
	Protocol          string            `json:"protocol"`
	Bytes             float64           `json:"encodedDataLength"`
	Timing            struct {
		DNSStart     float64 `json:"dnsStart"`
		DNSEnd       float64 `json:"dnsEnd"`
		ConnectStart float64 `json:"connectStart"`
		ConnectEnd   float64 `json:"connectEnd"`
		SendEnd      float64 `json:"sendEnd"`
		HeadersEnd   float64 `json:"receiveHeadersEnd"`
	} `json:"timing"`
}

// ended is Network.loadingFinished or Network.loadingFailed.
type ended struct {
	RequestID string  `json:"requestId"`
	Timestamp float64 `json:"timestamp"`
	Bytes     float64 `json:"encodedDataLength"`
	ErrorText *string `json:"errorText"`
	Cancelled bool    `json:"canceled"`
	Blocked   string  `json:"blockedReason"`
	CORS      struct {
		Error string `json:"corsError"`
	} `json:"corsErrorStatus"`
}

func newRecord(id string, s *wire.Session, e *sent) *record {
	r := &record{
		Detail: Detail{
			ID: id, URL: bounded.Text(e.Request.URL, maxURLChars), Method: e.Request.Method, Headers: clip(e.Request.Headers),
			Time: int64(e.WallTime * 1000), Type: e.Type, browserID: e.RequestID, session: s, callers: e.Initiator.Stack.Sites(),
		},
		started: e.Timestamp,
		unasked: e.Type == "Other" && e.Initiator.Type == "other",
	}
	if e.Request.PostData != nil {
		r.PostData = new(bounded.Text(*e.Request.PostData, maxPostChars))
	}
	return r
}

func (r *record) answer(e *response) {
	if e == nil {
		return
	}
	r.Response = &Response{
		Status: e.Status, StatusText: e.StatusText, MIMEType: e.MIMEType, Headers: clip(e.Headers),
		Protocol: e.Protocol, FromDiskCache: e.FromDiskCache, FromServiceWorker: e.FromServiceWorker,
	}
	t := e.Timing
	r.Timing = Timing{DNS: span(t.DNSStart, t.DNSEnd), Connect: span(t.ConnectStart, t.ConnectEnd), Wait: span(t.SendEnd, t.HeadersEnd)}
}

func (r *record) end(e *ended) {
	if r.started > 0 { // a WebSocket can fail before its handshake
		r.Timing.Total = span(r.started*1000, e.Timestamp*1000)
	}
	r.Bytes = int64(e.Bytes)
	r.Finished, r.Failed, r.cancelled = e.ErrorText == nil, e.ErrorText != nil, e.Cancelled
	if !r.Failed {
		return
	}
	text := cmp.Or(*e.ErrorText, "blocked")
	switch {
	case e.CORS.Error != "":
		text += " (CORS: " + e.CORS.Error + ")"
	case e.Blocked == "inspector":
		text = "net::ERR_BLOCKED_BY_CLIENT (skiff's policy)"
	case e.Blocked != "":
		text += " (" + e.Blocked + ")"
	}
	r.ErrorText = &text
}

// WentWrong reports whether the request failed, or got a status of 400 or more.
func (d Detail) WentWrong() bool { return d.Failed || d.wasRefused() }

func (d Detail) wasRefused() bool {
	return d.Response != nil && d.Response.Status >= http.StatusBadRequest
}

// isTrouble reports whether a person debugging the page would want to hear of r.
func (r *record) isTrouble() bool { return !r.unasked && (r.wasRefused() || r.Failed && !r.cancelled) }

func (r *record) summary() Request {
	line := Request{ID: r.ID, Method: r.Method, URL: bounded.Text(r.URL, maxListedURLChars), Failed: r.Failed, Finished: r.Finished}
	if r.Response != nil {
		line.Status = new(r.Response.Status)
	}
	if r.Type == WebSocket {
		line.Type, line.Messages = WebSocket, r.Messages
	} else if r.isEventStream() {
		line.Type, line.Messages = EventSource, r.Messages
	}
	if r.ErrorText != nil {
		line.ErrorText = *r.ErrorText
	}
	return line
}

// Caller returns the place in the page's own code that made the request, or "".
func (d Detail) Caller(ctx context.Context, mapper *sourcemap.Mapper) string {
	if at := mapper.Nearest(ctx, d.session, d.callers); at.File != "" {
		return at.String()
	}
	return ""
}

func clip(headers map[string]string) map[string]string {
	for name, value := range headers {
		headers[name] = bounded.Text(value, maxHeaderChars)
	}
	return headers
}

// span returns the time between two instants to a tenth of a millisecond.
func span(from, to float64) float64 { return math.Round(max(0, to-from)*10) / 10 }
