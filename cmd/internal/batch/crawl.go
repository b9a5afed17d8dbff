package batch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/store"
	"github.com/skiff/skiff/cmd/internal/heap"
	"github.com/skiff/skiff/tools/crawl"
)

// Crawl is the command skiff crawl.
type Crawl struct {
	settings
	bounds bounds
}

// crawling is a run of skiff crawl. It continues an earlier one by walking the site again, with saved pages read from the store.
type crawling struct {
	*run
	starts, offered []string
	addresses       addresses
	outage          outage

	// Of the present walk:
	scope   *crawl.Scope
	crawl   *crawl.Crawl
	skipped map[string]*tally
}

// A tally counts the links that have no record for one reason.
type tally struct {
	count int
	first string
}

const (
	ledOutside = "Redirects that leave the scope"
	forbidden  = "Links that robots.txt disallows"
	textless   = "Files that cannot be read as text"
)

// skipReason says why a link that gave no page is no failure, or returns "".
func skipReason(r record.Record) string {
	switch {
	case r.Trace.Disallowed:
		return forbidden
	case !r.OK && r.Error != nil && r.Error.Code == fault.Unsupported:
		return textless
	}
	return ""
}

// Run follows the links under the folders of the URLs.
func (c *Crawl) Run(ctx context.Context, env Env, urls []string) error {
	heap.FavourSpeed()
	if len(urls) == 0 && len(c.from) == 0 {
		return usage("there is nothing to crawl").Then("Give a URL, as in skiff crawl https://example.org/docs/ --out docs/.")
	}
	limits, err := c.settleCrawl(c.bounds)
	if err != nil {
		return err
	}
	list, err := c.list(ctx, env, urls)
	if err != nil {
		return err
	}
	w := &crawling{}
	bad, err := w.takeStarts(env, c.pagesOf(env, list), len(urls) > 0)
	if err != nil {
		return err
	}
	config := store.Config{
		ID: crawl.PageID, Covers: func(string) bool { return true }, PathOf: func(url string) string { return w.scope.Path(url) },
	}
	return c.save(ctx, env, config, func(r *run) error {
		w.run = r
		r.report.start(0)
		// A kind of page that loses its trust is read again in the browser, where it may have more links.
		for distrusted := -1; distrusted != r.store.Distrusted(); {
			distrusted = r.store.Distrusted()
			w.scope, _ = c.bounds.scope() // it has been checked
			if err := w.walk(ctx, limits); err != nil {
				return err
			}
		}
		for _, p := range bad {
			if err := r.store.Append(env.badLine(p)); err != nil {
				return err
			}
		}
		w.summarize()
		return nil
	})
}

// takeStarts returns the bad lines of a list. Beside URLs on the command line, a list's pages do not widen the scope.
func (w *crawling) takeStarts(env Env, pages []page, typed bool) (bad []page, err error) {
	for _, p := range pages {
		switch {
		case p.Err != nil && p.Line == 0:
			return nil, env.shownError(p.Err)
		case p.Err != nil:
			bad = append(bad, p)
		case typed && p.Line > 0:
			w.offered = append(w.offered, w.addresses.add(p))
		default:
			w.starts = append(w.starts, w.addresses.add(p))
		}
	}
	return bad, nil
}

func (w *crawling) walk(ctx context.Context, limits crawl.Limits) error {
	w.crawl, w.skipped = crawl.New(w.scope, limits, w.starts...), map[string]*tally{}
	defer w.crawl.Close()
	for _, url := range w.offered {
		w.crawl.Offer(url)
	}
	if err := crawl.Walk(ctx, w.crawl, w.width, w.load, w.keep); err != nil || w.crawl.Waiting() > 0 {
		return err
	}
	// Only its own answer shows that a page is gone.
	for earlier, err := range w.store.Unasked() {
		if err != nil {
			return err
		}
		w.crawl.Check(earlier.URL)
	}
	return crawl.Walk(ctx, w.crawl, w.width, w.load, w.keep)
}

// load returns a saved visit, which is Found, or makes one.
func (w *crawling) load(ctx context.Context, url string) (store.Visit, error) {
	saved, err := w.store.Saved(url)
	isWhole := saved.OnlyLeads || saved.OK && saved.Trace.Links != nil || !saved.OK && saved.URL == url
	if err != nil || saved.Found && isWhole && !saved.Redo {
		return saved, err
	}
	if failure := w.outage.failure(); failure != nil {
		earlier, err := w.store.Earlier(url)
		return store.Visit{Record: earlier.Refreshed(record.Failure(url, failure))}, err
	}
	found, err := w.ask(ctx, w.addresses.of(url), url, saved.Redo)
	if err != nil {
		return found, err
	}
	return found, w.outage.note(found.Record, func(lastGood string) (record.Record, error) {
		job := w.job
		job.URL = w.addresses.of(cmp.Or(lastGood, w.starts[0]))
		return w.visit(ctx, job)
	})
}

