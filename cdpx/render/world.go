package render

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// MaxMarkup bounds a rendered page, in characters of HTML.
const MaxMarkup = 16 << 20

var (
	//go:embed js/hooks.js
	hooksScript string
	//go:embed js/serialize.js js/capture.js js/confirm.js js/forget.js
	moduleFiles embed.FS
)

var (
	captureFunction = sync.OnceValue(func() string { return functionOf("capture") })
	confirmFunction = sync.OnceValue(func() string { return functionOf("confirm") })
	forgetFunction  = sync.OnceValue(func() string { return functionOf("forget") })
)

// Serializer returns the declaration of a function (closedRoots, maxMarkup) for
// an isolated world. Its result has the page as HTML, less what is hidden, in "html".
var Serializer = sync.OnceValue(func() string { return functionOf("serialize") })

// functionOf returns the declaration of a function that calls the namesake of its module.
func functionOf(name string) string {
	return "function () {'use strict';\n" + modules.Join(moduleFiles, "js/"+name+".js").Source + "return " + name + "(...arguments); }"
}

// captureOptions mirrors the type of that name in js/capture.js.
type captureOptions struct {
	Channel    string `json:"channel"`
	RestMs     int64  `json:"restMs"`
	ContentMs  int64  `json:"contentMs"`
	MaxMarkup  int    `json:"maxMarkup"`
	RootsGiven bool   `json:"rootsGiven"`
}

// capture is what js/capture.js returns.
type capture struct {
	HTML       string `json:"html"`
	BaseURL    string `json:"baseUrl"`
	Thin       bool   `json:"thin"`
	Changing   bool   `json:"changing"`
	TooLarge   bool   `json:"tooLarge"`
	NeedsRoots bool   `json:"needsRoots"`
	Unfinished bool   `json:"-"`
	world      runtime.ExecutionContextID
}

// world is an isolated world in one document, where the page cannot replace the built-ins.
type world struct {
	tab     *Tab
	context runtime.ExecutionContextID
}

func (w *world) capture(ctx context.Context, rest, content time.Duration) (capture, error) {
	options := captureOptions{Channel: w.tab.channel, RestMs: rest.Milliseconds(), ContentMs: content.Milliseconds(), MaxMarkup: MaxMarkup}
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
	shown.world = w.context
	return shown, err
}

type callReply[R any] struct {
	Result struct {
		Value R `json:"value"`
	} `json:"result"`
	Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// run calls a function in w, which is created at its first use.
func run[R any](ctx context.Context, w *world, function string, options any, more ...*runtime.CallArgument) (result R, err error) {
	s := w.tab.session
	if w.context == 0 {
		made, err := cdp.Call(ctx, s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: w.tab.main, WorldName: "skiff"})
		if err != nil {
			return result, err
		}
		w.context = made.ExecutionContextID
	}
	encoded, err := jsonv2.Marshal(options)
	if err != nil {
		return result, err
	}
	command := cdp.Command[runtime.CallFunctionOnParams, callReply[R]]{Method: runtime.CallFunctionOn.Method}
	reply, err := cdp.Call(ctx, s, command, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ExecutionContextID: w.context, AwaitPromise: new(true), ReturnByValue: new(true),
		Arguments: slices.Insert(more, 0, &runtime.CallArgument{Value: encoded}),
	})
	if thrown := reply.Exception; thrown != nil && thrown.Exception != nil {
		err = fmt.Errorf("skiff's script failed while reading the page: %s", thrown.Exception.Description)
	}
	return reply.Result.Value, err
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
	s := w.tab.session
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
