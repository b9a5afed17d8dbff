// Package eval runs a caller's JavaScript in a page.
package eval

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// busyAfter is how long a page may take over nothing before it counts as running a script.
	busyAfter = 250 * time.Millisecond
	// stopLimit bounds the wait for a script to be stopped.
	stopLimit       = 3 * time.Second
	longestThrow    = 600
	evaluationGroup = "evaluation"
)

var errTimeLimit = errors.New("the script reached its time limit")

// Script is a caller's code, to run among the page's own scripts.
type Script struct {
	Frame    locate.Frame
	Source   string         // an expression, statements, or a function to call with Arg
	Arg      []byte         // JSON; nil for undefined
	On       *locate.Chain  // if set, it chooses the frame, and its elements follow Arg as arguments
	Element  locate.Locator // if set, likewise, but it comes ahead of Arg
	Limit    time.Duration
	MaxBytes int
	// Permit is asked about the origin of the very document that would run the script.
	Permit func(origin string) error
}

// Result is what a script came to.
type Result struct {
	Origin   string
	Finished bool   // false if a dialog or a pause holds the script up
	JSON     []byte // empty for undefined
}

// Run runs a script once, awaits its result, and reports what it changed.
func Run(ctx context.Context, r *read.Reader, script Script, options action.Options) (result Result, outcome action.Outcome, err error) {
	outcome, err = action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		d, ids, err := subjectOf(ctx, a, script)
		if err != nil {
			return err
		}
		world := d.MainWorld()
		if world.ID == "" {
			return cdpx.PageChanged()
		}
		result.Origin = world.Origin
		if err := script.Permit(world.Origin); err != nil {
			return err
		}
		e := evaluation{Script: script, session: d.Session, world: world.ID}
		defer wire.Post(e.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: evaluationGroup})
		program, err := e.parse(ctx)
		if err != nil {
			return err
		}
		if e.elements, err = mainWorldObjects(ctx, d, ids); err != nil {
			return err
		}
		if _, err := a.Look(ctx); err != nil {
			return err
		}
		if err := a.Begin(ctx, read.Element{Doc: d}); err != nil {
			return err
		}
		a.Acted = true
		result.JSON, err = e.runWithinLimit(ctx, program)
		result.Finished = err == nil
		return err
	})
	return result, outcome, err
}

// evaluation is one run of a script in one world.
type evaluation struct {
	Script
	session  *wire.Session
	world    string
	elements []*runtime.CallArgument
}

// send runs code as a console would, so that it may await. A promise that it comes to is not awaited.
func (e evaluation) send(code string) wire.Reply[runtime.EvaluateResult] {
	return wire.Send(e.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: code, UniqueContextID: e.world, ObjectGroup: evaluationGroup, ReplMode: new(true), Silent: new(true),
	})
}

// parse returns the source as a program: an expression, else statements, else a
// function's body. Each form is tried behind a throw, so that none of it runs.
func (e evaluation) parse(ctx context.Context) (string, error) {
	var problem string
	for _, program := range []string{
		"(" + strings.TrimRight(e.Source, "; \t\r\n") + "\n)",
		"{" + e.Source + "\n}",
		"(async () => {" + e.Source + "\n})",
	} {
		tried, err := cdpx.Answer(ctx, e.send("throw 0;"+program))
		if err != nil {
			return "", err
		}
		thrown := tried.ExceptionDetails
		if thrown == nil || thrown.Exception != nil && thrown.Exception.Type == "number" {
			return program, nil
		}
		problem = describeThrow(thrown)
	}
	return "", fault.New(fault.InvalidArgument, "the script is not valid, and did not run: %s", problem).
		Then("Pass an expression, statements or a function.")
}

func (e evaluation) runWithinLimit(ctx context.Context, program string) ([]byte, error) {
	limited, cancel := context.WithTimeoutCause(ctx, e.Limit, errTimeLimit)
	defer cancel()
	json, err := e.run(limited, program)
	switch {
	case wire.Refused(err):
		return nil, fault.New(fault.Navigation, "the page was replaced, or dropped the script's promise, before the script gave a result").
			Then("Take a snapshot to see what it did before you run it again.").Because(err)
	case err == nil || limited.Err() == nil || fault.Interrupted(err):
		return json, err
	}
	stopped := e.stop(context.WithoutCancel(ctx))
	if !errors.Is(err, errTimeLimit) {
		return nil, err
	}
	if stopped {
		return nil, fault.New(fault.Timeout, "the script was stopped after %v; what it had done by then stays done", e.Limit).
			Then("Shorten it, or raise executionTimeoutMs.")
	}
	return nil, fault.New(fault.Timeout, "the script's promise had not settled after %v; its timers and requests may still go on", e.Limit).
		Then("Raise executionTimeoutMs. browser_reload ends what it started.")
}

// stop ends the script that keeps the page busy, and reports whether there was
// one. An idle page is left alone, or its own next script might be the victim.
func (e evaluation) stop(ctx context.Context) bool {
	probing, cancel := context.WithTimeout(ctx, busyAfter)
	defer cancel()
	if _, err := e.send("0").Wait(probing); !errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	ctx, cancel = context.WithTimeout(ctx, stopLimit)
	defer cancel()
	_, err := cdpx.Ask(ctx, e.session, runtime.TerminateExecution, cdp.Empty{})
	return err == nil
}