// keep tells the crawl of a visit, and saves it as what it turns out to be.
func (w *crawling) keep(link crawl.Link, v store.Visit) error {
	w.report.expect(w.crawl.Size())
	if v.OnlyLeads {
		if !w.crawl.Redirect(link, v.FinalURL) {
			w.skip(ledOutside, link.URL)
		}
		return w.keepRedirect(link, v, v.FinalURL)
	}
	if reason := skipReason(v.Record); reason != "" && !link.IsFirst() {
		w.skip(reason, failureLine(link.URL, v.Error))
		return nil
	}
	outcome := w.crawl.Add(link, pageOf(v.Record))
	if err := w.keepPage(v, outcome); err != nil {
		return err
	}
	if outcome.Outside {
		w.skip(ledOutside, link.URL)
	} else {
		v.Trace.Version = "" // the page has its own note
	}
	return w.keepRedirect(link, v, outcome.URL)
}

func (w *crawling) keepPage(v store.Visit, outcome crawl.Outcome) error {
	id := crawl.PageID(outcome.URL)
	if v.URL = outcome.URL; crawl.PageID(v.FinalURL) == id {
		v.FinalURL = ""
	}
	if outcome.Replaces != 0 { // first, so that the page can have the name of its copy's file
		if err := w.store.MakeCopy(outcome.Replaces, id); err != nil {
			return err
		}
	}
	switch {
	case outcome.Outside || outcome.Repeat:
		return nil
	case outcome.SameAs != 0 && v.Found:
		return w.store.MakeCopy(id, outcome.SameAs)
	case outcome.SameAs != 0:
		return w.store.PutCopy(v.Record, outcome.SameAs)
	case v.Found:
		return nil
	}
	return w.store.Put(v.Record)
}

func (w *crawling) keepRedirect(link crawl.Link, v store.Visit, to string) error {
	if v.Found || crawl.PageID(to) == crawl.PageID(link.URL) {
		return nil
	}
	return w.store.PutRedirect(link.URL, to, v.Trace.Version)
}

func pageOf(r record.Record) crawl.Page {
	links := make([]crawl.Anchor, len(r.Trace.Links))
	for i, url := range r.Trace.Links {
		links[i].URL = url
	}
	fields := strings.ReplaceAll(string(r.Records), `",`, "\n") // a crawl judges by lines what a page adds
	return crawl.Page{
		OK: r.OK, URL: r.FinalURL, Walled: crawl.IsWall(r.Health), Title: r.Title, Text: r.Text + fields,
		Canonical: r.Trace.Canonical, Links: links,
	}
}

func (w *crawling) skip(reason, example string) {
	if w.skipped[reason] == nil {
		w.skipped[reason] = &tally{first: example}
	}
	w.skipped[reason].count++
}

// summarize says what the crawl kept to, and what it left out.
func (w *crawling) summarize() {
	const foldersShown = 3
	folders := w.scope.Folders()
	if more := len(folders) - foldersShown; more > 0 {
		folders = append(folders[:foldersShown], fmt.Sprint(more, " more"))
	}
	w.report.say("Followed links under %s", strings.Join(folders, ", "))
	if stray := w.crawl.Stray(); stray != "" && len(w.starts)+len(w.offered) == 1 {
		w.report.say("The first page links only to pages out of scope, such as %.200s. Start further up, or check the globs.", stray)
	}
	w.report.expect(0)
	if w.crawl.Waiting() > 0 {
		w.report.expect(w.crawl.Size())
		w.report.say("Stopped at --max-pages %d. The same command with a higher limit goes on.", w.crawl.Pages)
	}
	if pages := w.crawl.TooDeep(); pages > 0 {
		w.report.say("Stopped at --depth %d. Pages that link further: %d.", w.crawl.Depth, pages)
	}
	for _, line := range w.crawl.Traps() {
		w.report.say("%s", line)
	}
	for _, reason := range []string{ledOutside, forbidden, textless} {
		if skipped := w.skipped[reason]; skipped != nil {
			w.report.say("%s: %d, such as %.300s", reason, skipped.count, skipped.first)
		}
	}
}
