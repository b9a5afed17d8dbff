package render

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// restLimit bounds the wait for a page that already has text. Many never rest.
	restLimit = 2 * time.Second
	// contentLimit bounds the wait for one that has little or none yet.
	contentLimit = 10 * time.Second
	// captureReserve is the most of a load's time that is kept for reading what there is.
	captureReserve = 3 * time.Second
)

// openInstead is the way to what a fetch did not wait for.
const openInstead = "Open the page with browser_goto, and wait for it there."

// Page is what an address gave.
type Page struct {
	URL    string // after redirects
	Status int
	Header http.Header

	// HTML is the rendered document less what is hidden, with shadow roots and
	// frames in place. It is empty for a file.
	HTML    string
	BaseURL string
	File    []byte
	Omitted []fault.Omission

	Waited   time.Duration // for the server's answer
	Links    []Link        // if they were asked for
	Replayed bool          // the document is the last of the request's Answers
	Study    *Study        // of a replayed document, if one was asked for

	world *world
}

// Link is where an element leads, shown or not. Its address is as written, and starts from the page's BaseURL.
type Link struct {
	Address string `json:"address"`
	Text    string `json:"text"`
}

// Request asks for one address.
type Request struct {
	URL     string
	Limit   time.Duration
	Links   bool
	Inspect Inspector // optional
	Run     string    // a load takes nothing from the cache that another run's has left
	// These two need a tab that was opened with Studies.
	Answers []Answer // which the server is not asked for again
	Study   *StudyRequest
}

// An Inspector reads more from a loaded document, through an isolated world in it.
type Inspector func(ctx context.Context, s *wire.Session, world runtime.ExecutionContextID) error

// TimedOut is the failure of an address that took longer than its limit.
func TimedOut(address string, limit time.Duration) error {
	return fault.New(fault.Timeout, "%s gave nothing to read within %v", address, limit).Then("Try again with a larger timeoutMs.")
}

// Load returns a page once its scripts have rendered it. An HTTP error status is no
// failure. The tab must be new or reset, and after an error it is not fit to be used again.
func (t *Tab) Load(ctx context.Context, request Request) (Page, error) {
	limit := request.Limit
	ctx, cancel := context.WithTimeoutCause(ctx, limit, TimedOut(request.URL, limit))
	defer cancel()
	patient, stop := context.WithTimeout(ctx, limit-min(limit/4, captureReserve))
	defer stop()

	if t.run != request.Run && t.run != "" {
		if err := awaitAll(ctx, t.clearCache()); err != nil {
			return Page{}, err
		}
	}
	if t.run = request.Run; request.Study != nil && request.Study.Scripts {
		unwatch, err := t.watchScripts(ctx)
		if err != nil {
			return Page{}, err
		}
		defer unwatch()
	}
	began := time.Now()
	t.change(func() { t.answers, t.wantsLinks = request.Answers, request.Links })
	documents, err := t.navigate(ctx, request.URL)
	first, waited := documents+1, time.Since(began)
	for err == nil {
		var found *Page
		if found, err = t.follow(ctx, patient, &documents); found != nil && err == nil {
			found.Waited = waited
			err = t.examine(ctx, found, request, first)
			return *found, err
		}
	}
	return Page{}, err
}

// examine does what a request asks beyond reading, given the number of the first document of its load.
func (t *Tab) examine(ctx context.Context, found *Page, request Request, first int) error {
	if found.world == nil {
		return nil
	}
	t.change(func() { found.Replayed = len(request.Answers) > 0 && len(t.answers) == 0 && t.documents == first })
	if request.Study != nil && found.Replayed {
		found.Study = t.study(ctx, found, *request.Study)
	}
	if request.Inspect != nil {
		return request.Inspect(ctx, t.session, found.world.context)
	}
	return nil
}

// navigate starts the load, and returns how many documents came before it.
func (t *Tab) navigate(ctx context.Context, address string) (int, error) {
	t.mu.Lock()
	present, documents := t.address, t.documents
	t.mu.Unlock()
	// A change of fragment alone would load nothing.
	if base, _, found := strings.Cut(address, "#"); found && strings.HasPrefix(present, base) {
		wire.Post(t.session, page.Navigate, page.NavigateParams{URL: "about:blank"})
		blank, err := t.await(ctx, func(s *state) bool { return s.documents > documents })
		if err != nil {
			return 0, err
		}
		documents = blank.documents
	}
	t.mu.Lock()
	t.response, t.file, t.failure = Response{}, nil, ""
	t.mu.Unlock()

	// The reply waits for a paused file, so it cannot be awaited first.
	started := wire.Send(t.session, page.Navigate, page.NavigateParams{URL: address})
	arrival, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	go func() {
		reply, err := started.Wait(arrival)
		switch {
		case wire.Refused(err):
			abandon(fault.New(fault.Navigation, "the browser cannot open %s", address).Then("Check the address.").Because(err))
		case reply.ErrorText == fault.Blocked: // only the request's own end says by whom
		case strings.HasPrefix(reply.ErrorText, "net::ERR_CERT_"): // and only the error page says where, after redirects
		case reply.ErrorText != "" && !answered(reply.ErrorText):
			abandon(fault.LoadFailure(address, reply.ErrorText))
		}
	}()
	_, err := t.await(arrival, func(s *state) bool { return s.file != nil || s.documents > documents })
	return documents, err
}

