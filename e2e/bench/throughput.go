package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed playwright-fetch.mjs
var playwrightFetch []byte

// A scraper is a command that turns a list of URLs into JSON Lines.
type scraper struct {
	name         string
	command      []string
	rates, peaks []float64
}

// throughput has skiff fetch and a Playwright script read the same script-rendered pages.
func throughput(ctx context.Context, s settings, browser, scratch string) error {
	site := httptest.NewServer(stories())
	defer site.Close()
	var urls []byte
	for i := range s.fetch {
		urls = fmt.Appendf(urls, "%s/story/%d\n", site.URL, i)
	}
	list, script, out := filepath.Join(scratch, "urls.txt"), filepath.Join(scratch, "fetch.mjs"), filepath.Join(scratch, "out.jsonl")
	if err := errors.Join(os.WriteFile(list, urls, 0o600), os.WriteFile(script, playwrightFetch, 0o600)); err != nil {
		return err
	}
	tabs := strconv.Itoa(s.concurrency)
	scrapers := slices.DeleteFunc([]*scraper{
		{name: "skiff", command: []string{s.skiff, "fetch", "--from", list, "--out", out, "--concurrency", tabs, "--executable-path", browser, "--home", scratch + "/home"}},
		{name: "playwright", command: []string{"node", script, filepath.Join(s.peers, "..", ".."), browser, list, out, tabs}},
	}, func(c *scraper) bool { return !s.runsServer(c.name) })

	for round := range s.runs {
		for i := range scrapers {
			c := scrapers[(i+round)%len(scrapers)] // none always goes first
			fmt.Fprintf(os.Stderr, "run %d of %d: %s\n", round+1, s.runs, c.name)
			if err := c.measure(ctx, out, s.fetch); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	fmt.Fprintf(os.Stdout, "| %d pages, %s tabs | Pages a second, with start-up | Peak memory without the browser, MB |\n|---|--:|--:|\n", s.fetch, tabs)
	for _, c := range scrapers {
		slices.Sort(c.rates)
		fmt.Fprintf(os.Stdout, "| %s | %.1f | %.0f |\n", c.name, c.rates[len(c.rates)/2], slices.Max(c.peaks))
	}
	return nil
}

func (c *scraper) measure(ctx context.Context, out string, pages int) error {
	_ = os.Remove(out) // absent on the first run
	ctx, cancel := context.WithTimeout(ctx, time.Minute+time.Duration(pages)*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	cmd.Stderr = os.Stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	peak := make(chan float64)
	go func() { peak <- watchPeak(ctx, cmd.Process.Pid) }()
	err := cmd.Wait()
	c.rates = append(c.rates, float64(pages)/time.Since(began).Seconds())
	cancel()
	c.peaks = append(c.peaks, <-peak)
	if err != nil {
		return err
	}
	return checkStories(out, pages)
}

// watchPeak polls the kernel's high-water mark, since the one that Wait reports includes the browser. Only Linux has it.
func watchPeak(ctx context.Context, pid int) (megabytes float64) {
	mark := regexp.MustCompile(`VmHWM:\s+(\d+)`)
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if found := mark.FindSubmatch(status); found != nil {
			kilobytes, _ := strconv.ParseFloat(string(found[1]), 64)
			megabytes = kilobytes / 1024
		}
	}
	return megabytes
}

// checkStories counts a run only if it has the last sentence of every page.
func checkStories(out string, pages int) error {
	lines, err := os.ReadFile(out)
	if err != nil {
		return err
	}
	whole := map[string]bool{}
	for line := range bytes.Lines(lines) {
		var page struct{ URL, Text string }
		if json.Unmarshal(line, &page) == nil && strings.Contains(page.Text, lastSentence(path.Base(page.URL))) {
			whole[page.URL] = true
		}
	}
	if len(whole) != pages {
		return fmt.Errorf("only %d of %d pages were read whole", len(whole), pages)
	}
	return nil
}

func lastSentence(id string) string { return "So ends story " + id + ", for now." }

// stories serves empty pages, whose script asks for their text and draws it.
func stories() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/story/{id}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><html lang="en"><meta charset="utf-8"><title>Harbour News</title><link rel="icon" href="data:,">
<nav><a href="/">Home</a> <a href="/about">About</a></nav><main></main><footer>Harbour News is fictional.</footer><script src="/app.js"></script>`)
	})
	mux.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = io.WriteString(w, `fetch('/api' + location.pathname).then(r => r.json()).then(paragraphs => {
  document.querySelector('main').innerHTML = '<article><h1>A story</h1><img alt="" src="/photo' + location.pathname + '"><p>' + paragraphs.join('<p>') + '</article>';
});`)
	})
	mux.HandleFunc("/api/story/{id}", func(w http.ResponseWriter, r *http.Request) {
		var paragraphs []string
		for i := range 12 {
			paragraphs = append(paragraphs, fmt.Sprint("On day ", i+1, strings.Repeat(" the ferry left at dawn, with the post and a crate of lemons, and", 5), " came back."))
		}
		_ = json.NewEncoder(w).Encode(append(paragraphs, lastSentence(r.PathValue("id"))))
	})
	return mux
}
