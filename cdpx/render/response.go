package render

import (
	"mime"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
)

// Response is a document's request, paused once its headers are in.
type Response struct {
	ID          fetch.RequestID
	Frame       cdp.FrameID
	Method, URL string
	Status      int
	Headers     []*fetch.HeaderEntry
}

func (r *Response) header() http.Header {
	header := http.Header{}
	for _, entry := range r.Headers {
		header.Add(entry.Name, entry.Value)
	}
	return header
}

// Offer shows the tab a response, and reports whether the tab will answer it.
// Whoever intercepts the tab's requests must offer every document's.
func (t *Tab) Offer(r Response) (taken bool) {
	header := r.header()
	redirects := r.Status/100 == 3 && header.Get("Location") != ""
	if r.Frame != t.main || r.Status == 0 || redirects {
		return false
	}
	isFile := !isHTML(header.Get("Content-Type")) || header.Get("Content-Disposition") != "" || r.Status == http.StatusNoContent
	t.change(func() {
		t.response = r
		if isFile {
			t.file = &r
		}
	})
	return isFile
}

func isHTML(contentType string) bool {
	kind, _, _ := mime.ParseMediaType(contentType)
	return kind == "text/html" || kind == "application/xhtml+xml"
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http") || strings.HasPrefix(address, "file:")
}
