package query

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Passage is one block of the text on show.
type Passage struct {
	Text string `json:"text"`
	Kind string `json:"kind"` // text, label, preformatted or field
}

// Rendering is what one document shows, without its code samples.
type Rendering struct {
	URL      string    `json:"url"`
	Status   int       `json:"status"` // of its response; zero if unknown
	Passages []Passage `json:"passages"`
}

// Renderings reads the page and every frame on show.
func Renderings(ctx context.Context, r *read.Reader) (all []Rendering, err error) {
	err = locate.InPage(ctx, r, func(ctx context.Context, main *read.Document) error {
		for _, d := range main.WithFrames() {
			one, err := cdpx.RunMasked[Rendering](ctx, d, "shownPassages")
			if err != nil && (d == main || !d.MovedOn(err)) {
				return err
			}
			all = append(all, one)
		}
		return nil
	})
	return all, err
}
