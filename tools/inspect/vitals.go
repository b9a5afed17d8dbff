package inspect

import (
	"context"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/vitals"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

type vitalsArgs struct {
	Reload *bool              `json:"reload" desc:"Measure a fresh load"`
	Path   *security.Writable `json:"path" desc:"Reload, and save a trace for DevTools"`
	call.OnTab
}

func (a vitalsArgs) reloads() bool { return budget.Or(a.Reload, a.Path != nil) }

type vitalsResult struct {
	vitals.Report
	Reloaded bool   `json:"reloaded,omitempty"`
	Path     string `json:"path,omitempty"`
	Next     string `json:"next,omitempty"`
}

var vitalsTool = call.Tool[vitalsArgs, vitalsResult]{
	Name:     "browser.vitals",
	Summary:  "Why the page is slow or jumps: lcp, cls, inp, ttfb and long tasks since it loaded, each with its element or source line.",
	Effect:   call.Steers,
	Toolsets: []string{toolset},
	Tab:      call.QueuedTab,
	Example:  `{"reload":true}`,
	Run: func(ctx context.Context, env *call.Env, a vitalsArgs) (result vitalsResult, err error) {
		switch {
		case a.Path != nil && !a.reloads():
			return result, fault.New(fault.InvalidArgument, "a trace records a load").Then("Leave out reload or path.")
		case a.Path != nil:
			result.Path, err = a.Path.Path(), traceLoad(ctx, env, *a.Path)
		case a.reloads():
			err = sampleLoad(ctx, env)
		}
		if err != nil {
			return result, err
		}
		result.Reloaded = a.reloads()
		if result.Report, err = measure(ctx, env); err != nil || !result.Unsampled() {
			return result, err
		}
		result.Next = "A source is where a task began. For the slow function, repeat the step now and call again, or pass reload."
		return result, env.Tab.Sampler.Start(ctx, env.Page)
	},
	Note: func(n notebook.Call, a vitalsArgs, _ vitalsResult) {
		if a.reloads() {
			n.Step(flowfile.Step{Action: flowfile.Reload})
		}
	},
}

func measure(ctx context.Context, env *call.Env) (vitals.Report, error) {
	if err := env.Page.Blocked(); err != nil {
		return vitals.Report{}, err
	}
	profile, err := env.Tab.Sampler.Take(ctx, env.Page)
	if err != nil {
		return vitals.Report{}, err
	}
	mapper := env.Page.Mapper()
	report, err := vitals.Measure(ctx, env.Reader, mapper, profile)
	page.WarnOfMaps(env, mapper)
	return report, err
}

// sampleLoad loads the page again, and notes meanwhile which functions run.
func sampleLoad(ctx context.Context, env *call.Env) error {
	if env.Page.Blocked() == nil {
		if err := env.Tab.Sampler.Start(ctx, env.Page); err != nil {
			return err
		}
	}
	outcome, err := action.Reload(ctx, env.Reader, action.NavigateOptions{Until: cdpx.Loaded})
	if page.Report(env, outcome); outcome.Unsettled {
		env.Warn("The page is still busy, so its figures may grow. Call again without reload.")
	}
	return err
}

func traceLoad(ctx context.Context, env *call.Env, path security.Writable) error {
	if err := env.Tab.CheckTracing(); err != nil {
		return err
	}
	trace, err := vitals.Record(ctx, env.Page, func() error { return sampleLoad(ctx, env) })
	if err != nil {
		return err
	}
	if trace.Cut {
		env.Warn("The trace ends early, since the browser's buffer filled.")
	}
	if mask, ok := cdpx.MaskOf(ctx); ok {
		trace.JSON = mask.JSON(trace.JSON)
	}
	return path.WriteFile(trace.JSON, security.Secret)
}
