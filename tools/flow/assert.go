package flow

import (
	"cmp"
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

type assertArgs struct {
	Text     string  `json:"text" arg:"operand" desc:"Part of what shows"`
	URL      string  `json:"url" desc:"Whole or from the path on; * is any text"`
	Value    *string `json:"value"`
	Count    *int    `json:"count" clamp:"0,300000"`
	UID      string  `json:"uid"`
	Role     string  `json:"role"`
	Name     string  `json:"name"`
	Selector string  `json:"selector" arg:"rare"`
	page.ByLocator
	qualityArgs
	TimeoutMs int `json:"timeoutMs" clamp:"100,300000" arg:"rare"`
}

// step returns the check as a flow holds it, but for an element that is named by uid.
func (a assertArgs) step() flowfile.Step {
	step := flowfile.Step{
		Action: flowfile.Assert, Target: a.Place, Text: a.Text, URL: a.URL, Value: a.Value, Count: a.Count, TimeoutMs: a.TimeoutMs,
		Quality: flowfile.Quality(a.qualityArgs),
	}
	switch {
	case step.Target != nil || a.UID != "":
	case a.Role+a.Name+a.Selector != "":
		step.Target = &place.Place{Role: a.Role, Name: a.Name, Selector: a.Selector}
	case a.Count != nil && a.Text != "":
		step.Target, step.Text = &place.Place{Text: a.Text}, ""
	}
	return step
}

func (a assertArgs) validate() error {
	step := a.step()
	if a.UID != "" {
		if a.Count != nil {
			return fault.New(fault.InvalidArgument, "a uid is one element, so it has no count").
				Then("Count by role and name, by selector or by text.")
		}
		step.Target = &place.Place{Text: a.UID}
	}
	if step.Text = strings.TrimSpace(step.Text); step.Validate() != nil {
		return fault.New(fault.InvalidArgument, "%v", step.Validate()).
			Then("Pass text, url, value, count, noErrors, audit, vitals or screenshot. Name an element by uid, by role and name, or by selector.")
	}
	return nil
}

var assert = call.Tool[assertArgs, page.Result]{
	Name:    "browser.assert",
	Summary: "Wait until text, url, value or count holds, or fail. Flows keep it.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{"role":"button","name":"Remove","count":2}`,
	Run: func(ctx context.Context, env *call.Env, a assertArgs) (page.Result, error) {
		if err := a.validate(); err != nil {
			return page.Result{}, err
		}
		step := a.step()
		want := action.Expectation{URL: step.URL, Text: step.Text, Value: step.Value, Count: step.Count}
		scope := locate.Locator{UID: a.UID, Place: step.Target}
		outcome, err := action.Assert(ctx, env.Reader, scope, want, page.Options(env, a.TimeoutMs))
		if err == nil {
			err = inspector{step.Quality, env, scope, call.Milliseconds(cmp.Or(a.TimeoutMs, flowfile.UsualPatienceMs))}.check(ctx)
		}
		return page.Result{Status: "holds", Effects: page.Report(env, outcome)}, err
	},
	Note: func(n notebook.Call, a assertArgs, _ page.Result) {
		n.OnFirstIf(a.UID != "", a.step())
	},
}