// answered reports whether a load failed only for its HTTP status, which is still the site's answer.
func answered(failure string) bool {
	return failure == fault.EmptyErrorStatus || failure == "net::ERR_INVALID_AUTH_CREDENTIALS"
}

// follow reads the next file or document after the given count. It returns nil if that leads to another.
func (t *Tab) follow(ctx, patient context.Context, documents *int) (*Page, error) {
	now, err := t.await(ctx, func(s *state) bool { return s.file != nil || s.documents > *documents })
	if err != nil {
		return nil, err
	}
	if now.file != nil {
		t.mu.Lock()
		t.file = nil
		t.mu.Unlock()
		*documents = now.documents
		return t.takeFile(ctx, now.file, now.documents)
	}
	if now.failed && !answered(now.failure) {
		return nil, fault.LoadFailure(now.address, now.failure)
	}
	var shown capture
	if !now.failed {
		shown, err = t.settle(ctx, patient, now.documents)
	}
	if errors.Is(err, errMovedOn) {
		*documents = now.documents
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return &Page{
		URL: t.address, Status: t.response.Status, Header: t.response.header(),
		HTML: shown.HTML, BaseURL: shown.BaseURL, Omitted: shown.Omitted, Links: shown.Links, world: shown.world,
	}, nil
}

var errMovedOn = errors.New("the page went to another address")

// settle captures the given document once its requests and timers have ended, or patience has.
func (t *Tab) settle(ctx, patient context.Context, document int) (capture, error) {
	gone := func(s *state) bool { return s.documents != document || s.file != nil }
	// pause waits for holds, no longer than until. Only the end of ctx is an error.
	pause := func(until time.Time, holds func(*state) bool) (state, error) {
		limited, cancel := context.WithDeadline(patient, until)
		defer cancel()
		now, err := t.await(limited, func(s *state) bool { return gone(s) || s.cut || !s.leaving && holds(s) })
		switch {
		case ctx.Err() != nil:
			return now, context.Cause(ctx)
		case gone(&now):
			return now, errMovedOn
		case now.cut:
			return now, fault.CutShort(now.address)
		case errors.Is(err, context.DeadlineExceeded):
			return now, nil
		}
		return now, err
	}
	end, _ := patient.Deadline()
	world := t.mainWorld()
	if _, err := pause(earlier(end, time.Now().Add(contentLimit)), func(s *state) bool { return s.parsed }); err != nil {
		return capture{}, err
	}
	rested, exhausted := earlier(end, time.Now().Add(restLimit)), earlier(end, time.Now().Add(contentLimit))
	for until := rested; ; {
		before, err := pause(until, func(s *state) bool { return s.parsed && len(s.pending(t.main)) == 0 })
		if err != nil {
			return capture{}, err
		}
		shown, failure := world.capture(ctx, time.Until(rested), time.Until(exhausted))
		if failure != nil && !wire.Refused(failure) {
			return capture{}, failure
		}
		var busy bool
		var open []*requestEvent
		// A refusal comes just before the event that explains it.
		if _, err = pause(end, func(s *state) bool {
			open = s.pending(t.main)
			busy = !s.parsed || s.mainActivity != before.mainActivity || len(open) > 0
			return failure == nil
		}); err != nil || failure != nil {
			return capture{}, errors.Join(err, failure)
		}
		if until = rested; shown.Thin {
			until = exhausted
		}
		busy = busy || shown.Changing
		if !busy || !time.Now().Before(until) {
			shown.Omitted = append(shown.Omitted, unanswered(open)...)
			if !before.parsed || busy && shown.Thin && len(open) == 0 {
				shown.Omitted = append(shown.Omitted, fault.Omission{What: "the rest of a page that was still loading", Next: openInstead})
			}
			return t.withFrames(ctx, shown, earlier(end, time.Now().Add(restLimit))), nil
		}
	}
}

// withFrames adds to a capture the content of its frames, waiting for them no longer than until.
func (t *Tab) withFrames(ctx context.Context, shown capture, until time.Time) capture {
	frames := frameReader{tab: t, until: until, left: mostFrames, room: MaxMarkup - len(shown.HTML)}
	ctx, cancel := context.WithDeadline(ctx, until.Add(frameLimit))
	defer cancel()
	shown.HTML = frames.fill(ctx, shown)
	shown.Omitted, shown.Links = append(shown.Omitted, frames.omissions()...), frames.links
	return shown
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
