// Package debug declares the tools for a page's logs, traffic and scripts.
package debug

import (
	"context"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// Debugger is a family of tools.
var Debugger = call.NewFamily("Debugger",
	listSources, searchSources, readSource,
	setBreakpoint, listBreakpoints, removeBreakpoint, pauseOn,
	getStack, getVariables, evaluateInFrame, step, resume, stopDebugging,
	editSource, revertEdits,
)

const (
	pageOfFrames = 30
	// longestFrameEvaluation leaves time, within a call's usual limit, to say that the expression was stopped.
	longestFrameEvaluation = 45 * time.Second
)

// debugGate returns the gate for code that a debugger call would run, if the switch is on.
func debugGate(env *call.Env, without string) (security.ScriptGate, error) {
	gate := env.Settings.Evaluate.ScriptGate
	if !gate.Enabled {
		return gate, fault.New(fault.Permission, "running scripts is switched off").
			Then("%s, or ask the user to start skiff with --allow-evaluate.", without)
	}
	return gate, nil
}

// originCheck returns nil if the gate lets code run on every origin.
func originCheck(gate security.ScriptGate) func(origin string) error {
	if gate.Check("null") == nil { // an opaque origin is on no list
		return nil
	}
	return gate.Check
}

type setBreakpointArgs struct {
	Source    string `json:"source" arg:"required" alias:"url,script" desc:"Id, address, part of one, or a file of a source map"`
	Line      int    `json:"line" alias:"lineNumber"`
	Column    int    `json:"column"`
	Text      string `json:"text" desc:"Code to stop at, in place of line"`
	Condition string `json:"condition"`
	call.OnTab
}

type setBreakpointResult struct {
	debugger.Breakpoint
	Pending bool `json:"pending,omitempty"`
}

var setBreakpoint = call.Tool[setBreakpointArgs, setBreakpointResult]{
	Name:     "debugger.set_breakpoint",
	Summary:  "Stop at a line or a piece of code, in any frame and across reloads. The action that gets there returns at once.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"source":"cart.js","line":12}`,
	Run: func(ctx context.Context, env *call.Env, a setBreakpointArgs) (result setBreakpointResult, err error) {
		if (a.Line > 0) == (a.Text != "") {
			return result, fault.New(fault.InvalidArgument, "a breakpoint needs either line or text").Then("Pass one of them. Lines start at 1.")
		}
		condition := debugger.Condition{Expression: strings.Trim(a.Condition, "; \t\r\n")}
		if condition.Expression != "" {
			gate, err := debugGate(env, "Leave the condition out")
			if err != nil {
				return result, err
			}
			condition.Permit = originCheck(gate)
		}
		place := debugger.Place{Source: a.Source, Position: debugger.Position{Line: a.Line, Column: a.Column}, Text: a.Text}
		mapper := env.Page.Mapper()
		defer page.WarnOfMaps(env, mapper)
		set, code, err := env.Page.Debugger.SetBreakpoint(ctx, mapper, place, condition, env.Mask)
		if err != nil {
			return result, err
		}
		if env.Text(code); code == "" {
			env.Text("No loaded code can stop there. The breakpoint takes effect when such code next loads, as after browser_reload.")
		}
		set.Condition = "" // the caller knows it
		return setBreakpointResult{set, code == ""}, nil
	},
}

type breakpointsResult struct {
	Breakpoints []debugger.Breakpoint `json:"breakpoints"`
	pauseRules
}

type pauseRules struct {
	Exceptions         string `json:"exceptions"`
	DebuggerStatements bool   `json:"debuggerStatements"`
}

func breakpointsOf(env *call.Env) breakpointsResult {
	all, rules := env.Page.Debugger.Breakpoints()
	if rules == nil {
		return breakpointsResult{all, pauseRules{Exceptions: "none"}}
	}
	return breakpointsResult{all, pauseRules{rules.Exceptions, !rules.SkipStatements}}
}

var listBreakpoints = call.Tool[call.OnTab, breakpointsResult]{
	Name:     "debugger.list_breakpoints",
	Summary:  "List the tab's breakpoints, and what else pauses it.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{}`,
	Run: func(_ context.Context, env *call.Env, _ call.OnTab) (breakpointsResult, error) {
		return breakpointsOf(env), nil
	},
}

type removeBreakpointArgs struct {
	BreakpointID string `json:"breakpointId" arg:"required" alias:"id" desc:"Or all"`
	call.OnTab
}

type removeBreakpointResult struct {
	Removed int `json:"removed"`
}

var removeBreakpoint = call.Tool[removeBreakpointArgs, removeBreakpointResult]{
	Name:     "debugger.remove_breakpoint",
	Summary:  "Remove a breakpoint. A paused tab stays paused.",
	Effect:   call.Steers,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"breakpointId":"bp-1"}`,
	Run: func(_ context.Context, env *call.Env, a removeBreakpointArgs) (removeBreakpointResult, error) {
		removed, err := env.Page.Debugger.RemoveBreakpoint(a.BreakpointID)
		return removeBreakpointResult{removed}, err
	},
}

type pauseOnArgs struct {
	Exceptions         string `json:"exceptions" enum:"none,uncaught,all"`
	DebuggerStatements *bool  `json:"debuggerStatements"`
	call.OnTab
}

var pauseOn = call.Tool[pauseOnArgs, pauseRules]{
	Name:     "debugger.pause_on",
	Summary:  "Choose whether exceptions and the page's own debugger statements pause the tab.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"exceptions":"uncaught"}`,
	Run: func(ctx context.Context, env *call.Env, a pauseOnArgs) (pauseRules, error) {
		err := env.Page.Debugger.ChangeRules(ctx, func(rules *debugger.Rules) {
			if a.Exceptions != "" {
				rules.Exceptions = a.Exceptions
			}
			if a.DebuggerStatements != nil {
				rules.SkipStatements = !*a.DebuggerStatements
			}
		})
		return breakpointsOf(env).pauseRules, err
	},
}

