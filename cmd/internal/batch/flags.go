package batch

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/cmd/internal/batch/store"
	"github.com/skiff/skiff/tools/crawl"
	"github.com/skiff/skiff/tools/fetch"
)

const (
	defaultTabs = 4
	maxTabs     = 64
	// defaultQueued is how many URLs of one host are on the queue at once.
	defaultQueued = 32
	maxQueued     = 1024

	maxCrawled    = 1_000_000
	defaultMapped = 1000
)

// settings are what the flags say of how to fetch and where to save.
type settings struct {
	job                         runner.Job // for every URL
	from                        []string
	column, out, session, queue string
	refresh                     bool
	concurrency                 int // tabs, or with a queue, URLs on it
	width                       int // pages in hand at once
	timeout                     time.Duration
	rate                        *pflag.Flag
}

// bounds are what the flags say of which links to follow.
type bounds struct {
	include, exclude []string
	depth, pages     int
	flags            *pflag.FlagSet
}

// Flags declares the flags of skiff fetch.
func (f *Fetch) Flags(flags *pflag.FlagSet) {
	f.savingFlags(flags, "read URLs from")
	flags.BoolVar(&f.json, "json", false, "print JSON even for one URL")
	f.fetchingFlags(flags, 1, "at most `N` pages a second from each host; 0 is no limit")
}

const throttledRate = "at most `N` pages a second; 0 is no limit; if unset, the pace follows the host's response time"

// Flags declares the flags of skiff crawl.
func (c *Crawl) Flags(flags *pflag.FlagSet) {
	c.bounds.declare(flags, maxCrawled, "stop at `N` pages")
	c.savingFlags(flags, "also start from the URLs in")
	flags.Bool("json", false, "print JSON Lines, as without --out")
	c.fetchingFlags(flags, 0, throttledRate)
}

// Flags declares the flags of skiff map.
func (m *Map) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&m.query, "query", "", "list only the pages that match these `WORDS`, the best first")
	flags.BoolVar(&m.json, "json", false, "print JSON, with titles")
	m.bounds.declare(flags, defaultMapped, "read at most `N` pages for their links")
	m.job.Format = string(fetch.Markdown)
	m.fetchingFlags(flags, 0, throttledRate)
}

// Flags declares the flags of skiff worker.
func (w *Worker) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&w.queue, "queue", "", "take URLs from the NATS server at this `URL`")
	flags.IntVar(&w.tabs, "concurrency", defaultTabs, "`N` tabs at once")
	flags.StringVar(&w.session, "session", "", "use the cookies of the saved session of this `NAME`")
}

func (s *settings) savingFlags(flags *pflag.FlagSet, fromDoes string) {
	flags.StringArrayVar(&s.from, "from", nil, fromDoes+" this `FILE` or URL: a list, CSV, JSON or a sitemap; - is stdin")
	flags.StringVar(&s.column, "column", "", "the `HEADING` of the column of URLs, if a table has several")
	flags.StringVar(&s.out, "out", "", "write to this `PATH`, skipping the pages that it has: .jsonl, .json, .csv, or folder/ for Markdown")
	flags.BoolVar(&s.refresh, "refresh", false, "ask again for the pages that --out has, and say what changed")
	flags.StringVar(&s.job.Format, "format", "markdown", "the `FORMAT` of the text: markdown or text")
	flags.BoolVar(&s.job.FullPage, "full-page", false, "keep an article's comments and surroundings")
	flags.StringVar(&s.job.Selector, "selector", "", "give a record for each element that this `CSS` matches, instead of text")
	flags.StringVar(&s.job.Fields, "fields", "", "the `LIST` of a record's fields, as in name=h2,link=a@href")
	flags.BoolVar(&s.job.Media, "media", false, "load images, fonts and media too")
}

func (s *settings) fetchingFlags(flags *pflag.FlagSet, rate float64, rateDoes string) {
	flags.StringVar(&s.job.Render, "render", string(fetch.Auto), "`WHEN` to use the browser: auto, always or never")
	flags.StringVar(&s.session, "session", "", "use the cookies of the saved session of this `NAME`")
	flags.IntVar(&s.concurrency, "concurrency", 0, "`N` tabs at once, 4 if unset; with --queue, URLs of one host on the queue, 32 if unset")
	flags.DurationVar(&s.timeout, "timeout", 30*time.Second, "the `TIME` that one page may take")
	flags.IntVar(&s.job.Retries, "retries", 2, "try `N` more times after a network error, a timeout, 429 or 5xx")
	flags.Float64Var(&s.job.Rate, "rate", rate, rateDoes)
	flags.BoolVar(&s.job.IgnoreRobots, "ignore-robots", false, "do not read robots.txt")
	flags.BoolVar(&s.job.PoliteLoopback, "polite-loopback", false, "apply --rate and robots.txt to this machine too")
	flags.StringVar(&s.queue, "queue", "", "leave the fetching to workers on the NATS server at this `URL`")
	s.rate = flags.Lookup("rate")
}

