package action

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Scrollable is a box or frame whose content scrolls.
type Scrollable struct {
	Attributes
	Extent

	UID   string
	Frame string          // the frame that Selector applies in, unless that is the main one
	Box   image.Rectangle // in the viewport
}

// Attributes is how the source of a page identifies an element.
type Attributes struct {
	Selector  string `json:"selector"`
	Tag       string `json:"tag"`
	ID        string `json:"id"`
	ClassName string `json:"className"`
	AriaLabel string `json:"ariaLabel"`
	Role      string `json:"role"`
}

// Extent is the size of a box's content, and of the part that shows.
type Extent struct {
	ScrollHeight int `json:"scrollHeight"`
	ClientHeight int `json:"clientHeight"`
	ScrollWidth  int `json:"scrollWidth"`
	ClientWidth  int `json:"clientWidth"`
}

// scroller is a box that scrolls. One with no id is the document of a frame.
type scroller struct {
	ID   int `json:"id"`
	Area int `json:"area"`

	doc *read.Document
}

// Scrollables returns up to limit of the boxes and frames that scroll, the largest first, and how many there are.
func Scrollables(ctx context.Context, r *read.Reader, limit int) (items []Scrollable, total int, err error) {
	err = locate.InPage(ctx, r, func(ctx context.Context, _ *read.Document) error {
		all, err := scrollers(ctx, r)
		if err != nil {
			return err
		}
		total = len(all)
		for _, s := range all[:min(limit, total)] {
			item, err := describeScroller(ctx, s)
			switch {
			case read.IsObstacle(err): // it has gone meanwhile
				total--
			case err != nil:
				return err
			default:
				items = append(items, item)
			}
		}
		return nil
	})
	return items, total, err
}

func scrollers(ctx context.Context, r *read.Reader) ([]scroller, error) {
	main, err := r.Main(ctx)
	if err != nil {
		return nil, err
	}
	var all []scroller
	for _, d := range main.WithFrames() {
		boxes, err := cdpx.Run[[]scroller](ctx, d, "scrollingBoxes")
		if err == nil && d != main {
			var whole scroller
			if whole.Area, err = cdpx.Run[int](ctx, d, "scrollingArea"); whole.Area > 0 {
				boxes = append(boxes, whole)
			}
		}
		if err != nil && (d == main || !d.MovedOn(err)) {
			return nil, err
		}
		for _, box := range boxes {
			box.doc = d
			all = append(all, box)
		}
	}
	slices.SortStableFunc(all, func(a, b scroller) int { return cmp.Compare(b.Area, a.Area) })
	return all, nil
}

func describeScroller(ctx context.Context, s scroller) (Scrollable, error) {
	el := read.Element{Doc: s.doc, ID: s.ID}
	if s.ID == 0 {
		el = read.Element{Doc: s.doc.Outer, ID: s.doc.OwnerID}
	}
	type description struct {
		Found      read.Found `json:"found"`
		Attributes Attributes `json:"attributes"`
	}
	described, err := cdpx.Run[*description](ctx, el.Doc, "describeScrollable", el.ID)
	if err != nil || described == nil {
		return Scrollable{}, cmp.Or[error](err, &read.ObstacleError{Problem: "gone"})
	}
	at, err := el.Box(ctx, false)
	if err != nil {
		return Scrollable{}, err
	}
	item := Scrollable{
		Attributes: described.Attributes, UID: el.Doc.Identify(described.Found).UID.String(),
		Box: read.Area{Left: at.From.X, Top: at.From.Y, Right: at.To.X, Bottom: at.To.Y}.Pixels(cdpx.Point{}, 1),
	}
	if el.Doc.Outer != nil {
		item.Frame = el.Doc.Frame.Label
	}
	item.Extent, err = cdpx.Run[Extent](ctx, s.doc, "extentOf", s.ID)
	return item, err
}

// largestScrollerBut returns the uid of the largest box or frame that scrolls, other than box, or "" if there is none.
func largestScrollerBut(ctx context.Context, r *read.Reader, box read.Element) (string, error) {
	all, err := scrollers(ctx, r)
	other := slices.IndexFunc(all, func(s scroller) bool { return s.doc != box.Doc || s.ID != box.ID })
	if other < 0 {
		return "", err
	}
	item, err := describeScroller(ctx, all[other])
	return item.UID, read.IgnoreObstacle(err)
}
