// Package scrape reads cards and tables as records. It scrolls through them, and follows a control to further pages.
package scrape

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// mostRecords bounds the memory of a run: no further page is opened beyond it.
const mostRecords = 100_000

// A run of up to fewPages pages pauses after fewPagesLimit, so that its reply comes before
// a client gives up. A caller who asks for more pages, or sets a timeout, means to wait.
const (
	fewPages      = 10
	fewPagesLimit = 35 * time.Second
	// replyTime is what any run leaves of its call's time, to finish a step and reply.
	replyTime = 20 * time.Second
)

// pagerState is what became of the control that leads on. It is empty if none was named.
type pagerState string

const (
	pagerReady     pagerState = "ready"
	pagerMissing   pagerState = "missing"
	pagerDisabled  pagerState = "disabled"
	pagerAmbiguous pagerState = "ambiguous"
)

// Scraper reads records from a tab, and keeps its latest Result that turned pages or paused.
type Scraper struct {
	reader *read.Reader
	kept   atomic.Pointer[Result]
}

// New returns the Scraper of a tab.
func New(r *read.Reader) *Scraper { return &Scraper{reader: r} }

// Scrape reads records, and clicks request.Next for more, up to maxPages.
// Once the first are read, a failure only ends the run, and Stopped tells of it.
// A run that paused for time goes on when the same request comes again.
func (sc *Scraper) Scrape(ctx context.Context, request Request, maxPages int, options action.Options, onPage func(int)) (*Result, error) {
	until := pauseTime(ctx, maxPages, options)
	res, err := sc.start(ctx, request, options)
	if err != nil {
		return nil, err
	}
	if res.list != nil {
		sc.readPage(ctx, res, maxPages, until)
	}
	for request.Next != "" && res.goesOn(maxPages, until) {
		onPage(res.Pages)
		if err := sc.turnPage(ctx, res, maxPages, until, options); err != nil {
			res.stopFor(err, res.Pages+1)
		}
	}
	if res.endedAt = sc.reader.Page.Info().URL; !res.paused {
		res.progress = progress{}
	}
	if request.Next != "" || res.paused {
		sc.kept.Store(res)
	}
	return res, nil
}

func pauseTime(ctx context.Context, maxPages int, options action.Options) time.Time {
	if deadline, ok := ctx.Deadline(); ok && (options.Timeout > 0 || maxPages > fewPages) {
		return deadline.Add(-replyTime)
	}
	return time.Now().Add(fewPagesLimit)
}

// start returns the run that paused here, or else a new one at this page.
func (sc *Scraper) start(ctx context.Context, request Request, options action.Options) (*Result, error) {
	kept := sc.Kept(request)
	sc.kept.Store(nil)
	first, err := firstReading(ctx, sc.reader, request, options.Timeout)
	if err != nil {
		return nil, err
	}
	if kept != nil && kept.pausedAt(first) {
		res := *kept // the earlier reply's pages may still be asked for
		res.Stopped, res.Unfinished, res.paused = "", false, false
		return &res, nil
	}
	if first.Next == pagerAmbiguous {
		return nil, fault.New(fault.Ambiguous, "next, %s, fits several different controls", outline.Quote(request.Next)).
			Then(`Narrow it to the one that leads on, for example with :has-text("Next") or [rel=next].`)
	}
	return &Result{
		Frame: first.doc.Frame.Label, request: request, extent: first.extent,
		progress: progress{list: newList(request, first), pages: map[string]bool{}, keys: map[string]bool{}},
	}, nil
}

// pausedAt reports whether the run paused at now, and the list has not been sorted or filtered since.
func (res *Result) pausedAt(now reading) bool {
	switch l := res.list; {
	case !res.paused:
		return false
	case l == nil:
		return res.last.doc == now.doc
	case l.trail == nil:
		return l.first.doc == now.doc
	default:
		return l.first.doc == now.doc && slices.ContainsFunc(now.Cards, func(c card) bool { return sameKey(c, l.trail.last) })
	}
}

// Kept returns the latest run that turned pages or paused, if it was for this request and the tab is still where it ended.
func (sc *Scraper) Kept(request Request) *Result {
	if res := sc.kept.Load(); res != nil && reflect.DeepEqual(res.request, request) && res.endedAt == sc.reader.Page.Info().URL {
		return res
	}
	return nil
}

func (res *Result) goesOn(maxPages int, until time.Time) bool {
	switch next, limit := res.last.Next, checkLimits(len(res.Records), until); {
	case res.Stopped != "":
	case next == pagerMissing:
		res.Stopped = "no next control is on show"
	case next == pagerDisabled:
		res.Stopped = "the next control is disabled"
	case next == pagerAmbiguous:
		res.stop("next fits several different controls", "Narrow next, and extract again from here.")
	case res.Pages >= maxPages:
		res.stopFor(errMaxPages, res.Pages)
	case limit != nil:
		res.stopFor(limit, res.Pages)
	}
	return res.Stopped == ""
}

// readPage scrolls through res.list and adds its records. It reports whether there were any, or may yet be.
func (sc *Scraper) readPage(ctx context.Context, res *Result, maxPages int, until time.Time) bool {
	l := res.list
	err := l.read(ctx, sc.reader, maxPages-res.Pages-1, until)
	if err != nil {
		res.stopFor(err, res.Pages+1)
	}
	page := l.whole()
	fresh := res.unseen(res.last.Cards, page)
	if res.paused {
		res.show(fresh)
		return true
	}
	res.list, res.drawn, res.cutShort = nil, page.Cards, append(res.cutShort, page.doc.Unfinished()...)
	if l.trail != nil {
		res.drawn = l.first.Cards
	}
	if len(fresh) > 0 {
		res.add(page, fresh)
		res.Pages += l.loads
	}
	return len(fresh) > 0 || err != nil
}

func (sc *Scraper) turnPage(ctx context.Context, res *Result, maxPages int, until time.Time, options action.Options) error {
	r := sc.reader
	options.MaxBytes = 0
	start := r.Page.Network.Mark()
	next := locate.Locator{Selector: res.request.Next, Frame: res.request.Frame, First: true}
	outcome, err := action.Click(ctx, r, next, action.Press{}, options)
	if err != nil {
		return err
	}
	// Cards may arrive in batches, and the control after them, so two readings must agree.
	var previous reading
	now, err := awaitReading(ctx, r, res.request, options.Timeout, func(s reading) bool {
		steady := len(s.Cards) == len(previous.Cards) && s.Blank == previous.Blank && s.Next == previous.Next
		previous = s
		return steady && fingerprint(s.Cards) != fingerprint(res.drawn) && len(res.unseen(res.drawn, s)) > 0
	})
	if err != nil {
		return err
	}
	failed := r.Page.Network.FailedSince(start)
	res.list = newList(res.request, now)
	if sc.readPage(ctx, res, maxPages, until) {
		return nil
	}
	turned := now.doc != res.last.doc || fingerprint(now.Cards) != fingerprint(res.drawn)
	if turned && res.pages[fingerprint(now.Cards)] {
		res.Duplicates += len(now.Cards)
	}
	switch {
	case len(failed) > 0 && failed[0].Status != nil:
		return fault.New(fault.Navigation, "no new records came, and %.200s answered HTTP %d", failed[0].URL, *failed[0].Status)
	case len(failed) == 0 && !outcome.Unsettled && len(now.Cards) > 0 && now.Next != pagerReady:
		res.last.Next = now.Next // a "load more" that found nothing more, and went away
	default:
		res.stop("the next control brought no new records", lookAtPage)
	}
	return nil
}
