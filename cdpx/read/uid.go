package read

import (
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

// ByUID returns the element that a uid was given to, if it still means the same.
func (r *Reader) ByUID(ctx context.Context, snapshot *outline.Snapshot, text string) (Element, error) {
	uid, _ := outline.ParseUID(text)
	if n := snapshot.Find(uid); n != nil {
		return r.ElementOf(n), nil
	}
	was := r.UIDs.Lookup(uid)
	if was == nil {
		return Element{}, fault.New(fault.StaleRef,
			"%s is no uid of the page in tab %d; it may be from an earlier page or another tab", outline.Quote(text), r.Page.ID()).
			Then("Call browser_take_snapshot and use a uid from it, such as ax-12.")
	}
	d := r.documents[was.Ref.Doc]
	if d == nil {
		return Element{}, stale(snapshot, was, "was on a page that has since been replaced")
	}
	if was.Retired {
		return Element{}, stale(snapshot, was, "has changed: its node now stands for something else")
	}
	now, err := cdpx.Run[*Found](ctx, d, "describeById", was.Ref.ID)
	switch {
	case err != nil:
		return Element{}, err
	case now != nil && was.Adopted && now.Name != was.Name:
		return Element{}, stale(snapshot, was, "has changed: its node now stands for something else")
	case now != nil:
		return Element{Doc: d, ID: was.Ref.ID, Label: was.Label()}, nil // out of sight for now; the action's checks say why
	}
	if n := successor(snapshot, was); n != nil && was.SameRecord(r.UIDs.Lookup(n.UID)) {
		el := r.ElementOf(n)
		el.Rebound = true
		return el, nil
	}
	return Element{}, stale(snapshot, was, "is no longer on the page")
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
		return err.Then("The nearest now are %s. Use one if it is what you mean, or take a snapshot.", ListNodes(near))
	}
	return err.Then("Call browser_take_snapshot for the current uids.")
}

// ListNodes names nodes for a message.
func ListNodes(nodes []*outline.Node) string {
	labels := make([]string, len(nodes))
	for i, n := range nodes {
		labels[i] = WithContext(n.Label(), n)
	}
	return strings.Join(labels, "; ")
}

// WithContext adds to a label the row or section that n, which may be nil, is in.
func WithContext(label string, n *outline.Node) string {
	if n == nil || n.Context() == "" {
		return label
	}
	return label + " in " + outline.Quote(n.Context())
}
