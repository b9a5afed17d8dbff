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
	"github.com/skiff/skiff/cmd/internal/batch/polite"
	"github.com/skiff/skiff/cmd/internal/batch/queue"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/cmd/internal/batch/urllist"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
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
	if len(urls) == 1 && len(f.from) == 0 && f.out == "" && !f.json && !f.job.WantsRecords() {
		return f.printPage(ctx, env, list.Entries[0])
	}

	report := newReport(list, env.Stdout, env.Stderr)
	if f.out == "" {
		return report.finish(ctx, f.fetchAll(ctx, env, list, report))
	}
	file, err := record.Open(f.out, report.addEarlier)
	if err != nil {
		return err
	}
	report.out, report.path = file, f.out
	err = f.fetchAll(ctx, env, list, report)
	return report.finish(ctx, cmp.Or(err, file.Close()))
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
			return nil, fault.New(code, "--from %s: %v", name, err).Then("%s", next).Because(err)
		}
	}
	if len(list.Entries) == 0 {
		return nil, usage("there are no URLs in %s", strings.Join(f.from, " or ")).Then("Give a sitemap, a CSV file, or one URL a line.")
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

func (f *Fetch) fetchAll(ctx context.Context, env Env, list *urllist.List, report *report) error {
	var urls []string
	for _, entry := range list.Entries {
		switch {
		case !report.lacks(entry.URL):
		case entry.Err == nil:
			urls = append(urls, entry.URL)
		default:
			bad := record.Failure(entry.URL, entry.Err)
			bad.Line = entry.Line
			if err := report.add(bad); err != nil {
				return err
			}
		}
	}
	return f.each(ctx, env, urls, report.add)
}

// each fetches the URLs, here or through the queue, and passes their records to done as they come.
func (f *Fetch) each(ctx context.Context, env Env, urls []string, done func(record.Record) error) error {
	if len(urls) == 0 {
		return nil
	}
	run := func(visit visit) error {
		return runner.Run(ctx, urls, f.concurrency, func(ctx context.Context, url string) error {
			job := f.job
			job.URL = url
			r, err := visit(ctx, job)
			if err != nil {
				return err
			}
			return done(r)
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
func (f *Fetch) printPage(ctx context.Context, env Env, entry urllist.Entry) error {
	if entry.Err != nil {
		return entry.Err
	}
	return f.each(ctx, env, []string{entry.URL}, func(r record.Record) error {
		if !r.OK {
			fmt.Fprintf(env.Stderr, "skiff: %s\n%s\n", shell.Harmless(r.Error.Message), r.Error.Next)
			return ErrSomeFailed
		}
		if r.Health != healthy {
			fmt.Fprintf(env.Stderr, "skiff: the page's health is %s: %s\n", r.Health, shell.Harmless(strings.Join(r.HealthReasons, "; ")))
		}
		for _, warning := range r.Warnings {
			fmt.Fprintln(env.Stderr, "skiff:", shell.Harmless(warning))
		}
		_, err := fmt.Fprintln(env.Stdout, shell.Harmless(strings.TrimRight(r.Text, "\n")))
		return err
	})
}
