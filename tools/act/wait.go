package act

import (
	"cmp"
	"context"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Waiting is a family of tools.
var Waiting = call.NewFamily("Waiting", WaitFor, Wait)

// WaitForArgs are for WaitFor.
type WaitForArgs struct {
	Text      string `json:"text" arg:"operand"`
	UID       string `json:"uid"`
	Selector  string `json:"selector" arg:"rare"`
	Exact     bool   `json:"exact" arg:"rare"`
	Settled   bool   `json:"settled"`
	State     string `json:"state" enum:"attached,visible,hidden,detached,enabled" default:"visible"`
	TimeoutMs int    `json:"timeoutMs" default:"15000" clamp:"1000,300000"`
	page.InFrame
	page.ByLocator
}

// kind returns the name of the one argument that says what to wait for.
func (a WaitForArgs) kind() (string, error) {
	var given []string
	ways := map[string]bool{
		"selector": a.Selector != "", "text": a.Text != "", "uid": a.UID != "", "locator": a.Place != nil, "settled": a.Settled,
	}
	for name, isGiven := range ways {
		if isGiven {
			given = append(given, name)
		}
	}
	if len(given) != 1 {
		return "", fault.New(fault.InvalidArgument, "the call names %d things to wait for", len(given)).
			Then("Pass exactly one of text, uid, selector and settled:true.")
	}
	return given[0], nil
}

func (a WaitForArgs) note(n notebook.Call) {
	step := flowfile.Step{Action: flowfile.Wait, State: a.State}
	step.Target = cmp.Or(a.Place, &place.Place{Text: a.Text, Selector: a.Selector})
	if a.Settled {
		step.Target, step.State = nil, flowfile.Settled
	}
	switch step.State {
	case action.Visible:
		step.State = ""
	case action.Detached:
		step.State = action.Hidden
	case action.Attached:
		n.Skip("a wait for something that need not show")
		return
	}
	if a.TimeoutMs > flowfile.UsualWaitMs {
		step.TimeoutMs = a.TimeoutMs
	}
	n.OnFirstIf(a.UID != "", step)
}

type waitForResult struct {
	Status        string `json:"status"`
	Kind          string `json:"kind" reply:"echo"`
	Selector      string `json:"selector,omitempty" reply:"echo"`
	Text          string `json:"text,omitempty" reply:"echo"`
	Exact         *bool  `json:"exact,omitempty" reply:"echo"`
	State         string `json:"state" reply:"echo"`
	UID           string `json:"uid,omitempty" reply:"echo"`
	BackendNodeID int64  `json:"backendNodeId,omitempty"`
	page.Effects
}

// WaitFor is browser_wait_for.
var WaitFor = call.Tool[WaitForArgs, waitForResult]{
	Name:    "browser.wait_for",
	Summary: "Wait for text or an element to come or go; settled waits out pending.",
	Effect:  call.Reads,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"text":"Order placed"}`,
	Run: func(ctx context.Context, env *call.Env, a WaitForArgs) (waitForResult, error) {
		kind, err := a.kind()
		if err != nil {
			return waitForResult{}, err
		}
		if a.Settled {
			return a.waitSettled(ctx, env)
		}
		locator := locate.Locator{UID: a.UID, Place: a.Place, Selector: a.Selector, Text: a.Text, Exact: a.Exact, Frame: a.Frame()}
		locator.First = env.Settings.Compat
		outcome, node, err := action.WaitFor(ctx, env.Reader, locator, a.State, page.Options(env, a.TimeoutMs))
		result := waitForResult{
			Status: "ready", Kind: kind, Selector: a.Selector, Text: a.Text, State: a.State, UID: a.UID,
			Effects: page.Report(env, outcome),
		}
		switch kind {
		case "text":
			result.Exact = &a.Exact
		case "uid":
			result.BackendNodeID = node
		}
		return result, err
	},
	Note: func(n notebook.Call, a WaitForArgs, result waitForResult) {
		if !a.Settled || result.Settled == nil {
			a.note(n)
		}
	},
}

// waitSettled is no failure when time runs out: the page may never rest, and the reply still tells what has changed.
func (a WaitForArgs) waitSettled(ctx context.Context, env *call.Env) (waitForResult, error) {
	outcome, err := action.WaitSettled(ctx, env.Reader, page.Options(env, a.TimeoutMs))
	result := waitForResult{Status: "ready", Kind: "settled", Effects: page.Report(env, outcome)}
	if outcome.Unsettled {
		result.Status = "pending"
	}
	return result, err
}

// WaitArgs are for Wait.
type WaitArgs struct {
	Selector  string `json:"selector"`
	Ms        int    `json:"ms" clamp:"0,300000"`
	TimeoutMs int    `json:"timeoutMs" default:"15000" clamp:"100,300000"`
	page.InFrame
}

type waitResult struct {
	Status   string `json:"status"`
	Selector string `json:"selector,omitempty" reply:"echo"`
	Ms       int    `json:"ms,omitempty" reply:"echo"`
	page.Effects
}

// Wait is browser_wait.
var Wait = call.Tool[WaitArgs, waitResult]{
	Name:    "browser.wait",
	Summary: "Wait for a selector to show, or for ms.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{"selector":".results"}`,
	Run: func(ctx context.Context, env *call.Env, a WaitArgs) (waitResult, error) {
		options := page.Options(env, a.TimeoutMs)
		switch {
		case a.Selector != "":
			outcome, _, err := action.WaitFor(ctx, env.Reader, locate.Locator{Selector: a.Selector, Frame: a.Frame()}, action.Visible, options)
			return waitResult{Status: "selector-ready", Selector: a.Selector, Effects: page.Report(env, outcome)}, err
		case a.Ms > 0:
			outcome, err := action.Sleep(ctx, env.Reader, call.Milliseconds(a.Ms), options)
			return waitResult{Status: "waited", Ms: a.Ms, Effects: page.Report(env, outcome)}, err
		}
		return waitResult{Status: "no-op"}, nil
	},
	Note: func(n notebook.Call, a WaitArgs, _ waitResult) {
		if a.Selector != "" {
			WaitForArgs{Selector: a.Selector, State: action.Visible, TimeoutMs: a.TimeoutMs}.note(n)
		} else if a.Ms > 0 {
			n.Step(flowfile.Step{Action: flowfile.Sleep, Ms: a.Ms})
		}
	},
}
