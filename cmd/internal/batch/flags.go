package batch

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
)

const (
	defaultTabs = 4
	maxTabs     = 64
	// defaultQueued is how many URLs of one host are on the queue at once.
	defaultQueued = 32
	maxQueued     = 1024
)

// Flags declares the flags of skiff fetch.
func (f *Fetch) Flags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.from, "from", nil, "read URLs from this `FILE` or URL: a list, CSV, JSON or a sitemap; - is stdin")
	flags.StringVar(&f.column, "column", "", "the `HEADING` of the column of URLs, if a table has several")
	flags.StringVar(&f.out, "out", "", "write to this .jsonl, .json or .csv `FILE`, skipping the pages that it already has")
	flags.BoolVar(&f.json, "json", false, "print JSON even for one URL")
	flags.StringVar(&f.job.Format, "format", "markdown", "the `FORMAT` of the text: markdown or text")
	flags.BoolVar(&f.job.FullPage, "full-page", false, "keep an article's comments and surroundings")
	flags.StringVar(&f.job.Selector, "selector", "", "give a record for each element that this `CSS` matches, instead of text")
	flags.StringVar(&f.job.Fields, "fields", "", "the `LIST` of a record's fields, as in name=h2,link=a@href")
	flags.StringVar(&f.session, "session", "", "use the cookies of the saved session of this `NAME`")
	flags.BoolVar(&f.job.Media, "media", false, "load images, fonts and media too")
	flags.IntVar(&f.concurrency, "concurrency", 0, "`N` tabs at once, 4 if unset; with --queue, URLs of one host on the queue, 32 if unset")
	flags.DurationVar(&f.timeout, "timeout", 30*time.Second, "the `TIME` that one page may take")
	flags.IntVar(&f.job.Retries, "retries", 2, "try `N` more times after a network error, a timeout, 429 or 5xx")
	flags.Float64Var(&f.job.Rate, "rate", 1, "at most `N` pages a second from each host; 0 is no limit")
	flags.BoolVar(&f.job.IgnoreRobots, "ignore-robots", false, "do not read robots.txt")
	flags.BoolVar(&f.job.PoliteLoopback, "polite-loopback", false, "apply --rate and robots.txt to this machine too")
	flags.StringVar(&f.queue, "queue", "", "leave the fetching to workers on the NATS server at this `URL`")
}

// Flags declares the flags of skiff worker.
func (w *Worker) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&w.queue, "queue", "", "take URLs from the NATS server at this `URL`")
	flags.IntVar(&w.tabs, "concurrency", defaultTabs, "`N` tabs at once")
	flags.StringVar(&w.session, "session", "", "use the cookies of the saved session of this `NAME`")
}

// settle checks the flags, and completes the job that every URL gets.
func (f *Fetch) settle(urls []string) error {
	usual, most := defaultTabs, maxTabs
	if f.queue != "" {
		usual, most = defaultQueued, maxQueued
	}
	if f.concurrency == 0 {
		f.concurrency = usual
	}
	if f.out == "-" {
		f.out, f.json = "", true
	}
	switch job := f.job; {
	case len(urls) == 0 && len(f.from) == 0:
		return usage("there is nothing to fetch").Then("Give URLs, or --from FILE.")
	case job.Format != "markdown" && job.Format != "text":
		return usage("there is no --format %q", job.Format).Then("Use markdown or text. For JSON, pass --json.")
	case f.concurrency < 1 || f.concurrency > most:
		return usage("--concurrency is %d", f.concurrency).Then("Use 1 to %d.", most)
	case job.Retries < 0 || job.Retries > runner.MaxRetries:
		return usage("--retries is %d", job.Retries).Then("Use 0 to %d.", runner.MaxRetries)
	case job.Rate != 0 && !(job.Rate >= runner.MinRate && job.Rate <= 1e6):
		return usage("--rate is %v", job.Rate).Then("Use %v or more, or 0 for no limit.", runner.MinRate)
	case f.timeout < time.Millisecond || f.timeout > 10*time.Minute:
		return usage("--timeout is %v", f.timeout).Then("Use a time of up to 10m, such as 45s.")
	case f.queue != "" && f.session != "":
		return usage("a session's cookies are not sent over the queue").Then("Pass --session to each skiff worker instead.")
	}
	f.job.TimeoutMs = int(f.timeout.Milliseconds())
	_, err := records.ParseFields(f.job.Fields)
	return err
}

// options returns what decides the content of this run's records.
func (f *Fetch) options() record.Options {
	options := record.Options{Selector: f.job.Selector, Fields: f.job.Fields, Session: f.session, Media: f.job.Media}
	if !f.job.WantsRecords() {
		options.Format, options.FullPage = f.job.Format, f.job.FullPage
	}
	return options
}

func usage(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidArgument, format, args...)
}
