package urllist

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func sitemap(root, item string, urls ...string) string {
	text := []byte(`<?xml version="1.0" encoding="UTF-8"?><` + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
	for _, url := range urls {
		text = fmt.Appendf(text, "\n<%s><loc> %s </loc><image:image><image:loc>http://img/</image:loc></image:image></%[1]s>", item, url)
	}
	return string(text) + "</" + root + ">"
}

func newList(column string) *List {
	served := map[string]string{
		"http://s/1":    zipped(sitemap("urlset", "url", "http://a/")),
		"http://s/loop": sitemap("sitemapindex", "sitemap", "http://s/loop", "http://s/1"),
	}
	return &List{
		Column: column,
		Policy: func(url string) (string, error) {
			if !strings.Contains(url, "://") {
				url = "https://" + url
			}
			return url, nil
		},
		Download: func(_ context.Context, url string) ([]byte, error) {
			if text, found := served[url]; found {
				return []byte(text), nil
			}
			return nil, errors.New("missing")
		},
	}
}

// read lists the URLs, with a bad entry as "!" and its line.
func read(text, column string) string {
	l := newList(column)
	if err := l.Read(context.Background(), strings.NewReader(text)); err != nil {
		return err.Error()
	}
	var got []string
	for _, e := range l.Entries {
		if e.Err != nil {
			e.URL = fmt.Sprint("!", e.Line)
		}
		got = append(got, e.URL)
	}
	return strings.Join(got, " ")
}

var samples = []struct{ name, text, column, want string }{
	{"list", "# mine\nhttp://a/\n\n  http://b/ \nhttp://a/\n", "", "http://a/ http://b/"},
	{"bad lines", "hello, world\nhttp://a/\noops\nftp://c/\n3.50\nhttp://b/ x\nb.example/p", "", "!1 http://a/ !3 !4 !5 !6 https://b.example/p"},
	{"commas in a list", "http://a/1,2\nhttp://b/3,4;5\n", "", "http://a/1,2 http://b/3,4;5"},
	{"one column", "Links, March\nURL\n\"http://a/1,2\"\nhttp://b/3,4\n", "", "http://a/1,2 http://b/3,4"},
	{"windows", "\ufeffName,Url\r\nA,http://a/\r\n,\r\nB,\"http://b/1,2\"\r\n", "", "http://a/ http://b/1,2"},
	{"utf-16", "\xff\xfeu\x00r\x00l\x00\n\x00a\x00.\x00b\x00", "", "https://a.b"},
	{"title and semicolons", "sep=;\nLinks, March;\n;\nurl;price\nhttp://a/;1,5\nhttp://b/;2,5\n", "", "http://a/ http://b/"},
	{"tabs without a header", "http://a/\tA\nhttp://b/\tB\n", "", "http://a/ http://b/"},
	{"second column without a header", "A,http://a/\nB,http://b/\n", "", "http://a/ http://b/"},
	{"padding", "http://a/,,\nhttp://b/,,\n", "", "http://a/ http://b/"},
	{"unknown heading", "Bericht\nSeite,Notiz\noops,x\nhttp://a/,y\n", "", "!3 http://a/"},
	{"bare hosts", "Firm,Website\nA,a.example\nB,\n", "", "https://a.example !3"},
	{"line break in a cell", "note,url\n\"two\nlines\",http://a/\nx,oops\n", "", "http://a/ !4"},
	{"stray quote", "url,note\nhttp://a/,\"open\nhttp://b/,5\" nail\nhttp://c/,x\noops,x", "", "http://a/ http://b/ http://c/ !5"},
	{"url beats others", "image,URL\nhttp://i/,http://a/\n", "", "http://a/"},
	{"two columns", "page,image\nhttp://a/,http://i/\n", "", "columns 1 and 2 both hold URLs"},
	{"chosen column", "page,image\nhttp://a/,http://i/\n", "Image", "http://i/"},
	{"missing column", "page,image\nhttp://a/,http://i/\n", "shop", `no column is headed "shop"`},
	{"sitemap", sitemap("urlset", "url", "http://a/?x=1&amp;y=2", "http://b/?x=1&y=2", "oops"), "", "http://a/?x=1&y=2 http://b/?x=1&y=2 !4"},
	{"index", zipped(sitemap("sitemapindex", "sitemap", "http://s/gone", "http://s/loop")), "", "!2 http://a/"},
	{"cut sitemap", "<urlset><url><loc>http://a/", "", "the sitemap is damaged: XML syntax error on line 1: unexpected EOF"},
	{"first column without a header", "http://a/,Tea\nhttp://b/,Green tea\n", "", "http://a/ http://b/"},
	{"table or list", "http://a/x;y\nhttp://b/x;z\n", "", "every line has a ';', which may end its URL or be part of it"},
	{"list under a heading", "url\nhttp://a/x,y\nhttp://b/x,z\n", "", "http://a/x,y http://b/x,z"},
	{"comments", "# a, b\nhttp://a/1,2  # see http://x/, too\nb.example\t#new\nhttp://c/#top", "", "http://a/1,2 https://b.example http://c/#top"},
	{"comments in a table", "n,url\n# later, maybe\nItem #4,http://a/ # old\n#5,http://b/", "", "http://a/ http://b/"},
	{"windows-1252", "Port,URL\r\nTroms\xf8,http://a/\r\nx,http://b/\xe9", "", "http://a/ !3"},
	{"old mac", "url\rhttp://a/\roops", "", "http://a/ !3"},
	{"utf-16 without a mark", "u\x00r\x00", "", "the text is binary, UTF-32, or UTF-16 without a byte order mark: it has the byte 0x00"},
	{"lines of an array", "\"http://a/\",\n\"http://b/\"\n", "", "http://a/ http://b/"},
	{"json", `["http://a/","http:\/\/b/?x=\u0031,2"]`, "", "http://a/ http://b/?x=1,2"},
	{"indented json", "\ufeff[\r\n  \"http://a/\",\r\n  null,\r\n  \"http://b/\xe9\"\r\n]", "", "http://a/ !3 !4"},
	{"pasted json", "```json\n// mine\n[\"http://a/\",\n7]\n```\n", "", "http://a/ !4"},
	{"json objects", `[{"image":"http://i/","URL":"http://a/"},{"link":"http://b/"},{}]`, "", "http://a/ http://b/ !1"},
	{"json lines", "{\"to\":\"http://a/\"}\n{\"to\":\"http://b/\"}\n", "to", "http://a/ http://b/"},
	{"other json", `{"urls":["http://a/"]}`, "", `the JSON at line 1 is no URL, and no object with one under "url"`},
	{"cut json", "[\n\"http://a/\",\n\"http://b/\"", "", "the list's JSON is damaged from line 3: unexpected EOF"},
	{"comma after json", "[\"http://a/\",]", "", "the list's JSON is damaged from line 1: invalid character ',' at start of value"},
	{"python", "['http://a/']", "", "the list's JSON is damaged from line 1: invalid character '\\'' at start of value"},
	{"latin-1 sitemap", "<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><loc>http://a/\xe9</loc></url></urlset>", "", "http://a/é"},
	{"page", "<!doctype html><html>", "", "the list is markup that starts with <html>, not a sitemap"},
}

func TestRead(t *testing.T) {
	for _, s := range samples {
		if got := read(s.text, s.column); got != s.want {
			t.Errorf("%s: got %q, want %q", s.name, got, s.want)
		}
	}
}

func TestAnArchiveCannotOutgrowTheLimit(t *testing.T) {
	bomb := strings.Repeat(zipped(strings.Repeat("\n", 1<<20)), MaxBytes>>20+1)
	if got := read(bomb, ""); got != "the list is over 64 MiB" {
		t.Errorf("got %q", got)
	}
}

func TestTooManyRowsAreRefusedBeforeAnyIsKept(t *testing.T) {
	l := newList("")
	if err := l.Read(t.Context(), strings.NewReader(strings.Repeat("a.b\n", maxEntries+1))); err == nil || len(l.Entries) > 0 {
		t.Errorf("got %v, with %d entries", err, len(l.Entries))
	}
}

func TestAnEntryCannotOutgrowItsLimit(t *testing.T) {
	for start, piece := range map[string]string{"a": ",", "<urlset><url>": "<a>", "<urlset": " a", `[{"a":[0`: ",0"} {
		if got := read(start+strings.Repeat(piece, maxItemBytes)+"]}]", ""); got != "the entry at line 1 is over 1 MiB" {
			t.Errorf("%s: got %.100q", start, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range samples {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, seen := newList(""), map[string]bool{}
		_ = l.Read(t.Context(), strings.NewReader(text))
		for _, e := range l.Entries {
			if seen[e.URL] || e.Line < 1 || e.Err == nil && !hasScheme(e.URL) {
				t.Errorf("entry %+v is repeated, has no line or is no URL", e)
			}
			seen[e.URL] = true
		}
	})
}
