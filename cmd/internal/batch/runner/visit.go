package runner

import (
	"context"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl/polite"
)

// Bounds on a Job.
const (
	MinRate    = 0.02 // so that a turn comes well within maxWait
	MaxRetries = 10
)

const (
	// maxWait is the longest Retry-After that is waited out. The URLs of a host that wants longer fail.
	maxWait      = 2 * time.Minute
	firstBackoff = time.Second
	maxBackoff   = 30 * time.Second
	// A page is tried alone after this many lost browsers, so that it is
	// never blamed for a neighbour's crash, and given up after twice as many.
	sharedCrashes = 2
)

// Visitor turns jobs into records. It is safe for concurrent use.
type Visitor struct {
	fetcher  Fetcher
	robots   *polite.Robots
	pacer    polite.Pacer
	throttle *polite.Throttle
	tabs     *semaphore.Weighted
	allTabs  int64
}

// NewVisitor returns a Visitor that loads up to tabs pages at once.
func NewVisitor(fetcher Fetcher, robots *polite.Robots, pacer polite.Pacer, tabs int) *Visitor {
	_, local := pacer.(*polite.LocalPacer)
	return &Visitor{
		fetcher: fetcher, robots: robots, pacer: pacer, throttle: &polite.Throttle{Shared: !local},
		tabs: semaphore.NewWeighted(int64(tabs)), allTabs: int64(tabs),
	}
}

// Visit fetches the job's URL, waiting for its host's turn. An error is no
// fault of the URL, which then has no record.
func (v *Visitor) Visit(ctx context.Context, job Job) (record.Record, error) {
	for {
		r, wait, err := v.VisitIfDue(ctx, job)
		if err != nil || wait == 0 {
			return r, err
		}
		if err := await.Sleep(ctx, wait); err != nil {
			return r, err
		}
	}
}

// VisitIfDue is Visit, except that before the host's turn it does nothing and says how long to wait.
func (v *Visitor) VisitIfDue(ctx context.Context, job Job) (record.Record, time.Duration, error) {
	at := siteOf(job.URL)
	interval, err := v.admit(ctx, job, at)
	if err != nil {
		return notAdmitted(job, err), 0, ctx.Err()
	}
	for retries, crashes := 0, 0; ; {
		page, wait, err := v.try(ctx, job, at.host, interval, crashes >= sharedCrashes)
		if job.Throttle && retries == 0 && page.isBusy() { // one page that is always refused says little of its host
			v.throttle.Host(at.host).Refused()
		}
		switch {
		case err != nil:
			return record.Record{}, 0, err
		case wait > maxWait:
			err := fault.New(fault.Navigation, "%s has asked not to be called for another %v", at.host, wait.Round(time.Second)).
				Then("Fetch this URL later, with a lower --rate.")
			return record.Failure(job.URL, err), 0, nil
		case wait > 0 && retries+crashes == 0:
			return record.Record{}, wait, nil
		case wait > 0:
		case page.Error != nil && page.Error.Code == fault.BrowserLost:
			if crashes++; crashes == 2*sharedCrashes {
				return page.Record, 0, nil
			}
		case !page.worthRetrying() || retries >= min(job.Retries, MaxRetries) || page.pause() > maxWait:
			return v.admitted(ctx, job, page.Record), 0, ctx.Err()
		default:
			wait = min(firstBackoff<<retries, maxBackoff)
			retries++
		}
		if err := await.Sleep(ctx, wait); err != nil {
			return record.Record{}, 0, err
		}
	}
}

// admit returns the time to leave between the host's pages, or why this one may not be fetched.
func (v *Visitor) admit(ctx context.Context, job Job, at site) (time.Duration, error) {
	switch {
	case at.loopback && !job.PoliteLoopback:
		return 0, nil
	case job.IgnoreRobots:
		return job.interval(), nil
	}
	delay, err := v.robots.Check(ctx, at.origin, at.path)
	return max(delay, job.interval()), err
}

func notAdmitted(job Job, err error) record.Record {
	r := record.Failure(job.URL, err)
	r.Trace.Disallowed = job.Links && r.Error.Code == fault.Permission
	return r
}

// admitted keeps out of a crawl a page that robots.txt disallows, to which a redirect on the same site has led.
func (v *Visitor) admitted(ctx context.Context, job Job, r record.Record) record.Record {
	if !job.Links || r.FinalURL == "" || siteOf(r.FinalURL).origin != siteOf(job.URL).origin {
		return r
	}
	if _, err := v.admit(ctx, job, siteOf(r.FinalURL)); fault.Is(err, fault.Permission) {
		return notAdmitted(job, fault.Prefixed("it leads to "+r.FinalURL, err))
	}
	return r
}

// try takes the tab before the turn. The other way round, turns that were
// claimed while all tabs were busy would reach the host in a burst.
func (v *Visitor) try(ctx context.Context, job Job, host string, interval time.Duration, alone bool) (Page, time.Duration, error) {
	tabs := int64(1)
	if alone {
		tabs = v.allTabs
	}
	if err := v.tabs.Acquire(ctx, tabs); err != nil {
		return Page{}, 0, err
	}
	defer v.tabs.Release(tabs)

	answered := func(time.Duration) {}
	if job.Throttle {
		pace := v.throttle.Host(host)
		leave, err := pace.Enter(ctx)
		if err != nil {
			return Page{}, 0, err
		}
		defer leave()
		interval = max(interval, pace.Interval())
		answered = func(took time.Duration) {
			pace.Served(took)
			leave()
		}
	}
	if wait, err := v.pacer.Take(ctx, host, interval); wait > 0 || err != nil {
		return Page{}, wait, err
	}
	page, err := v.fetcher.Fetch(ctx, job, answered)
	switch {
	case ctx.Err() != nil: // an interrupted page has not failed
		err = ctx.Err()
	case err == nil && page.pause() > 0:
		err = v.pacer.Hold(ctx, host, page.pause())
	case err == nil && job.Throttle && page.isBusy():
		err = v.pacer.Hold(ctx, host, firstBackoff)
	}
	return page, 0, err
}

func (p Page) isBusy() bool {
	return p.HTTPStatus == http.StatusTooManyRequests || p.HTTPStatus == http.StatusServiceUnavailable
}

func (p Page) worthRetrying() bool {
	if p.HTTPStatus == 0 {
		return p.Error != nil && (p.Error.Code == fault.Timeout || p.Error.Code == fault.Navigation)
	}
	return slices.Contains([]int{
		http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
	}, p.HTTPStatus)
}

// pause returns how long the whole host wants to be left alone.
func (p Page) pause() time.Duration {
	if !p.worthRetrying() {
		return 0
	}
	return polite.RetryAfter(p.RetryAfter, time.Now())
}
