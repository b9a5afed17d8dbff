package suite

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/report"
)

const (
	mostParallel = 4
	// replyCeiling lets a replay read whole logs. No model reads its replies.
	replyCeiling = 16 << 20
)

// runs lets a client have one run at a time, and keeps it open until test mode is off again.
type runs struct{ mu sync.Mutex }

// Close waits for the run in progress.
func (r *runs) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
}

// RunFor replays a suite on a model's word: under its policy, with no secret from
// the environment, and with commands only if the owner allowed them and alone can write them.
// The report is nil if no flow ran.
func (s *Suite) RunFor(
	ctx context.Context, env *call.Env, files []flow.File, baseURL, artifacts string,
) (result *report.Report, err error) {
	if err := s.checkCommands(env, baseURL); err != nil {
		return nil, err
	}
	turn := call.Kept(env, func() *runs { return new(runs) })
	if !turn.mu.TryLock() {
		return nil, fault.New(fault.Permission, "another run has not ended").Then("Wait for it, then call again.")
	}
	defer turn.mu.Unlock()

	parts := env.Parts()
	parts.Settings.Compat, parts.Settings.Capture.Ceiling = false, replyCeiling
	contexts, done := &flow.Contexts{Parts: parts}, 0
	runner := flow.Runner{
		Open: func(ctx context.Context, f *flowfile.Flow) (call.Caller, func(), error) {
			caller, closeIt, err := contexts.Open(ctx, f)
			return toolCaller{caller}, closeIt, err
		},
		Finished: func(f report.Flow) {
			done++
			env.Progress(call.Progress{Done: float64(done), Total: float64(len(files)), Message: f.Name})
		},
		Policy: env.Policy, AfterStep: s.AfterStep, BaseURL: cmp.Or(baseURL, s.BaseURL),
		Parallel: min(runtime.NumCPU(), mostParallel), Artifacts: artifacts,
	}
	err = s.InTestMode(ctx, runner.BaseURL, io.Discard, func(ctx context.Context) { result = runner.Run(ctx, files) })
	return result, err
}

func (s *Suite) checkCommands(env *call.Env, baseURL string) error {
	const instead = "run skiff test on the suite; then call suite_audit without run."
	switch {
	case !s.TestMode.HasCommands():
	case !env.Settings.SuiteCommands:
		return fault.New(fault.Permission, "nothing ran: the suite needs its test-mode commands, and only the user may allow those").
			Then("Ask the user to start skiff with --allow-suite-commands, or to %s", instead)
	case s.ModelMayWrite(env.Policy):
		return fault.New(fault.Permission, "nothing ran: %s holds commands, in a folder that tools can write", s.ConfigPath()).
			Then("Ask the user to move the suite to a folder that skiff only reads, or to %s", instead)
	case baseURL != "" && baseURL != s.BaseURL:
		return fault.New(fault.Permission, "nothing ran: the suite's commands get its address, so only the user may change that").
			Then("Leave baseUrl out.")
	}
	return nil
}

// toolCaller calls as a tool does, which may use the default toolset when that is not on offer.
type toolCaller struct{ call.Caller }

// Call implements call.Caller.
func (c toolCaller) Call(ctx context.Context, request call.Request) call.Reply {
	request.ByTool = true
	return c.Caller.Call(ctx, request)
}
