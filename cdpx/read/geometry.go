package read

import (
	"context"
	"image"
	"math"

	"github.com/skiff/skiff/cdpx"
)

// Box is a rectangle in the tab's viewport.
type Box struct {
	From, To cdpx.Point
	Scrolled bool // bringing it into view took scrolling
}

// Width returns the width of b.
func (b Box) Width() float64 { return b.To.X - b.From.X }

// Height returns the height of b.
func (b Box) Height() float64 { return b.To.Y - b.From.Y }

// Middle returns the centre of b.
func (b Box) Middle() cdpx.Point {
	return cdpx.Point{X: b.From.X + b.Width()/2, Y: b.From.Y + b.Height()/2}
}

// Box returns el's bounds in the tab's viewport, after scrolling it into view if reveal is set.
func (el Element) Box(ctx context.Context, reveal bool) (Box, error) {
	inner, err := el.CheckIn(ctx, el.Doc, "cornersOf", el.ID, reveal)
	if err != nil {
		return Box{}, err
	}
	from, to := inner.Points[0], inner.Points[1]
	corners := []cdpx.Point{from, to, {X: from.X, Y: to.Y}, {X: to.X, Y: from.Y}}
	for d := el.Doc; d.Outer != nil; d = d.Outer {
		// Scrolling reaches a frame's parent in another process a little later.
		if inner.Scrolled {
			if err := d.Outer.Do(ctx, "nextFrame"); err != nil {
				return Box{}, err
			}
		}
		if corners, err = cdpx.Run[[]cdpx.Point](ctx, d.Outer, "pointsThrough", d.OwnerID, corners); err != nil {
			return Box{}, err
		}
		if len(corners) == 0 {
			return Box{}, el.Obstacle("gone")
		}
	}
	b := Box{From: corners[0], To: corners[0], Scrolled: inner.Scrolled}
	for _, corner := range corners {
		b.From = cdpx.Point{X: min(b.From.X, corner.X), Y: min(b.From.Y, corner.Y)}
		b.To = cdpx.Point{X: max(b.To.X, corner.X), Y: max(b.To.Y, corner.Y)}
	}
	return b, nil
}

// Viewport mirrors the result of viewportOf in viewport.js.
type Viewport struct {
	cdpx.Point            // how far the page is scrolled
	Width      float64    `json:"width"`
	Height     float64    `json:"height"`
	Pan        cdpx.Point `json:"pan"` // where a phone's screen lies within a wider layout
	PageWidth  float64    `json:"pageWidth"`
	PageHeight float64    `json:"pageHeight"`
	PixelRatio float64    `json:"pixelRatio"`
}

// Viewport measures the main document.
func (r *Reader) Viewport(ctx context.Context) (Viewport, error) {
	main, err := r.Main(ctx)
	if err != nil {
		return Viewport{}, err
	}
	return cdpx.Run[Viewport](ctx, main, "viewportOf")
}

// Area mirrors Area in shown.js.
type Area struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Pixels returns r in a picture whose top left corner is at origin.
func (r Area) Pixels(origin cdpx.Point, scale float64) image.Rectangle {
	at := func(length float64) int { return int(math.Round(length * scale)) }
	return image.Rect(at(r.Left-origin.X), at(r.Top-origin.Y), at(r.Right-origin.X), at(r.Bottom-origin.Y))
}
