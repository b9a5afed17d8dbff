package query

import (
	"context"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// Result is what was read from the elements that a selector matches.
type Result[T any] struct {
	Frame string
	Total int // of matches
	Value T
}

// answered mirrors the result of answerFor in query.js.
type answered[T any] struct {
	Invalid string `json:"invalid"`
	Total   int    `json:"total"`
	Value   T      `json:"value"`
}

func extractFrom[T any](ctx context.Context, d *read.Document, selector, function string, args ...any) (Result[T], error) {
	reply, err := cdpx.RunMasked[*answered[T]](ctx, d, function, args...)
	switch {
	case err != nil:
		return Result[T]{}, err
	case reply == nil:
		return Result[T]{}, rootGone()
	case reply.Invalid != "":
		return Result[T]{}, locate.InvalidSelector(selector, reply.Invalid)
	}
	return Result[T]{Frame: d.Frame.Label, Total: reply.Total, Value: reply.Value}, nil
}

// Request says which elements to describe.
type Request struct {
	Root       locate.Locator `json:"-"` // as in ListRequest
	Selector   string         `json:"selector"`
	Pierce     bool           `json:"pierce"` // plain CSS enters shadow roots too
	Offset     int            `json:"offset"`
	Limit      int            `json:"limit"`
	MaxText    int            `json:"maxText"` // as in ListRequest
	Attributes []string       `json:"attributes"`
}

// Queried is one page of a query's matches.
type Queried struct {
	Elements     []ElementFacts `json:"elements"`
	RootSelector string         `json:"rootSelector"`
	InShadow     int            `json:"inShadow"` // with no matches, how many Pierce would find
}

// ElementFacts describe an element. What does not apply to it is nil, and so is a password's Value.
type ElementFacts struct {
	Match
	Tag        string    `json:"tag"`
	Text       string    `json:"text"`
	Value      *string   `json:"value"`
	Attributes []*string `json:"attributes"` // in the order asked for
	Bounds     Bounds    `json:"bounds"`     // in its own document
	Opaque     bool      `json:"opaque"`
	Checked    *bool     `json:"checked"`
	Selected   *bool     `json:"selected"`
}

// Elements describes the elements that match now.
func Elements(ctx context.Context, r *read.Reader, request Request, limit time.Duration) (matches Result[Queried], err error) {
	err = locate.InFrame(ctx, r, request.Root.Frame, limit, func(ctx context.Context, d *read.Document) error {
		root, err := rootIn(ctx, r, d, request.Root)
		if err != nil {
			return err
		}
		matches, err = extractFrom[Queried](ctx, root.Doc, request.Selector, "queryElements", request, root.ID)
		for i := range matches.Value.Elements {
			matches.Value.Elements[i].identify(root.Doc)
		}
		return err
	})
	return matches, err
}

// TextOf returns the text of the first match, hidden or not, on one line.
func TextOf(ctx context.Context, r *read.Reader, in locate.Frame, selector string, limit time.Duration) (Result[string], error) {
	return extractFirst(ctx, r, in, selector, "firstText", limit)
}

// HTMLOf returns the outer HTML of the first match, without passwords.
func HTMLOf(ctx context.Context, r *read.Reader, in locate.Frame, selector string, limit time.Duration) (Result[string], error) {
	return extractFirst(ctx, r, in, selector, "firstHTML", limit)
}

func extractFirst(
	ctx context.Context, r *read.Reader, in locate.Frame, selector, function string, limit time.Duration,
) (first Result[string], err error) {
	err = locate.InFrame(ctx, r, in, limit, func(ctx context.Context, d *read.Document) (err error) {
		if first, err = extractFrom[string](ctx, d, selector, function, selector); err != nil || first.Total > 0 {
			return err
		}
		return fault.New(fault.NotFound, "nothing in frame %s matches the selector %s", d.Frame.Label, outline.Quote(selector)).
			Then("Check the selector and the frame. If the element is still to come, call browser_wait_for first.")
	})
	return first, err
}

// TextsOf returns a page of the texts that are not empty. It reads the frame of
// request.Root and the Selector, Offset, Limit and MaxText of request.
func TextsOf(ctx context.Context, r *read.Reader, request Request, limit time.Duration) (texts Result[[]string], err error) {
	err = locate.InFrame(ctx, r, request.Root.Frame, limit, func(ctx context.Context, d *read.Document) (err error) {
		selector := request.Selector
		texts, err = extractFrom[[]string](ctx, d, selector, "everyText", selector, request.Offset, request.Limit, request.MaxText)
		return err
	})
	return texts, err
}
