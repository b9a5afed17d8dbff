package screen

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

// Paper is a sheet's size in inches.
type Paper struct{ Width, Height float64 }

// PrintRequest says how to print a page.
type PrintRequest struct {
	Paper      Paper // if zero, the size that the page's CSS asks for, else US Letter
	Landscape  bool
	Background bool
	Scale      float64 // 1 if zero
	Pages      string  // such as "1-3,7"; all if empty
}

// Print returns the page as a PDF, laid out by its print styles.
func Print(ctx context.Context, r *read.Reader, request PrintRequest) (pdf []byte, err error) {
	err = r.Page.Use(ctx, func(ctx context.Context) error {
		restore, err := concealSecrets(ctx, r)
		defer restore()
		if err != nil {
			return err
		}
		// A long page takes longer to print than any one answer may, so only the call's own deadline applies.
		printed, err := wire.Send(r.Page.Session(), page.PrintToPDF, page.PrintToPDFParams{
			PaperWidth: request.Paper.Width, PaperHeight: request.Paper.Height, PreferCSSPageSize: new(request.Paper == Paper{}),
			Landscape: &request.Landscape, PrintBackground: &request.Background, Scale: request.Scale, PageRanges: request.Pages,
			GenerateTaggedPDF: new(true),
		}).Wait(ctx)
		pdf = printed.Data
		return err
	})
	refusal, refused := errors.AsType[*cdproto.Error](err)
	switch {
	case !refused:
		return pdf, err
	case request.Pages != "":
		return nil, fault.New(fault.InvalidArgument, "the browser did not print pages %.40q: %s", request.Pages, refusal.Message).
			Then(`Name pages that exist, as in "1-3,7", or leave pages out.`).Because(err)
	}
	return nil, fault.New(fault.Unsupported, "the browser did not print the page: %s", refusal.Message).
		Then("Repeat the call once the page has loaded, or save it with browser_screenshot.").Because(err)
}
