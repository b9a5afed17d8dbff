package batch

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// strained is a site whose every answer takes longer than the last, and which refuses one request as too many.
type strained struct {
	mu             sync.Mutex
	arrivals       []time.Time
	open, mostOpen int
}

const strainedPages, refusedRequest = 16, 10

func (s *strained) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.arrivals = append(s.arrivals, time.Now())
	s.open++
	s.mostOpen = max(s.mostOpen, s.open)
	number := len(s.arrivals)
	s.mu.Unlock()
	time.Sleep(time.Duration(number) * 5 * time.Millisecond)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
	if number == refusedRequest {
		http.Error(w, "Too many", http.StatusTooManyRequests)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, "<title>%s</title><p>This page of the harbour's manual is %[1]s.</p>", r.URL.Path)
	for n := 1; n < strainedPages; n++ {
		fmt.Fprint(w, linksTo(fmt.Sprint(n)))
	}
}

func TestACrawlGivesWayToAServerThatSlowsDown(t *testing.T) {
	t.Parallel()
	s := &strained{}
	start := harness.NewSite(t).Handle("/docs/", s.serve)
	skiff(t, "", "crawl", start, "--render", "never").ends(0, fmt.Sprintf("%d of %[1]d fetched", strainedPages))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mostOpen > 2 || len(s.arrivals) != strainedPages+1 {
		t.Errorf("%d requests came, up to %d at once", len(s.arrivals), s.mostOpen)
	}
	// The pause starts when skiff has read the refusal, so a request or two may come before it.
	var longest time.Duration
	for i := refusedRequest; i < len(s.arrivals); i++ {
		longest = max(longest, s.arrivals[i].Sub(s.arrivals[i-1]))
	}
	if longest < 500*time.Millisecond {
		t.Errorf("after the refusal, the longest pause was %v", longest)
	}
}

func TestACrawlObeysRobots(t *testing.T) {
	t.Parallel()
	m := newManual(t, map[string]string{
		"": linksTo("a", "b", "private/plans", "shortcut"), "a": "", "b": "", "shortcut": ">/docs/private/fees", "private/fees": "",
	})
	m.Handle("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: *\nDisallow: /docs/private/\nCrawl-delay: 0.2\n")
	})
	began := time.Now()
	m.expect(t, skiff(t, "", "crawl", m.url, "--render", "never", "--polite-loopback").ends(0, "disallows: 2"), "/ /a /b")
	if took := time.Since(began); took < 600*time.Millisecond || m.requests("private/plans") > 0 {
		t.Errorf("%v were asked for in %v", m.asked, took)
	}
}

func TestAHigherLimitGoesOnAndCountsEachPageOnce(t *testing.T) {
	t.Parallel()
	m, out := newManual(t, map[string]string{"": linksTo("a", "b", "c"), "a": "", "b": "", "c": ""}), filepath.Join(t.TempDir(), "docs.csv")
	crawl := func(pages string) *process {
		return skiff(t, "", "crawl", m.url, "--render", "never", "--out", out, "--max-pages", pages)
	}
	crawl("3").ends(0, "3 of 4 fetched", "Stopped at --max-pages 3")
	crawl("2").ends(0, "3 of 4 fetched")
	crawl("9").ends(0, "4 of 4 fetched")
	if m.requests("a") != 1 {
		t.Errorf("asked for %v", m.asked)
	}
}

func TestACrawlOfOnePageSaysWhy(t *testing.T) {
	t.Parallel()
	m := newManual(t, map[string]string{"": linksTo("a")})
	skiff(t, "", "crawl", m.url, "--render", "never", "--include", "/doc/*").ends(0, "1 of 1", "out of scope, such as "+m.url+"a")
}
