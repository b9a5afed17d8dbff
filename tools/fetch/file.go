package fetch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/citation"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/security/plaintext"
)

// signatureWindow is how far into a file its kind or declared encoding is looked for.
const signatureWindow = 1024

func mediaType(header http.Header) string {
	kind, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

// readFile reads a PDF or any kind of text, going by its bytes since servers mislabel both.
func (f Fetcher) readFile(ctx context.Context, d *Document, page render.Page) error {
	start := page.File[:min(len(page.File), signatureWindow)]
	if bytes.HasPrefix(start, []byte("%PDF-")) || d.ContentType == "application/pdf" && bytes.Contains(start, []byte("%PDF-")) {
		return f.readPDF(ctx, d, page)
	}
	text := decode(page.File, page.Header.Get("Content-Type"))
	if err := plaintext.Check(text); err != nil {
		if page.Status >= http.StatusBadRequest {
			return nil // the status is the news
		}
		return fault.New(fault.Unsupported, "%s (%s) is no page or PDF, and %v", page.URL, cmp.Or(d.ContentType, "of no stated type"), err).
			Then("Open it with browser_goto to see it or to download it.")
	}
	d.Text = strings.ReplaceAll(text, "\r\n", "\n")
	d.Citation = new(citation.FromPDF(pdf.Metadata{}, page.URL, time.Now())) // a document known only by its address
	return nil
}

func (f Fetcher) readPDF(ctx context.Context, d *Document, page render.Page) error {
	if !endsAsAPDF(page.File) {
		return fault.CutShort(page.URL)
	}
	found, err := f.PDF.Extract(ctx, page.File)
	if err != nil {
		return err
	}
	d.Citation = new(citation.FromPDF(found.Metadata, page.URL, time.Now()))
	d.ContentType, d.Title, d.Text = "application/pdf", d.Citation.Title, found.Text
	if len(found.Textless) > 0 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%d of %d pages gave no text; they may be scans.", len(found.Textless), found.Pages))
	}
	return nil
}

// endsAsAPDF reports whether the pointer to the file's index follows its last object. Readers
// recover what they can without it, so a cut file would pass for a shorter one.
func endsAsAPDF(data []byte) bool {
	return bytes.LastIndex(data, []byte("startxref")) > bytes.LastIndex(data, []byte("endobj"))
}

var xmlEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding=["']([\w.-]+)`)

// decode reads data in the charset that its header or its XML declaration states, if either does.
func decode(data []byte, contentType string) string {
	_, params, _ := mime.ParseMediaType(contentType)
	label := params["charset"]
	if match := xmlEncoding.FindSubmatch(data[:min(len(data), signatureWindow)]); label == "" && match != nil {
		label = string(match[1])
	}
	if declared, name := charset.Lookup(label); declared != nil && name != "utf-8" {
		return plaintext.DecodeAs(declared, data)
	}
	return plaintext.Decode(data)
}
