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
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed crawlee.mjs
var crawlee []byte

// debianManuals are in the packages python3.11-doc and postgresql-doc-15.
const debianManuals = "/usr/share/doc/python3.11/html,/usr/share/doc/postgresql-doc-15/html"

// longRun is long enough to even out a machine's noise, so such a crawl is not repeated.
const longRun = 10 * time.Second

// The crawlers that the others are compared with.
const (
	byDefault = "skiff"
	inBrowser = "skiff-always"
)

// A crawler is a command that turns a site into JSON Lines.
type crawler struct {
	name    string
	command []string
}

// A harvest is one crawl of one manual.
type harvest struct {
	crawler string
	took    time.Duration
	pages   map[string]crawled // by address
}

type crawled struct {
	URL, Text, Via string
	OK             bool
}

func (h harvest) rate() float64 { return float64(len(h.pages)) / h.took.Seconds() }

func allCrawlers(s settings, browser, scratch, start, out string) []crawler {
	pages := strconv.Itoa(s.pages)
	skiff := []string{s.skiff, "crawl", start, "--out", out, "--executable-path", browser, "--home", filepath.Join(scratch, "home")}
	if s.pages > 0 {
		skiff = append(skiff, "--max-pages", pages)
	}
	peer := func(kind string) []string {
		script, patience := filepath.Join(scratch, "crawlee.mjs"), strconv.FormatInt(s.patience.Milliseconds(), 10)
		return []string{"node", script, kind, filepath.Join(s.peers, "..", ".."), browser, start, out, pages, patience}
	}
	return slices.DeleteFunc([]crawler{
		{byDefault, skiff},
		{inBrowser, slices.Concat(skiff, []string{"--render", "always"})},
		{"crawlee-cheerio", peer("cheerio")},
		{"crawlee-playwright", peer("playwright")},
	}, func(c crawler) bool { return !s.runsServer(c.name) })
}

// crawlManuals has skiff crawl and Crawlee read the same manuals from loopback.
func crawlManuals(ctx context.Context, s settings, browser, scratch string) error {
	if err := os.WriteFile(filepath.Join(scratch, "crawlee.mjs"), crawlee, 0o600); err != nil {
		return err
	}
	for folder := range strings.SplitSeq(s.manuals, ",") {
		harvests, err := crawlManual(ctx, s, browser, scratch, folder)
		if err != nil {
			return err
		}
		writeHarvests(os.Stdout, folder, harvests)
	}
	return nil
}

// crawlManual returns each crawler's median run.
func crawlManual(ctx context.Context, s settings, browser, scratch, folder string) (medians []harvest, _ error) {
	if _, err := os.Stat(filepath.Join(folder, "index.html")); err != nil {
		return nil, fmt.Errorf("%w; install Debian's python3.11-doc and postgresql-doc-15, or name other folders with -manuals", err)
	}
	site := httptest.NewServer(manual(folder))
	defer site.Close()
	out := filepath.Join(scratch, "out", "pages.jsonl")
	for _, c := range allCrawlers(s, browser, scratch, site.URL+"/index.html", out) {
		var runs []harvest
		for len(runs) == 0 || len(runs) < s.runs && runs[0].took < longRun {
			fmt.Fprintf(os.Stderr, "%s, run %d: %s\n", folder, len(runs)+1, c.name)
			run, err := c.harvest(ctx, out)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			runs = append(runs, run)
		}
		slices.SortFunc(runs, func(a, b harvest) int { return int(a.took - b.took) })
		medians = append(medians, runs[len(runs)/2])
	}
	return medians, nil
}

// manual serves a folder as a plain web server does. http.FileServer would redirect every index.html.
func manual(folder string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path
		if strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		file, err := http.Dir(folder).Open(name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer file.Close()
		if about, err := file.Stat(); err == nil && !about.IsDir() {
			http.ServeContent(w, r, name, about.ModTime(), file)
		} else {
			http.Redirect(w, r, name+"/", http.StatusMovedPermanently)
		}
	}
}

// harvest empties the folder of out first, since skiff would resume from it.
func (c crawler) harvest(ctx context.Context, out string) (harvest, error) {
	const somePagesFailed = 3 // manuals have dead links
	if err := errors.Join(os.RemoveAll(filepath.Dir(out)), os.Mkdir(filepath.Dir(out), 0o700)); err != nil {
		return harvest{}, err
	}
	cmd := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	began := time.Now()
	said, err := cmd.CombinedOutput()
	h := harvest{crawler: c.name, took: time.Since(began), pages: map[string]crawled{}}
	if err != nil && cmd.ProcessState.ExitCode() != somePagesFailed {
		return h, fmt.Errorf("%w: %s", err, said)
	}
	lines, err := os.ReadFile(out)
	for line := range bytes.Lines(lines) {
		var page crawled
		if json.Unmarshal(line, &page) == nil && page.OK {
			h.pages[page.URL] = page
		}
	}
	return h, err
}

func writeHarvests(w io.Writer, folder string, harvests []harvest) {
	byName := map[string]harvest{}
	fmt.Fprintf(w, "\n| %s | Pages | Seconds | Pages a second | skiff is faster by |\n|---|--:|--:|--:|--:|\n", folder)
	for _, h := range harvests {
		byName[h.crawler] = h
		factor := ""
		if own, ran := byName[byDefault]; ran && h.crawler != byDefault {
			factor = fmt.Sprintf("%.1f", own.rate()/h.rate())
		}
		fmt.Fprintf(w, "| %s | %d | %.1f | %.1f | %s |\n", h.crawler, len(h.pages), h.took.Seconds(), h.rate(), factor)
	}
	if own, rendered := byName[byDefault].pages, byName[inBrowser].pages; own != nil && rendered != nil {
		writeAgreement(w, own, rendered)
	}
}

// writeAgreement counts a page that the default lacks as one that differs.
func writeAgreement(w io.Writer, own, rendered map[string]crawled) {
	var byHTTP int
	var differing []string
	for address, page := range rendered {
		if own[address].Via == "http" {
			byHTTP++
		}
		if !own[address].OK || own[address].Text != page.Text {
			differing = append(differing, address)
		}
	}
	fmt.Fprintf(w, "\nOf %d pages, %d came by HTTP, and %d have the same text as with --render always.\n",
		len(rendered), byHTTP, len(rendered)-len(differing))
	slices.Sort(differing)
	for _, address := range differing {
		fmt.Fprintln(w, "Differs:", address)
	}
}
