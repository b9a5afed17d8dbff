// Package replay is the command skiff test.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/report"
	"github.com/skiff/skiff/tools/sessions"
	"github.com/skiff/skiff/tools/suite"
)

const (
	mostParallel  = 64
	usualParallel = 4
	longestStep   = 2 * time.Minute
	// stateVariable names a storage state file that replaces any saved session.
	stateVariable = "STORAGE_STATE"
)

// How a run can end, the gravest first. Each has been reported in full.
var (
	ErrBadFile = errors.New("a file is no flow")
	ErrNotRun  = errors.New("a flow could not run")
	ErrFailed  = errors.New("a flow failed")
)

// Test is one run.
type Test struct {
	BaseURL, Session       string
	JSON, JUnit, Artifacts string
	Parallel               int
	Timeout                time.Duration
}

// Flags declares the command's flags.
func (t *Test) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&t.BaseURL, "base-url", "", "replay against this `URL` in place of each flow's baseUrl")
	flags.StringVar(&t.Session, "session", "",
		"start each flow in the saved session of this `NAME`; the file in "+stateVariable+" overrides it")
	flags.IntVar(&t.Parallel, "parallel", 0, "`N` flows at once; one for each core, up to 4, if unset")
	flags.DurationVar(&t.Timeout, "timeout", 0, "the `TIME` that a step waits for its element or check; 5s if unset")
	flags.StringVar(&t.JSON, "json", "", "write the JSON report to this `FILE`, in place of report.json among the artifacts")
	flags.StringVar(&t.JUnit, "junit", "", "write a JUnit report to this `FILE`")
	flags.StringVar(&t.Artifacts, "artifacts", "", "the `DIR` for screenshots of failures; output/test in the workspace if unset")
}

func (t *Test) settle(workspace string) error {
	t.Parallel = cmp.Or(t.Parallel, min(runtime.NumCPU(), usualParallel))
	t.Artifacts = cmp.Or(t.Artifacts, filepath.Join(workspace, "output", "test"))
	t.JSON = cmp.Or(t.JSON, filepath.Join(t.Artifacts, "report.json"))
	switch {
	case t.BaseURL != "" && !flowfile.IsBase(t.BaseURL):
		return fault.New(fault.InvalidArgument, "--base-url is %.200q", t.BaseURL).Then("Give an address such as http://localhost:3000.")
	case t.Parallel < 1 || t.Parallel > mostParallel:
		return fault.New(fault.InvalidArgument, "--parallel is %d", t.Parallel).Then("Use 1 to %d.", mostParallel)
	case t.Timeout != 0 && (t.Timeout < time.Second || t.Timeout > longestStep):
		return fault.New(fault.InvalidArgument, "--timeout is %v", t.Timeout).Then("Use 1s to %v.", longestStep)
	}
	return nil
}

// Run replays the flows at paths, or else the workspace's, in contexts of the browser in parts.
func (t *Test) Run(ctx context.Context, parts call.Config, paths []string, out io.Writer) error {
	workspace := parts.Policy.Workspace()
	if err := t.settle(workspace); err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{filepath.Join(workspace, flow.Folder)}
	}
	inSuite, files, err := suite.Load(paths)
	if err != nil {
		return err
	}
	runner := flow.Runner{
		Open: (&flow.Contexts{Parts: parts, Session: t.session(parts.Policy), Lend: true}).Open, Finished: func(f report.Flow) { tell(out, f) },
		BaseURL: t.BaseURL, Parallel: t.Parallel, Timeout: t.Timeout, Artifacts: t.Artifacts, Policy: parts.Policy,
	}
	var result *report.Report
	run := func(ctx context.Context) { result = runner.Run(ctx, files) }
	if inSuite == nil {
		run(ctx)
	} else if err = asSuite(ctx, inSuite, &runner, parts.Policy, out, run); result == nil {
		return cmp.Or(err, ErrNotRun)
	}

	fmt.Fprintf(out, "%d passed, %d failed, %d not run, in %v\n",
		result.Count(report.Passed), result.Count(report.Failed), result.Count(report.Errored), took(result.DurationMs))
	switch err := errors.Join(err, write(out, t.JSON, result.JSON), write(out, t.JUnit, result.JUnit)); {
	case err != nil:
		return err
	case slices.ContainsFunc(files, func(f flow.File) bool { return f.Err != nil }):
		return ErrBadFile
	case result.Count(report.Errored) > 0:
		return ErrNotRun
	case result.Count(report.Failed) > 0:
		return ErrFailed
	}
	return nil
}

// session returns the name or file of the session that replaces each flow's own, if any.
func (t *Test) session(policy *security.Policy) string {
	file := os.Getenv(stateVariable)
	if file == "" && t.Session != "" && sessions.CheckName(t.Session) != nil {
		file = t.Session
	}
	if file == "" {
		return t.Session
	}
	dir, _ := os.Getwd() // without one, only an absolute path can be found
	return policy.AllowTyped(dir, filepath.Clean(file), false)
}

// asSuite calls run with the suite's base, gate and test mode in force.
func asSuite(
	ctx context.Context, s *suite.Suite, runner *flow.Runner, policy *security.Policy, out io.Writer, run func(context.Context),
) error {
	runner.BaseURL, runner.AfterStep = cmp.Or(runner.BaseURL, s.BaseURL), s.AfterStep
	if s.TestMode.HasCommands() && s.ModelMayWrite(policy) {
		fmt.Fprintln(out, "warning: these commands are in a folder that a model can write; move the suite out of it")
	}
	return s.InTestMode(ctx, runner.BaseURL, out, run)
}

func took(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

func tell(out io.Writer, f report.Flow) {
	fmt.Fprintf(out, "%-7s %s (%v)\n", f.Status, shell.Harmless(f.Name), took(f.DurationMs))
	for _, line := range slices.Concat(f.Account(), f.Notes()) {
		fmt.Fprintln(out, "   ", shell.Harmless(line))
	}
}

func write(out io.Writer, path string, encode func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	data, err := encode()
	if err == nil {
		err = security.WriteOwn(path, data)
	}
	if err != nil {
		return fault.New(fault.Permission, "the report was not written: %v", err).Then("Name a file in a folder that you can write.").Because(err)
	}
	fmt.Fprintln(out, "report:", path)
	return nil
}
