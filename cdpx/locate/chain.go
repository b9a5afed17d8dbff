package locate

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
)

// Chain names elements as a Playwright locator does: by steps that each narrow
// what the one before found. The steps are ChainStep in js/types.d.ts.
type Chain struct {
	UID string `json:"uid"` // where the first steps start, else at the main document
	// Legs holds the steps for each document. All legs but the last lead to an iframe.
	Legs []jsonv2.Value `json:"legs"`
}

// ParseChain reads a Chain from its JSON.
func ParseChain(data []byte) (*Chain, error) {
	var chain Chain
	if err := jsonv2.Unmarshal(data, &chain, jsonv2.AllowInvalidUTF8(true)); err != nil || len(chain.Legs) == 0 {
		return nil, fault.New(fault.InvalidArgument, "the locator is malformed").Then("Build it with page.locator or page.getByRole.")
	}
	return &chain, nil
}

// FactRequest says what to read of each element of a Chain.
type FactRequest struct {
	Fact      string `json:"fact"` // a key of FACTS in js/world/locate/facts.js; empty for none
	Attribute string `json:"attribute"`
	Most      int    `json:"most"` // elements to read
}

// Located is what a Chain fits now, in document order.
type Located struct {
	Count  int            `json:"count"`
	UID    string         `json:"uid,omitempty"`    // of the only one
	Labels []string       `json:"labels,omitempty"` // of the first few
	Facts  []jsonv2.Value `json:"facts"`
}

// Facts takes the page's turn, and reads the elements that chain fits, without waiting for any.
func Facts(ctx context.Context, r *read.Reader, chain *Chain, reading FactRequest) (located Located, err error) {
	err = r.Page.Use(ctx, func(ctx context.Context) error {
		d, matches, err := followChain(ctx, r, chain, reading)
		if err != nil {
			return err
		}
		located = Located{Count: len(matches.IDs), Facts: matches.Facts}
		for _, f := range matches.First {
			identity := d.Identify(f)
			located.Labels = append(located.Labels, identity.Label())
			if located.Count == 1 {
				located.UID = identity.UID.String()
			}
		}
		return nil
	})
	return located, err
}

// followChain returns the matches and their document. There are none while an iframe on the way is missing.
func followChain(ctx context.Context, r *read.Reader, chain *Chain, reading FactRequest) (*read.Document, followed, error) {
	snapshot, err := r.Refresh(ctx)
	if err != nil {
		return nil, followed{}, err
	}
	var root read.Element
	if chain.UID != "" {
		root, err = r.ByUID(ctx, snapshot, chain.UID)
	} else {
		root.Doc, err = r.Main(ctx)
	}
	for legs := chain.Legs; err == nil; legs = legs[1:] {
		want := wanted{Described: mostCandidates}
		if len(legs) == 1 {
			want.FactRequest = reading
		}
		var matches followed
		matches, err = follow(ctx, root, legs[0], want)
		if matches.Invalid != "" {
			err = fault.New(fault.InvalidArgument, "the locator is not valid: %s", matches.Invalid).
				Then("Write CSS, text=, xpath= or aria-ref=UID, or use getByRole.")
		}
		if err != nil || len(legs) == 1 || len(matches.IDs) == 0 {
			return root.Doc, matches, err
		}
		root, err = enterFrame(ctx, r, root.Doc, matches.IDs)
	}
	return nil, followed{}, err
}

func enterFrame(ctx context.Context, r *read.Reader, d *read.Document, owners []int) (read.Element, error) {
	if len(owners) > 1 {
		return read.Element{}, fault.New(fault.Ambiguous, "the frame locator fits %d elements", len(owners)).
			Then("Narrow its selector to one iframe.")
	}
	f, err := d.FrameAt(ctx, owners[0])
	if err != nil {
		return read.Element{}, err
	}
	if f == nil {
		return read.Element{}, fault.New(fault.NotFound, "the frame locator's element holds no frame").Then("Point it at an iframe.")
	}
	inner, err := r.DocumentIn(ctx, f)
	return read.Element{Doc: inner}, err
}

// ChainElements returns the elements that chain fits now, and their document.
func ChainElements(ctx context.Context, r *read.Reader, chain *Chain) (*read.Document, []int, error) {
	d, matches, err := followChain(ctx, r, chain, FactRequest{})
	return d, matches.IDs, err
}
