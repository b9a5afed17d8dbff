package flow

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

const (
	flowsPerPage   = 50
	mostNamedFlows = 8 // when a tab arrives at their site
	longestDefault = 80
)

// savedFlows reads the workspace's flows. Their paths start below Folder.
func savedFlows(policy *security.Policy) ([]File, error) {
	files, err := Open(func(path string) (security.Readable, error) { return policy.ReadableIn(Folder, path) }, "")
	return files, fault.Unless(fault.Is(err, fault.NotFound), err)
}

// savedName returns the name by which flow_run knows a file, or a name that was given with its extension.
func savedName(path string) string {
	if isYAML(path) {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return filepath.ToSlash(path)
}

// savedFlow returns the flow of that name, as its file has it.
func savedFlow(policy *security.Policy, name string) (*flowfile.Flow, error) {
	files, err := savedFlows(policy)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fault.New(fault.NotFound, "no flow is saved").Then("Go through the path, then call flow_save.")
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = savedName(file.Path)
	}
	at := slices.Index(names, savedName(name))
	switch {
	case at < 0:
		return nil, fault.New(fault.NotFound, "there is no flow %.80q", name).
			Then("The nearest is %s. flow_list has them all.", call.Nearest(name, names))
	case files[at].Err != nil:
		return nil, fault.Prefixed(filepath.Join(Folder, files[at].Path)+": ", files[at].Err)
	}
	return files[at].written, nil
}

type flowListArgs struct {
	Offset int `json:"offset" clamp:"0,1000000000" arg:"unlisted"`
}

type listedFlow struct {
	Name   string          `json:"name"`
	Site   string          `json:"site,omitempty"`
	Params flowfile.Params `json:"params,omitempty"` // with their defaults
	Steps  int             `json:"steps,omitempty"`
	Error  string          `json:"error,omitempty"`
}

type flowListResult struct {
	Flows      []listedFlow `json:"flows"`
	NextOffset int          `json:"nextOffset,omitempty"`
}

var flowList = call.Tool[flowListArgs, flowListResult]{
	Name:    "flow.list",
	Summary: "List saved flows.",
	Effect:  call.Reads,
	Paged:   "flows",
	Example: `{}`,
	Run: func(_ context.Context, env *call.Env, a flowListArgs) (flowListResult, error) {
		files, err := savedFlows(env.Policy)
		files, next := budget.PageList(files, a.Offset, flowsPerPage)
		result := flowListResult{Flows: make([]listedFlow, len(files)), NextOffset: next}
		for i, file := range files {
			result.Flows[i] = listed(file, env.Mask)
		}
		return result, err
	},
}

func listed(file File, mask func(string) string) listedFlow {
	if file.Err != nil {
		return listedFlow{Name: savedName(file.Path), Error: file.Err.Error()}
	}
	entry := listedFlow{Name: savedName(file.Path), Site: file.Flow.BaseURL, Params: flowfile.Params{}, Steps: len(file.Flow.Steps)}
	for name, value := range file.written.Params {
		entry.Params[name] = budget.Label(mask(value), longestDefault)
	}
	return entry
}

// flowsAt names the flows that begin at a site, each with its parameters, or returns "" if there are none.
func flowsAt(policy *security.Policy, site security.Origin) string {
	files, _ := savedFlows(policy) // flow_list reports a folder that cannot be read
	var names []string
	for _, file := range files {
		if file.Err != nil || siteOf(file.Flow) != site {
			continue
		}
		name := savedName(file.Path)
		if params := file.written.Params.Names(); len(params) > 0 {
			name += " {" + strings.Join(params, ", ") + "}"
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return ""
	}
	return "flow_run can repeat here: " + strings.Join(bounded.Names(names, mostNamedFlows, "and %d more in flow_list"), "; ")
}

// siteOf returns the origin of a flow's base or, if it has none, of its first address.
func siteOf(f *flowfile.Flow) security.Origin {
	origin, _, _ := security.SplitURL(cmp.Or(f.BaseURL, f.Steps[0].URL))
	return origin
}
