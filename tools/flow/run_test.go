package flow

import (
	"context"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/report"
)

// agreeable is a caller for which every call succeeds.
type agreeable struct{}

func (agreeable) Call(context.Context, call.Request) call.Reply {
	return call.Reply{JSON: `{"pageId":1}`}
}

func TestAHookAddsNotesAndFailsAStep(t *testing.T) {
	runner := Runner{
		Open: func(context.Context, *flowfile.Flow) (call.Caller, func(), error) { return agreeable{}, func() {}, nil },
		AfterStep: func(_ context.Context, s Stepped) ([]report.Note, error) {
			if s.Number == 2 {
				return nil, fault.New(fault.Assertion, "the page shows NaN")
			}
			return []report.Note{{Kind: "console", Text: "slow"}}, nil
		},
	}
	steps := []flowfile.Step{{Action: flowfile.Back}, {Action: flowfile.Forward}, {Action: flowfile.Reload}}
	got := runner.Run(t.Context(), []File{{Path: "a.yaml", Flow: &flowfile.Flow{Steps: steps}}}).Flows[0]
	if got.Status != report.Failed || len(got.Steps) != 2 || len(got.Notes()) != 1 || !got.Failure.ByHook || got.Failure.Step != "forward" {
		t.Errorf("%+v %+v", got, got.Failure)
	}
}
