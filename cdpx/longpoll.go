package cdpx

import (
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/network"
)

const (
	// shortestHold is how long a server must have kept a request for it to count as a long poll.
	shortestHold = time.Second
	// pollPatience is how long a renewed poll gets to bring more news of an action.
	pollPatience = 300 * time.Millisecond
)

// longPolls recognises a request that the server holds until it has news, and that the page then makes again.
// An action is often that news, but did not ask for the next answer.
type longPolls struct {
	open     map[network.RequestID]poll // the requests that may turn out to be one
	answered string                     // the endpoint of the last that did, during this action
}

type poll struct {
	endpoint string
	started  time.Time
}

// endpoint returns the address of a request that could be a poll, less the numbers in its query. It is empty for any other.
func (e *requestStarted) endpoint() string {
	if e.Request.Method != http.MethodGet || e.Type != "Fetch" && e.Type != "XHR" {
		return ""
	}
	path, query, _ := strings.Cut(e.Request.URL, "?")
	return path + "?" + strings.Join(strings.FieldsFunc(query, unicode.IsDigit), "")
}

// mayRenew reports whether a request follows a poll. A page can ask again before Chrome reports the end of the last.
func (l *longPolls) mayRenew(endpoint string) bool {
	for _, p := range l.open {
		if p.endpoint == endpoint {
			return true
		}
	}
	return endpoint == l.answered
}

func (l *longPolls) finish(id network.RequestID) {
	if p, known := l.open[id]; known && time.Since(p.started) >= shortestHold {
		l.answered = p.endpoint
	}
	delete(l.open, id)
}

// notePoll follows a request that no input asked for, and cuts short the wait for one that renews it.
func (t *Requests) notePoll(e *requestStarted) {
	endpoint, prompted := e.endpoint(), t.running && !t.arrived && e.shapesPage()
	if endpoint == "" || prompted && !t.polls.mayRenew(endpoint) {
		return
	}
	t.polls.open[e.ID] = poll{endpoint: endpoint, started: time.Now()}
	if !prompted {
		return
	}
	time.AfterFunc(pollPatience, func() {
		t.page.update(func() {
			if t.polls.answered == endpoint {
				t.end(e.ID)
			} else {
				delete(t.polls.open, e.ID)
			}
		})
	})
}
