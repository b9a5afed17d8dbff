package debug

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/chromedp/cdproto"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

type cdpArgs struct {
	Method    string         `json:"method" arg:"required"`
	Params    map[string]any `json:"params"`
	TimeoutMs int            `json:"timeoutMs" default:"30000" clamp:"100,300000"`
	call.OnTab
}

type cdpResult struct {
	Result json.RawMessage `json:"result,omitempty"`
}

var rawCDP = call.Tool[cdpArgs, cdpResult]{
	Name:     "browser.cdp",
	Summary:  "Send one DevTools protocol command to a tab, if the user switched that on. For what no other tool does.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.QueuedTab,
	Example:  `{"method":"Emulation.setCPUThrottlingRate","params":{"rate":4}}`,
	Run: func(ctx context.Context, env *call.Env, a cdpArgs) (result cdpResult, err error) {
		gate := security.CDPGate{Enabled: env.Settings.AllowCDP, Scripts: env.Settings.Evaluate.ScriptGate, Scoped: env.Tab.ScopesSiteData()}
		if err := gate.Check(a.Method); err != nil {
			return result, err
		}
		if a.Params == nil {
			a.Params = map[string]any{}
		}
		if address, ok := a.Params["url"].(string); ok && a.Method == "Page.navigate" {
			if a.Params["url"], err = env.Policy.URL(address); err != nil {
				return result, err
			}
		}
		params, err := json.Marshal(a.Params)
		if err != nil {
			return result, err
		}
		ctx, cancel := context.WithTimeoutCause(ctx, call.Milliseconds(a.TimeoutMs),
			fault.New(fault.Timeout, "%s had no answer after %d ms, and may still take effect", a.Method, a.TimeoutMs).
				Then("Check for an open dialog or a paused script, or raise timeoutMs."))
		defer cancel()
		err = env.Page.Session().Call(ctx, a.Method, json.RawMessage(params), &result.Result)
		if refusal, ok := errors.AsType[*cdproto.Error](err); ok {
			err = fault.New(fault.InvalidArgument, "the browser refused %s: %s", a.Method, strings.TrimSuffix(refusal.Message, ".")).
				Then("Check the method and its params against the DevTools protocol.").Because(err)
		}
		return result, err
	},
}
