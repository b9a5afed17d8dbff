package query

import (
	"context"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Digest is one frame as plain text, links and headings.
type Digest struct {
	Frame      string       `json:"-"`
	URL        string       `json:"url"`
	Title      string       `json:"title"`
	Text       string       `json:"text"` // as rendered, on one line
	Links      []Link       `json:"links"`
	TotalLinks int          `json:"totalLinks"`
	Headings   []string     `json:"headings"`
	Forms      FormsSummary `json:"forms"`
}

// Link is a link's text and absolute target.
type Link struct {
	Text string `json:"text"`
	Href string `json:"href"`
}

// FormsSummary counts a frame's forms and fields.
type FormsSummary struct {
	Forms             int  `json:"forms"`
	HasFormLikeInputs bool `json:"hasFormLikeInputs"`
	RequiredFields    int  `json:"requiredFields"`
}

// ReadDigest reads a frame's text and its first links.
func ReadDigest(ctx context.Context, r *read.Reader, in locate.Frame, mostLinks int, limit time.Duration) (digest Digest, err error) {
	err = locate.InFrame(ctx, r, in, limit, func(ctx context.Context, d *read.Document) (err error) {
		digest, err = cdpx.RunMasked[Digest](ctx, d, "digest", mostLinks)
		digest.Frame = d.Frame.Label
		return err
	})
	return digest, err
}
