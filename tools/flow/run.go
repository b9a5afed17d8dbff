// Package flow saves, records and replays flows.
package flow

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/report"
	"github.com/skiff/skiff/tools/page"
)

const (
	// Folder is where flows live in a workspace.
	Folder = "flows"
	// SecretPrefix and a secret's key name the variable that gives its value to a replay.
	SecretPrefix = "SKIFF_SECRET_"
)

// Hook runs after each step that held. Its notes go into the report, and an error fails the flow at that step.
// Flows run in parallel, so it must be safe for that.
type Hook func(context.Context, Stepped) ([]report.Note, error)

// Stepped is a step that has just held.
type Stepped struct {
	Number  int // from 1
	Step    flowfile.Step
	Reply   call.Reply // of its last call
	Caller  call.Caller
	Blocked bool // the step left no page to read: a dialog is open, or its tab closed
}

// Runner replays flows.
type Runner struct {
	// Open returns a caller on a clean context for a flow, whose BaseURL is the one in force.
	Open      func(context.Context, *flowfile.Flow) (caller call.Caller, closeIt func(), err error)
	Policy    *security.Policy  // names the files that a step uploads
	AfterStep Hook              // optional
	Finished  func(report.Flow) // optional; called for one flow at a time

	BaseURL   string // replaces each flow's own
	Parallel  int
	Timeout   time.Duration // of a step that sets none; zero for the tools' own
	Artifacts string        // the folder for screenshots
}

// Run replays files, and reports on them in the same order.
func (r *Runner) Run(ctx context.Context, files []File) *report.Report {
	began := time.Now()
	result := &report.Report{
		Format: report.Format, Version: report.Version, StartedAt: began.UTC(), BaseURL: r.BaseURL,
		Flows: make([]report.Flow, len(files)),
	}
	var (
		group errgroup.Group
		mu    sync.Mutex
	)
	group.SetLimit(max(r.Parallel, 1))
	for i, file := range files {
		group.Go(func() error {
			result.Flows[i] = r.runFile(ctx, file, i+1)
			if r.Finished != nil {
				mu.Lock()
				defer mu.Unlock()
				r.Finished(result.Flows[i])
			}
			return nil
		})
	}
	_ = group.Wait() // a flow's failure is in its report
	result.DurationMs = time.Since(began).Milliseconds()
	return result
}

func (r *Runner) runFile(ctx context.Context, file File, ordinal int) (result report.Flow) {
	began := time.Now()
	result = report.Flow{Name: file.Name(), File: file.Path, Status: report.Errored}
	defer func() { result.DurationMs = time.Since(began).Milliseconds() }()
	if err := cmp.Or(file.Err, ctx.Err()); err != nil {
		result.Failure = failureOf(err)
		return result
	}
	flow := *file.Flow
	flow.BaseURL = cmp.Or(r.BaseURL, flow.BaseURL)
	caller, closeIt, err := r.Open(ctx, &flow)
	if err != nil {
		result.Failure = failureOf(err)
		return result
	}
	defer closeIt()

	p := player{Caller: caller, policy: r.Policy, base: flow.BaseURL, timeoutMs: int(r.Timeout.Milliseconds())}
	for i, step := range flow.Steps {
		ran, failure := r.runStep(ctx, p, Stepped{Number: i + 1, Step: step, Caller: caller})
		result.Steps = append(result.Steps, ran)
		if result.Failure = failure; failure == nil {
			continue
		}
		if ctx.Err() == nil && failure.Code != string(fault.BrowserLost) {
			result.Status = report.Failed
			p.gather(ctx, failure, screenshotPath(r.Artifacts, ordinal, result.Name))
		}
		return result
	}
	result.Status = report.Passed
	return result
}

func (r *Runner) runStep(ctx context.Context, p player, s Stepped) (report.Step, *report.Failure) {
	began, ran := time.Now(), report.Step{Line: s.Step.Line, Step: s.Step.String()}
	s.Reply = p.play(ctx, s.Step)
	var err error
	if s.Reply.Err != nil {
		err = s.Reply.Err
	} else if r.AfterStep != nil {
		s.Blocked = s.Reply.PageID == 0 || page.EffectsOf(s.Reply).Dialog != nil
		ran.Notes, err = r.AfterStep(ctx, s)
	}
	if ran.DurationMs = time.Since(began).Milliseconds(); err == nil {
		return ran, nil
	}
	failure := failureOf(err)
	failure.Number, failure.Line, failure.Step = s.Number, ran.Line, ran.Step
	failure.Action, failure.Locator, failure.ByHook = s.Step.Action, s.Step.Target, s.Reply.Err == nil
	return ran, failure
}

func failureOf(err error) *report.Failure {
	known := fault.From(err)
	failure := &report.Failure{Code: string(known.Code), Message: known.Message, Next: known.Next}
	if miss, ok := errors.AsType[*place.MissError](err); ok && len(miss.Candidates) > 0 {
		failure.Candidates = miss.Candidates
	}
	if syntax, ok := errors.AsType[*flowfile.SyntaxError](err); ok {
		failure.Line = syntax.Line
	}
	return failure
}
