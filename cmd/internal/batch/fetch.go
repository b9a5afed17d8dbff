// Package batch is skiff fetch and skiff worker: web_fetch for many URLs, with no MCP client.
package batch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/queue"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

// ErrSomeFailed means that every URL has a record, and some say ok:false. The summary has been printed.
var ErrSomeFailed = errors.New("some URLs failed")

// Env is what the commands run in.
type Env struct {
	Client         *call.Client
	Policy         *security.Policy
	Proxy          *url.URL // the browser's, or nil
	Log            *slog.Logger
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Fetch is the command skiff fetch.
type Fetch struct {
	job                         runner.Job // for every URL
	from                        []string
	column, out, session, queue string
	json                        bool
	concurrency                 int
	timeout                     time.Duration
}

type visit func(context.Context, runner.Job) (record.Record, error)

// Run fetches the URLs, and those that --from names.
func (f *Fetch) Run(ctx context.Context, env Env, urls []string) error {
	if err := f.settle(urls); err != nil {
		return err
	}
	list, err := f.list(ctx, env, urls)
	if err != nil {
		return err
	}
	pages := f.pagesOf(env, list)
	if len(urls) == 1 && len(f.from) == 0 && f.out == "" && !f.json && !f.job.WantsRecords() {
		return f.printPage(ctx, env, pages[0])
	}

	report := newReport(pages, list.Duplicates, f.options(), env)
	if f.out == "" {
		return report.finish(ctx, f.fetchAll(ctx, env, pages, report))
	}
	report.path = f.out
	file, err := record.Open(f.out, f.options(), report.addEarlier)
	if err != nil {
		return err
	}
	report.write = file.Add
	err = f.fetchAll(ctx, env, pages, report)
	return report.finish(ctx, cmp.Or(err, file.Close()))
}

// A page is an entry of the list, and the name under which it is recorded.
type page struct {
	urllist.Entry
	name string
}

// pagesOf runs before any page is fetched, since the client then masks what it learns, and names must be the same in every run.
func (f *Fetch) pagesOf(env Env, list *urllist.List) []page {
	pages := make([]page, len(list.Entries))
	for i, entry := range list.Entries {
		pages[i] = page{entry, env.nameOf(entry)}
		if entry.Err == nil && f.queue != "" && env.holdsSecret(entry.URL) {
			pages[i].Err = fault.New(fault.Permission, "the URL holds a bound secret, which is not sent over the queue").
				Then("Fetch it without --queue.")
		}
	}
	return pages
}

func (f *Fetch) list(ctx context.Context, env Env, urls []string) (*urllist.List, error) {
	list := &urllist.List{Policy: env.Policy.URL, Download: env.downloader().list, Column: f.column}
	for _, url := range urls {
		list.Add(url, 0)
	}
	for _, name := range f.from {
		if err := readList(ctx, list, name, env.Stdin); err != nil {
			code, next := fault.InvalidArgument, "Give --from a file, a URL, or - for stdin."
			if known, ok := errors.AsType[*fault.Error](err); ok {
				next = known.Next
			}
			if fault.Is(err, fault.Navigation) || ctx.Err() != nil {
				code = fault.Navigation
			}
			return nil, env.shownError(fault.New(code, "--from %s: %v", name, err).Then("%s", next).Because(err))
		}
	}
	if len(list.Entries) == 0 {
		return nil, usage("there are no URLs in %s", env.shown(strings.Join(f.from, " or "))).Then(urllist.GiveAList)
	}
	return list, nil
}

func readList(ctx context.Context, list *urllist.List, name string, stdin io.Reader) error {
	switch {
	case name == "-":
		return list.Read(ctx, stdin)
	case strings.Contains(name, "://"):
		data, err := list.Download(ctx, name)
		if err != nil {
			return err
		}
		return list.Read(ctx, bytes.NewReader(data))
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return list.Read(ctx, file)
}

func (f *Fetch) fetchAll(ctx context.Context, env Env, pages []page, report *report) error {
	var good []page
	for _, p := range pages {
		switch {
		case !report.lacks(p.name):
		case p.Err == nil:
			good = append(good, p)
		default:
			bad := record.Failure(p.name, env.shownError(p.Err))
			bad.Line = p.Line
			if err := report.add(bad); err != nil {
				return err
			}
		}
	}
	return f.each(ctx, env, good, report.add)
}

// each fetches the pages, here or through the queue, and passes their records to done as they come.
func (f *Fetch) each(ctx context.Context, env Env, pages []page, done func(record.Record) error) error {
	if len(pages) == 0 {
		return nil
	}
	urls, names := make([]string, len(pages)), make(map[string]string, len(pages))
	for i, p := range pages {
		urls[i], names[p.URL] = p.URL, p.name
	}
	run := func(visit visit) error {
		return runner.Run(ctx, urls, f.concurrency, func(ctx context.Context, url string) error {
			job := f.job
			job.URL = url
			r, err := visit(ctx, job)
			if err != nil {
				return err
			}
			return done(env.named(r, names[url]))
		})
	}
	if f.queue == "" {
		fetcher := &toolFetcher{client: env.Client, session: f.session}
		if err := fetcher.check(ctx, f.job); err != nil {
			return err
		}
		robots := &polite.Robots{Get: env.downloader().get}
		return run(runner.NewVisitor(fetcher, robots, &polite.LocalPacer{}, f.concurrency).Visit)
	}
	q, err := queue.Connect(ctx, f.queue, env.Log)
	if err != nil {
		return err
	}
	defer q.Close()
	jobs, err := q.Start(ctx)
	if err != nil {
		return err
	}
	defer jobs.Close()
	return run(jobs.Visit)
}

// printPage prints the text of one page, and on stderr whatever is wrong with it.
func (f *Fetch) printPage(ctx context.Context, env Env, p page) error {
	if p.Err != nil {
		return env.shownError(p.Err)
	}
	return f.each(ctx, env, []page{p}, func(r record.Record) error {
		if !r.OK {
			fmt.Fprintf(env.Stderr, "skiff: %s\n%s\n", shell.Harmless(r.Error.Message), r.Error.Next)
			return ErrSomeFailed
		}
		if r.Health != healthy {
			fmt.Fprintf(env.Stderr, "skiff: the page's health is %s: %s\n", r.Health, shell.Harmless(strings.Join(r.HealthReasons, "; ")))
		}
		for _, note := range r.Notes() {
			fmt.Fprintln(env.Stderr, "skiff:", shell.Harmless(note))
		}
		_, err := fmt.Fprintln(env.Stdout, shell.Harmless(strings.TrimRight(r.Text, "\n")))
		return err
	})
}