func (b *bounds) declare(flags *pflag.FlagSet, pages int, pagesDoes string) {
	flags.StringArrayVar(&b.include, "include", nil, "follow only links whose whole path matches a `GLOB`, as in '/docs/api/*'")
	flags.StringArrayVar(&b.exclude, "exclude", nil, "follow no link whose whole path matches a `GLOB`, as in '*.pdf'")
	flags.IntVar(&b.depth, "depth", 0, "go at most `N` links from the first page; any number if unset")
	flags.IntVar(&b.pages, "max-pages", pages, pagesDoes)
	b.flags = flags
}

// settle checks the flags, and completes the job that every URL gets.
func (s *settings) settle() error {
	usual, most := defaultTabs, maxTabs
	if s.queue != "" {
		usual, most = defaultQueued, maxQueued
	}
	s.width = cmp.Or(s.concurrency, usual)
	if s.concurrency == 0 && s.queue == "" && s.job.Throttle && s.job.Render != string(fetch.Always) {
		s.width *= 2 // so that pages are requested while others are converted, or wait for a tab
	}
	s.concurrency = cmp.Or(s.concurrency, usual)
	if s.out == "-" {
		s.out = ""
	}
	if err := cmp.Or(s.checkRanges(most), s.checkTogether()); err != nil {
		return err
	}
	s.job.TimeoutMs, s.job.Run = int(s.timeout.Milliseconds()), rand.Text()
	_, err := records.ParseFields(s.job.Fields)
	return err
}

func (s *settings) checkRanges(most int) error {
	switch job := s.job; {
	case job.Format != "markdown" && job.Format != "text":
		return usage("there is no --format %q", job.Format).Then("Use markdown or text. For JSON, pass --json.")
	case !slices.Contains([]fetch.Render{fetch.Auto, fetch.Always, fetch.Never}, fetch.Render(job.Render)):
		return usage("there is no --render %q", job.Render).Then("Use auto, always or never.")
	case s.concurrency < 1 || s.concurrency > most:
		return usage("--concurrency is %d", s.concurrency).Then("Use 1 to %d.", most)
	case job.Retries < 0 || job.Retries > runner.MaxRetries:
		return usage("--retries is %d", job.Retries).Then("Use 0 to %d.", runner.MaxRetries)
	case job.Rate != 0 && !(job.Rate >= runner.MinRate && job.Rate <= 1e6):
		return usage("--rate is %v", job.Rate).Then("Use %v or more, or 0 for no limit.", runner.MinRate)
	case s.timeout < time.Millisecond || s.timeout > 10*time.Minute:
		return usage("--timeout is %v", s.timeout).Then("Use a time of up to 10m, such as 45s.")
	}
	return nil
}

func (s *settings) checkTogether() error {
	switch {
	case s.queue != "" && s.session != "":
		return usage("a session's cookies are not sent over the queue").Then("Pass --session to each skiff worker instead.")
	case s.refresh && s.out == "":
		return usage("there is nothing to refresh without --out").Then("Pass the --out of the earlier run.")
	case s.job.WantsRecords() && s.job.Render == string(fetch.Never):
		return usage("--selector and --fields need the browser").Then("Leave out --render never.")
	case s.job.WantsRecords() && store.IsFolder(s.out):
		return usage("a folder holds text, and --selector and --fields give records").Then("Give --out a .csv, .json or .jsonl file.")
	}
	return nil
}

// settleCrawl is settle for a command that follows links.
func (s *settings) settleCrawl(b bounds) (crawl.Limits, error) {
	s.job.Links, s.job.Throttle = true, !s.rate.Changed
	limits := crawl.Limits{Depth: -1, Pages: b.pages, InOrder: b.flags.Changed("max-pages"), SignedIn: s.session != ""}
	if b.flags.Changed("depth") {
		limits.Depth, limits.InOrder = b.depth, true
	}
	switch {
	case b.depth < 0:
		return limits, usage("--depth is %d", b.depth).Then("Use 0 for the first page alone, or more.")
	case b.pages < 1:
		return limits, usage("--max-pages is %d", b.pages).Then("Use 1 or more.")
	}
	_, err := b.scope()
	return limits, cmp.Or(err, s.settle())
}

func (b bounds) scope() (*crawl.Scope, error) { return crawl.NewScope(b.include, b.exclude) }

// options returns what decides the content of this run's records.
func (s *settings) options() record.Options {
	options := record.Options{Selector: s.job.Selector, Fields: s.job.Fields, Session: s.session, Media: s.job.Media}
	if !s.job.WantsRecords() {
		options.Format, options.FullPage = s.job.Format, s.job.FullPage
	}
	if s.job.Render == string(fetch.Never) {
		options.Render = s.job.Render
	}
	return options
}

func usage(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidArgument, format, args...)
}
