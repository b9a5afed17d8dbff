package batch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
	"github.com/skiff/skiff/cmd/internal/batch/store"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/tools/crawl"
	"github.com/skiff/skiff/tools/fetch"
)

// Fetch is the command skiff fetch.
type Fetch struct {
	settings
	json bool
}

// Run fetches the URLs, and those that --from names.
func (f *Fetch) Run(ctx context.Context, env Env, urls []string) error {
	if len(urls) == 0 && len(f.from) == 0 {
		return usage("there is nothing to fetch").Then("Give URLs, or --from FILE.")
	}
	asText := len(urls) == 1 && len(f.from) == 0 && f.out == "" && !f.json && !f.job.WantsRecords()
	if err := f.settle(); err != nil {
		return err
	}
	list, err := f.list(ctx, env, urls)
	if err != nil {
		return err
	}
	pages := f.pagesOf(env, list)
	if asText {
		return f.printPage(ctx, env, pages[0])
	}
	listed := make(map[string]int, len(pages))
	for _, p := range pages {
		listed[p.name]++
	}
	nameOf := func(url string) string {
		if listed[url] == 0 {
			return env.shown(url) // it may be from before a secret was bound
		}
		return url
	}
	config := store.Config{
		ID:     func(url string) crawl.ID { return crawl.Hash(nameOf(url)) },
		Covers: func(url string) bool { return listed[nameOf(url)] > 0 },
		PathOf: new(crawl.Scope).Path,
	}
	return f.save(ctx, env, config, func(r *run) error {
		if list.Duplicates > 0 {
			r.report.say("Duplicates skipped: %d.", list.Duplicates)
		}
		return fetching{r, listed}.all(ctx, pages)
	})
}

// fetching is a run of skiff fetch.
type fetching struct {
	*run
	listed map[string]int // how many pages have each name
}

// sharesName reports whether another URL differs from the page's only in its login. A saved record could be that of either.
func (f fetching) sharesName(p page) bool { return f.listed[p.name] > 1 }

func (f fetching) all(ctx context.Context, pages []page) error {
	for _, p := range pages {
		if f.sharesName(p) {
			if err := f.store.Forget(p.name); err != nil {
				return err
			}
		}
	}
	lacking := slices.DeleteFunc(slices.Clone(pages), func(p page) bool { return f.store.Has(p.name) })
	f.report.start(len(pages))
	var good []page
	for _, p := range lacking {
		if p.Err == nil {
			good = append(good, p)
		} else if err := f.keep(p, f.env.badLine(p)); err != nil {
			return err
		}
	}
	if err := f.each(ctx, good, false); err != nil || f.store.Distrusted() == 0 {
		return err
	}
	var again []page
	for _, p := range pages {
		saved, err := f.store.Saved(p.name)
		if err != nil {
			return err
		}
		if saved.Redo {
			again = append(again, p)
		}
	}
	return f.each(ctx, again, true)
}

func (env Env) badLine(p page) record.Record {
	bad := record.Failure(p.name, env.shownError(p.Err))
	bad.Line = p.Line
	return bad
}

func (f fetching) each(ctx context.Context, pages []page, inBrowser bool) error {
	urls, byURL := make([]string, len(pages)), make(map[string]page, len(pages))
	for i, p := range pages {
		urls[i], byURL[p.URL] = p.URL, p
	}
	return runner.Run(ctx, urls, f.width, func(ctx context.Context, url string) error {
		p := byURL[url]
		cannotRedo := f.sharesName(p) && f.job.Render != string(fetch.Never)
		found, err := f.ask(ctx, url, p.name, inBrowser || cannotRedo)
		if err != nil {
			return err
		}
		return f.keep(p, found.Record)
	})
}

func (f fetching) keep(p page, found record.Record) error {
	switch {
	case f.out == "" && found.Trace.Kind == "" && !f.store.Has(p.name): // nothing will replace it
		found.Options = f.options()
		f.report.count(found, 1)
		return f.report.emit(found)
	case f.sharesName(p):
		return f.store.Append(found)
	}
	return f.store.Put(found)
}

// printPage prints the text of one page, and on stderr whatever is wrong with it.
func (f *Fetch) printPage(ctx context.Context, env Env, p page) error {
	if p.Err != nil {
		return env.shownError(p.Err)
	}
	visit, disconnect, err := f.connect(ctx, env)
	if err != nil {
		return err
	}
	defer disconnect()
	job := f.job
	if job.URL = p.URL; job.Render == string(fetch.Auto) {
		job.Render = string(fetch.Always) // no later page could gain from reading this one both ways
	}
	r, err := visit(ctx, job)
	if err != nil {
		return err
	}
	if r = env.named(r, p.name); !r.OK {
		fmt.Fprintf(env.Stderr, "skiff: %s\n%s\n", shell.Harmless(r.Error.Message), r.Error.Next)
		return ErrSomeFailed
	}
	if r.Health != healthy {
		fmt.Fprintf(env.Stderr, "skiff: the page's health is %s: %s\n", r.Health, shell.Harmless(strings.Join(r.HealthReasons, "; ")))
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(env.Stderr, "skiff:", shell.Harmless(note))
	}
	_, err = fmt.Fprintln(env.Stdout, shell.Harmless(strings.TrimRight(r.Text, "\n")))
	return err
}
