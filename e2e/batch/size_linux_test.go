package batch

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// catalogue serves pages so short that little is spent on reading them. Each has a menu of 30 links, and leads to 10 new pages.
func catalogue(size int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/shop/item-"))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html><title>Item %d</title><nav>", number)
		for n := 1; n <= 30; n++ {
			fmt.Fprintf(w, `<a href="/shop/item-%d">Item %[1]d</a>`, n)
		}
		fmt.Fprintf(w, "</nav><main><h1>Item %d</h1><p>%s</p>", number, strings.Repeat("It is sold by the piece. ", 40))
		for n := 10*number + 1; n <= 10*number+10 && n < size; n++ {
			fmt.Fprintf(w, `<p>See also <a href="item-%d">item %[1]d</a>.</p>`, n)
		}
	}
}

// BenchmarkCrawlSize reports the processor time for each page and the peak memory, by the size of the site.
func BenchmarkCrawlSize(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			start := harness.NewSite(b).Handle("/shop/", catalogue(size))
			for b.Loop() {
				out := filepath.Join(b.TempDir(), "shop.jsonl")
				cmd := harness.Command(b, harness.Options{Args: []string{"crawl", start, "--render", "never", "--out", out}})
				said, err := cmd.CombinedOutput()
				if err != nil || !strings.Contains(string(said), fmt.Sprintf("%d of %[1]d fetched", size)) {
					b.Fatalf("%v: %s", err, said)
				}
				used, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
				b.ReportMetric(float64(used.Utime.Nano()+used.Stime.Nano())/1e6/float64(size), "cpu-ms/page")
				b.ReportMetric(float64(used.Maxrss)/1024, "peak-MB")
			}
		})
	}
}
