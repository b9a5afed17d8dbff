package scrape

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cdpx/wire"
)

// Request says what to read as records.
type Request struct {
	Frame locate.Frame `json:"-"`
	// Selector matches the cards, or a table or its rows. If it is empty, the
	// whole page is one card or, without Fields, its tables are read.
	Selector string          `json:"selector"`
	Fields   []records.Field `json:"fields"`
	Next     string          `json:"next"` // the control that Scrape clicks for more
}

// reading is one reading of a page. It mirrors the result of readRecords in records.js.
type reading struct {
	Invalid string     `json:"invalid"` // a selector
	Problem string     `json:"problem"`
	Hidden  int        `json:"hidden"` // matches that are not on show
	Blank   int        `json:"blank"`  // matches in which no field has a value
	Cards   []card     `json:"cards"`
	Next    pagerState `json:"next"`
	Box     *scrollBox `json:"box"` // nil if nothing scrolls the cards
	extent

	doc *read.Document
}

// extent is the size that a list declares through ARIA, where it does.
type extent struct {
	Declared       int `json:"declared"` // records
	UndrawnColumns int `json:"undrawnColumns"`
}

func firstReading(ctx context.Context, r *read.Reader, request Request, timeout time.Duration) (reading, error) {
	first, err := awaitReading(ctx, r, request, timeout, func(s reading) bool { return len(s.Cards) > 0 })
	if err != nil || len(first.Cards) > 0 {
		return first, err
	}
	selector := outline.Quote(request.cards())
	switch {
	case first.Blank > 0:
		return first, fault.New(fault.NotFound, "%s has %d matches, but no field has a value in any", selector, first.Blank).
			Then("A field's selector is looked up inside each match. See one with browser_extract_html.")
	case first.Hidden > 0:
		return first, fault.New(fault.NotFound, "%s has %d matches, but none is on show", selector, first.Hidden).
			Then("Open the tab or section that holds them first.")
	}
	return first, fault.New(fault.NotFound, "%s matches no card, and no table with rows", selector).
		Then("Check the selector and the frame, for example with browser_extract_html.")
}

func (r Request) cards() string {
	if len(r.Fields) > 0 {
		return cmp.Or(r.Selector, "html")
	}
	return cmp.Or(r.Selector, "table")
}

// awaitReading reads the page, again after each change, until enough says so or the patience runs out, which is no error.
func awaitReading(ctx context.Context, r *read.Reader, request Request, timeout time.Duration, enough func(reading) bool) (reading, error) {
	var s reading
	err := r.Page.Use(ctx, func(ctx context.Context) error {
		return r.Wait(ctx, cmp.Or(timeout, read.DefaultPatience), func() error {
			d, err := locate.AwaitFrame(ctx, r, request.Frame, timeout)
			if err != nil {
				return err
			}
			s, err = readCardsIn(ctx, d, request)
			switch {
			case d.MovedOn(err):
				return &read.NotYetError{Reason: err, AtOnce: true}
			case err == nil && !enough(s):
				return &read.NotYetError{In: d}
			}
			return err
		})
	})
	return s, err
}

func readCardsIn(ctx context.Context, d *read.Document, request Request) (reading, error) {
	s, err := readCards(ctx, d, request)
	s.doc = d
	return s, err
}

func readCards(ctx context.Context, in cdpx.Runner, request Request) (reading, error) {
	request.Selector = request.cards()
	s, err := cdpx.RunMasked[reading](ctx, in, "readRecords", request)
	if s.Invalid != "" {
		return reading{}, locate.InvalidSelector(s.Invalid, s.Problem)
	}
	return s, err
}

// RecordsIn reads the records now on show in a document that no Page drives,
// through an isolated world of it. Finding none is no error.
func RecordsIn(ctx context.Context, s *wire.Session, id runtime.ExecutionContextID, request Request) ([]records.Record, error) {
	world, err := cdpx.Install(ctx, s, id)
	if err != nil {
		return nil, err
	}
	shown, err := readCards(ctx, world, request)
	found := make([]records.Record, len(shown.Cards))
	for i, card := range shown.Cards {
		found[i] = card.Cells
	}
	return found, err
}
