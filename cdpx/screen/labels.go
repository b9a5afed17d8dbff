package screen

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/marks"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// areasInTab maps areas of d to the main document, with nil for those that do not show there.
func areasInTab(ctx context.Context, d *read.Document, areas []*read.Area, beyond bool) (_ []*read.Area, err error) {
	for ; d.Outer != nil && err == nil; d = d.Outer {
		areas, err = cdpx.Run[[]*read.Area](ctx, d.Outer, "areasThrough", d.OwnerID, areas, beyond && d.Outer.Outer == nil)
	}
	return areas, err
}

// marksIn returns a mark for each control of the outline that shows in the picture.
func marksIn(ctx context.Context, r *read.Reader, picture framing) ([]marks.Mark, error) {
	snapshot, err := r.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	controls := map[*outline.Document][]*outline.Node{}
	for n := range snapshot.Root.Elements() {
		if outline.IsControl(n.Role) {
			controls[n.Doc] = append(controls[n.Doc], n)
		}
	}
	var shown []marks.Mark
	for _, d := range r.DocumentOf(snapshot.Root).WithFrames() {
		nodes := controls[&d.Document]
		ids := make([]int, len(nodes))
		for i, n := range nodes {
			ids[i] = n.ID
		}
		areas, err := cdpx.Run[[]*read.Area](ctx, d, "shownAreas", ids, picture.beyond && d.Outer == nil)
		if err == nil {
			areas, err = areasInTab(ctx, d, areas, picture.beyond)
		}
		if err != nil && (d.Outer == nil || !d.MovedOn(err)) {
			return nil, err
		}
		for i, at := range areas {
			if at == nil {
				continue
			}
			if box := at.Pixels(picture.origin, picture.scale).Intersect(picture.bounds()); !box.Empty() {
				shown = append(shown, marks.Mark{Box: box, Text: nodes[i].UID.String(), Role: nodes[i].Role})
			}
		}
	}
	return shown, nil
}
