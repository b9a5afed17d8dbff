package scrape

import (
	"errors"
	"fmt"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
)

// Result is the records of one page or several.
type Result struct {
	Frame      string
	Records    []records.Record
	Pages      int
	Repeated   int    // records that equal one of an earlier page
	Duplicates int    // cards left out because their page repeats all of an earlier one
	Blank      int    // cards left out because no field had a value
	Stopped    string // why no further page was read
	Unfinished bool   // there may be more than was read

	request  Request
	endedAt  string // the tab's address
	wayOn    string // the step that gets the rest, if it is unfinished
	cutShort []fault.Omission
	extent
	progress
}

// progress is what a run needs in order to go on.
type progress struct {
	paused  bool
	list    *list           // of the page that is being read, if any
	last    reading         // all of the latest page that was
	drawn   []card          // what of it is on show
	settled int             // the records up to its end
	pages   map[string]bool // by fingerprint
	keys    map[string]bool
}

// unseen returns the cards of now that are further records.
func (res *Result) unseen(old []card, now reading) []card {
	if res.pages[fingerprint(now.Cards)] {
		return nil
	}
	if now.doc == res.last.doc {
		return added(old, now.Cards)
	}
	rest, _ := beyond(old, now.Cards) // a link may lead to the same list with more
	return rest
}

// show puts the records of the page that is being read after those of the others.
func (res *Result) show(fresh []card) {
	res.Records = res.Records[:res.settled:res.settled]
	for _, c := range fresh {
		res.Records = append(res.Records, c.Cells)
	}
}

// add takes in a page that has been read.
func (res *Result) add(page reading, fresh []card) {
	res.show(fresh)
	for _, c := range fresh {
		if res.keys[c.Key] {
			res.Repeated++
		}
	}
	for _, c := range fresh {
		res.keys[c.Key] = true
	}
	if kept := len(page.Cards) - len(fresh); kept > 0 {
		res.Blank -= min(res.last.Blank, page.Blank) // they are still there
		if page.doc != res.last.doc {
			res.Duplicates += kept
		}
	}
	res.pages[fingerprint(page.Cards)] = true
	res.Pages, res.Blank, res.last, res.settled = res.Pages+1, res.Blank+page.Blank, page, len(res.Records)
}

// stop ends the run short of the list's end.
func (res *Result) stop(reason, wayOn string) {
	res.Stopped, res.Unfinished, res.wayOn = reason, true, wayOn
}

// stopFor is stop for an error from the page with that number.
func (res *Result) stopFor(err error, page int) {
	switch {
	case errors.Is(err, errPaused):
		res.stop("the pages are slow", "Repeat the same call to go on. It returns these records too.")
		res.paused = true
	case errors.Is(err, errMaxPages):
		res.stop(errMaxPages.Error(), "Call again from the first page with a larger maxPages.")
	case errors.Is(err, errTooMany):
		res.stop(fmt.Sprintf("the limit of %d records was reached", mostRecords), "Filter the list on the page, and extract each part.")
	default:
		res.stop(fmt.Sprintf("page %d failed: %s", page, fault.From(err).Message), lookAtPage)
	}
}

const lookAtPage = "Take a snapshot to see where the tab stands, and extract again from there."

// Omitted says what the records lack.
func (res *Result) Omitted() []fault.Omission {
	omitted := append([]fault.Omission(nil), res.cutShort...)
	add := func(next, format string, args ...any) {
		omitted = append(omitted, fault.Omission{What: fmt.Sprintf(format, args...), Next: next})
	}
	if res.Unfinished {
		add(res.wayOn, "any further rows: %s", res.Stopped)
	} else if missing := res.Declared - len(res.Records) - res.Blank; missing > 0 {
		add("Pass next if it has pages, or scroll it and extract again.", "%d of the %d rows that the list says it has", missing, res.Declared)
	}
	if res.UndrawnColumns > 0 {
		add("Widen the window with browser_resize, or scroll sideways, and extract again.", "%d columns that are not drawn", res.UndrawnColumns)
	}
	if res.Duplicates > 0 {
		add("If they are records, extract each page without next.",
			"%d duplicates, where a page repeated all of an earlier one", res.Duplicates)
	}
	if res.Blank > 0 {
		add("Leave out fields to see their text.", "%d matches in which no field has a value", res.Blank)
	}
	return omitted
}
