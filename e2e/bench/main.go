// Command bench gives skiff and its peers the same work on generated pages,
// one server at a time, and prints the medians. scripts/bench sets it up.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

type settings struct {
	skiff, peers, browser string
	servers               string
	runs                  int
	chart                 string
	fetch, concurrency    int
	faults                bool
	crawl                 bool
	manuals               string
	pages                 int
	patience              time.Duration
}

func (s settings) runsServer(name string) bool {
	return s.servers == "" || slices.Contains(strings.Split(s.servers, ","), name)
}

func main() {
	var s settings
	flag.StringVar(&s.skiff, "skiff", "./skiff", "the binary to measure")
	flag.StringVar(&s.peers, "peers", "e2e/bench/peers/node_modules/.bin", "the folder with the peers' commands")
	flag.StringVar(&s.browser, "browser", "chromium", "the browser that every server gets")
	flag.StringVar(&s.servers, "servers", "", "the servers to run, separated by commas; all if empty")
	flag.IntVar(&s.runs, "runs", 3, "how often to repeat each measurement")
	flag.StringVar(&s.chart, "chart", "", "write a chart to this SVG file")
	flag.IntVar(&s.fetch, "fetch", 0, "instead, measure skiff fetch against a Playwright script on this many pages")
	flag.IntVar(&s.concurrency, "concurrency", 4, "the tabs that each gets with -fetch")
	flag.BoolVar(&s.crawl, "crawl", false, "instead, measure skiff crawl against skiff-always, crawlee-cheerio and crawlee-playwright")
	flag.StringVar(&s.manuals, "manuals", debianManuals, "the folders to crawl, separated by commas")
	flag.IntVar(&s.pages, "pages", 0, "with -crawl, stop at this many pages of each manual")
	flag.BoolVar(&s.faults, "faults", false, "instead, count what skiff and Chrome DevTools MCP need to find the faults in e2e/inspect/shop")
	flag.DurationVar(&s.patience, "patience", 40*time.Second, "with -crawl, stop crawlee-playwright after this long, and count what it has")
	flag.Parse()
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s settings) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "skiff-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	browser, err := confinedBrowser(s.browser, scratch)
	if err != nil {
		return err
	}
	if s.fetch > 0 {
		return throughput(ctx, s, browser, scratch)
	}
	if s.crawl {
		return crawlManuals(ctx, s, browser, scratch)
	}
	if s.faults {
		return diagnose(ctx, os.Stdout, os.Stderr, allServers(s.skiff, s.peers, browser), scratch)
	}
	servers := slices.DeleteFunc(allServers(s.skiff, s.peers, browser), func(server server) bool { return !s.runsServer(server.name) })
	if len(servers) == 0 {
		return errors.New("-servers names none of skiff, playwright, playwright-tuned and devtools")
	}
	site := httptest.NewServer(pages())
	defer site.Close()

	results := newResults(servers)
	for round := range s.runs {
		for i := range servers {
			server := servers[(i+round)%len(servers)] // none always goes first
			fmt.Fprintf(os.Stderr, "run %d of %d: %s\n", round+1, s.runs, server.name)
			// A peer that runs out of time has a result. skiff may not fail at all.
			if err := measure(ctx, server, site.URL, scratch, results); err != nil && (server.name == "skiff" || ctx.Err() != nil) {
				return err
			} else if err != nil {
				fmt.Fprintf(os.Stderr, "  %.200v\n", err)
			}
		}
	}
	results.writeTable(os.Stdout)
	if s.chart == "" {
		return nil
	}
	return os.WriteFile(s.chart, results.chart(), 0o644)
}