type getStackArgs struct {
	Offset int `json:"offset" clamp:"0,100000"`
	call.OnTab
}

type getStackResult struct {
	Paused     *page.PausedAt `json:"paused"`
	NextOffset int            `json:"nextOffset,omitempty"`
}

var getStack = call.Tool[getStackArgs, getStackResult]{
	Name:     "debugger.get_stack",
	Summary:  "Show where the tab is paused, and the frames that led there.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{}`,
	Run: func(ctx context.Context, env *call.Env, a getStackArgs) (result getStackResult, err error) {
		pause, err := env.Page.Debugger.Pause()
		if err != nil {
			return result, err
		}
		from := max(a.Offset, 1)
		stack := pause.Mapped(ctx, from+pageOfFrames)
		result.Paused = page.PausedAtOf(env, stack)
		if a.Offset == 0 {
			env.Text(stack.Describe(ctx, env.Mask))
		}
		env.Text(stack.From(from))
		if from+pageOfFrames < pause.Depth() {
			result.NextOffset = from + pageOfFrames
		}
		return result, nil
	},
}

// inCallFrame is embedded by tools that work in one frame of a paused tab's stack.
type inCallFrame struct {
	Frame int `json:"frame" desc:"Its number in the stack"`
	call.OnTab
}

type getVariablesArgs struct {
	Path   string `json:"path" desc:"As in order.items[0]"`
	Offset int    `json:"offset"`
	inCallFrame
}

type continued struct {
	NextOffset int `json:"nextOffset,omitempty"`
}

var getVariables = call.Tool[getVariablesArgs, continued]{
	Name:     "debugger.get_variables",
	Summary:  "Read a paused frame's scopes or, with path, one value and its members.",
	Effect:   call.Reads,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"path":"order.items[0]"}`,
	Run: func(ctx context.Context, env *call.Env, a getVariablesArgs) (continued, error) {
		pause, err := env.Page.Debugger.Pause()
		if err != nil {
			return continued{}, err
		}
		text, next, err := pause.Variables(ctx, a.Frame, a.Path, a.Offset, env.Mask)
		env.Text(text)
		return continued{next}, err
	},
}

type evaluateInFrameArgs struct {
	Expression string `json:"expression" arg:"required"`
	inCallFrame
}

var evaluateInFrame = call.Tool[evaluateInFrameArgs, struct{}]{
	Name:     "debugger.evaluate",
	Summary:  "Run JavaScript in a paused frame's scope, if the user switched scripts on.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"expression":"items.map((item) => item.price)"}`,
	Run: func(ctx context.Context, env *call.Env, a evaluateInFrameArgs) (struct{}, error) {
		gate, err := debugGate(env, "Read values with debugger_get_variables")
		if err != nil {
			return struct{}{}, err
		}
		pause, err := env.Page.Debugger.Pause()
		if err != nil {
			return struct{}{}, err
		}
		limit := min(env.Settings.Evaluate.Timeout, longestFrameEvaluation)
		text, err := pause.Evaluate(ctx, a.Frame, a.Expression, limit, gate.Check, env.Mask)
		env.Text(text)
		return struct{}{}, err
	},
}

type stepArgs struct {
	Direction string `json:"direction" enum:"over,into,out" default:"over"`
	call.OnTab
}

var step = call.Tool[stepArgs, page.Result]{
	Name:     "debugger.step",
	Summary:  "Run a paused tab to its next statement, into a call or out of the function.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{"direction":"into"}`,
	Run: func(ctx context.Context, env *call.Env, a stepArgs) (page.Result, error) {
		return goOn(ctx, env, debugger.Move(a.Direction))
	},
}

var resume = call.Tool[call.OnTab, page.Result]{
	Name:     "debugger.resume",
	Summary:  "Let a paused tab run, and report the next pause or what changed.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{}`,
	Run: func(ctx context.Context, env *call.Env, _ call.OnTab) (page.Result, error) {
		return goOn(ctx, env, debugger.Resume)
	},
}

func goOn(ctx context.Context, env *call.Env, move debugger.Move) (page.Result, error) {
	outcome, err := action.Continue(ctx, env.Reader, move, page.Options(env, 0))
	if err != nil {
		return page.Result{}, err
	}
	if outcome.Pause != nil {
		return page.Result{Status: "paused", Effects: page.Report(env, outcome)}, nil
	}
	return page.Result{Status: "running", Effects: page.Report(env, outcome)}, nil
}

type stopDebuggingResult struct {
	Resumed bool `json:"resumed"`
}

var stopDebugging = call.Tool[call.OnTab, stopDebuggingResult]{
	Name:     "debugger.stop",
	Summary:  "End debugging in the tab: resume it, and drop its breakpoints and pause rules.",
	Effect:   call.Steers,
	Toolsets: []string{"debug"},
	Tab:      call.UnqueuedTab,
	Example:  `{}`,
	Run: func(_ context.Context, env *call.Env, _ call.OnTab) (stopDebuggingResult, error) {
		paused := env.Page.Paused() != nil
		env.Page.Debugger.Stop()
		return stopDebuggingResult{paused}, nil
	},
}
