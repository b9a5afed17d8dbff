package query

import (
	"context"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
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

	Omitted []fault.Omission `json:"-"`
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
		if text, isPDF := d.PDFText(); isPDF {
			digest.Text = text
		}
		digest.Frame, digest.Omitted = d.Frame.Label, slices.Concat(d.Omitted(ctx), framesWithText(r, d))
		return err
	})
	return digest, err
}

// framesWithText says so if d shows text that is another document's.
func framesWithText(r *read.Reader, d *read.Document) []fault.Omission {
	for n := range r.Latest.Root.Elements() {
		if n.Doc == &d.Document && n.Role == "iframe" && r.ContentOf(n) != nil && n.Children[0].PlainText() != "" {
			return []fault.Omission{{What: "the text of its frames", Next: "Call browser_take_snapshot, which has every frame."}}
		}
	}
	return nil
}
