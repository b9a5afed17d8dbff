// Package sites declares the tools for Google Forms, Google Search and Indeed.
package sites

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/extract/sites"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// Listings is a family of tools.
var Listings = call.NewFamily("Indeed and Google Search", extractIndeed, indeedNextPage, searchGoogle, extractGoogle)

const (
	// layoutPatience is how long a loaded page may take to draw something that an extractor knows.
	layoutPatience = 3 * time.Second
	longestStem    = 80
)

// watchSite hands the page to enough, again after each change, until it returns true or the patience runs out.
func watchSite(ctx context.Context, env *call.Env, patience time.Duration, enough func(sites.Page) bool) error {
	return query.WatchMarkup(ctx, env.Reader, patience, func(m query.Markup) bool { return enough(sites.Parse(m.URL, m.HTML)) })
}

func unrecognised(what string) error {
	return fault.New(fault.NotFound, "the page is not recognised as %s", what).
		Then("Check the tab's address. If it is right, the layout has changed: use browser_take_snapshot.")
}

// listing is embedded in the result of an extractor.
type listing struct {
	Count        *int        `json:"count,omitempty"`
	Total        int         `json:"total,omitempty"` // if the limit left some out
	Saved        *savedFiles `json:"saved,omitempty"`
	Blocked      *bool       `json:"blocked,omitempty"`
	AuthRequired *bool       `json:"authRequired,omitempty"`
	Message      string      `json:"message,omitempty"`
}

type savedFiles struct {
	Dir   string   `json:"dir"`
	Files []string `json:"files"`
}

const blockedMessage = "The site blocks this browser. Ask the user to pass its check in a visible window."

// listEntries returns the first entries, never nil, and saves them if there is a folder.
func listEntries[E interface{ File() (stem, text string) }](entries []E, limit int, dir *security.Writable) ([]E, listing, error) {
	kept := append([]E{}, entries[:min(len(entries), max(limit, 1))]...)
	summary := listing{Count: new(len(kept))}
	if len(kept) < len(entries) {
		summary.Total = len(entries)
	}
	if dir == nil {
		return kept, summary, nil
	}
	summary.Saved = &savedFiles{Dir: dir.Path(), Files: []string{}}
	unsafe, uses := regexp.MustCompile(`[<>:"/\\|?*]+`), map[string]int{}
	for _, entry := range kept {
		stem, text := entry.File()
		stem = fmt.Sprintf("%.*s", longestStem, unsafe.ReplaceAllString(stem, "_"))
		if uses[stem]++; uses[stem] > 1 {
			stem = fmt.Sprintf("%s-%d", stem, uses[stem])
		}
		path, err := dir.Add(stem+".txt", strings.NewReader(strings.TrimSpace(text)+"\n"), security.Ordinary)
		if err != nil {
			return nil, listing{}, err
		}
		summary.Saved.Files = append(summary.Saved.Files, path)
	}
	return kept, summary, nil
}

// openAddress loads an address that a tool made, which has yet to pass the policy, and reports no outline.
func openAddress(ctx context.Context, env *call.Env, address string) (action.Outcome, error) {
	allowed, err := env.Policy.URL(address)
	if err != nil {
		return action.Outcome{}, err
	}
	return action.Navigate(ctx, env.Reader, allowed, action.NavigateOptions{Until: cdpx.Parsed})
}