// scriptResult mirrors the result of resultOf in own/result.js.
type scriptResult struct {
	JSON       string `json:"json"`
	Oversize   int    `json:"oversize"`
	Unwritable string `json:"unwritable"`
}

func (e evaluation) run(ctx context.Context, program string) ([]byte, error) {
	ran, err := e.send(program).Wait(ctx)
	switch {
	case err != nil:
		return nil, err
	case ran.ExceptionDetails != nil:
		return nil, threw(ran.ExceptionDetails)
	case ran.Result.ObjectID == "":
		return e.withinSize(primitiveJSON(ran.Result))
	}
	maxBytes := jsonv2.Value(strconv.Itoa(e.MaxBytes))
	arguments := append([]*runtime.CallArgument{{Value: e.Arg}}, e.elements...)
	if !e.Element.IsZero() {
		slices.Reverse(arguments)
	}
	written, err := wire.Send(e.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: cdpx.ResultFunction(), UniqueContextID: e.world,
		Arguments:    append([]*runtime.CallArgument{{ObjectID: ran.Result.ObjectID}, {Value: maxBytes}}, arguments...),
		AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true), ObjectGroup: evaluationGroup,
	}).Wait(ctx)
	var result scriptResult
	switch {
	case err != nil:
		return nil, err
	case written.ExceptionDetails != nil:
		return nil, threw(written.ExceptionDetails)
	case jsonv2.Unmarshal(written.Result.Value, &result, jsonv2.AllowInvalidUTF8(true)) != nil:
		return nil, fault.New(fault.InvalidArgument, "the script ran, but the page has replaced JSON.stringify").
			Then("Return a string or a number.")
	case result.Oversize > 0:
		return nil, e.tooLarge(result.Oversize)
	case result.Unwritable != "" || result.JSON != "" && !jsonv2.Value(result.JSON).IsValid(jsonv2.AllowInvalidUTF8(true)):
		why := outline.Quote(outline.Shorten(result.Unwritable, longestThrow))
		return nil, fault.New(fault.InvalidArgument, "the script ran, but its result has no JSON form: %s", why).
			Then("Return plain data.")
	default:
		return e.withinSize([]byte(result.JSON))
	}
}

func primitiveJSON(value *runtime.RemoteObject) []byte {
	switch {
	case value.Subtype == "null":
		return []byte("null")
	case value.UnserializableValue == "-0":
		return []byte("0")
	case value.UnserializableValue != "": // NaN, an infinity or a BigInt
		return []byte(strconv.Quote(strings.TrimSuffix(string(value.UnserializableValue), "n")))
	}
	return value.Value
}

func (e evaluation) withinSize(json []byte) ([]byte, error) {
	if len(json) > e.MaxBytes {
		return nil, e.tooLarge(len(json))
	}
	return json, nil
}

func (e evaluation) tooLarge(size int) error {
	return fault.New(fault.InvalidArgument, "the script ran, but its result takes at least %d bytes and the limit is %d", size, e.MaxBytes).
		Then("Return less, or raise maxOutputBytes.")
}

func threw(details *runtime.ExceptionDetails) error {
	return fault.New(fault.InvalidArgument, "the script threw %s", describeThrow(details)).
		Then("Correct it. It ran once, and what it did before the throw stays done.")
}

func describeThrow(details *runtime.ExceptionDetails) string {
	text := details.Text
	switch thrown := details.Exception; {
	case thrown == nil:
	case thrown.Description != "":
		text, _, _ = strings.Cut(thrown.Description, "\n    at ")
	case len(thrown.Value) > 0:
		text = string(thrown.Value)
	}
	return outline.Shorten(text, longestThrow)
}

// subjectOf returns the document that a script runs in, and the elements that it is given.
func subjectOf(ctx context.Context, a *action.Action, script Script) (d *read.Document, ids []int, err error) {
	switch {
	case script.On != nil:
		return locate.ChainElements(ctx, a.Reader, script.On)
	case script.Element.IsZero():
		d, err = locate.AwaitFrame(ctx, a.Reader, script.Frame, a.Timeout)
	default:
		err = a.Attempt(ctx, script.Element, func(el read.Element) error {
			d, ids = el.Doc, []int{el.ID}
			return nil
		})
	}
	return d, ids, err
}

// mainWorldObjects returns nodes as objects of the page's own world, in evaluationGroup.
func mainWorldObjects(ctx context.Context, d *read.Document, ids []int) ([]*runtime.CallArgument, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	nodes, err := d.NativeNodes(ctx, "nodesOf", ids)
	if err != nil {
		return nil, err
	}
	replies := make([]wire.Reply[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		replies[i] = wire.Send(d.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node.Value.ID, ObjectGroup: evaluationGroup})
	}
	var objects []*runtime.CallArgument
	err = cdpx.EachAnswer(ctx, replies, func(_ int, resolved dom.ResolveNodeResult) {
		objects = append(objects, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
	})
	return objects, err
}
