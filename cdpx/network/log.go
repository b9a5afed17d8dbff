// Package network records a tab's requests, in bounded memory.
package network

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	kept         = 300
	keptFailures = 50
	keptSheets   = 200
	idPrefix     = "net-"
)

// Mark is a moment in a Log. The zero Mark is its start.
type Mark struct{ requests, failures int }

// Log is one tab's requests, across its frames and navigations.
type Log struct {
	mu       sync.Mutex
	records  *bounded.Ring[*record]
	failures *bounded.Ring[*record]
	sheets   *bounded.Ring[*record] // they come first, so a page's images would push them out of records
	// open is keyed by the browser's id alone, because the document of a
	// cross-site frame starts on the parent's session and ends on its own.
	open      map[string]*record
	streams   []*record // those whose messages are kept, the latest to speak last
	missed    int       // requests dropped unlisted since the last listing
	observers []*func(Event)
}

// NewLog returns an empty log.
func NewLog() *Log {
	return &Log{
		records:  bounded.NewRing[*record](kept),
		failures: bounded.NewRing[*record](keptFailures),
		sheets:   bounded.NewRing[*record](keptSheets),
		open:     map[string]*record{},
	}
}

// Watch records the requests of a tab's or frame's session until it ends. The
// caller enables the Network domain.
func (l *Log) Watch(s *wire.Session) {
	l.watchStreams(s)
	wire.On(s, cdp.Event[sent]{Method: cdpnetwork.RequestWillBeSent.Method}, func(e *sent) { l.start(s, e) })
	wire.On(s, cdp.Event[answered]{Method: cdpnetwork.ResponseReceived.Method}, func(e *answered) {
		l.update(s, e.RequestID, func(r *record) {
			r.answer(e.Response)
			l.show(r)
		})
	})
	for _, method := range []string{cdpnetwork.LoadingFinished.Method, cdpnetwork.LoadingFailed.Method} {
		wire.On(s, cdp.Event[ended]{Method: method}, func(e *ended) {
			l.update(s, e.RequestID, func(r *record) { r.end(e) })
		})
	}
}

func (l *Log) start(s *wire.Session, e *sent) {
	if strings.HasPrefix(e.Request.URL, "data:") {
		return // never leaves the page, and an icon set would fill the log
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	r := newRecord(idPrefix+strconv.Itoa(l.records.Total()+1), s, e)
	r.earlier = l.records.Total()
	if hop := l.open[e.RequestID]; hop != nil && e.Redirect != nil {
		hop.answer(e.Redirect)
		hop.end(&ended{Timestamp: e.Timestamp, Bytes: e.Redirect.Bytes})
		hop.RedirectedTo, hop.listed = r.ID, false
		l.show(hop)
	}
	l.show(r)
	l.open[e.RequestID] = r
	if r.Type == "Stylesheet" {
		l.sheets.Push(r)
	}
	oldest, displaced := l.records.Push(r)
	if displaced {
		l.forgetIfDropped(oldest)
	}
	if displaced && !oldest.listed {
		l.missed++
	}
}

// forgetIfDropped stops following a request that no listing would show. The caller holds the lock.
func (l *Log) forgetIfDropped(r *record) {
	if r.earlier < l.records.Dropped() && !slices.Contains(l.streams, r) && l.open[r.browserID] == r {
		delete(l.open, r.browserID)
	}
}

func (l *Log) update(s *wire.Session, browserID string, change func(*record)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.open[browserID]
	if r == nil {
		return
	}
	wasTrouble := r.isTrouble()
	r.session, r.listed = s, false
	change(r)
	if r.isTrouble() && !wasTrouble {
		l.failures.Push(r)
	}
	if r.Finished || r.Failed {
		delete(l.open, browserID)
	}
}

// Requests returns the latest requests, oldest first, and how many older ones were dropped.
func (l *Log) Requests() (requests []Request, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.records.Since(0) {
		requests = append(requests, r.summary())
	}
	return requests, l.records.Dropped()
}

// Mark returns the present moment.
func (l *Log) Mark() Mark {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Mark{l.records.Total(), l.failures.Total()}
}

// FailedSince returns the requests made after mark that failed, or got a status
// of 400 or more. Cancelled requests and the browser's own are left out.
func (l *Log) FailedSince(mark Mark) []Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	var requests []Request
	for _, r := range l.failures.Since(mark.failures) {
		if r.earlier >= mark.requests {
			requests = append(requests, r.summary())
		}
	}
	return requests
}

// Hops returns the request that the browser knows by browserID, and each that it was redirected to.
func (l *Log) Hops(browserID string) []Detail {
	l.mu.Lock()
	defer l.mu.Unlock()
	var hops []Detail
	for _, r := range l.records.Since(0) {
		if r.browserID == browserID {
			hops = append(hops, r.Detail)
		}
	}
	return hops
}

// Sheet returns the last hop of the latest request for the style sheet at address, and whether that has ended.
func (l *Log) Sheet(address string) (_ Detail, ended bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	address, _, _ = strings.Cut(address, "#")
	var last Detail
	for _, r := range l.sheets.Since(0) {
		if r.URL == address || r.browserID == last.browserID {
			last = r.Detail
		}
	}
	return last, last.Finished || last.Failed
}

// Get returns all that is known of one request.
func (l *Log) Get(id string) (Detail, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range append(l.held(), l.failures.Since(0)...) {
		if r.ID == id {
			return r.Detail, nil
		}
	}
	return Detail{}, fault.New(fault.NotFound, "this tab has no request %q among its last %d", id, kept).
		Then("Call browser_list_network_requests for the ids. Each tab has its own.")
}
