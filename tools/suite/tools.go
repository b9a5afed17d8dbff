package suite

import (
	"context"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// suiteSet is the toolset for writing and auditing test suites.
const suiteSet = "suite"

// Tools is a family of tools.
var Tools = call.NewFamily("Test suites", suiteScaffold, suiteAudit, suiteMethodology, sessionScaffoldTests)

// usualSuite is where a suite goes if no folder is named.
const usualSuite = "output/suite"

// suiteScaffoldArgs take no command: those are the owner's to write.
type suiteScaffoldArgs struct {
	OutDir    *security.Writable `json:"outDir" alias:"dir" arg:"operand" desc:"output/suite if omitted"`
	BaseURL   string             `json:"baseUrl" default:"http://localhost:3000"`
	Overwrite bool               `json:"overwrite"`
}

type suiteScaffoldResult struct {
	Dir      string   `json:"dir"`
	Files    []string `json:"files"`
	Replaced []string `json:"replaced,omitempty"`
	Next     string   `json:"next"`
}

var suiteScaffold = call.Tool[suiteScaffoldArgs, suiteScaffoldResult]{
	Name:     "suite.scaffold",
	Summary:  "Start a test suite: a config with a page-integrity gate, a sample flow and an agent skill.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{suiteSet},
	Example:  `{"outDir":"output/suite","baseUrl":"http://localhost:3000"}`,
	Run: func(_ context.Context, env *call.Env, a suiteScaffoldArgs) (result suiteScaffoldResult, err error) {
		if err := checkBaseURL(a.BaseURL); err != nil {
			return result, err
		}
		dir, err := call.PathOr(env, a.OutDir, usualSuite, env.Policy.Writable)
		if err != nil {
			return result, err
		}
		files, err := Files(a.BaseURL)
		if err != nil {
			return result, err
		}
		result = suiteScaffoldResult{Dir: dir.Path(), Next: "Add flows under its flows/, then run skiff test DIR or suite_audit. " +
			"Test mode is unset: its commands are the user's to write."}
		for _, file := range files {
			result.Files = append(result.Files, file.Name)
		}
		result.Replaced, err = dir.WriteTree(files, a.Overwrite)
		return result, err
	},
}

func checkBaseURL(address string) error {
	if flowfile.IsBase(address) {
		return nil
	}
	return fault.New(fault.InvalidArgument, "baseUrl is %.200q", address).Then("Give an address such as %s.", SampleBase)
}

type methodologyArgs struct {
	Topic string `json:"topic" enum:"overview,methodology,authoring,audit" default:"overview" arg:"operand"`
}

var suiteMethodology = call.Tool[methodologyArgs, struct{}]{
	Name:     "suite.methodology",
	Summary:  "Read how a suite works, what to test, how to write a flow or how to audit a failure.",
	Effect:   call.Reads,
	Toolsets: []string{suiteSet},
	Example:  `{"topic":"authoring"}`,
	Run: func(_ context.Context, env *call.Env, a methodologyArgs) (struct{}, error) {
		guide, err := Guide(a.Topic)
		env.Text(guide)
		return struct{}{}, err
	},
}
