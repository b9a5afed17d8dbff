package batch

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestOneURLPrintsMarkdown(t *testing.T) {
	t.Parallel()
	s := newStories(t, 1, nil)
	if text := skiff(t, "", "fetch", s.urls[0], "--retries", "0").ends(0); !strings.Contains(text, "This is /story/0 in full.") || strings.HasPrefix(text, "{") {
		t.Errorf("got %q", text)
	}
}

func TestAListGoesOnPastItsFailures(t *testing.T) {
	t.Parallel()
	s := newStories(t, 2, nil)
	s.Handle("/robots.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /story/secret") })
	var tries atomic.Int32
	busy := s.Handle("/busy", func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) > 1 {
			http.Redirect(w, r, "/story/late", http.StatusFound)
			return
		}
		w.Header().Set("Retry-After", "1")
		http.Error(w, "Slow down", http.StatusTooManyRequests)
	})
	secret, gone := s.Origin+"/story/secret", s.Origin+"/status?code=404"
	sheet := "\ufeffReading list;\r\n;\r\nName;URL\r\nx;" + strings.Join([]string{s.urls[0], "ask Ada", s.urls[1], s.urls[0], secret, gone, busy}, "\r\nx;")

	run := skiff(t, sheet, "fetch", "--from", "-", "--polite-loopback", "--rate", "50")
	found := records(t, run.ends(3, "3 of 6 fetched, 3 failed", "line 5:", "Duplicates skipped: 1"))
	s.expectAll(t, found)
	if r := found[s.urls[0]]; r.Health != "ok" || r.Citation.Title != "A story" {
		t.Errorf("a story gave %+v", r)
	}
	if r := found["ask Ada"]; r.Line != 5 || r.Error.Code != fault.InvalidArgument {
		t.Errorf("the bad line gave %+v", r)
	}
	if r := found[secret]; r.Error.Code != fault.Permission || s.requests(secret) > 0 {
		t.Errorf("the disallowed page gave %+v", r)
	}
	if r := found[gone]; r.OK || r.HTTPStatus != 404 || !found[busy].OK {
		t.Errorf("the missing page gave %+v, and the busy one %+v", r, found[busy])
	}
	if strings.Contains(read(run.stderr), "\r") {
		t.Error("a progress bar was drawn in a file")
	}
}

func TestFieldsFromASitemap(t *testing.T) {
	t.Parallel()
	s := newStories(t, 0, nil)
	shop := s.Page(`<div class=card><h2>Kettle</h2><a href=/k>More</a></div><div class=card><h2>Pot</h2><a href=/p>More</a></div>`)
	sitemap := s.Handle("/sitemap.xml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<urlset><url><loc>%s</loc></url></urlset>", shop)
	})
	got := records(t, skiff(t, "", "fetch", "--from", sitemap, "--selector", ".card", "--fields", "name=h2,link=a@href").ends(0))[shop]
	if len(got.Records) != 2 || got.Records[1]["name"] != "Pot" || got.Records[1]["link"] != s.Origin+"/p" {
		t.Errorf("got %+v", got)
	}
}

func TestASitemapCannotRedirectPastThePolicy(t *testing.T) {
	t.Parallel()
	s := newStories(t, 1, nil)
	sitemap := s.Handle("/sitemap.xml", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.OtherOrigin+"/story/0", http.StatusFound)
	})
	skiff(t, "", "fetch", "--from", sitemap, "--allow-origins", s.Origin).ends(2, "localhost")
	if s.requests(s.urls[0]) > 0 {
		t.Error("the redirect was followed")
	}
}

func TestASitemapOutsideThePolicyIsNotRequested(t *testing.T) {
	t.Parallel()
	open, closed := harness.NewSite(t), harness.NewSite(t)
	skiff(t, "", "fetch", "--from", closed.Origin+"/report?asked=yes", "--allow-origins", open.Origin).ends(2, "--allow-origins")
	closed.ExpectNoneSoFar("asked")
}

func TestMistakesCostNoURL(t *testing.T) {
	t.Parallel()
	s, out := newStories(t, 2, nil), filepath.Join(t.TempDir(), "out.jsonl")
	skiff(t, "", "fetch").ends(2, "nothing to fetch")
	skiff(t, "", "fetch", "--from", "missing.txt").ends(2, "missing.txt")
	skiff(t, "", "worker").ends(2, "--queue")
	skiff(t, s.list(), "fetch", "--from", "-", "--out", out, "--executable-path", out+".browser").ends(1, out+".browser")
	skiff(t, s.list(), "fetch", "--from", "-", "--out", out, "--selector", "p[", "--fields", "a=b").ends(2, "p[")
	if linesIn(out) > 0 {
		t.Errorf("URLs were marked as done:\n%s", read(out))
	}
}

func TestAKilledRunContinues(t *testing.T) {
	t.Parallel()
	var stalls atomic.Bool
	stalls.Store(true)
	s := newStories(t, 12, func(requests int, r *http.Request) {
		if requests > 5 && stalls.Load() {
			<-r.Context().Done()
		}
	})
	out := filepath.Join(t.TempDir(), "out.jsonl")
	fetch := func() *process { return skiff(t, s.list(), "fetch", "--from", "-", "--out", out) }

	first := fetch()
	await(t, "five pages are written", func() bool { return linesIn(out) == 5 })
	fetch().ends(2, "another skiff fetch")
	first.kill()
	stalls.Store(false)
	done := records(t, read(out))
	check(t, os.WriteFile(out, []byte(read(out)+`{"skiff":1,"url":"`+s.urls[11]+`","ok":tr`), 0o600))

	fetch().ends(0, "12 of 12 fetched", ": 5.")
	s.expectAll(t, records(t, read(out)))
	for url := range done {
		if s.requests(url) != 1 {
			t.Errorf("%s was fetched again", url)
		}
	}
}
