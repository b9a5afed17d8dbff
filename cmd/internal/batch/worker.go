package batch

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/cmd/internal/batch/queue"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

// Worker is the command skiff worker.
type Worker struct {
	queue, session string
	tabs           int
}

// Run fetches URLs from the queue until ctx ends.
func (w *Worker) Run(ctx context.Context, env Env, args []string) error {
	switch {
	case len(args) > 0:
		return usage("a worker takes its URLs from the queue").Then("Pass them to skiff fetch --queue or skiff crawl --queue.")
	case w.queue == "":
		return usage("a worker needs a queue").Then("Pass one, as in --queue nats://127.0.0.1:4222.")
	case w.tabs < 1 || w.tabs > maxTabs:
		return usage("--concurrency is %d", w.tabs).Then("Use 1 to %d.", maxTabs)
	}
	q, err := queue.Connect(ctx, w.queue, env.Log)
	if err != nil {
		return err
	}
	defer q.Close()
	fetcher := &toolFetcher{client: env.Client, session: w.session, tabs: w.tabs}
	if err := fetcher.check(ctx, runner.Job{}); err != nil {
		return err
	}
	visitor := runner.NewVisitor(fetcher, &polite.Robots{Get: env.get()}, q, w.tabs)

	env.Log.Info("waiting for URLs", "tabs", w.tabs)
	var done atomic.Int64
	err = q.Work(ctx, w.tabs, func(ctx context.Context, job runner.Job) (record.Record, time.Duration, error) {
		// This machine's policy holds, whoever sent the job.
		if _, err := urllist.Check(job.URL, env.Policy.URL); err != nil {
			return env.named(record.Failure(job.URL, err), env.shown(job.URL)), 0, nil
		}
		r, wait, err := visitor.VisitIfDue(ctx, job)
		if err == nil && wait == 0 {
			done.Add(1)
		}
		return env.named(r, env.shown(job.URL)), wait, err
	})
	env.Log.Info("stopped", "urls", done.Load())
	if ctx.Err() != nil {
		return nil // a signal is how a worker ends
	}
	return err
}
