package batch

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// savedURLs reads a file with the standard library's parser for its format.
func savedURLs(t *testing.T, path string) (urls []string) {
	t.Helper()
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		rows, err := csv.NewReader(strings.NewReader(read(path))).ReadAll()
		check(t, err)
		for _, row := range rows[1:] {
			urls = append(urls, row[slices.Index(rows[0], "url")])
		}
	case ".json":
		var all []record
		check(t, json.Unmarshal([]byte(read(path)), &all))
		for _, r := range all {
			urls = append(urls, r.URL)
		}
	default:
		for url := range records(t, read(path)) {
			urls = append(urls, url)
		}
	}
	slices.Sort(urls)
	return urls
}

func TestARunRetriesWhatMayPassInEachFormat(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"out.jsonl", "out.Json", "out.CSV"} {
		var down atomic.Bool
		var gone atomic.Int32
		s, out := newStories(t, 1, nil), filepath.Join(t.TempDir(), name)
		urls := []string{
			s.Handle("/gone", func(w http.ResponseWriter, r *http.Request) { gone.Add(1); http.NotFound(w, r) }),
			s.Handle("/shaky", func(w http.ResponseWriter, _ *http.Request) {
				if down.Load() {
					w.WriteHeader(http.StatusServiceUnavailable)
				}
				fmt.Fprint(w, "<html><p>The harbour office")
			}),
			s.urls[0],
		}
		fetch := func(more ...string) *process {
			return skiff(t, "", slices.Concat([]string{"fetch", "--retries", "0", "--out", out}, urls, more)...)
		}
		down.Store(true)
		fetch().ends(3, "1 of 3 fetched")
		down.Store(false)
		fetch().ends(3, "2 of 3 fetched", name+": 2.")
		if got := savedURLs(t, out); !slices.Equal(got, urls) || s.requests(s.urls[0]) != 1 || gone.Load() != 1 {
			t.Errorf("%s has %v, after %d and %d requests", name, got, s.requests(s.urls[0]), gone.Load())
		}
		before := read(out)
		fetch("--format", "text").ends(2, `--format "markdown"`, "unchanged")
		fetch("--selector", "p").ends(2, "unchanged")
		if read(out) != before {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestCardsAreRowsAndAnEmptyFieldIsNamed(t *testing.T) {
	t.Parallel()
	shop := harness.NewSite(t).Page(`<div class=card><h2>=SUM(A1)</h2></div><div class=card><h2>Pot, "large"</h2></div>`)
	out := filepath.Join(t.TempDir(), "cards.csv")
	skiff(t, "", "fetch", shop, "--out", out, "--selector", ".card", "--fields", "name=h2,cost=.prise").ends(0, `"cost" matched nothing`)
	rows, err := csv.NewReader(strings.NewReader(read(out))).ReadAll()
	check(t, err)
	if len(rows) != 3 || rows[0][1] != "name" || rows[1][1] != "'=SUM(A1)" || rows[2][1] != `Pot, "large"` {
		t.Errorf("got %q", rows)
	}
}
