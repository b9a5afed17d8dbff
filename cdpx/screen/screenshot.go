// Package screen is a tab as it is drawn: screenshots, PDFs, emulated screens, and the screencast with its input.
package screen

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	_ "golang.org/x/image/webp" // for the size of a picture

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/marks"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// longestSide is about the largest texture that a browser can draw.
	longestSide = 16000
	// mostPixels bounds the memory that a picture takes, at four bytes each.
	mostPixels   = 40e6
	lossyQuality = 85
)

// Format is the encoding of a picture. The zero value is PNG.
type Format = page.CaptureScreenshotFormat

// The formats. Labels cannot be drawn on WebP.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
	WebP Format = "webp"
)

// ScreenshotRequest says what to capture. Without an element or FullPage, it is the viewport.
type ScreenshotRequest struct {
	Element      locate.Locator
	FullPage     bool
	Labels       bool // draw each control's uid on the picture
	Format       Format
	DevicePixels bool // as many pixels as the screen has, rather than one for each CSS pixel
	MaxSide      int  // the image is scaled down until neither side is longer; zero for no limit
	HideCaret    bool
	Baseline     image.Image // to compare with, if any; the format must then be PNG
}

// Screenshot is a picture of a page at one pixel per CSS pixel, times Scale.
type Screenshot struct {
	Data          []byte
	Width, Height int
	Scale         float64
	Origin        cdpx.Point // its top left corner, in the viewport
	Labelled      int
	Comparison    *Comparison // with the request's Baseline
}

// framing is the part of the page that a picture shows.
type framing struct {
	view          read.Viewport
	origin        cdpx.Point // in the main document's client coordinates
	width, height float64
	beyond        bool // it reaches past the viewport
	scale         float64
}

func (f framing) bounds() image.Rectangle {
	return read.Area{Right: f.width, Bottom: f.height}.Pixels(cdpx.Point{}, f.scale)
}

// Capture captures the page.
func Capture(ctx context.Context, r *read.Reader, request ScreenshotRequest, options action.Options) (shot Screenshot, err error) {
	options.MaxBytes = 0
	_, err = action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) (err error) {
		shot, err = capture(ctx, a, request)
		return err
	})
	return shot, err
}

