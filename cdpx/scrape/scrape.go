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

// mostRecords bounds the memory of a harvest: no further page is opened beyond it.
const mostRecords = 100_000

// A harvest of up to shortHarvest pages pauses after harvestLimit, so that its reply comes before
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
// Once the first page is read, a failure only ends the harvest, and Stopped tells of it.
// A harvest that paused for time goes on when the same request comes again.
func (sc *Scraper) Scrape(ctx context.Context, request Request, maxPages int, options action.Options, progress func(pages int)) (*Result, error) {
	began := time.Now()
	h, err := sc.start(ctx, request, options)
	if err != nil || request.Next == "" {
		return h, err
	}
	for h.goesOn(maxPages) {
		if options.Timeout == 0 && maxPages <= fewPages && time.Since(began) > fewPagesLimit {
			h.Stopped, h.Unfinished, h.paused = "the pages are slow; repeat the same call to go on, and it returns these records too", true, true
			break
		}
		progress(h.Pages)
		if err := turnPage(ctx, sc.reader, h, options); err != nil {
			h.Stopped, h.Unfinished = fmt.Sprintf("page %d failed: %s", h.Pages+1, fault.From(err).Message), true
			break
		}
	}
	if h.endedAt = sc.reader.Page.Info().URL; !h.paused {
		h.last, h.seen = reading{}, nil
	}
	sc.kept.Store(h)
	return h, nil
}

// start returns the harvest that paused here, or else a new one with the records of this page.
func (sc *Scraper) start(ctx context.Context, request Request, options action.Options) (*Result, error) {
	h := sc.Kept(request)
	sc.kept.Store(nil)
	if h != nil && h.paused && !h.last.doc.IsGone() {
		h.Stopped, h.Unfinished, h.paused = "", false, false
		return h, nil
	}
	first, err := firstReading(ctx, sc.reader, request, options)
	if err != nil {
		return nil, err
	}
	if first.Next == pagerAmbiguous {
		return nil, fault.New(fault.Ambiguous, "next, %s, fits several different controls", outline.Quote(request.Next)).
			Then(`Narrow it to the one that leads on, for example with :has-text("Next") or [rel=next].`)
	}
	h = &Result{Frame: first.doc.Frame.Label, request: request, seen: map[string]int{}}
	h.add(first)
	return h, nil
}

// Kept returns the latest harvest that turned pages, if it was for this request and the tab is still where it ended.
func (sc *Scraper) Kept(request Request) *Result {
	if h := sc.kept.Load(); h != nil && reflect.DeepEqual(h.request, request) && h.endedAt == sc.reader.Page.Info().URL {
		return h
	}
	return nil
}

func (h *Result) goesOn(maxPages int) bool {
	switch next := h.last.Next; {
	case next == pagerMissing:
		h.Stopped = "no next control is on show"
	case next == pagerDisabled:
		h.Stopped = "the next control is disabled"
	case next == pagerAmbiguous:
		h.Stopped, h.Unfinished = "next fits several different controls", true
	case h.Pages >= maxPages:
		h.Stopped, h.Unfinished = "maxPages was reached", true
	case len(h.Records) >= mostRecords:
		h.Stopped, h.Unfinished = fmt.Sprintf("the limit of %d records was reached", mostRecords), true
	}
	return h.Stopped == ""
}

func turnPage(ctx context.Context, r *read.Reader, h *Result, options action.Options) error {
	options.MaxBytes = 0
	start := r.Page.Network.Mark()
	outcome, err := action.Click(ctx, r, locate.Locator{Selector: h.request.Next, Frame: h.request.Frame, First: true}, action.Press{}, options)
	if err != nil {
		return err
	}
	// Cards may arrive in batches, and the control after them, so two readings must agree.
	var previous reading
	now, err := awaitReading(ctx, r, h.request, options, func(s reading) bool {
		steady := len(s.Cards) == len(previous.Cards) && s.Blank == previous.Blank && s.Next == previous.Next
		previous = s
		return steady && len(h.unseen(s)) > 0
	})
	switch failed := r.Page.Network.FailedSince(start); {
	case err != nil:
		return err
	case len(h.unseen(now)) > 0:
		h.add(now)
	case len(failed) > 0 && failed[0].Status != nil:
		return fault.New(fault.Navigation, "no new records came, and %.200s answered HTTP %d", failed[0].URL, *failed[0].Status)
	case len(failed) == 0 && !outcome.Unsettled && len(now.Cards) > 0 && now.Next != pagerReady:
		h.last.Next = now.Next // a "load more" that found nothing more, and went away
	default:
		h.Stopped, h.Unfinished = "the next control brought no new records", true
	}
	return nil
}

// carried returns how many cards at the start of s are the last reading's own nodes, as after "load more".
// They are known even if their text has changed, unless all has: then the nodes were reused for another page.
func (h *Result) carried(s reading) int {
	old := h.last.Cards
	if s.doc != h.last.doc || len(s.Cards) <= len(old) || !slices.EqualFunc(old, s.Cards[:len(old)], func(a, b card) bool { return a.ID == b.ID }) {
		return 0
	}
	if slices.EqualFunc(old, s.Cards[:len(old)], func(a, b card) bool { return a.Key != b.Key }) {
		return 0
	}
	return len(old)
}

// unseen returns the cards that no earlier page showed. Twins on one page all count.
func (h *Result) unseen(s reading) []card {
	if carried := h.carried(s); carried > 0 {
		return s.Cards[carried:]
	}
	counts := map[string]int{}
	return slices.DeleteFunc(slices.Clone(s.Cards), func(c card) bool {
		counts[c.Key]++
		return counts[c.Key] <= h.seen[c.Key]
	})
}

func (h *Result) add(s reading) {
	fresh := h.unseen(s)
	for _, card := range fresh {
		h.Records = append(h.Records, card.Cells)
	}
	old := h.last.Cards
	if grew := len(old) > 0 && len(s.Cards)-len(fresh) == len(old); grew {
		h.Blank -= h.last.Blank // they are still there
	} else {
		h.Duplicates += len(s.Cards) - len(fresh)
	}
	counts := map[string]int{}
	for _, card := range s.Cards {
		counts[card.Key]++
		h.seen[card.Key] = max(h.seen[card.Key], counts[card.Key])
	}
	h.Pages, h.Blank, h.last = h.Pages+1, h.Blank+s.Blank, s
}
