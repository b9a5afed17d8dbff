package read

import (
	"context"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
)

const (
	largestPDF = 32 << 20
	// Together these leave a navigation the time to reply.
	pdfFetchLimit = 10 * time.Second
	pdfTextLimit  = 25 * time.Second
)

// PDFText returns the text of a PDF, and what of it gave none.
type PDFText func(ctx context.Context, data []byte) (string, []fault.Omission, error)

// pdfReading is what came of a document that is a PDF.
type pdfReading struct {
	text    string
	omitted []fault.Omission
}

// ownFile mirrors the result of fetchOwnFile in embeds.js.
type ownFile struct {
	Data    []byte `json:"data"`
	Problem string `json:"problem"`
}

// readPDF is read for a PDF, whose viewer draws its text where no script or accessibility tree has it.
// The file cannot change, so it is read once.
func (d *Document) readPDF(ctx context.Context) (changed bool, err error) {
	if d.pdf != nil {
		return false, nil
	}
	var reading pdfReading
	if d.Frame.IsMain() { // one in a frame would hold up the page around it
		if reading, err = d.extractPDF(ctx); err != nil {
			return false, err
		}
	}
	d.pdf, d.tree = &reading, &outline.Node{Doc: &d.Document}
	for line := range strings.Lines(reading.text) {
		text := &outline.Node{Kind: outline.Text, Name: strings.TrimSpace(line), Doc: &d.Document}
		d.tree.Children = append(d.tree.Children, &outline.Node{Doc: &d.Document, Children: []*outline.Node{text}})
	}
	maskTree(ctx, d.tree)
	return true, nil
}

// extractPDF fails only with the page. What is wrong with the file is an omission.
func (d *Document) extractPDF(ctx context.Context) (pdfReading, error) {
	const look = "browser_screenshot shows it."
	page := d.reader.Page
	switch {
	case d.reader.PDF == nil:
		return unreadPDF("this client reads none", look), nil
	case strings.HasPrefix(page.Info().URL, "file:"):
		return unreadPDF("it is a local file", "Call files_read_pdf_text with its path."), nil
	case page.Loading.State().Method == cdpx.MethodPost:
		return unreadPDF("it answers a form, which asking for it would send again", look), nil
	}
	patient := cdpx.DueNoSooner(ctx, time.Now().Add(pdfFetchLimit+cdpx.ShortestSilence))
	file, err := cdpx.Run[ownFile](patient, d, "fetchOwnFile", largestPDF, pdfFetchLimit.Milliseconds())
	if err != nil {
		return pdfReading{}, err
	}
	if file.Problem != "" {
		return unreadPDF(file.Problem, look), nil
	}
	limited, cancel := context.WithTimeout(ctx, pdfTextLimit)
	defer cancel()
	text, omitted, err := d.reader.PDF(limited, file.Data)
	switch {
	case ctx.Err() != nil:
		return pdfReading{}, context.Cause(ctx)
	case limited.Err() != nil:
		return unreadPDF("it takes too long to read", "Call web_fetch with its address, which waits longer."), nil
	case err != nil:
		return unreadPDF(fault.From(err).Message, look), nil
	}
	return pdfReading{text, omitted}, nil
}

func unreadPDF(reason, next string) pdfReading {
	return pdfReading{omitted: []fault.Omission{{What: "the text of this PDF (" + reason + ")", Next: next}}}
}

// PDFText returns the text of a document that is a PDF, on one line.
func (d *Document) PDFText() (text string, isPDF bool) {
	if d.pdf == nil {
		return "", false
	}
	return d.tree.PlainText(), true
}
