// Package har writes requests as an HTTP Archive, version 1.2.
package har

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"math"
	"net/http"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/har"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/security"
)

// unknown is the format's value for a size that was not measured.
const unknown = -1

// Exchange is a request and its response.
type Exchange struct {
	network.Detail
	Content []byte // the response's body
	Missing string // why there is none, if there should be
}

// Masking says what an archive leaves out.
type Masking struct {
	Secrets     func(string) string // hides the bound secrets and the typed ones
	Credentials bool                // also hide sign-in headers, and fields named like passwords
}

// Marshal returns the archive of the exchanges, which are oldest first.
func Marshal(exchanges []Exchange, mask Masking) ([]byte, error) {
	log := &har.Log{Version: "1.2", Creator: &har.Creator{Name: "skiff", Version: "(devel)"}}
	if info, ok := debug.ReadBuildInfo(); ok {
		log.Creator.Version = cmp.Or(info.Main.Version, log.Creator.Version)
	}
	for _, e := range exchanges {
		log.Entries = append(log.Entries, mask.entry(e))
	}
	// A body is bytes, which would be written as base64 whatever its encoding says.
	asText := json.MarshalToFunc(func(out *jsontext.Encoder, text []byte) error { return out.WriteToken(jsontext.String(string(text))) })
	return json.Marshal(har.HAR{Log: log}, json.WithMarshalers(asText), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
}

func (m Masking) entry(e Exchange) *har.Entry {
	t := e.Timing
	timings := &har.Timings{DNS: &t.DNS, Connect: &t.Connect, Wait: t.Wait, Receive: tenths(max(0, t.Total-t.DNS-t.Connect-t.Wait))}
	entry := &har.Entry{
		StartedDateTime: time.UnixMilli(e.Time).UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            tenths(t.DNS + t.Connect + t.Wait + timings.Receive),
		Request:         m.request(e.Detail), Response: m.response(e), Cache: &har.Cache{}, Timings: timings,
	}
	entry.Request.HTTPVersion = entry.Response.HTTPVersion
	switch {
	case e.ErrorText != nil:
		entry.Comment = *e.ErrorText
	case !e.Finished:
		entry.Comment = "not finished"
	}
	return entry
}

func (m Masking) request(d network.Detail) *har.Request {
	request := &har.Request{Method: d.Method, URL: m.text(d.URL), Headers: m.headers(d.Headers), HeadersSize: unknown}
	_, query, _ := strings.Cut(request.URL, "?")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		request.QueryString = append(request.QueryString, &har.NameValuePair{Name: unescape(name), Value: unescape(value)})
	}
	if d.PostData != nil {
		request.PostData = &har.PostData{MimeType: find(request.Headers, "Content-Type"), Text: m.text(*d.PostData)}
	}
	if d.Method != http.MethodGet {
		request.BodySize = unknown // the log cuts long bodies, and holds no uploads
	}
	return request
}

func (m Masking) response(e Exchange) *har.Response {
	response := &har.Response{Content: &har.Content{Comment: e.Missing}, HeadersSize: unknown, BodySize: unknown}
	r := e.Response
	if r == nil {
		return response
	}
	response.Status, response.StatusText, response.HTTPVersion = int64(r.Status), m.Secrets(r.StatusText), r.Protocol
	response.Headers = m.headers(r.Headers)
	response.RedirectURL = find(response.Headers, "Location")
	content := response.Content
	content.MimeType, content.Size = r.MIMEType, int64(len(e.Content))
	switch body := string(e.Content); {
	case !utf8.Valid(e.Content) || bytes.IndexByte(e.Content, 0) >= 0:
		content.Text, content.Encoding = base64.StdEncoding.AppendEncode(nil, []byte(m.Secrets(body))), "base64"
	case strings.Contains(r.MIMEType, "json") || strings.Contains(r.MIMEType, "urlencoded"):
		content.Text = []byte(m.text(body))
	default: // masking by name would garble a script
		content.Text = []byte(m.Secrets(body))
	}
	return response
}

// headers lists headers by name. The browser joins repeated ones with newlines.
func (m Masking) headers(headers map[string]string) (list []*har.NameValuePair) {
	if m.Credentials {
		headers = security.MaskHeaders(headers)
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(m.text(headers[name]), "\n") {
			list = append(list, &har.NameValuePair{Name: name, Value: value})
		}
	}
	return list
}

func (m Masking) text(text string) string {
	if text = m.Secrets(text); m.Credentials {
		return security.MaskFields(text)
	}
	return text
}

func find(headers []*har.NameValuePair, name string) string {
	if at := slices.IndexFunc(headers, func(h *har.NameValuePair) bool { return strings.EqualFold(h.Name, name) }); at >= 0 {
		return headers[at].Value
	}
	return ""
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func tenths(ms float64) float64 { return math.Round(ms*10) / 10 }
