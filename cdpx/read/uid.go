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
		el := r.ElementOf(n)
		el.Rebound = r.UIDs.Lookup(uid).Rebound
		return el, nil
	}
	was := r.UIDs.Lookup(uid)
	if was == nil {
		return Element{}, fault.New(fault.StaleRef,
			"%s is no uid of the page in tab %d; it may be from an earlier page or another tab", outline.Quote(text), r.Page.ID()).
			Then("Call browser_take_snapshot and use a uid from it, such as ax-12.")
	}
	d := r.documents[was.Ref.Doc]
	if d == nil {
		return Element{}, r.stale(snapshot, was, "was on a page that has since been replaced")
	}
	if was.Adopted && was.RowText != "" && !was.Retired {
		r.UIDs.CheckRow(was, d.rowText(ctx, was.Ref.ID))
	}
	if was.Retired {
		return Element{}, r.stale(snapshot, was, "has changed: its node now stands for something else")
	}
	now, err := cdpx.Run[*Found](ctx, d, "describeById", was.Ref.ID)
	switch {
	case err != nil:
		return Element{}, err
	case now != nil && was.Adopted && now.Name != was.Name:
		return Element{}, r.stale(snapshot, was, "has changed: its node now stands for something else")
	case now != nil:
		return Element{Doc: d, ID: was.Ref.ID, Label: was.Label()}, nil // out of sight for now; the action's checks say why
	}
	return Element{}, r.stale(snapshot, was, "is no longer on the page")
}

func (r *Reader) stale(snapshot *outline.Snapshot, was *outline.Identity, why string) error {
	const mostNearest = 5
	err := fault.New(fault.StaleRef, "%s %s", was.Label(), why)
	if near := r.UIDs.Likeliest(snapshot, was, mostNearest); len(near) > 0 {
		return err.Then("The nearest now, likeliest first, are %s. Use one if it is what you mean, or take a snapshot.", ListNodes(near))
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

// WithContext adds to a label the row that n is in.
func WithContext(label string, n *outline.Node) string { return inRow(label, n.Context()) }

// Offer names one of several matches for a message, with its row. The uid holds only while the node is in that row.
func (d *Document) Offer(ctx context.Context, snapshot *outline.Snapshot, f Found) string {
	id := d.Identify(f)
	if n := snapshot.Find(id.UID); n != nil {
		return WithContext(id.Label(), n)
	}
	row := d.rowText(ctx, f.ID)
	d.reader.UIDs.CheckRow(id, row)
	id = d.Identify(f)
	id.RowText = row
	return inRow(id.Label(), row)
}

// rowText returns the text of the row around a node that has no line. It is empty if the page does not answer.
func (d *Document) rowText(ctx context.Context, id int) string {
	text, _ := cdpx.RunMasked[string](ctx, d, "rowTextById", id)
	return text
}

// inRow adds to a label the text of its element's row, if it has one.
func inRow(label, row string) string {
	const longestRow = 60
	if row == "" {
		return label
	}
	return label + " in " + outline.Quote(outline.Shorten(row, longestRow))
}
