// Package read declares the tools that show a page or take data from it.
package read

import (
	"cmp"
	"context"
	"slices"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// Snapshots is a family of tools.
var Snapshots = call.NewFamily("Seeing a page", TakeSnapshot, snapshot, Screenshot, resize)

// detailed is embedded by the tools that a capture profile sizes.
type detailed struct {
	Detail budget.Detail `json:"detail" enum:"low,high" default:"low" arg:"rare"`
}

// profileEcho is embedded in their results.
type profileEcho struct {
	Detail  budget.Detail  `json:"detail" reply:"echo"`
	Profile budget.Profile `json:"profile" reply:"echo"`
}

func (d detailed) echo(env *call.Env) profileEcho {
	return profileEcho{d.Detail, env.Capture().Profile}
}

// TakeSnapshotArgs are for TakeSnapshot.
type TakeSnapshotArgs struct {
	Query      string `json:"query" arg:"operand" desc:"Only matches, with their rows"`
	UID        string `json:"uid" desc:"Only this subtree"`
	Offset     int    `json:"offset" clamp:"0,1000000000"`
	MaxChars   int    `json:"maxChars"`
	URLs       bool   `json:"urls"`
	Format     string `json:"format" enum:"outline,json" arg:"rare"`
	Selector   string `json:"selector" arg:"unlisted" desc:"In place of uid"`
	Regex      string `json:"regex" arg:"unlisted" desc:"In place of query"`
	MaxMatches int    `json:"maxMatches" clamp:"0,1000000" arg:"unlisted"`
	Boxes      bool   `json:"boxes" arg:"unlisted" desc:"Adds x, y, width and height in the viewport for each uid"`
	detailed
	InterestingOnly *bool `json:"interestingOnly" arg:"rare"`
	InteractiveOnly *bool `json:"interactiveOnly" arg:"rare"`
	VisibleOnly     *bool `json:"visibleOnly" arg:"rare"`
	MaxDepth        *int  `json:"maxDepth" clamp:"1,64" arg:"rare"`
	MaxNodes        *int  `json:"maxNodes" clamp:"1,2000" arg:"rare"`
	MaxNameChars    *int  `json:"maxNameChars" clamp:"20,500" arg:"rare"`
	IncludeURLTitle bool  `json:"includeUrlTitle" default:"true" arg:"rare"`
	page.InFrame
	page.Timeout
	call.OnTab
}

func (a TakeSnapshotArgs) scope() locate.Locator {
	return locate.Locator{UID: a.UID, Selector: a.Selector, Frame: a.Frame()}
}

func (a TakeSnapshotArgs) showOutline(ctx context.Context, env *call.Env) (page.Outline, error) {
	pattern, err := call.Regexp(a.Regex)
	if err != nil {
		return page.Outline{}, err
	}
	shown, err := page.ShowOutline(ctx, env, env.Tab, query.OutlineRequest{
		Scope: a.scope(), Query: a.Query, Offset: a.Offset, URLs: a.URLs, MaxBytes: page.OutlineBudget(env, a.Detail, a.MaxChars),
		Narrowing: outline.Narrowing{
			Pattern: pattern, MaxMatches: a.MaxMatches, MaxDepth: budget.Or(a.MaxDepth, 0), ControlsOnly: budget.Or(a.InteractiveOnly, false),
		},
	})
	if err == nil && a.Boxes {
		shown.Boxes, err = query.Boxes(ctx, env.Reader, outline.UIDsIn(shown.Text))
	}
	return shown, err
}

// TakeSnapshot is browser_take_snapshot.
var TakeSnapshot = call.Tool[TakeSnapshotArgs, any]{
	Name:    "browser.take_snapshot",
	Summary: "Read the outline, with uids. Actions report their changes, so mostly pass query, uid or offset.",
	Effect:  call.Reads,
	Core:    true,
	Tab:     call.QueuedTab,
	Paged:   "nodes",
	Example: `{"query":"kettle"}`,
	Run: func(ctx context.Context, env *call.Env, a TakeSnapshotArgs) (any, error) {
		if a.FrameSelector != "" && a.UID == "" {
			if err := query.AwaitFrame(ctx, env.Reader, a.Frame(), a.Options(env).Timeout); err != nil {
				return nil, err
			}
		}
		if a.Format == "json" || a.Format == "" && env.Settings.Compat {
			return listNodes(ctx, env, a)
		}
		return a.showOutline(ctx, env)
	},
}

type nodesResult struct {
	profileEcho
	InterestingOnly bool             `json:"interestingOnly" reply:"echo"`
	InteractiveOnly bool             `json:"interactiveOnly" reply:"echo"`
	VisibleOnly     bool             `json:"visibleOnly" reply:"echo"`
	MaxDepth        int              `json:"maxDepth" reply:"echo"`
	Count           int              `json:"count"`
	Nodes           []outline.Flat   `json:"nodes"`
	Truncated       bool             `json:"truncated"`
	NextOffset      int              `json:"nextOffset,omitempty"`
	Omitted         []fault.Omission `json:"omitted,omitempty"`
	FrameID         string           `json:"uidMapFrameId"`
	VisibilityNote  string           `json:"visibilityNote,omitempty" reply:"echo"`
	URL             string           `json:"url,omitempty"`
	Title           string           `json:"title,omitempty"`
	page.HandOver
}

func listNodes(ctx context.Context, env *call.Env, a TakeSnapshotArgs) (nodesResult, error) {
	defaults := env.Defaults(a.Detail).TakeSnapshot
	result := nodesResult{
		profileEcho:     a.echo(env),
		InterestingOnly: budget.Or(a.InterestingOnly, defaults.InterestingOnly),
		InteractiveOnly: budget.Or(a.InteractiveOnly, defaults.InteractiveOnly),
		VisibleOnly:     budget.Or(a.VisibleOnly, defaults.VisibleOnly),
		MaxDepth:        budget.Or(a.MaxDepth, defaults.MaxDepth),
		FrameID:         cmp.Or(a.FrameID, cdpx.MainFrame),
	}
	filter := outline.Filter{
		Query: a.Query, MaxDepth: result.MaxDepth, InteractiveOnly: result.InteractiveOnly, InterestingOnly: result.InterestingOnly,
	}
	type request struct {
		scope  locate.Locator
		filter outline.Filter
	}
	flat, err := call.Continue(env, env.Tab, request{a.scope(), filter}, a.Offset, func() (query.FlatOutline, error) {
		return query.OutlineRecords(ctx, env.Reader, a.scope(), filter)
	})
	nodes, next := budget.PageList(flat.Nodes, a.Offset, budget.Or(a.MaxNodes, defaults.MaxNodes))
	result.Nodes, result.NextOffset, result.Omitted = slices.Clone(nodes), next, flat.Omitted
	for i := range result.Nodes {
		result.Nodes[i].Name = budget.Label(result.Nodes[i].Name, budget.Or(a.MaxNameChars, defaults.MaxNameChars))
	}
	result.Count, result.Truncated = len(result.Nodes), result.NextOffset > 0
	result.HandOver = page.HandOverFor(env.Reader.ContentIfShort(ctx))
	if result.VisibleOnly {
		result.VisibilityNote = "Only what a sighted person could read or use is listed."
	}
	if info := env.Page.Info(); a.IncludeURLTitle {
		result.URL, result.Title = info.URL, info.Title
	}
	return result, err
}
