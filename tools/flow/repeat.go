package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/page"
	"github.com/skiff/skiff/tools/tabs"
)

const (
	// lastStart is how far into a call a step may begin, so that even a slow load ends before a client gives up.
	lastStart = 25 * time.Second
	// longestStep is the most that a file can allow one, and a step may wait twice.
	longestStep = 10 * time.Minute
)

type flowRunArgs struct {
	Name   string         `json:"name" arg:"required"`
	Params map[string]any `json:"params"`
	From   int            `json:"from" default:"1" desc:"Step to resume at"`
}

type flowRunResult struct {
	Status   string `json:"status"`
	Steps    int    `json:"steps"` // that this call ran
	NextStep int    `json:"nextStep,omitempty"`
	page.Effects
}

var flowRun = call.Tool[flowRunArgs, flowRunResult]{
	Name:      "flow.run",
	Summary:   "Run a saved flow in this tab.",
	Effect:    call.ChangesPage,
	Delegates: true,
	Tab:       call.NavigatedTab,
	Switches:  true,
	Example:   `{"name":"find-a-room","params":{"city":"Quito"}}`,
	Deadline:  func(flowRunArgs) time.Duration { return lastStart + longestStep },
	Advertise: flowsAt,
	Run: func(ctx context.Context, env *call.Env, a flowRunArgs) (result flowRunResult, err error) {
		flow, err := a.flow(env)
		if err != nil {
			return result, err
		}
		p, err := a.player(ctx, env, flow)
		if err != nil {
			return result, err
		}
		result, failure := a.play(ctx, env, p, flow)
		if tab := env.Browser.Active(); tab != nil {
			shown, err := page.ShowTab(ctx, env, tab)
			if err != nil {
				env.Warn("The outline could not be read: %v", err)
			}
			shown.AddProblems(result.Effects)
			result.Effects = shown
		}
		if failure != nil && result.RequiresHumanAction {
			env.Warn("%s browser_wait_for_human hands it over.", result.Reason)
		}
		return result, failure
	},
}

// flow returns the flow with its parameters filled in.
func (a flowRunArgs) flow(env *call.Env) (*flowfile.Flow, error) {
	written, err := savedFlow(env.Policy, a.Name)
	if err != nil {
		return nil, err
	}
	values, err := paramsOf(a.Params)
	if err != nil {
		return nil, err
	}
	known := written.Params.Names()
	for _, name := range values.Names() {
		switch {
		case len(known) == 0:
			return nil, fault.New(fault.InvalidArgument, "the flow takes no parameters; nothing was done").Then("Leave out params.")
		case !slices.Contains(known, name):
			return nil, fault.New(fault.InvalidArgument, "the flow has no parameter %.50q; nothing was done", name).
				Then("The nearest is %s. It takes %s.", call.Nearest(name, known), strings.Join(known, ", "))
		}
	}
	if a.From < 1 || a.From > len(written.Steps) {
		return nil, fault.New(fault.InvalidArgument, "the flow has steps 1 to %d; nothing was done", len(written.Steps)).
			Then("Pass one of them as from, or leave it out.")
	}
	flow, err := written.With(values)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%v; nothing was done", err).Then("Pass another value, or do these steps by hand.")
	}
	return flow, nil
}

// lastRun is how a client's latest run counted its tabs, for a call that resumes it. The queue guards it.
type lastRun struct {
	name string
	tabs ownTabs
}

// player makes the call's tab the flow's first, unless the call resumes a run.
func (a flowRunArgs) player(ctx context.Context, env *call.Env, flow *flowfile.Flow) (player, error) {
	if _, err := env.Browser.Select(ctx, env.Tab.ID); err != nil {
		return player{}, err
	}
	last := call.Kept(env, func() *lastRun { return new(lastRun) })
	if a.From == 1 || last.name != a.Name {
		listed := tabs.ListPages.Call(ctx, env, tabs.ListPagesArgs{})
		if listed.Err != nil {
			return player{}, listed.Err
		}
		*last = lastRun{a.Name, ownTabs{first: env.Tab.ID, newerThan: listed.Result().TotalCount}}
	}
	return player{Caller: env, policy: env.Policy, base: flow.BaseURL, tabs: last.tabs}, nil
}

func (a flowRunArgs) play(ctx context.Context, env *call.Env, p player, flow *flowfile.Flow) (flowRunResult, error) {
	began, result := time.Now(), flowRunResult{Status: "done"}
	for number := a.From; number <= len(flow.Steps); number++ {
		if time.Since(began) > lastStart {
			result.Status, result.NextStep = "unfinished", number
			env.Warn("The flow is too long for one call. Repeat the call with from:%d for the rest.", number)
			break
		}
		step := flow.Steps[number-1]
		env.Progress(call.Progress{Done: float64(number - 1), Total: float64(len(flow.Steps)), Message: step.String()})
		reply := p.play(ctx, step)
		if reply.Err != nil {
			return result, stoppedAt(flow, number, reply.Err)
		}
		for _, warning := range reply.Warnings {
			env.Warn("Step %d: %s", number, warning)
		}
		result.AddProblems(page.EffectsOf(reply))
		result.Steps++
	}
	return result, nil
}

func stoppedAt(flow *flowfile.Flow, number int, cause *fault.Error) error {
	next := "The steps before it stay done: go on by hand from the outline"
	if number < len(flow.Steps) {
		next += fmt.Sprintf(", and repeat the call with from:%d for the rest", number+1)
	}
	if flow.Session != "" {
		next += fmt.Sprintf(". The flow was saved in the session %q, which browser_launch opens", flow.Session)
	}
	return fault.New(cause.Code, "step %d of %d (%s): %s", number, len(flow.Steps), flow.Steps[number-1], cause.Message).
		Then("%s. %s", next, cause.Next)
}
