package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
)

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
