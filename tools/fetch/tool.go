package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/tools/call"
)

// usualTabs is how many pages the browser reads at once, when more than that are fetched.
const usualTabs = 4

// Tools is a family of tools.
var Tools = call.NewFamily("Fetching", Tool)

// Args are for Tool.
type Args struct {
	URL       call.URL `json:"url" arg:"required"`
	Query     string   `json:"query" desc:"Only matching sections"`
	Format    Format   `json:"format" enum:"markdown,text" default:"markdown"`
	MaxChars  int      `json:"maxChars" default:"20000" clamp:"1,2000000"`
	Offset    int      `json:"offset"`
	FullPage  bool     `json:"fullPage" desc:"Keep an article's comments and surroundings" arg:"rare"`
	Session   string   `json:"session" desc:"Saved session's name or file" arg:"rare"`
	TimeoutMs int      `json:"timeoutMs" default:"30000" clamp:"100,600000" arg:"rare"`

	// For batches.
	BlockMedia bool            `json:"blockMedia" arg:"hidden"` // load no images, fonts or media
	Whole      bool            `json:"whole" arg:"hidden"`      // no paging, short of the ceiling
	ReuseTab   bool            `json:"reuseTab" arg:"hidden"`   // reset a tab in place of opening one
	Selector   string          `json:"selector" arg:"hidden"`   // with Fields as in browser.extract, for records in place of text
	Fields     json.RawMessage `json:"fields" arg:"hidden"`
	Tabs       int             `json:"tabs" clamp:"0,64" arg:"hidden"` // these five are as in Request
	Render     Render          `json:"render" enum:"auto,always,never" arg:"hidden"`
	Links      bool            `json:"links" arg:"hidden"`
	Run        string          `json:"run" arg:"hidden"`
	Since      string          `json:"since" arg:"hidden"`
}

// Result is what Tool says of a page beside its text.
type Result struct {
	About
	Trail
	Records    json.RawMessage `json:"records,omitzero"` // as written, since their order counts
	TotalChars int             `json:"totalChars,omitzero"`
	NextOffset int             `json:"nextOffset,omitzero"`
}

// Tool is web_fetch.
var Tool = call.Tool[Args, Result]{
	Name:     "web.fetch",
	Summary:  "Read a URL (page, PDF or text) as Markdown, with a citation. Leaves your tabs alone.",
	Effect:   call.Reads,
	Core:     true,
	Paged:    budget.TextBlock,
	Example:  `{"url":"https://example.org/"}`,
	Deadline: func(a Args) time.Duration { return call.Milliseconds(a.TimeoutMs) + pdf.MaxTime },
	Run: func(ctx context.Context, env *call.Env, a Args) (Result, error) {
		ctx = env.ReturnsData(ctx)
		key := Key{URL: string(a.URL), Session: a.Session, Query: strings.TrimSpace(a.Query), Format: a.Format, FullPage: a.FullPage}
		if key.Query != "" {
			key.Format = Markdown // which has the headings
		}
		document, err := fetchOrRecall(ctx, env, key, a)
		if err != nil {
			return Result{}, err
		}
		fetched := Result{About: document.About, Trail: document.Trail}
		if document.Records != nil {
			fetched.Records, _ = jsonv2.Marshal(document.Records) // strings always encode
		}
		if a.Whole {
			env.Text(document.Text)
			return fetched, nil
		}
		if a.Offset > len(document.Text) {
			return fetched, fault.New(fault.InvalidArgument, "offset %d is past the end of the text, at %d", a.Offset, len(document.Text)).
				Then("Pass the nextOffset of the previous reply, or none.")
		}
		text, next := budget.PageLines(document.Text, a.Offset, min(a.MaxChars, env.Room()))
		env.Text(text)
		if next > 0 {
			fetched.TotalChars, fetched.NextOffset = len(document.Text), next
			cacheOf(env).Put(key, document)
		}
		return fetched, nil
	},
}

// fetchOrRecall fetches afresh for a first page. A later one continues the same text.
func fetchOrRecall(ctx context.Context, env *call.Env, key Key, a Args) (*Document, error) {
	if a.Offset > 0 {
		if document := cacheOf(env).Get(key); document != nil {
			return document, nil
		}
		env.Warn("The page was fetched afresh, so the offset fits only if it has not changed.")
	}
	request := Request{
		Key: key, Limit: call.Milliseconds(a.TimeoutMs), Lean: a.BlockMedia, Reuse: a.ReuseTab, Tabs: a.Tabs,
		Render: a.Render, Links: a.Links, Run: a.Run, Since: a.Since,
	}
	if a.Render == Auto {
		request.Tabs = cmp.Or(a.Tabs, usualTabs)
	}
	if a.Selector != "" || len(a.Fields) > 0 {
		fields, err := records.ParseFields(string(a.Fields))
		if err != nil {
			return nil, err
		}
		request.Records = &scrape.Request{Selector: a.Selector, Fields: fields}
	}
	fetcher := Fetcher{Pool: env.Pool, Policy: env.Policy, PDF: env.Settings.PDF, Sessions: env.Settings.Sessions}
	fetcher.Keyring = env.Browser.Keyring()
	fetcher.Kinds = call.Kept(env, func() *Runs { return new(Runs) }).Of(a.Run)
	document, err := fetcher.Fetch(ctx, request)
	if err != nil {
		return nil, err
	}
	document.Text = env.Mask(document.Text)
	if key.Query != "" && document.HTTPStatus < http.StatusBadRequest {
		document.narrow(key.Query)
	}
	cacheOf(env).Forget(key)
	for _, warning := range document.Warnings {
		env.Warn("%s", warning)
	}
	return document, nil
}

// cacheOf returns the pages that the client is part of the way through.
func cacheOf(env *call.Env) *Cache {
	return call.Kept(env, func() *Cache { return new(Cache) })
}
