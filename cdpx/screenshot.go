package cdpx

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/marks"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// longestSide is about the largest texture that a browser can draw.
	longestSide = 16000
	// mostPixels bounds the memory that a picture takes, at four bytes each.
	mostPixels  = 40e6
	jpegQuality = 85
)

// ScreenshotRequest says what to capture. Without an element or FullPage, it is the viewport.
type ScreenshotRequest struct {
	Element  Locator
	FullPage bool
	Labels   bool // draw each control's uid on the picture
	JPEG     bool
	MaxSide  int // the image is scaled down until neither side is longer; zero for no limit
}

// Screenshot is a picture of a page at one pixel per CSS pixel, times Scale.
type Screenshot struct {
	Data          []byte
	Width, Height int
	Scale         float64
	Origin        Point // its top left corner, in the viewport
	Labelled      int
}

// viewport mirrors the result of viewportOf in viewport.js.
type viewport struct {
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	Pan        Point   `json:"pan"` // where a phone's screen lies within a wider layout
	PageWidth  float64 `json:"pageWidth"`
	PageHeight float64 `json:"pageHeight"`
	PixelRatio float64 `json:"pixelRatio"`
}

func (p *Page) viewport(ctx context.Context) (viewport, error) {
	main, err := p.mainDocument(ctx)
	if err != nil {
		return viewport{}, err
	}
	return run[viewport](ctx, main, "viewportOf")
}

// framing is the part of the page that a picture shows.
type framing struct {
	view          viewport
	origin        Point // in the main document's client coordinates
	width, height float64
	beyond        bool // it reaches past the viewport
	scale         float64
}

func (f framing) bounds() image.Rectangle {
	return area{Right: f.width, Bottom: f.height}.pixels(Point{}, f.scale)
}

// Screenshot captures the page.
func (p *Page) Screenshot(ctx context.Context, request ScreenshotRequest, options ActionOptions) (shot Screenshot, err error) {
	options.MaxBytes = 0
	_, err = p.act(ctx, options, func(ctx context.Context, a *action) (err error) {
		shot, err = a.capture(ctx, request)
		return err
	})
	return shot, err
}

func (a *action) capture(ctx context.Context, request ScreenshotRequest) (Screenshot, error) {
	restore, err := a.concealSecrets(ctx)
	defer restore()
	if err != nil {
		return Screenshot{}, err
	}
	picture, err := a.framingFor(ctx, request)
	if err != nil {
		return Screenshot{}, err
	}
	if picture.beyond {
		main, err := a.mainDocument(ctx)
		if err != nil {
			return Screenshot{}, err
		}
		defer func() {
			if err := main.do(ctx, "releaseLayout"); err != nil {
				main.post("releaseLayout") // the call has ended, and the page must still be put back
			}
		}()
		if err := main.do(ctx, "holdLayout"); err != nil {
			return Screenshot{}, err
		}
		// What is placed against the viewport's edge moves all the same.
		if picture, err = a.framingFor(ctx, request); err != nil {
			return Screenshot{}, err
		}
	}
	var labels []marks.Mark
	if request.Labels {
		if labels, err = a.marksIn(ctx, picture); err != nil {
			return Screenshot{}, err
		}
	}
	quality := 0
	if request.JPEG {
		quality = jpegQuality
	}
	var data []byte
	if len(labels) == 0 {
		data, err = a.photograph(ctx, picture, quality)
	} else if data, err = a.photograph(ctx, picture, 0); err == nil {
		data, err = marks.Draw(data, labels, quality)
	}
	if err != nil {
		return Screenshot{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Screenshot{}, fmt.Errorf("read the browser's picture: %w", err)
	}
	return Screenshot{
		Data: data, Width: size.Width, Height: size.Height, Scale: picture.scale, Labelled: len(labels),
		Origin: Point{picture.origin.X - picture.view.Pan.X, picture.origin.Y - picture.view.Pan.Y},
	}, nil
}

func (a *action) framingFor(ctx context.Context, request ScreenshotRequest) (framing, error) {
	var subject *area
	if !request.Element.IsZero() {
		if err := a.attempt(ctx, request.Element, func(el element) (err error) {
			subject, err = a.expose(ctx, el)
			return err
		}); err != nil {
			return framing{}, err
		}
	}
	view, err := a.viewport(ctx)
	if err != nil {
		return framing{}, err
	}
	f := framing{view: view, origin: view.Pan, width: view.Width, height: view.Height}
	switch {
	case subject != nil:
		box := subject.pixels(Point{}, 1)
		f.origin, f.width, f.height = Point{float64(box.Min.X), float64(box.Min.Y)}, float64(box.Dx()), float64(box.Dy())
	case request.FullPage:
		f.origin, f.width, f.height = Point{view.Pan.X - view.X, view.Pan.Y - view.Y}, view.PageWidth, view.PageHeight
	}
	left, top := f.origin.X-view.Pan.X, f.origin.Y-view.Pan.Y
	f.beyond = left <= -1 || top <= -1 || left+f.width > view.Width+1 || top+f.height > view.Height+1
	fit := min(float64(cmp.Or(request.MaxSide, longestSide))/max(f.width, f.height), math.Sqrt(mostPixels/(f.width*f.height)))
	f.scale = min(1, max(math.Floor(1000*fit), 1)/1000)
	return f, nil
}

// expose scrolls el into view, and returns the part of it that then shows.
func (a *action) expose(ctx context.Context, el element) (*area, error) {
	if _, err := a.boxOf(ctx, el, true); err != nil {
		return nil, err
	}
	own, err := run[*area](ctx, el.doc, "exposedArea", el.id, el.doc.outer == nil)
	if err != nil {
		return nil, err
	}
	shown, err := areasInTab(ctx, el.doc, []*area{own}, true)
	if err != nil {
		return nil, err
	}
	if shown[0] == nil {
		return nil, &obstacle{problem: "hidden", target: el.label}
	}
	return shown[0], nil
}

// photograph has the browser draw f, as a JPEG if quality is set, else as a PNG.
func (p *Page) photograph(ctx context.Context, f framing, quality int) ([]byte, error) {
	metrics, err := ask(ctx, p.session, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1) // a person's own, which a clip does not allow for
	params := page.CaptureScreenshotParams{Format: "png", CaptureBeyondViewport: &f.beyond, Clip: &page.Viewport{
		X: (f.view.X - f.view.Pan.X + f.origin.X) * zoom, Y: (f.view.Y - f.view.Pan.Y + f.origin.Y) * zoom,
		Width: f.width * zoom, Height: f.height * zoom, Scale: f.scale / f.view.PixelRatio,
	}}
	if quality > 0 {
		params.Format, params.Quality = "jpeg", new(int64(quality))
	}
	// A long page takes longer to draw than any one answer may, so only the call's own deadline applies.
	captured, err := wire.Send(p.session, page.CaptureScreenshot, params).Wait(ctx)
	return captured.Data, err
}
