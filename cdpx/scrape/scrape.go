// Package scrape reads cards and tables as records, and follows a control to further pages.
package scrape

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/records"
)

// mostRecords bounds the memory of a run: no further page is opened beyond it.
const mostRecords = 100_000

// A run of up to fewPages pages pauses after fewPagesLimit, so that its reply comes before
// a client gives up. A caller who asks for more pages, or sets a timeout, means to wait.
const (
	fewPages      = 10
	fewPagesLimit = 35 * time.Second
)

// pagerState is what became of the control that leads on. It is empty if none was named.
type pagerState string

const (
	pagerReady     pagerState = "ready"
	pagerMissing   pagerState = "missing"
	pagerDisabled  pagerState = "disabled"
	pagerAmbiguous pagerState = "ambiguous"
)

// Scraper reads records from a tab, and keeps its latest Result that turned pages, for later offsets.
type Scraper struct {
	reader *read.Reader
	kept   atomic.Pointer[Result]
}

// New returns the Scraper of a tab.
func New(r *read.Reader) *Scraper { return &Scraper{reader: r} }

// Result is the records of one page or several.
type Result struct {
	Frame      string
	Records    []records.Record
	Pages      int
	Duplicates int    // cards left out because an earlier page had them
	Blank      int    // cards left out because no field had a value
	Stopped    string // why no further page was now, if there is a next control
	Unfinished bool   // there may be more than was read

	request Request
	endedAt string // the tab's address
	paused  bool
	last    reading
	seen    map[string]int // the most cards with each key that one page showed
}

// Scrape reads records and clicks request.Next for more, up to maxPages.
// Once the first page is read, a failure only ends the run, and Stopped tells of it.
// A run that paused for time goes on when the same request comes again.
func (sc *Scraper) Scrape(ctx context.Context, request Request, maxPages int, options action.Options, progress func(int)) (*Result, error) {
	began := time.Now()
	res, err := sc.start(ctx, request, options)
	if err != nil || request.Next == "" {
		return res, err
	}
	for res.goesOn(maxPages) {
		if options.Timeout == 0 && maxPages <= fewPages && time.Since(began) > fewPagesLimit {
			res.Stopped = "the pages are slow; repeat the same call to go on, and it returns these records too"
			res.Unfinished, res.paused = true, true
			break
		}
		progress(res.Pages)
		if err := turnPage(ctx, sc.reader, res, options); err != nil {
			res.Stopped, res.Unfinished = fmt.Sprintf("page %d failed: %s", res.Pages+1, fault.From(err).Message), true
			break
		}
	}
	if res.endedAt = sc.reader.Page.Info().URL; !res.paused {
		res.last, res.seen = reading{}, nil
	}
	sc.kept.Store(res)
	return res, nil
}

// start returns the run that paused here, or else a new one with the records of this page.
func (sc *Scraper) start(ctx context.Context, request Request, options action.Options) (*Result, error) {
	res := sc.Kept(request)
	sc.kept.Store(nil)
	if res != nil && res.paused && !res.last.doc.IsGone() {
		res.Stopped, res.Unfinished, res.paused = "", false, false
		return res, nil
	}
	first, err := firstReading(ctx, sc.reader, request, options.Timeout)
	if err != nil {
		return nil, err
	}
	if first.Next == pagerAmbiguous {
		return nil, fault.New(fault.Ambiguous, "next, %s, fits several different controls", outline.Quote(request.Next)).
			Then(`Narrow it to the one that leads on, for example with :has-text("Next") or [rel=next].`)
	}
	res = &Result{Frame: first.doc.Frame.Label, request: request, seen: map[string]int{}}
	res.add(first)
	return res, nil
}

// Kept returns the latest run that turned pages, if it was for this request and the tab is still where it ended.
func (sc *Scraper) Kept(request Request) *Result {
	if res := sc.kept.Load(); res != nil && reflect.DeepEqual(res.request, request) && res.endedAt == sc.reader.Page.Info().URL {
		return res
	}
	return nil
}

func (res *Result) goesOn(maxPages int) bool {
	switch next := res.last.Next; {
	case next == pagerMissing:
		res.Stopped = "no next control is on show"
	case next == pagerDisabled:
		res.Stopped = "the next control is disabled"
	case next == pagerAmbiguous:
		res.Stopped, res.Unfinished = "next fits several different controls", true
	case res.Pages >= maxPages:
		res.Stopped, res.Unfinished = "maxPages was reached", true
	case len(res.Records) >= mostRecords:
		res.Stopped, res.Unfinished = fmt.Sprintf("the limit of %d records was reached", mostRecords), true
	}
	return res.Stopped == ""
}

func turnPage(ctx context.Context, r *read.Reader, res *Result, options action.Options) error {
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
		return steady && len(res.unseen(s)) > 0
	})
	switch failed := r.Page.Network.FailedSince(start); {
	case err != nil:
		return err
	case len(res.unseen(now)) > 0:
		res.add(now)
	case len(failed) > 0 && failed[0].Status != nil:
		return fault.New(fault.Navigation, "no new records came, and %.200s answered HTTP %d", failed[0].URL, *failed[0].Status)
	case len(failed) == 0 && !outcome.Unsettled && len(now.Cards) > 0 && now.Next != pagerReady:
		res.last.Next = now.Next // a "load more" that found nothing more, and went away
	default:
		res.Stopped, res.Unfinished = "the next control brought no new records", true
	}
	return nil
}

// carried returns how many cards at the start of s are the last reading's own nodes, as after "load more".
// They are known even if their text has changed, unless all has: then the nodes were reused for another page.
func (res *Result) carried(s reading) int {
	old := res.last.Cards
	sameNode := func(a, b card) bool { return a.ID == b.ID }
	if s.doc != res.last.doc || len(s.Cards) <= len(old) || !slices.EqualFunc(old, s.Cards[:len(old)], sameNode) {
		return 0
	}
	if slices.EqualFunc(old, s.Cards[:len(old)], func(a, b card) bool { return a.Key != b.Key }) {
		return 0
	}
	return len(old)
}

// unseen returns the cards that no earlier page showed. Twins on one page all count.
func (res *Result) unseen(s reading) []card {
	if carried := res.carried(s); carried > 0 {
		return s.Cards[carried:]
	}
	counts := map[string]int{}
	return slices.DeleteFunc(slices.Clone(s.Cards), func(c card) bool {
		counts[c.Key]++
		return counts[c.Key] <= res.seen[c.Key]
	})
}

func (res *Result) add(s reading) {
	fresh := res.unseen(s)
	for _, card := range fresh {
		res.Records = append(res.Records, card.Cells)
	}
	old := res.last.Cards
	if grew := len(old) > 0 && len(s.Cards)-len(fresh) == len(old); grew {
		res.Blank -= res.last.Blank // they are still there
	} else {
		res.Duplicates += len(s.Cards) - len(fresh)
	}
	counts := map[string]int{}
	for _, card := range s.Cards {
		counts[card.Key]++
		res.seen[card.Key] = max(res.seen[card.Key], counts[card.Key])
	}
	res.Pages, res.Blank, res.last = res.Pages+1, res.Blank+s.Blank, s
}
