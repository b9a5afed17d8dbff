package batch

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAnAttachedBrowserReadsAsSkiffsOwn(t *testing.T) {
	t.Parallel()
	s := newStories(t, 1, nil)
	s.Handle("/image", func(http.ResponseWriter, *http.Request) { t.Error("an image was loaded") })
	s.Handle("/blocked.js", func(http.ResponseWriter, *http.Request) { t.Error("a blocked origin was reached") })
	guarded := s.Page(`<img src=/image><script src="` + s.OtherOrigin + `/blocked.js"></script><p>Guarded`)
	pdf := s.Handle("/cv.pdf", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, "../../extract/pdf/testdata/cv-plain-writer.pdf")
	})
	broken := s.Handle("/broken", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, "<html><p>", strings.Repeat("The ferry left at dawn, and nobody waved. ", 30))
	})
	chrome := harness.StartChrome(t, harness.Full)
	run := skiff(t, "", "fetch", "--cdp-endpoint", chrome.Endpoint, "--block-origins", s.OtherOrigin, "--retries", "0", s.urls[0], guarded, pdf, broken)
	found := records(t, run.ends(3, "3 of 4 fetched"))
	s.expectAll(t, found)
	if r := found[broken]; r.OK || r.HTTPStatus != http.StatusInternalServerError || found[pdf].Text == "" {
		t.Errorf("the broken page gave %+v, and the PDF %+v", r, found[pdf])
	}
}

func TestRobotsAndSitemapsGoThroughTheProxy(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var asked []string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Host != "shop.invalid" || r.Header.Get("Proxy-Authorization") == "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		if asked = append(asked, r.URL.Path); r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: *\nDisallow: /")
			return
		}
		fmt.Fprint(w, "<urlset><url><loc>http://shop.invalid/ropes</loc></url></urlset>")
	}))
	defer proxy.Close()
	run := skiff(t, "", "fetch", "--proxy", strings.Replace(proxy.URL, "//", "//ada:word@", 1), "--from", "http://shop.invalid/sitemap.xml")
	r := records(t, run.ends(3))["http://shop.invalid/ropes"]
	mu.Lock()
	defer mu.Unlock()
	if r.Error.Code != fault.Permission || !slices.Equal(asked, []string{"/sitemap.xml", "/robots.txt"}) {
		t.Errorf("the proxy saw %v, and the page gave %+v", asked, r)
	}
}
