package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl/polite"
)

// web is a Fetcher on synctest's clock, which notes the second at which each page was asked for.
type web struct {
	answer     func(url string, try int) (Page, error)
	converting time.Duration

	began   time.Time
	mu      sync.Mutex
	asked   map[string][]float64
	records map[string]record.Record
}

func (w *web) Fetch(_ context.Context, job Job, answered func(time.Duration)) (Page, error) {
	w.mu.Lock()
	w.asked[job.URL] = append(w.asked[job.URL], time.Since(w.began).Seconds())
	try := len(w.asked[job.URL])
	w.mu.Unlock()
	began := time.Now()
	page, err := w.answer(job.URL, try)
	if page.OK {
		answered(time.Since(began))
		time.Sleep(w.converting)
	}
	return page, err
}

func (w *web) run(t *testing.T, job Job, urls ...string) (err error) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w.began, w.asked, w.records = time.Now(), map[string][]float64{}, map[string]record.Record{}
		robots := &polite.Robots{Get: func(context.Context, string, int64) (int, []byte, error) {
			return 200, []byte("User-agent: *\nDisallow: /private"), nil
		}}
		visitor := NewVisitor(w, robots, &polite.LocalPacer{}, 4)
		err = Run(t.Context(), urls, 4, func(ctx context.Context, url string) error {
			job := job
			job.URL = url
			r, err := visitor.Visit(ctx, job)
			w.mu.Lock()
			defer w.mu.Unlock()
			if err == nil {
				w.records[url] = r
			}
			return err
		})
	})
	return err
}

func (w *web) expect(t *testing.T, prefix string, want ...float64) {
	t.Helper()
	var got []float64
	for url, seconds := range w.asked {
		if strings.HasPrefix(url, prefix) {
			got = append(got, seconds...)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("%s was asked at seconds %v, want %v", prefix, got, want)
	}
}

func status(code int, retryAfter string) (Page, error) {
	return Page{record.Record{OK: code == 200, HTTPStatus: code}, retryAfter}, nil
}

func pages(origin string, count int) (urls []string) {
	for i := range count {
		urls = append(urls, fmt.Sprint(origin, "/", i))
	}
	return urls
}

func TestEachHostHasItsOwnRateAndRules(t *testing.T) {
	w := web{answer: func(string, int) (Page, error) { return status(200, "") }}
	private := []string{"http://a/private", "http://a/x/../private?q", "http://localhost/private"}
	_ = w.run(t, Job{Rate: 0.5}, slices.Concat(pages("http://a", 3), pages("http://b", 2), pages("http://localhost", 2), private)...)
	w.expect(t, "http://a", 0, 2, 4)
	w.expect(t, "http://b", 0, 2)
	w.expect(t, "http://localhost", 0, 0, 0)
	if r := w.records[private[0]]; r.OK || r.Error.Code != fault.Permission {
		t.Errorf("a disallowed page gave %+v", r)
	}
}

func TestRetries(t *testing.T) {
	w := web{answer: func(url string, try int) (Page, error) {
		switch {
		case url == "http://busy/0" && try == 1:
			return status(429, "20")
		case strings.HasPrefix(url, "http://closed"):
			return status(503, "86400")
		case url == "http://broken/":
			return status(500, "")
		case url == "http://gone/":
			return status(404, "")
		}
		return status(200, "")
	}}
	_ = w.run(t, Job{Rate: 1, Retries: 2}, slices.Concat(pages("http://closed", 3), []string{"http://busy/0", "http://broken/", "http://gone/"})...)
	w.expect(t, "http://busy", 0, 20)
	w.expect(t, "http://closed", 0)
	w.expect(t, "http://broken", 0, 1, 3)
	w.expect(t, "http://gone", 0)
	if len(w.records) != 6 || !w.records["http://busy/0"].OK {
		t.Errorf("got %+v", w.records)
	}
}

func TestASlowHostLeavesTabsForOthers(t *testing.T) {
	w := web{answer: func(url string, _ int) (Page, error) {
		if time.Sleep(time.Second); strings.HasPrefix(url, "http://slow") {
			time.Sleep(time.Minute)
		}
		return status(200, "")
	}}
	_ = w.run(t, Job{}, slices.Concat(pages("http://slow", 20), pages("http://quick", 6))...)
	w.expect(t, "http://quick", 0, 0, 1, 1, 2, 2)
}

func TestACrashIsNoRetry(t *testing.T) {
	w := web{answer: func(url string, try int) (Page, error) {
		if url == "http://a/0" || try <= sharedCrashes {
			return Page{Record: record.Failure(url, fault.New(fault.BrowserLost, "gone"))}, nil
		}
		return status(200, "")
	}}
	_ = w.run(t, Job{Retries: 0}, pages("http://a", 2)...)
	if w.records["http://a/0"].Error == nil || !w.records["http://a/1"].OK {
		t.Errorf("only the page that always crashes should fail: %+v", w.records)
	}
}

func TestWithoutABrowserNoURLIsBlamed(t *testing.T) {
	missing := errors.New("no browser")
	w := web{answer: func(string, int) (Page, error) { return Page{}, missing }}
	if err := w.run(t, Job{}, pages("http://a", 50)...); !errors.Is(err, missing) || len(w.records) > 0 {
		t.Errorf("got %v and %+v", err, w.records)
	}
}
