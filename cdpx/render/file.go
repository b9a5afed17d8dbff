package render

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// MaxFileBytes bounds a response that is not a web page.
	MaxFileBytes = 32 << 20
	chunkBytes   = 512 << 10
	// emptyDocument stands at a file's address while the file is confirmed.
	emptyDocument = `<link rel="icon" href="data:,">`
)

// takeFile reads a response that the browser would download or show in a
// viewer. If it is HTML after all, the tab gets to render it and the result is nil.
func (t *Tab) takeFile(ctx context.Context, r *Response, documents int) (*Page, error) {
	header := r.header()
	if isHTML(header.Get("Content-Type")) && r.Status != http.StatusNoContent {
		t.showInline(r)
		return nil, nil
	}
	body, err := t.readBody(ctx, r)
	if err != nil {
		return nil, err
	}
	length, stated := r.length()
	if stated && len(body) < length {
		return nil, fault.CutShort(r.URL)
	}
	switch {
	case header.Get("Content-Type") == "" && isHTML(http.DetectContentType(body)):
		t.show(r, body)
		return nil, nil
	case !stated && !marksItsEnd(body) && r.isRepeatable():
		body, err = t.confirm(ctx, r, body, documents)
	default:
		wire.Post(t.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: r.ID, ErrorReason: network.ErrorReasonAborted})
	}
	return &Page{URL: r.URL, Status: r.Status, Header: header, File: body}, err
}

// TooLarge is the failure of a body over MaxFileBytes.
func TooLarge(address string) error {
	return fault.New(fault.Unsupported, "%s is over %d MiB", address, MaxFileBytes>>20).
		Then("To keep it as a file, open it with browser_goto and save the download.")
}

// length returns the size of the decoded body, if the headers state it.
func (r *Response) length() (size int, stated bool) {
	header := r.header()
	size, err := strconv.Atoi(header.Get("Content-Length"))
	return size, err == nil && header.Get("Content-Encoding") == "" && header.Get("Transfer-Encoding") == ""
}

// marksItsEnd reports whether body is whole JSON, or a PDF, whose reader looks for its end.
func marksItsEnd(body []byte) bool {
	return bytes.HasPrefix(body, []byte("%PDF-")) || bytes.IndexAny(body, "[{") == 0 && json.Valid(body)
}

func (r *Response) isRepeatable() bool {
	return r.Method == http.MethodGet && r.Status == http.StatusOK && strings.HasPrefix(r.URL, "http")
}

// showInline has the tab render an attachment as its body arrives.
func (t *Tab) showInline(r *Response) {
	headers := slices.DeleteFunc(slices.Clone(r.Headers), func(h *fetch.HeaderEntry) bool {
		return strings.EqualFold(h.Name, "Content-Disposition")
	})
	wire.Post(t.session, fetch.ContinueResponse, fetch.ContinueResponseParams{
		RequestID: r.ID, ResponseCode: int64(r.Status), ResponseHeaders: headers,
	})
}

// show answers r with a page.
func (t *Tab) show(r *Response, html []byte) {
	wire.Post(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: r.ID, ResponseCode: int64(r.Status), Body: html,
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
	})
}

// confirmation is what js/fetch/recheck.js returns.
type confirmation struct {
	Broken   bool   `json:"broken"`
	TooLarge bool   `json:"tooLarge"`
	Body     []byte `json:"body"` // if it differs
}

// confirm returns the whole of a file whose length was not stated. A body that is taken from the browser
// ends in the same way whether or not its transfer did, and only a script's request tells the two apart.
func (t *Tab) confirm(ctx context.Context, r *Response, body []byte, documents int) ([]byte, error) {
	t.show(r, []byte(emptyDocument))
	if _, err := t.await(ctx, func(s *state) bool { return s.documents > documents }); err != nil {
		return nil, err
	}
	again, err := run[confirmation](ctx, t.mainWorld(), confirmFunction(), confirmOptions{Length: len(body), MaxBytes: MaxFileBytes})
	switch {
	case err != nil:
		return nil, err
	case again.Broken:
		return nil, fault.CutShort(r.URL)
	case again.TooLarge:
		return nil, TooLarge(r.URL)
	case again.Body != nil:
		return again.Body, nil
	}
	return body, nil
}

type confirmOptions struct {
	Length   int `json:"length"`
	MaxBytes int `json:"maxBytes"`
}

func (t *Tab) readBody(ctx context.Context, r *Response) ([]byte, error) {
	if size, _ := strconv.ParseInt(r.header().Get("Content-Length"), 10, 64); size > MaxFileBytes {
		return nil, TooLarge(r.URL)
	}
	broken := func(err error) error {
		if wire.Refused(err) {
			return fault.CutShort(r.URL).Because(err)
		}
		return err
	}
	taken, err := cdp.Call(ctx, t.session, fetch.TakeResponseBodyAsStream, fetch.TakeResponseBodyAsStreamParams{RequestID: r.ID})
	if err != nil {
		return nil, broken(err)
	}
	defer wire.Post(t.session, cdpio.Close, cdpio.CloseParams{Handle: taken.Stream})
	read := cdp.Command[cdpio.ReadParams, chunk]{Method: cdpio.Read.Method}
	var body []byte
	for {
		next, err := cdp.Call(ctx, t.session, read, cdpio.ReadParams{Handle: taken.Stream, Size: chunkBytes})
		if err != nil {
			return nil, broken(err)
		}
		if !next.Encoded {
			body = append(body, next.Data...)
		} else if body, err = base64.StdEncoding.AppendDecode(body, []byte(next.Data)); err != nil {
			return nil, err
		}
		if len(body) > MaxFileBytes {
			return nil, TooLarge(r.URL)
		}
		if next.Last {
			return body, nil
		}
	}
}

type chunk struct {
	Data    string `json:"data"`
	Encoded bool   `json:"base64Encoded"`
	Last    bool   `json:"eof"`
}
