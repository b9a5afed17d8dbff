// Package act declares the tools that act on a page as a person does, and wait for it.
package act

import (
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Navigation is a family of tools.
var Navigation = call.NewFamily("Navigation", GoTo, Back, Forward, Reload)

// Arrival holds the arguments that every navigation takes.
type Arrival struct {
	WaitUntil string `json:"waitUntil" default:"domcontentloaded" arg:"rare"`
	Snapshot  bool   `json:"snapshot" default:"true" arg:"unlisted"`
}

type navigationResult struct {
	Status string `json:"status,omitempty"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	page.Effects
}

type navigation func(action.NavigateOptions) (action.Outcome, error)

// navigate runs one of a page's navigations, and shows where it led.
func (a Arrival) navigate(env *call.Env, timeoutMs int, run navigation) (navigationResult, error) {
	until, err := cdpx.ParseStage(strings.ToLower(a.WaitUntil))
	if err != nil {
		return navigationResult{}, err
	}
	options := action.NavigateOptions{Options: page.Options(env, timeoutMs), Until: until}
	if !a.Snapshot {
		options.MaxBytes = 0
	}
	outcome, err := run(options)
	info := env.Page.Info()
	return navigationResult{URL: info.URL, Title: info.Title, Effects: page.Report(env, outcome)}, err
}

// GoToArgs are for GoTo.
type GoToArgs struct {
	URL call.URL `json:"url" arg:"required"`
	Arrival
	TimeoutMs int `json:"timeoutMs" default:"30000" clamp:"100,300000" arg:"rare"`
}

// GoTo is browser_goto.
var GoTo = call.Tool[GoToArgs, navigationResult]{
	Name:    "browser.goto",
	Aliases: []string{"browser.navigate"},
	Summary: "Open a URL and return its outline. Starts a browser.",
	Effect:  call.Steers,
	Core:    true,
	Tab:     call.NavigatedTab,
	Example: `{"url":"https://example.org"}`,
	Run: func(ctx context.Context, env *call.Env, a GoToArgs) (navigationResult, error) {
		return a.navigate(env, a.TimeoutMs, func(options action.NavigateOptions) (action.Outcome, error) {
			return action.Navigate(ctx, env.Reader, string(a.URL), options)
		})
	},
	Note: func(n notebook.Call, a GoToArgs, _ navigationResult) {
		n.Step(flowfile.Step{Action: flowfile.Goto, URL: string(a.URL)})
	},
}

// The moves through a tab's history.
var (
	Back    = historyTool(flowfile.Back, "Go back.", -1)
	Forward = historyTool(flowfile.Forward, "Go forward.", +1)
)

func historyTool(move flowfile.Action, summary string, by int) call.Tool[Arrival, navigationResult] {
	return call.Tool[Arrival, navigationResult]{
		Name:    "browser." + string(move),
		Summary: summary,
		Effect:  call.Steers,
		Core:    by < 0,
		Tab:     call.QueuedTab,
		Example: `{}`,
		Run: func(ctx context.Context, env *call.Env, a Arrival) (navigationResult, error) {
			return a.navigate(env, 0, func(options action.NavigateOptions) (action.Outcome, error) {
				return action.Step(ctx, env.Reader, by, options)
			})
		},
		Note: func(n notebook.Call, _ Arrival, _ navigationResult) { n.Step(flowfile.Step{Action: move}) },
	}
}

// ReloadArgs are for Reload.
type ReloadArgs struct {
	Arrival
	TimeoutMs int `json:"timeoutMs" default:"30000" clamp:"1000,300000"`
}

// Reload is browser_reload.
var Reload = call.Tool[ReloadArgs, navigationResult]{
	Name:    "browser.reload",
	Summary: "Reload.",
	Effect:  call.Steers,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a ReloadArgs) (navigationResult, error) {
		result, err := a.navigate(env, a.TimeoutMs, func(options action.NavigateOptions) (action.Outcome, error) {
			return action.Reload(ctx, env.Reader, options)
		})
		result.Status = "reloaded"
		return result, err
	},
	Note: func(n notebook.Call, _ ReloadArgs, _ navigationResult) {
		n.Step(flowfile.Step{Action: flowfile.Reload})
	},
}