func capture(ctx context.Context, a *action.Action, request ScreenshotRequest) (Screenshot, error) {
	restore, err := concealSecrets(ctx, a.Reader)
	defer restore()
	if err != nil {
		return Screenshot{}, err
	}
	if request.HideCaret {
		showCaret, err := hideCaret(ctx, a.Reader)
		defer showCaret()
		if err != nil {
			return Screenshot{}, err
		}
	}
	picture, err := framingFor(ctx, a, request)
	if err != nil {
		return Screenshot{}, err
	}
	if picture.beyond {
		defer a.Page.Emulation.RestoreTouch()
		main, err := a.Reader.Main(ctx)
		if err != nil {
			return Screenshot{}, err
		}
		defer func() {
			if err := main.Do(ctx, "releaseLayout"); err != nil {
				main.Post("releaseLayout") // the call has ended, and the page must still be put back
			}
		}()
		if err := main.Do(ctx, "holdLayout"); err != nil {
			return Screenshot{}, err
		}
		// What is placed against the viewport's edge moves all the same.
		if picture, err = framingFor(ctx, a, request); err != nil {
			return Screenshot{}, err
		}
	}
	var labels []marks.Mark
	if request.Labels {
		if labels, err = marksIn(ctx, a.Reader, picture); err != nil {
			return Screenshot{}, err
		}
	}
	quality := 0
	if request.Format == JPEG {
		quality = lossyQuality
	}
	var data []byte
	if len(labels) == 0 {
		data, err = takePicture(ctx, a.Reader, picture, cmp.Or(request.Format, PNG))
	} else if data, err = takePicture(ctx, a.Reader, picture, PNG); err == nil {
		data, err = marks.Draw(data, labels, quality)
	}
	if err != nil {
		return Screenshot{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Screenshot{}, fmt.Errorf("read the browser's picture: %w", err)
	}
	shot := Screenshot{
		Data: data, Width: size.Width, Height: size.Height, Scale: picture.scale, Labelled: len(labels),
		Origin: picture.origin.Sub(picture.view.Pan),
	}
	if request.Baseline != nil {
		shot.Comparison, err = compare(ctx, a.Reader, picture, data, request.Baseline)
	}
	return shot, err
}

func framingFor(ctx context.Context, a *action.Action, request ScreenshotRequest) (framing, error) {
	var subject *read.Area
	if !request.Element.IsZero() {
		if err := a.Attempt(ctx, request.Element, func(el read.Element) (err error) {
			subject, err = expose(ctx, el)
			return err
		}); err != nil {
			return framing{}, err
		}
	}
	view, err := a.Reader.Viewport(ctx)
	if err != nil {
		return framing{}, err
	}
	f := framing{view: view, origin: view.Pan, width: view.Width, height: view.Height}
	switch {
	case subject != nil:
		box := subject.Pixels(cdpx.Point{}, 1)
		f.origin, f.width, f.height = cdpx.Point{X: float64(box.Min.X), Y: float64(box.Min.Y)}, float64(box.Dx()), float64(box.Dy())
	case request.FullPage:
		f.origin, f.width, f.height = view.Pan.Sub(view.Point), view.PageWidth, view.PageHeight
	}
	left, top := f.origin.X-view.Pan.X, f.origin.Y-view.Pan.Y
	f.beyond = left <= -1 || top <= -1 || left+f.width > view.Width+1 || top+f.height > view.Height+1
	fit := min(float64(cmp.Or(request.MaxSide, longestSide))/max(f.width, f.height), math.Sqrt(mostPixels/(f.width*f.height)))
	full := 1.0
	if request.DevicePixels {
		full = view.PixelRatio
	}
	f.scale = min(full, max(math.Floor(1000*fit), 1)/1000)
	return f, nil
}

// expose scrolls el into view, and returns the part of it that then shows.
func expose(ctx context.Context, el read.Element) (*read.Area, error) {
	if _, err := el.Box(ctx, true); err != nil {
		return nil, err
	}
	own, err := cdpx.Run[*read.Area](ctx, el.Doc, "exposedArea", el.ID, el.Doc.Outer == nil)
	if err != nil {
		return nil, err
	}
	shown, err := areasInTab(ctx, el.Doc, []*read.Area{own}, true)
	if err != nil {
		return nil, err
	}
	if shown[0] == nil {
		return nil, el.Obstacle("hidden")
	}
	return shown[0], nil
}

// takePicture has the browser draw f.
func takePicture(ctx context.Context, r *read.Reader, f framing, format Format) ([]byte, error) {
	metrics, err := cdpx.Ask(ctx, r.Page.Session(), page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1) // a person's own, which a clip does not allow for
	params := page.CaptureScreenshotParams{Format: format, CaptureBeyondViewport: &f.beyond, Clip: &page.Viewport{
		X: (f.view.X - f.view.Pan.X + f.origin.X) * zoom, Y: (f.view.Y - f.view.Pan.Y + f.origin.Y) * zoom,
		Width: f.width * zoom, Height: f.height * zoom, Scale: f.scale / f.view.PixelRatio,
	}}
	if format != PNG {
		params.Quality = new(int64(lossyQuality))
	}
	// A long page takes longer to draw than any one answer may, so only the call's own deadline applies.
	captured, err := wire.Send(r.Page.Session(), page.CaptureScreenshot, params).Wait(ctx)
	return captured.Data, err
}

// concealSecrets draws the secrets typed into plain fields as dots, for a picture, until restore is called.
func concealSecrets(ctx context.Context, r *read.Reader) (restore func(), err error) {
	var concealed []*read.Document
	restore = func() {
		for _, d := range concealed {
			d.Post("revealSecrets")
		}
	}
	if r.Page.SecretEdits() == 0 {
		return restore, nil
	}
	if _, err := r.Refresh(ctx); err != nil {
		return restore, err
	}
	for _, d := range r.Documents() {
		concealed = append(concealed, d)
		if err := d.Do(ctx, "concealSecrets"); err != nil && !d.MovedOn(err) {
			return restore, err
		}
	}
	return restore, nil
}
