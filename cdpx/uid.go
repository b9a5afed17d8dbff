package cdpx

import (
	"context"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

// byUID returns the element that a uid was given to, if it still means the same.
func (p *Page) byUID(ctx context.Context, snapshot *outline.Snapshot, text string) (element, error) {
	uid, _ := outline.ParseUID(text)
	if n := snapshot.Find(uid); n != nil {
		return p.elementOf(n), nil
	}
	was := p.uids.Lookup(uid)
	if was == nil {
		return element{}, fault.New(fault.StaleRef, "%s is no uid of the page in tab %d; it may be from an earlier page or another tab", outline.Quote(text), p.options.PageID).
			Then("Call browser_take_snapshot and use a uid from it, such as ax-12.")
	}
	d := p.documents[was.Ref.Doc]
	if d == nil {
		return element{}, stale(snapshot, was, "was on a page that has since been replaced")
	}
	if was.Retired {
		return element{}, stale(snapshot, was, "has changed: its node now stands for something else")
	}
	now, err := run[*found](ctx, d, "describeById", was.Ref.ID)
	switch {
	case err != nil:
		return element{}, err
	case now != nil && was.Adopted && now.Name != was.Name:
		return element{}, stale(snapshot, was, "has changed: its node now stands for something else")
	case now != nil:
		return element{doc: d, id: was.Ref.ID, label: was.Label()}, nil // out of sight for now; the action's checks say why
	}
	if n := successor(snapshot, was); n != nil && was.SameRecord(p.uids.Lookup(n.UID)) {
		el := p.elementOf(n)
		el.rebound = true
		return el, nil
	}
	return element{}, stale(snapshot, was, "is no longer on the page")
}

// successor returns the node that a re-render put in place of one that was, and still is, the only one of its kind.
func successor(snapshot *outline.Snapshot, was *outline.Identity) *outline.Node {
	if was.Repeated {
		return nil
	}
	var only *outline.Node
	for n := range snapshot.Root.Elements() {
		if n.Doc == was.Ref.Doc && n.Role == was.Role && n.Name == was.Name {
			if only != nil {
				return nil
			}
			only = n
		}
	}
	return only
}

func stale(snapshot *outline.Snapshot, was *outline.Identity, why string) error {
	const mostNearest = 5
	err := fault.New(fault.StaleRef, "%s %s", was.Label(), why)
	if near := snapshot.Nearest(was.Role, was.Name, mostNearest); len(near) > 0 {
		return err.Then("The nearest now are %s. Use one if it is what you mean, or take a snapshot.", listNodes(near))
	}
	return err.Then("Call browser_take_snapshot for the current uids.")
}
