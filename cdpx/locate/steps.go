package locate

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// step mirrors the kinds of ChainStep in js/types.d.ts that a selector or a place needs.
type step struct {
	Kind     string       `json:"kind"`
	Selector string       `json:"selector,omitzero"`
	Role     string       `json:"role,omitzero"`
	Name     any          `json:"name,omitzero"` // of an attribute or, for a role, a textPattern
	Pattern  *textPattern `json:"pattern,omitzero"`
}

type textPattern struct {
	Text  string `json:"text"`
	Exact bool   `json:"exact"`
}

// wanted says which matches to return, and what of them.
type wanted struct {
	FactRequest
	// Showing, if set, keeps up to that many: those that are visible or, if none is, hidden ones.
	Showing   int `json:"showing"`
	Described int `json:"-"` // how many get more than an id
}

// followed mirrors the result of followChain in chain.js.
type followed struct {
	Invalid string         `json:"invalid"`
	IDs     []int          `json:"ids"`
	First   []read.Found   `json:"first"`
	Facts   []jsonv2.Value `json:"facts"`
}

// follow is the one way to search a document: it takes steps from root.
func follow(ctx context.Context, root read.Element, steps any, want wanted) (followed, error) {
	return cdpx.RunMasked[followed](ctx, root.Doc, "followChain", steps, root.ID, want, want.Described)
}

// byStep returns what one step leads to from root.
func byStep(ctx context.Context, root read.Element, s step, want wanted) ([]read.Found, error) {
	got, err := follow(ctx, root, []step{s}, want)
	switch {
	case got.Invalid != "" && s.Role != "":
		return nil, fault.New(fault.InvalidArgument, "%s", got.Invalid).Then("Spell the role as the outline does, and repeat the call.")
	case got.Invalid != "":
		return nil, InvalidSelector(s.Selector, got.Invalid)
	}
	matches := make([]read.Found, len(got.IDs))
	copy(matches, got.First)
	for i, id := range got.IDs {
		matches[i].ID, matches[i].Doc = id, root.Doc
		matches[i].Visible = matches[i].Visible || want.Showing > 0 && matches[0].Visible
	}
	return matches, err
}

func bySelector(ctx context.Context, d *read.Document, selector string) ([]read.Found, error) {
	const most = 200 // more are no use to a caller, and checking each is slow
	return byStep(ctx, read.Element{Doc: d}, step{Kind: "selector", Selector: selector}, wanted{Showing: most, Described: most})
}

// InvalidSelector is the failure of a selector that the page could not parse.
func InvalidSelector(selector, problem string) error {
	return fault.New(fault.InvalidArgument, "the selector %s is not valid: %s", outline.Quote(selector), problem).
		Then("Write CSS, text=, xpath=, role= or getByRole(...), or pass a uid from the outline.")
}
