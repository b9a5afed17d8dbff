// Package batch is skiff fetch, crawl, map and worker: web_fetch for many URLs, with no MCP client.
package batch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/skiff/skiff/cmd/internal/batch/queue"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/cmd/internal/batch/store"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/fetch"
	"github.com/skiff/skiff/tools/sessions"
)

// ErrSomeFailed means that every URL has a record, and some say ok:false. The summary has been printed.
var ErrSomeFailed = errors.New("some URLs failed")

// Env is what the commands run in.
type Env struct {
	Client         *call.Client
	Policy         *security.Policy
	Log            *slog.Logger
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A visit turns a job into its record. An error is no fault of the URL, and stops the run.
type visit func(context.Context, runner.Job) (record.Record, error)

// connect returns the way to visit pages, here or through the queue. No browser starts before a page needs one.
func (s *settings) connect(ctx context.Context, env Env) (_ visit, disconnect func(), _ error) {
	if s.queue != "" {
		q, err := queue.Connect(ctx, s.queue, env.Log)
		if err != nil {
			return nil, nil, err
		}
		jobs, err := q.Start(ctx)
		if err != nil {
			q.Close()
			return nil, nil, err
		}
		return jobs.Visit, func() { jobs.Close(); q.Close() }, nil
	}
	fetcher := &toolFetcher{client: env.Client, session: s.session, tabs: s.concurrency}
	visitor := runner.NewVisitor(fetcher, &polite.Robots{Get: env.get()}, &polite.LocalPacer{}, s.width)
	check := sync.OnceValue(func() error {
		switch {
		case s.job.WantsRecords() || !s.refresh && s.job.Render != string(fetch.Never):
			return fetcher.check(ctx, s.job)
		case s.session != "":
			_, err := sessions.Store{Dir: env.Client.Config().Settings.Sessions, Policy: env.Policy}.Load(s.session)
			return err
		}
		return nil
	})
	return func(ctx context.Context, job runner.Job) (record.Record, error) {
		if err := check(); err != nil {
			return record.Record{}, err
		}
		return visitor.Visit(ctx, job)
	}, func() {}, nil
}

// A run is one skiff fetch or skiff crawl that saves its pages.
type run struct {
	*settings
	env    Env
	visit  visit
	store  *store.Store
	report *report
}

// save does work with the output open, and ends with the summary. Records that
// are bound for stdout wait in a temporary file for as long as they may be replaced.
func (s *settings) save(ctx context.Context, env Env, config store.Config, work func(*run) error) error {
	r := &run{settings: s, env: env, report: newReport(env, s.out)}
	config.Path, config.Options, config.Refresh, config.Count = s.out, s.options(), s.refresh, r.report.count
	if s.out == "" {
		dir, err := os.MkdirTemp("", "skiff-records-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		config.Path = filepath.Join(dir, "records.jsonl")
	}
	var err error
	if r.store, err = store.Open(config); err != nil {
		return err
	}
	var disconnect func()
	if r.visit, disconnect, err = s.connect(ctx, env); err == nil {
		err = work(r)
		disconnect()
	}
	if s.out == "" {
		err = cmp.Or(err, r.printSaved())
	}
	if index := r.store.Index(); index != "" && err == nil {
		r.report.say("The index is %s.", filepath.Join(s.out, index))
	}
	return r.report.finish(ctx, cmp.Or(err, r.store.Close(err == nil)))
}

func (r *run) printSaved() error {
	for found, err := range r.store.Records() {
		if err == nil {
			err = r.report.emit(found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ask fetches the page at url, which is recorded under name. In a refresh, it asks whether the page has changed.
func (r *run) ask(ctx context.Context, url, name string, inBrowser bool) (store.Visit, error) {
	earlier, err := r.store.Earlier(name)
	if err != nil {
		return store.Visit{}, err
	}
	job := r.job
	job.URL = url
	if inBrowser {
		job.Render = string(fetch.Always)
	}
	if lacksLinks := job.Links && earlier.Trace.Links == nil && !earlier.OnlyLeads; !lacksLinks && !earlier.Redo && !inBrowser {
		job.Since = earlier.Trace.Version
	}
	got, err := r.visit(ctx, job)
	if err == nil && got.Trace.Redo != "" {
		err = r.store.Distrust(got.Trace.Redo)
	}
	if err != nil {
		return store.Visit{}, err
	}
	found := earlier.Refreshed(r.env.named(got, name))
	if !inBrowser && got.OK && r.store.Distrusts(found.Trace.Kind) {
		return r.ask(ctx, url, name, true)
	}
	return store.Visit{Record: found, OnlyLeads: earlier.OnlyLeads && got.Trace.NotModified}, nil
}
