package crawl

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/fetch"
)

const (
	// toolPatience is for each of the first page, the lists and the links, so that a call ends in time.
	toolPatience     = 15 * time.Second
	toolReads        = 300
	readsBesideLists = 50
	pagesInReply     = 100
)

// Tools is a family of tools.
var Tools = call.NewFamily("Mapping", mapTool)

type mapArgs struct {
	URL    call.URL `json:"url" arg:"required"`
	Query  string   `json:"query"`
	Offset int      `json:"offset"`
}

type mapResult struct {
	Total      int              `json:"total"`
	Pages      []Entry          `json:"pages"`
	NextOffset int              `json:"nextOffset,omitzero"`
	Omitted    []fault.Omission `json:"omitted,omitempty"`
}

var mapTool = call.Tool[mapArgs, mapResult]{
	Name:     "web.map",
	Summary:  "List a site's pages under url, or those that match query.",
	Effect:   call.Reads,
	Paged:    "pages",
	Example:  `{"url":"https://example.org/docs/","query":"install"}`,
	Deadline: func(mapArgs) time.Duration { return 3*toolPatience + 5*time.Second },
	Run: func(ctx context.Context, env *call.Env, a mapArgs) (mapResult, error) {
		site, err := mapOrRecall(env.ReturnsData(ctx), env, a)
		if err != nil {
			return mapResult{}, err
		}
		pages := site.Pages
		if a.Query != "" {
			if pages = site.Best(a.Query); len(pages) == 0 {
				env.Warn("No title or address among %d pages matches. Try other words, or no query.", len(site.Pages))
			}
		}
		page, next := budget.PageList(pages, a.Offset, pagesInReply)
		return mapResult{Total: len(pages), Pages: append([]Entry{}, page...), NextOffset: next, Omitted: site.Omitted}, nil
	},
}

// keptMap is a client's latest map, in which an offset counts.
type keptMap struct {
	url call.URL
	Map
}

func mapOrRecall(ctx context.Context, env *call.Env, a mapArgs) (Map, error) {
	latest := call.Kept(env, func() *atomic.Pointer[keptMap] { return new(atomic.Pointer[keptMap]) })
	if a.Offset > 0 {
		if kept := latest.Load(); kept != nil && kept.url == a.URL {
			return kept.Map, nil
		}
		env.Warn("The site was mapped afresh, so the offset fits only if it has not changed.")
	}
	scope, _ := NewScope(nil, nil) // there is no glob to refuse
	get := polite.Through(env.Pool)
	reader := &toolReader{env: env, robots: &polite.Robots{Get: get}}
	site, err := Mapper{
		Scope: scope, Limits: Limits{Depth: -1, Pages: toolReads, InOrder: true}, BesideLists: readsBesideLists,
		Width: polite.InFlight, Patience: toolPatience, More: "Call web_map on a folder further down, or read a contents page with web_fetch.",
		Policy: env.Policy.URL, Get: get, Robots: reader.robots, Read: reader.read,
	}.Run(ctx, string(a.URL))
	if err == nil {
		latest.Store(&keptMap{a.URL, site})
	}
	return site, err
}

// toolReader reads pages through web_fetch. The first is the one that was asked for, and the others are up to robots.txt.
type toolReader struct {
	env     *call.Env
	robots  *polite.Robots
	pacer   polite.LocalPacer
	started atomic.Bool
}

func (r *toolReader) read(ctx context.Context, url string) (Reading, error) {
	if r.started.Swap(true) {
		if err := r.awaitTurn(ctx, url); err != nil {
			return Reading{Err: fault.New(fault.Permission, "%v", err).Then("Read a page that you need with web_fetch.")}, ctx.Err()
		}
	}
	reply := fetch.Tool.Call(ctx, r.env, fetch.Args{
		URL: call.URL(url), TimeoutMs: int(toolPatience.Milliseconds()), Render: fetch.Auto, Links: true,
		BlockMedia: true, Whole: true, ReuseTab: true,
	})
	got := reply.Result()
	switch {
	case reply.Err != nil:
		return Reading{Err: reply.Err}, ctx.Err()
	case got.HTTPStatus >= http.StatusBadRequest:
		failure := fault.New(fault.Navigation, "%.200s answered HTTP %d", url, got.HTTPStatus).Then("Check the address, or try again later.")
		return Reading{Status: got.HTTPStatus, Err: failure}, nil
	}
	return Reading{Page: Page{
		OK: true, URL: got.URL, Walled: IsWall(string(got.Health)), Title: got.Title, Text: reply.Text,
		Canonical: got.Canonical, Links: got.Links,
	}}, nil
}

func (r *toolReader) awaitTurn(ctx context.Context, url string) error {
	origin, path, _ := security.SplitURL(url) // a crawl has only web addresses
	if security.IsLoopback(origin.Host) {
		return nil
	}
	delay, err := r.robots.Check(ctx, origin.String(), path)
	for err == nil {
		wait, _ := r.pacer.Take(ctx, origin.Host, delay) // a local pacer cannot fail
		if wait == 0 {
			break
		}
		err = await.Sleep(ctx, wait)
	}
	return err
}
