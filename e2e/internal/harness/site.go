package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Site is a web server on loopback for one test. It serves e2e/testdata, the
// pages that the test adds, and:
//
//	/page.js                 report(key, value), watch(...elements), $, $$ and otherOrigin, for pages
//	/report?key=value        records what a page saw; a posted form works too
//	/delay?ms=N[&to=URL]     answers or redirects late
//	/hang                    never answers
//	/download?name=F&text=T  sends an attachment
//	/status?code=N           answers with that status
type Site struct {
	// Origin and OtherOrigin are the same server, but different sites to a
	// browser, so a frame from one inside the other gets its own process.
	Origin, OtherOrigin string

	tb      testing.TB
	mux     *http.ServeMux
	pages   atomic.Int32
	flushes atomic.Int32
	reports sync.Map
}

// NewSite starts a site, and stops it when the test ends.
func NewSite(tb testing.TB) *Site {
	tb.Helper()
	s := &Site{tb: tb, mux: http.NewServeMux()}
	s.mux.Handle("/", http.FileServer(http.Dir(Path(tb, "e2e/testdata"))))
	s.mux.HandleFunc("/report", s.serveReport)
	s.mux.HandleFunc("/delay", serveLate)
	s.mux.HandleFunc("/download", serveDownload)
	s.mux.HandleFunc("/status", serveStatus)
	s.mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s.mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })

	server := httptest.NewUnstartedServer(s.mux)
	server.Config.BaseContext = func(net.Listener) context.Context { return tb.Context() } // ends /hang with the test
	server.Start()
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.Origin = server.URL
	s.OtherOrigin = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// Page serves html at a new path, with /page.js loaded, and returns its URL.
func (s *Site) Page(html string) string {
	return s.PageAt(fmt.Sprintf("/page-%d", s.pages.Add(1)), html)
}

// PageAt is Page at a path that other pages can link to.
func (s *Site) PageAt(path, html string) string {
	return s.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		writeHTML(w, http.StatusOK, `<script src="/page.js"></script>`+html)
	})
}

// Handle adds a route and returns its URL.
func (s *Site) Handle(path string, handler http.HandlerFunc) string {
	s.mux.Handle(path, handler)
	return s.Origin + path
}

// Reported returns the latest value that a page has reported for key.
func (s *Site) Reported(key string) (value string, found bool) {
	stored, found := s.reports.Load(key)
	value, _ = stored.(string)
	return value, found
}

// Expect waits for a page to report key as want.
func (s *Site) Expect(key, want string) {
	s.tb.Helper()
	var got string
	var found bool
	switch {
	case eventually(func() bool { got, found = s.Reported(key); return found && got == want }):
	case found:
		s.tb.Fatalf("the page reported %s=%q, want %q", key, got, want)
	default:
		s.tb.Fatalf("the page never reported %s, want %q", key, want)
	}
}

// ExpectNo fails the test if the page in skiff's active tab has reported any of the keys. It first has that
// page send one more report, which arrives after all others. The page and its frames must load /page.js.
func (s *Site) ExpectNo(skiff *Skiff, keys ...string) {
	s.tb.Helper()
	address, _, _ := strings.Cut(skiff.MustCall("browser_list_frames", nil).URL, "#")
	number := fmt.Sprint(s.flushes.Add(1))
	skiff.MustCall("browser_goto", Args{"url": address + "#flush-" + number, "snapshot": false})
	s.Expect("flushed", number)
	s.ExpectNoneSoFar(keys...)
}

// ExpectNoneSoFar is ExpectNo for a test that has itself waited for something that would follow the report.
func (s *Site) ExpectNoneSoFar(keys ...string) {
	s.tb.Helper()
	for _, key := range keys {
		if got, found := s.Reported(key); found {
			s.tb.Fatalf("the page reported %s=%q, want nothing", key, got)
		}
	}
}

func (s *Site) serveReport(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseMultipartForm(1 << 20); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	for key, values := range r.Form {
		s.reports.Store(key, strings.Join(values, ","))
	}
	writeHTML(w, http.StatusOK, "<title>Received</title><h1>Received</h1>")
}

func serveLate(w http.ResponseWriter, r *http.Request) {
	ms, _ := strconv.Atoi(r.FormValue("ms"))
	select {
	case <-time.After(time.Duration(ms) * time.Millisecond):
	case <-r.Context().Done():
		return
	}
	if to := r.FormValue("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	writeHTML(w, http.StatusOK, "ok")
}

func serveDownload(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": r.FormValue("name")}))
	_, _ = io.WriteString(w, r.FormValue("text"))
}

func serveStatus(w http.ResponseWriter, r *http.Request) {
	code, _ := strconv.Atoi(r.FormValue("code"))
	writeHTML(w, code, fmt.Sprintf("<title>Status</title><h1>Status %d</h1>", code))
}

func writeHTML(w http.ResponseWriter, status int, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, "<!doctype html>"+html)
}
