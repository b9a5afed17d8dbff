package batch

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"

	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/tools/crawl"
	"github.com/skiff/skiff/tools/crawl/polite"
)

// Map is the command skiff map.
type Map struct {
	settings
	bounds bounds
	query  string
	json   bool
}

// Run prints the pages under the folder of a URL.
func (m *Map) Run(ctx context.Context, env Env, urls []string) error {
	if len(urls) != 1 {
		return usage("skiff map takes one URL").Then("Give one, as in skiff map https://example.org/docs/.")
	}
	site, err := m.find(ctx, env, urls)
	if err != nil {
		return err
	}
	for _, omission := range site.Omitted {
		fmt.Fprintln(env.Stderr, shell.Harmless(fmt.Sprintf("skiff: Omitted: %s. %s", omission.What, omission.Next)))
	}
	pages := site.Pages
	if m.query != "" {
		if pages = site.Best(m.query); len(pages) == 0 {
			fmt.Fprintf(env.Stderr, "skiff: No title or address among %d pages matches.\n", len(site.Pages))
		}
	}
	for i, page := range pages {
		pages[i].URL = env.shown(page.URL)
	}
	out := bufio.NewWriter(env.Stdout)
	if m.json {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(struct { // Flush reports a failed write
			Pages []crawl.Entry `json:"pages"`
		}{append([]crawl.Entry{}, pages...)})
		return out.Flush()
	}
	for _, page := range pages {
		fmt.Fprintln(out, shell.Harmless(page.URL))
	}
	return out.Flush()
}

func (m *Map) find(ctx context.Context, env Env, urls []string) (crawl.Map, error) {
	limits, err := m.settleCrawl(m.bounds)
	if err != nil {
		return crawl.Map{}, err
	}
	list, err := m.list(ctx, env, urls)
	if err != nil {
		return crawl.Map{}, err
	}
	start := m.pagesOf(env, list)[0]
	if start.Err != nil {
		return crawl.Map{}, env.shownError(start.Err)
	}
	visit, disconnect, err := m.connect(ctx, env)
	if err != nil {
		return crawl.Map{}, err
	}
	defer disconnect()
	var known addresses
	read := func(ctx context.Context, url string) (crawl.Reading, error) {
		job := m.job
		job.URL = known.of(url)
		r, err := visit(ctx, job)
		r = env.named(r, url)
		return crawl.Reading{Page: pageOf(r), Status: r.HTTPStatus, Err: r.Error}, err
	}
	scope, _ := m.bounds.scope() // it has been checked
	limits.InOrder = true
	return crawl.Mapper{
		Scope: scope, Limits: limits, Width: m.width, More: "Raise --max-pages, or try again later.",
		Policy: env.Policy.URL, Get: env.get(), Robots: &polite.Robots{Get: env.get()}, Read: read,
	}.Run(ctx, known.add(start))
}
