package query

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Layout says where the parts of a frame lie in its document. What is in view comes first.
type Layout struct {
	Summary    LayoutSummary `json:"summary"`
	Regions    []Placed      `json:"regions"`
	Elements   []Placed      `json:"elements"`
	TextBlocks []TextBlock   `json:"textBlocks"`
	Hints      VisualHints   `json:"hints"`
}

// LayoutSummary gives a frame's size, and counts its parts whether or not they were listed.
type LayoutSummary struct {
	Viewport   Bounds `json:"viewport"`
	PageWidth  int    `json:"pageWidth"`
	PageHeight int    `json:"pageHeight"`
	Regions    int    `json:"regions"`
	Elements   int    `json:"elements"`
	TextBlocks int    `json:"textBlocks"`
}

// Placed is a landmark or a control.
type Placed struct {
	Match
	Name   string `json:"name"`
	Bounds Bounds `json:"bounds"`
}

// TextBlock is a paragraph, heading or other box with text of its own.
type TextBlock struct {
	Text   string `json:"text"`
	Bounds Bounds `json:"bbox"`
}

// VisualHints say whether pictures carry what the text does not.
type VisualHints struct {
	NeedsVisualFallback bool    `json:"needsVisualFallback"`
	Canvases            int     `json:"canvases"`
	Images              int     `json:"images"`
	ViewportShare       float64 `json:"viewportShare"` // that they cover
}

// ReadLayout measures up to most parts of each kind. maxText is as in ListRequest.
func ReadLayout(ctx context.Context, r *read.Reader, in locate.Frame, most, maxText int) (layout Layout, err error) {
	err = locate.InFrame(ctx, r, in, 0, func(ctx context.Context, d *read.Document) (err error) {
		if layout, err = cdpx.RunMasked[Layout](ctx, d, "pageLayout", most, maxText); err != nil {
			return err
		}
		for _, parts := range [][]Placed{layout.Regions, layout.Elements} {
			for i := range parts {
				parts[i].identify(d)
			}
		}
		view, err := cdpx.Run[read.Viewport](ctx, d, "viewportOf")
		layout.Summary.Viewport, layout.Summary.PageWidth, layout.Summary.PageHeight = boundsOf(view), int(view.PageWidth), int(view.PageHeight)
		return err
	})
	return layout, err
}
