package sites

import (
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/extract/sites"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

type resultOptions struct {
	Limit   int                `json:"limit" default:"10"`
	SaveDir *security.Writable `json:"saveDir"`
}

type searchResult struct {
	Query string `json:"query,omitempty" reply:"echo"`
	listing
	Results []sites.Result `json:"results,omitzero"`
}

// readResults waits for results or a notice. A request for consent ends the wait only if the caller will answer it.
func readResults(ctx context.Context, env *call.Env, orConsent bool) (list sites.ResultList, err error) {
	err = watchSite(ctx, env, layoutPatience, func(shown sites.Page) bool {
		list = shown.Results()
		return list.State != sites.Unrecognised || orConsent && list.ConsentUID != ""
	})
	return list, err
}

// reveal asks Google for the addresses that its links hide.
func reveal(ctx context.Context, env *call.Env, results []sites.Result) error {
	var links []string
	for _, result := range results {
		if result.Opaque {
			links = append(links, result.URL)
		}
	}
	if len(links) == 0 {
		return nil
	}
	targets, err := query.Redirects(ctx, env.Reader, links)
	hidden := 0
	for i, result := range results {
		if target := targets[result.URL]; strings.HasPrefix(target, "http") {
			results[i].URL = target
		} else if result.Opaque {
			hidden++
		}
	}
	if hidden > 0 {
		env.Warn("Google did not say where %d of its links lead. browser_goto and web_fetch follow them.", hidden)
	}
	return err
}

func (o resultOptions) present(ctx context.Context, env *call.Env, list sites.ResultList) (result searchResult, err error) {
	if err := reveal(ctx, env, list.Results[:min(len(list.Results), max(o.Limit, 1))]); err != nil {
		return result, err
	}
	switch {
	case list.State == sites.Listed:
		result.Results, result.listing, err = listEntries(list.Results, o.Limit, o.SaveDir)
	case list.State == sites.Blocked:
		result.listing = listing{Blocked: new(true), Message: blockedMessage}
	case list.ConsentUID != "":
		err = fault.New(fault.NotActionable, "the page asks for consent, and shows no results").
			Then("Click %s to give it, then call search_extract_google.", list.ConsentUID)
	default:
		err = unrecognised("Google's search results")
	}
	return result, err
}

type extractGoogleArgs struct {
	resultOptions
	call.OnTab
}

var extractGoogle = call.Tool[extractGoogleArgs, searchResult]{
	Name:    "search.extract_google",
	Summary: "Read the open Google results.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{"limit":5}`,
	Run: func(ctx context.Context, env *call.Env, a extractGoogleArgs) (searchResult, error) {
		list, err := readResults(ctx, env, false)
		if err != nil {
			return searchResult{}, err
		}
		return a.present(ctx, env, list)
	},
}

type searchGoogleArgs struct {
	Query string `json:"query" arg:"required"`
	resultOptions
}

var searchGoogle = call.Tool[searchGoogleArgs, searchResult]{
	Name:    "search.google",
	Summary: "Search Google in this tab.",
	Effect:  call.ChangesPage,
	Tab:     call.NavigatedTab,
	Example: `{"query":"tide tables"}`,
	Run: func(ctx context.Context, env *call.Env, a searchGoogleArgs) (searchResult, error) {
		if strings.TrimSpace(a.Query) == "" {
			return searchResult{}, fault.New(fault.InvalidArgument, "the query is empty").Then("Pass the words to search for.")
		}
		if _, err := openAddress(ctx, env, sites.SearchURL(env.Settings.SearchURL, a.Query)); err != nil {
			return searchResult{}, err
		}
		list, err := readResults(ctx, env, true)
		if err == nil && list.ConsentUID != "" {
			if _, err = action.Click(ctx, env.Reader, locate.Locator{UID: list.ConsentUID}, action.Press{}, action.Options{}); err == nil {
				env.Warn("The site's consent notice was answered.")
				list, err = readResults(ctx, env, false)
			}
		}
		if err != nil {
			return searchResult{}, err
		}
		result, err := a.present(ctx, env, list)
		result.Query = a.Query
		return result, err
	},
}
