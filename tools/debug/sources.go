package debug

import (
	"context"
	"regexp"

	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

const (
	pageOfSources = 50
	pageOfMatches = 20
	longestQuery  = 2000
)

// amongSources is embedded by tools that go through a tab's sources.
type amongSources struct {
	URL    string `json:"url" desc:"Only addresses that hold this"`
	Offset int    `json:"offset" clamp:"0,100000"`
	call.OnTab
}

type sourcesResult struct {
	Count      int                   `json:"count"`
	NextOffset int                   `json:"nextOffset,omitempty"`
	Edits      []traffic.PatchStatus `json:"edits,omitempty"`
}

var listSources = call.Tool[amongSources, sourcesResult]{
	Name:     "debugger.list_sources",
	Aliases:  []string{"debugger.list_scripts"},
	Summary:  "List the scripts and stylesheets of every frame, and the edits in force.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"url":"cart"}`,
	Run: func(ctx context.Context, env *call.Env, a amongSources) (sourcesResult, error) {
		all, err := env.Page.Debugger.Sources(ctx, a.URL, env.Mask)
		shown, next := budget.PageList(all, a.Offset, pageOfSources)
		for _, source := range shown {
			env.Text(source.String())
		}
		return sourcesResult{len(all), next, env.Browser.Traffic().Patches()}, err
	},
}

type searchSourcesArgs struct {
	Query string `json:"query" arg:"required"`
	Regex bool   `json:"regex"`
	amongSources
}

var searchSources = call.Tool[searchSourcesArgs, sourcesResult]{
	Name:     "debugger.search_sources",
	Aliases:  []string{"debugger.search_scripts"},
	Summary:  "Find text in the page's scripts and stylesheets, with its line and column.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"query":"applyCoupon"}`,
	Run: func(ctx context.Context, env *call.Env, a searchSourcesArgs) (result sourcesResult, err error) {
		if a.Query == "" || len(a.Query) > longestQuery {
			return result, fault.New(fault.InvalidArgument, "the query must have 1 to %d bytes", longestQuery).
				Then("Pass a short piece of the code.")
		}
		if !a.Regex {
			a.Query = regexp.QuoteMeta(a.Query)
		}
		pattern, err := regexp.Compile(a.Query)
		if err != nil {
			return result, fault.New(fault.InvalidArgument, "the query cannot be used: %v", err).Then("Use RE2 syntax, or leave regex off.")
		}
		sources, err := env.Page.Debugger.Sources(ctx, a.URL, env.Mask)
		if err != nil {
			return result, err
		}
		report, count, more, err := debugger.Search(ctx, sources, pattern, a.Offset, pageOfMatches, env.Mask)
		env.Text(report)
		if result.Count = count; more {
			result.NextOffset = a.Offset + count
		}
		return result, err
	},
}

type readSourceArgs struct {
	Source string `json:"source" arg:"required" alias:"url,script" desc:"Id, address, part of one, or a file of a source map"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Lines  int    `json:"lines" default:"80" clamp:"1,2000"`
	call.OnTab
}

type readSourceResult struct {
	Source   string             `json:"source"`
	LastLine int                `json:"lastLine"`
	Next     *debugger.Position `json:"continueAt,omitempty"`
}

var readSource = call.Tool[readSourceArgs, readSourceResult]{
	Name:     "debugger.read_source",
	Summary:  "Read a script or stylesheet from a line and column on.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"source":"cart.js","line":40}`,
	Run: func(ctx context.Context, env *call.Env, a readSourceArgs) (result readSourceResult, err error) {
		from := debugger.Position{Line: a.Line, Column: a.Column}
		name, text, err := sourceText(ctx, env, a.Source, from)
		if err != nil {
			return result, err
		}
		lines, next := text.Lines(from, a.Lines, page.OutlineBudget(env, budget.Low, 0))
		env.Text(lines)
		return readSourceResult{name, text.End().Line, next}, nil
	},
}

// sourceText returns the file of a source map that a name means, or else the script or sheet that holds a position.
func sourceText(ctx context.Context, env *call.Env, name string, at debugger.Position) (string, debugger.Text, error) {
	mapper := env.Page.Mapper()
	defer page.WarnOfMaps(env, mapper)
	original, err := env.Page.Debugger.FindOriginal(ctx, mapper, name, env.Mask)
	if err != nil {
		return "", debugger.Text{}, err
	}
	if original != nil {
		text, err := original.Read(env.Mask)
		return original.Name, text, err
	}
	file, err := env.Page.Debugger.Find(ctx, name, env.Mask)
	if err != nil {
		return "", debugger.Text{}, err
	}
	source := file.At(at)
	text, err := source.Read(ctx, env.Mask)
	return source.ID(), text, err
}
