package fetch

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx/render"
)

func TestTextIsReadAsDeclaredOrRefused(t *testing.T) {
	for _, c := range []struct{ data, contentType, text, cause string }{
		{"\xef\xbb\xbfé", "text/plain; charset=latin1", "é", ""},
		{"caf\xe9", "text/plain; charset=ISO-8859-1", "café", ""},
		{"<?xml encoding='koi8-r'?>\xc4\xc1", "text/xml", "<?xml encoding='koi8-r'?>да", ""},
		{"caf\xe9", "text/plain; charset=utf-8", "", "not UTF-8"},
		{"\x93\xfa\x96\x7b", "text/plain", "", "not UTF-8"},
	} {
		var d Document
		page := render.Page{File: []byte(c.data), Header: http.Header{"Content-Type": {c.contentType}}}
		err := Fetcher{}.readFile(t.Context(), &d, page)
		if d.Text != c.text || (err == nil) != (c.cause == "") || err != nil && !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q as %s gave %q, %v", c.data, c.contentType, d.Text, err)
		}
	}
}

func FuzzReadFile(f *testing.F) {
	f.Add([]byte("\xff\xfea"), "text/plain; charset=gbk")
	f.Add([]byte("\xef\xbb\xbf\xff"), "")
	f.Fuzz(func(t *testing.T, data []byte, contentType string) {
		if bytes.HasPrefix(data, []byte("%PDF-")) {
			t.Skip()
		}
		var d Document
		_ = Fetcher{}.readFile(t.Context(), &d, render.Page{File: data, Header: http.Header{"Content-Type": {contentType}}})
		if !utf8.ValidString(d.Text) {
			t.Errorf("%q is not UTF-8", d.Text)
		}
	})
}

func TestCacheIsBounded(t *testing.T) {
	var cache Cache
	for i := range cachedDocuments + 1 {
		cache.Put(Key{URL: strconv.Itoa(i)}, &Document{Text: "x"})
	}
	if cache.Get(Key{URL: "0"}) != nil || cache.Get(Key{URL: "1"}) == nil {
		t.Error("the oldest document alone should have gone")
	}
	cache.Put(Key{URL: "large"}, &Document{Text: strings.Repeat("x", cachedBytes+1)})
	if len(cache.entries) != 1 || cache.Get(Key{URL: "large"}) == nil {
		t.Errorf("%d documents are kept, want only the large one", len(cache.entries))
	}
}
