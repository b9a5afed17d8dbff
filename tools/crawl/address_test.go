package crawl

import (
	"strings"
	"testing"
)

func TestSpellingsOfOnePage(t *testing.T) {
	seen := map[ID]string{}
	for _, spellings := range []string{
		"https://a.example/d/ http://a.example/d/index.html https://u:p@a.example/d/#top https://a.example/d/?utm_source=x&fbclid=1 https://a.example/d/#/",
		"https://a.example/d",
		"https://a.example/d/?a=1&b=2 https://a.example/d/?b=2&gclid=7&a=1",
		"https://a.example/d/?a=1&a=2",
		"https://a.example/d/?a=2&a=1",
		"https://a.example/d/#/guide",
		"https://a.example/%7Eme/caf%C3%A9 https://a.example/~me/caf%c3%a9;jsessionid=12",
		"https://a.example/a%2Fb https://a.example/a%2fb",
		"https://a.example/a/b",
		"https://a.example/A/b",
		"https://a.example/100%",
		"https://a.example:8443/a/b",
	} {
		urls := strings.Fields(spellings)
		id := PageID(urls[0])
		if other, taken := seen[id]; taken {
			t.Errorf("%s is taken for %s", urls[0], other)
		}
		seen[id] = urls[0]
		for _, url := range urls {
			if PageID(url) != id {
				t.Errorf("%s is not taken for %s", url, urls[0])
			}
		}
	}
}

func FuzzCleaningKeepsThePage(f *testing.F) {
	f.Add("/a/index.html?utm_x=1&b=2#!/c")
	f.Fuzz(func(t *testing.T, link string) {
		if url := Resolve("https://a.example/d/", link); url != "" && (Clean(url) != url || PageID(Clean(url)) != PageID(url)) {
			t.Errorf("%q became %q", url, Clean(url))
		}
		_, _ = NewScope([]string{link}, nil)
	})
}

func TestGlobs(t *testing.T) {
	for glob, c := range map[string]struct{ in, out string }{
		"/d/old/*":       {"/d/old/a /d/old/a/b /d/old/", "/d/older /d/x/d/old/a"},
		"*.pdf":          {"/d/a.pdf /d/a/b.pdf?x=1", "/d/a.pdf.html /d/apdf"},
		"/d/**/api":      {"/d/api /d/a/b/api", "/d/xapi"},
		"/d/v[12]/p?":    {"/d/v1/p7", "/d/v3/p7 /d/v1/p77"},
		"/d/{en,fr}/*":   {"/d/en/a /d/fr/", "/d/de/a"},
		"*sort=*":        {"/d/list?a=1&sort=up", "/d/list?a=1"},
		"/d/café (old)*": {"/d/caf%C3%A9%20(old)/a", "/d/cafe"},
	} {
		scope, err := NewScope([]string{glob}, nil)
		if err != nil {
			t.Fatal(err)
		}
		scope.open("https://a.example/d/")
		for want, paths := range map[bool]string{true: c.in, false: c.out} {
			for path := range strings.FieldsSeq(paths) {
				if scope.Has("https://a.example"+path) != want {
					t.Errorf("%s on %s should be %v", glob, path, want)
				}
			}
		}
	}
	if _, err := NewScope(nil, []string{"drafts/*"}); err == nil {
		t.Error("a glob that can match no path was taken")
	}
}

func TestTheFolderOfAFirstPage(t *testing.T) {
	for _, c := range []struct{ start, final, link, want string }{
		{"//a/docs/", "//a/docs/en/latest/", "", "a/docs/"},
		{"//a/docs/intro.html", "", "", "a/docs/"},
		{"//a/docs/intro", "", "//a/docs/next", "a/docs/"},
		{"//a/docs", "", "//a/docs/next", "a/docs/"},
		{"//a/docs", "//a/docs/", "", "a/docs/"},
		{"//a/docs", "//a/docs/v2/intro", "", "a/docs/"},
		{"//a/docs/", "//www.a/docs/", "", "www.a/docs/"},
		{"//a/latest/", "//a/v3/", "", "a/latest/ a/v3/"},
	} {
		scope, _ := NewScope(nil, nil)
		crawl := New(scope, Limits{Depth: -1}, "https:"+c.start)
		first, _ := crawl.next(false)
		crawl.Add(first, Page{OK: true, URL: "https:" + c.final, Links: []Anchor{{URL: "https:" + c.link}}})
		if got := strings.Join(scope.Folders(), " "); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
