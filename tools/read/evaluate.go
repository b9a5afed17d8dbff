package read

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/skiff/skiff/cdpx/eval"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// longestEvaluation allows for the longest waits for a frame and for a script.
const longestEvaluation = 4 * time.Minute

type evaluateArgs struct {
	Expression         string          `json:"expression" arg:"required"`
	Arg                any             `json:"arg"`
	ExecutionTimeoutMs int             `json:"executionTimeoutMs" clamp:"100,120000"`
	MaxOutputBytes     int             `json:"maxOutputBytes" clamp:"256,2000000"`
	On                 json.RawMessage `json:"on" arg:"hidden"` // a script's locator
	UID                string          `json:"uid" arg:"unlisted" desc:"The function gets this element ahead of arg"`
	Selector           string          `json:"selector" arg:"unlisted" desc:"In place of uid"`
	readFrame
}

type evaluateResult struct {
	Status             string          `json:"status"`
	Origin             string          `json:"origin"`
	PayloadBytes       int             `json:"payloadBytes"`
	MaxOutputBytes     int             `json:"maxOutputBytes" reply:"echo"`
	ExecutionTimeoutMs int64           `json:"executionTimeoutMs" reply:"echo"`
	Result             json.RawMessage `json:"result,omitzero"`
	page.Effects
}

var evaluate = call.Tool[evaluateArgs, evaluateResult]{
	Name:     "browser.evaluate",
	Summary:  "Run JavaScript in the page, if allowed.",
	Effect:   call.ChangesPage,
	Tab:      call.QueuedTab,
	Example:  `{"expression":"() => document.title"}`,
	Deadline: func(evaluateArgs) time.Duration { return longestEvaluation },
	Run: func(ctx context.Context, env *call.Env, a evaluateArgs) (result evaluateResult, err error) {
		settings := env.Settings.Evaluate
		if err := settings.CheckEnabled(); err != nil {
			return result, err
		}
		script := eval.Script{
			Frame: a.Frame(), Source: a.Expression, Permit: settings.Check,
			Element: page.Target{UID: a.UID, Selector: a.Selector, InFrame: a.InFrame}.Locator(env),
			Limit:   cmp.Or(call.Milliseconds(a.ExecutionTimeoutMs), settings.Timeout), MaxBytes: cmp.Or(a.MaxOutputBytes, settings.MaxBytes),
		}
		if a.On != nil {
			if script.On, err = locate.ParseChain(a.On); err != nil {
				return result, err
			}
		}
		if a.Arg != nil {
			if script.Arg, err = json.Marshal(a.Arg); err != nil {
				return result, err
			}
		}
		value, outcome, err := eval.Run(ctx, env.Reader, script, a.options(env))
		if err != nil {
			return result, err
		}
		result = evaluateResult{
			Status: "evaluated", Origin: value.Origin, PayloadBytes: len(value.JSON),
			MaxOutputBytes: script.MaxBytes, ExecutionTimeoutMs: script.Limit.Milliseconds(), Effects: page.Report(env, outcome),
		}
		if len(value.JSON) > 0 {
			result.Result = value.JSON
		}
		if !value.Finished {
			result.Status = "interrupted"
		}
		return result, nil
	},
}
