package render

import (
	"net/http"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"github.com/skiff/skiff/cdpx/wire"
)

// An Answer is what a server has already said to an address: a redirect, or a web page.
type Answer struct {
	URL    string
	Status int
	Header http.Header
	Body   []byte // decompressed
}

// Replay answers a document's request with the load's next Answer, if that is for its address, and reports whether it did.
func (t *Tab) Replay(id fetch.RequestID, frame cdp.FrameID, address string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if frame != t.main || len(t.answers) == 0 || t.answers[0].URL != address {
		return false
	}
	answer := t.answers[0]
	t.answers = t.answers[1:]
	t.response = Response{ID: id, Frame: frame, Method: http.MethodGet, URL: address, Status: answer.Status}
	for name, values := range answer.Header {
		if name == "Content-Disposition" {
			continue // the page is to be shown, and not saved
		}
		for _, value := range values {
			t.response.Headers = append(t.response.Headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	wire.Post(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: id, ResponseCode: int64(answer.Status), ResponsePhrase: "-", ResponseHeaders: t.response.Headers, Body: answer.Body,
	})
	return true
}
