package app

import (
	"context"
	"fmt"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/extract/pdf"
)

// pdfText lends the extractor to tabs, which may not import it.
func pdfText(extractor *pdf.Extractor) read.PDFText {
	return func(ctx context.Context, data []byte) (string, []fault.Omission, error) {
		document, err := extractor.Extract(ctx, data)
		if err != nil || len(document.Textless) == 0 {
			return document.Text, nil, err
		}
		textless := document.Textless
		what := fmt.Sprintf("%d of the PDF's %d pages, from page %d, which may be scans", len(textless), document.Pages, textless[0])
		return document.Text, []fault.Omission{{What: what, Next: "Scroll to one, and call browser_screenshot."}}, nil
	}
}
