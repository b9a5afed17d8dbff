package read

import (
	"context"
	"net/http"
	"time"

	"github.com/skiff/skiff/cdpx"
)

// A sign-in page or a challenge has little on it. Longer pages are not examined unasked, which keeps them fast.
const (
	longestWallLines    = 300
	largestWallElements = 1500
	largestMarkup       = 2 << 20
	contentLimit        = 2 * time.Second
)

// Content is what a tab presents to a visitor: enough to tell a page from a wall in front of it.
type Content struct {
	URL          string
	RequestedURL string // before any redirect
	Status       int
	Header       http.Header
	HTML         string // as rendered, less what is hidden; empty if it is too large
	Text         string // with that of its frames
}

// Content takes the turn, and returns what the tab presents now.
func (r *Reader) Content(ctx context.Context) (content Content, err error) {
	err = r.Page.Use(ctx, func(ctx context.Context) (err error) {
		content, err = acrossNavigations(ctx, r, func(ctx context.Context) (Content, error) {
			if _, err := r.RefreshOnce(ctx); err != nil {
				return Content{}, err
			}
			return r.content(ctx)
		})
		return err
	})
	return content, err
}

// ContentIfShort is Content for a page that has just been read. It returns nil for one that is too long to be a wall, or does not answer.
func (r *Reader) ContentIfShort(ctx context.Context) (content *Content) {
	_ = r.Page.Use(ctx, func(ctx context.Context) error { // a blocked page is the next call's to report
		content = r.ShortContent(ctx)
		return nil
	})
	return content
}

// ShortContent is ContentIfShort for a caller that has the turn.
func (r *Reader) ShortContent(ctx context.Context) *Content {
	ctx, cancel := context.WithTimeout(ctx, contentLimit)
	defer cancel()
	main, err := r.Main(ctx)
	if err != nil {
		return nil
	}
	if r.hasRead(main) {
		if len(r.Latest.Lines) > longestWallLines {
			return nil
		}
	} else if elements, err := cdpx.Run[int](ctx, main, "countElements"); err != nil || elements > largestWallElements {
		return nil
	}
	content, err := r.content(ctx)
	if err != nil {
		return nil
	}
	return &content
}

func (r *Reader) hasRead(d *Document) bool { return r.Latest != nil && r.Latest.Root == d.tree }

func (r *Reader) content(ctx context.Context) (Content, error) {
	main, err := r.Main(ctx)
	if err != nil {
		return Content{}, err
	}
	html, err := cdpx.Run[string](ctx, main, "readingAsHTML", largestMarkup)
	if err != nil {
		return Content{}, err
	}
	content := Content{URL: r.Page.Info().URL, HTML: html, Header: http.Header{}}
	if r.hasRead(main) {
		content.Text = r.Latest.Root.PlainText()
	}
	// A navigation's request has its loader's id.
	if hops := r.Page.Network.Hops(string(r.Page.Loading.State().Loader)); len(hops) > 0 {
		content.RequestedURL = hops[0].URL
		if response := hops[len(hops)-1].Response; response != nil {
			content.Status = response.Status
			for name, value := range response.Headers {
				content.Header.Add(name, value)
			}
		}
	}
	return content, nil
}
