package render

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/js"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// MaxMarkup bounds a rendered page, in characters of HTML.
const MaxMarkup = 16 << 20

var (
	captureFunction = functionOf("capture")
	confirmFunction = functionOf("recheck")
	forgetFunction  = functionOf("forget")
	frameFunction   = functionOf("frame")
)

// functionOf declares a function that calls the namesake of a module in js/fetch. The tab's channel comes before its arguments.
func functionOf(name string) func() string {
	return sync.OnceValue(func() string {
		source := modules.Join(js.Files, "fetch/"+name+".js").Source
		return "function (CHANNEL) {'use strict';\n" + source + "return " + name + "(...[...arguments].slice(1)); }"
	})
}

// captureOptions mirrors the type of that name in js/fetch/capture.js.
type captureOptions struct {
	RestMs     int64 `json:"restMs"`
	ContentMs  int64 `json:"contentMs"`
	MaxMarkup  int   `json:"maxMarkup"`
	RootsGiven bool  `json:"rootsGiven"`
	Links      bool  `json:"links"`
}

// capture is what js/fetch/capture.js returns.
type capture struct {
	HTML       string           `json:"html"`
	URL        string           `json:"url"`
	BaseURL    string           `json:"baseUrl"`
	Frames     []shownFrame     `json:"frames"`
	Links      []Link           `json:"links"`
	Omitted    []fault.Omission `json:"omitted"`
	Thin       bool             `json:"thin"`
	Changing   bool             `json:"changing"`
	Parsing    bool             `json:"parsing"`
	TooLarge   bool             `json:"tooLarge"`
	NeedsRoots bool             `json:"needsRoots"`
	world      *world
}

// world is an isolated world in one document, where the page cannot replace the built-ins.
type world struct {
	tab     *Tab
	session *wire.Session
	frame   cdp.FrameID
	context runtime.ExecutionContextID
}

func (t *Tab) mainWorld() *world { return &world{tab: t, session: t.session, frame: t.main} }

func (w *world) capture(ctx context.Context, rest, content time.Duration) (capture, error) {
	options := captureOptions{RestMs: rest.Milliseconds(), ContentMs: content.Milliseconds(), MaxMarkup: MaxMarkup, Links: w.tab.wantsLinks}
	shown, err := run[capture](ctx, w, captureFunction(), options)
	if err == nil && shown.NeedsRoots {
		var roots []*runtime.CallArgument
		if roots, err = w.closedRoots(ctx); err == nil {
			options.RootsGiven = true
			shown, err = run[capture](ctx, w, captureFunction(), options, roots...)
		}
	}
	if shown.TooLarge {
		err = fault.New(fault.Unsupported, "the rendered page is over %d MiB of HTML", MaxMarkup>>20).
			Then("Open it with browser_goto, and search it with the query of browser_take_snapshot.")
	}
	shown.world = w
	return shown, err
}

type callReply[R any] struct {
	Result struct {
		Value  R                      `json:"value"`
		Object runtime.RemoteObjectID `json:"objectId"`
	} `json:"result"`
	Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// run calls a function in w, and returns its value.
func run[R any](ctx context.Context, w *world, function string, options any, more ...*runtime.CallArgument) (R, error) {
	reply, err := invoke[R](ctx, w, function, true, options, more...)
	return reply.Result.Value, err
}

// invoke calls a function in w, which is created at its first use.
func invoke[R any](
	ctx context.Context, w *world, function string, byValue bool, options any, more ...*runtime.CallArgument,
) (reply callReply[R], err error) {
	if w.context == 0 {
		made, err := cdp.Call(ctx, w.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: w.frame, WorldName: "skiff"})
		if err != nil {
			return reply, err
		}
		w.context = made.ExecutionContextID
	}
	encoded, err := jsonv2.Marshal(options)
	if err != nil {
		return reply, err
	}
	channel := &runtime.CallArgument{Value: jsonv2.Value(strconv.Quote(w.tab.channel))}
	command := cdp.Command[runtime.CallFunctionOnParams, callReply[R]]{Method: runtime.CallFunctionOn.Method}
	reply, err = cdp.Call(ctx, w.session, command, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ExecutionContextID: w.context, AwaitPromise: new(true), ReturnByValue: &byValue,
		Arguments: slices.Insert(more, 0, channel, &runtime.CallArgument{Value: encoded}),
	})
	if thrown := reply.Exception; thrown != nil && thrown.Exception != nil {
		err = fmt.Errorf("skiff's script failed while reading the page: %s", thrown.Exception.Description)
	}
	return reply, err
}

// node holds what it takes to find shadow roots in CDP's tree.
type node struct {
	ID       cdp.BackendNodeID `json:"backendNodeId"`
	Mode     string            `json:"shadowRootType"`
	Children []node            `json:"children"`
	Roots    []node            `json:"shadowRoots"`
}

type tree struct {
	Root node `json:"root"`
}

// closedRoots returns the shadow roots that no script can reach.
func (w *world) closedRoots(ctx context.Context) ([]*runtime.CallArgument, error) {
	s := w.session
	defer wire.Post(s, dom.Disable, cdp.Empty{})
	getTree := cdp.Command[dom.GetDocumentParams, tree]{Method: dom.GetDocument.Method}
	whole, err := cdp.Call(ctx, s, getTree, dom.GetDocumentParams{Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil && !wire.Refused(err) { // a tree that is too deep is refused
		return nil, err
	}
	var replies []wire.Reply[dom.ResolveNodeResult]
	for queue := []node{whole.Root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n.Mode == "closed" {
			replies = append(replies, wire.Send(s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: n.ID, ExecutionContextID: w.context}))
		}
		queue = append(append(queue, n.Children...), n.Roots...)
	}
	var roots []*runtime.CallArgument
	for _, reply := range replies {
		if resolved, err := reply.Wait(ctx); err == nil { // otherwise it has gone, or the next call fails too
			roots = append(roots, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
		}
	}
	return roots, nil
}
