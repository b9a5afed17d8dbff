package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Tools is a family of tools.
var Tools = call.NewFamily("Flows", assert, flowSave, flowList, flowRun)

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

type flowSaveArgs struct {
	Name      string         `json:"name" arg:"operand"`
	Params    map[string]any `json:"params" desc:"Values used, to vary later: {city:'Lima'}"`
	Overwrite bool           `json:"overwrite"`
	Discard   bool           `json:"discard" desc:"Only forget them"`
}

type flowSaveResult struct {
	Status   string           `json:"status"`
	Path     string           `json:"path,omitempty"`
	Steps    int              `json:"steps"`
	Pictures []string         `json:"pictures,omitempty"`
	Params   map[string][]int `json:"paramSteps,omitempty"` // the steps that hold each
	NotNoted []string         `json:"notNoted,omitempty"`
}

var flowSave = call.Tool[flowSaveArgs, flowSaveResult]{
	Name:    "flow.save",
	Summary: "Save the steps since the last save as a flow.",
	Effect:  call.ChangesFiles,
	// It switches no tab, but this gives it a place in the queue.
	Switches: true,
	Example:  `{"name":"find-a-room","params":{"city":"Lima"}}`,
	Run: func(_ context.Context, env *call.Env, a flowSaveArgs) (flowSaveResult, error) {
		if a.Discard {
			return flowSaveResult{Status: "discarded", Steps: env.Notebook.Clear()}, nil
		}
		name := strings.TrimSuffix(strings.TrimSuffix(a.Name, ".yaml"), ".yml")
		if name != security.SafeName(name) {
			return flowSaveResult{}, fault.New(fault.InvalidArgument, "the name %.80q is not a plain file name", a.Name).
				Then(`Pass one such as "checkout".`)
		}
		draft := env.Notebook.Draft(name, env.Mask)
		if len(draft.Steps) == 0 {
			why := strings.Join(append([]string{"there is no step to save"}, draft.Gaps...), "; not noted ")
			return flowSaveResult{}, fault.New(fault.NotFound, "%s", why).
				Then("Go through the path from browser_goto on, then save it.")
		}
		if err := declare(&draft.Flow, a.Params); err != nil {
			return flowSaveResult{}, err
		}
		pictures, err := adoptPictures(env, &draft.Flow)
		if err != nil {
			return flowSaveResult{}, err
		}
		path, err := writeFlow(env, &draft.Flow, a.Overwrite)
		if err != nil {
			return flowSaveResult{}, err
		}
		result := flowSaveResult{Status: "saved", Path: path, Steps: len(draft.Steps), Params: map[string][]int{}, NotNoted: draft.Gaps}
		for _, p := range pictures {
			if err := p.file.WriteFile(p.data, security.Ordinary); err != nil {
				return flowSaveResult{}, err
			}
			result.Pictures = append(result.Pictures, p.file.Path())
		}
		env.Notebook.Clear()
		adviseOn(env, draft)
		for name := range draft.Params {
			result.Params[name] = draft.StepsWith(name)
		}
		return result, nil
	},
}

func declare(f *flowfile.Flow, given map[string]any) error {
	params, err := paramsOf(given)
	if err != nil {
		return err
	}
	if err := f.Declare(params); err != nil {
		return fault.New(fault.InvalidArgument, "%v; the steps are still noted", err).
			Then("Give each parameter a value of its own, as it was entered or shown. A secret cannot be one.")
	}
	return nil
}

func paramsOf(given map[string]any) (flowfile.Params, error) {
	if len(given) == 0 {
		return nil, nil
	}
	params := flowfile.Params{}
	for name, value := range given {
		switch value.(type) {
		case string, json.Number, bool:
			params[name] = fmt.Sprint(value)
		default:
			return nil, fault.New(fault.InvalidArgument, "the parameter %.50q is not text or a number", name).
				Then(`Pass params such as {"city":"Lima"}.`)
		}
	}
	return params, nil
}

func writeFlow(env *call.Env, f *flowfile.Flow, overwrite bool) (path string, err error) {
	data, err := flowfile.Marshal(f)
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "the steps make no valid flow: %v", err).
			Then("Pass discard:true, and go through the path again.")
	}
	file, err := env.Policy.WritableIn(Folder, f.Name+".yaml")
	if err != nil {
		return "", err
	}
	if overwrite {
		return file.Path(), file.WriteFile(data, security.Ordinary)
	}
	err = file.Create(data, security.Ordinary)
	if errors.Is(err, fs.ErrExist) {
		return "", fault.New(fault.InvalidArgument, "%s exists; the steps are still noted", file.Path()).
			Then("Pass another name, or overwrite:true.")
	}
	return file.Path(), err
}

func adviseOn(env *call.Env, draft notebook.Draft) {
	if len(draft.Gaps) > 0 {
		env.Warn("The flow lacks what notNoted lists, so a replay may differ.")
	}
	if !slices.ContainsFunc(draft.Steps, func(s flowfile.Step) bool { return s.Action == flowfile.Assert }) {
		env.Warn("The flow has no browser_assert, so it proves only that its steps can be done.")
	}
	for _, key := range notebook.SecretKeys(&draft.Flow) {
		if _, err := env.Secret(key, ""); err != nil {
			env.Warn("A secret was not saved. To replay, the user sets %s%s or runs: skiff secret bind %[2]s ORIGIN", SecretPrefix, key)
		}
	}
}
