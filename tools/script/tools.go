package script

import (
	"context"
	"encoding/json"
	"time"

	"github.com/skiff/skiff/cdpx/eval"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/tools/call"
)

// Tools is a family of tools.
var Tools = call.NewFamily("Scripts", execute)

// Inner are the tools that only a script's API calls.
var Inner = []call.Declaration{
	locateChain, events, localize, focus, moveMouse, mouseButton, mouseWheel, route, takeHeld, answerHeld, setHeaders, addInitScript,
}

type executeArgs struct {
	Code      string `json:"code" arg:"required"`
	TimeoutMs int    `json:"timeoutMs" default:"50000" clamp:"100,1800000"`
	Offset    int    `json:"offset" clamp:"0,1000000000" desc:"Only pages the last output"`
}

var execute = call.Tool[executeArgs, Result]{
	Name: ToolName,
	Summary: "Run many steps as one Playwright script, outside the page. Has page, context, expect, " +
		"page.locator('ax-12'), snapshot(), tools.NAME(args) and state, which lasts. Returns its log and value.",
	Effect:    call.ChangesPage,
	Delegates: true,
	Toolsets:  []string{call.DefaultSet, "script"},
	Example:   `{"code":"await page.goto('https://example.org'); return page.getByRole('link').allTextContents()"}`,
	Deadline:  func(a executeArgs) time.Duration { return call.Milliseconds(a.TimeoutMs) },
	Run: func(ctx context.Context, env *call.Env, a executeArgs) (Result, error) {
		runner := call.Kept(env, NewRunner)
		if a.Offset > 0 {
			return runner.More(env, a.Code, a.Offset)
		}
		return runner.Run(ctx, env, a.Code, call.Milliseconds(a.TimeoutMs))
	},
}

type locateArgs struct {
	Chain     json.RawMessage `json:"chain" arg:"required"`
	Fact      string          `json:"fact"`
	Attribute string          `json:"attribute"`
	Most      int             `json:"most" default:"1" clamp:"1,1000000"`
}

var locateChain = call.Tool[locateArgs, locate.Located]{
	Name:     "script.locate",
	Summary:  "Read the elements that a script's locator fits now.",
	Effect:   call.Reads,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run: func(ctx context.Context, env *call.Env, a locateArgs) (locate.Located, error) {
		chain, err := locate.ParseChain(a.Chain)
		if err != nil {
			return locate.Located{}, err
		}
		return locate.Facts(ctx, env.Reader, chain, locate.FactRequest{Fact: a.Fact, Attribute: a.Attribute, Most: a.Most})
	},
}

type localizeArgs struct {
	Type    string `json:"type"`
	Method  string `json:"method"`
	Subject string `json:"subject"`
	Args    string `json:"args"`
}

var localize = call.Tool[localizeArgs, eval.Localized]{
	Name:     "script.localize",
	Summary:  "Format or compare a script's values for a locale.",
	Effect:   call.Reads,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run: func(ctx context.Context, env *call.Env, a localizeArgs) (eval.Localized, error) {
		return eval.Localize(ctx, env.Reader, a.Type, a.Method, a.Subject, a.Args)
	},
}
