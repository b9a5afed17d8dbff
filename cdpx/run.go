package cdpx

import (
	"context"
	"fmt"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

// dispatcher calls one exported function of the modules. Values travel as arguments, never as code.
const dispatcher = "function (name, ...args) { return skiff[name](...args); }"

func scriptError(what string, details *runtime.ExceptionDetails) error {
	description := details.Text
	if details.Exception != nil {
		description = details.Exception.Description
	}
	return fmt.Errorf("skiff's script failed in %s: %s", what, outline.Shorten(description, 500))
}

// invocation returns the command that calls a function of the modules. A
// runtime.RemoteObjectID among args is passed as the object that it names.
func (w *World) invocation(function string, args ...any) runtime.CallFunctionOnParams {
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: dispatcher, ObjectID: w.object, AwaitPromise: new(true), ObjectGroup: w.group(),
	}
	for _, arg := range append([]any{function}, args...) {
		if object, ok := arg.(runtime.RemoteObjectID); ok {
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
			continue
		}
		value, err := jsonv2.Marshal(arg, jsonv2.AllowInvalidUTF8(true))
		if err != nil {
			panic(fmt.Sprintf("cdpx: an argument of %s has no JSON form: %v", function, err))
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: value})
	}
	return params
}

// group names the remote objects that Release frees.
func (w *World) group() string { return worldName + strconv.Itoa(int(w.Context)) }

// Release frees the objects that calls have returned.
func (w *World) Release() {
	wire.Post(w.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: w.group()})
}

// returned is the reply to Runtime.callFunctionOn, with the value decoded in one pass.
type returned[T any] struct {
	Result struct {
		Value  T                      `json:"value"`
		Object runtime.RemoteObjectID `json:"objectId"`
		Deep   struct {
			Value T `json:"value"`
		} `json:"deepSerializedValue"`
	} `json:"result"`
	Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// call sends a Runtime.callFunctionOn. what names the function, in case it throws.
func call[T any](ctx context.Context, w *World, what string, params runtime.CallFunctionOnParams) (returned[T], error) {
	reply, err := Ask(ctx, w.Session, cdp.Command[runtime.CallFunctionOnParams, returned[T]]{Method: runtime.CallFunctionOn.Method}, params)
	if err == nil && reply.Exception != nil {
		err = scriptError(what, reply.Exception)
	}
	return reply, err
}

// Run calls an exported function of js/world, awaits it, and decodes its result.
func Run[T any](ctx context.Context, in Runner, function string, args ...any) (T, error) {
	if ctx.Err() != nil {
		var none T
		return none, context.Cause(ctx)
	}
	return Start[T](in, function, args...)(ctx)
}

// Start is Run in two steps, so that other commands can share its round trip. The result may be awaited once.
func Start[T any](in Runner, function string, args ...any) Later[T] {
	sent := send[T](in.isolatedWorld(), function, args...)
	return func(ctx context.Context) (T, error) {
		ctx, cancel := WhileAnswering(ctx)
		defer cancel()
		return sent(ctx)
	}
}

// Later waits for the result of a function that is running.
type Later[T any] func(context.Context) (T, error)

// send is Start with no limit on the wait.
func send[T any](w *World, function string, args ...any) Later[T] {
	params := w.invocation(function, args...)
	params.ReturnByValue = new(true)
	sent := wire.Send(w.Session, cdp.Command[runtime.CallFunctionOnParams, returned[T]]{Method: runtime.CallFunctionOn.Method}, params)
	return func(ctx context.Context) (T, error) {
		reply, err := sent.Wait(ctx)
		if err == nil && reply.Exception != nil {
			err = scriptError(function, reply.Exception)
		}
		return reply.Result.Value, err
	}
}

// Do is Run for a function whose result does not matter.
func (w *World) Do(ctx context.Context, function string, args ...any) error {
	_, err := Run[jsonv2.Value](ctx, w, function, args...)
	return err
}

// Post calls a function that takes no arguments, and does not wait.
func (w *World) Post(function string) {
	params := w.invocation(function)
	params.ReturnByValue = new(true)
	wire.Post(w.Session, runtime.CallFunctionOn, params)
}

// NativeNode is a DOM node as CDP knows it. It is zero for a node that has left its document.
type NativeNode struct {
	Value nodeValue `json:"value"`
}

type nodeValue struct {
	ID         cdp.BackendNodeID `json:"backendNodeId"`
	ShadowRoot *NativeNode       `json:"shadowRoot"`
	Mode       string            `json:"mode"` // of a shadow root
}

func withNodeIDs() *runtime.SerializationOptions {
	return &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(2))}
}

// NativeNodes calls a function that returns an array of nodes. Deep
// serialization gives all their backend ids in one round trip.
func (w *World) NativeNodes(ctx context.Context, function string, args ...any) ([]NativeNode, error) {
	defer w.Release()
	params := w.invocation(function, args...)
	params.SerializationOptions = withNodeIDs()
	reply, err := call[[]NativeNode](ctx, w, function, params)
	return reply.Result.Deep.Value, err
}

// BackendID returns the CDP id of a node, or 0 if it has left the document.
func (w *World) BackendID(ctx context.Context, id int) (cdp.BackendNodeID, error) {
	nodes, err := w.NativeNodes(ctx, "nodesOf", []int{id})
	if err != nil || len(nodes) == 0 {
		return 0, err
	}
	return nodes[0].Value.ID, nil
}

// Objects returns the nodes as objects of the isolated world, with "" for those
// that cannot be had there. The caller releases them.
func (w *World) Objects(ctx context.Context, nodes []cdp.BackendNodeID) ([]runtime.RemoteObjectID, error) {
	replies := make([]wire.Reply[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		params := dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.Context, ObjectGroup: w.group()}
		replies[i] = wire.Send(w.Session, dom.ResolveNode, params)
	}
	objects := make([]runtime.RemoteObjectID, len(nodes))
	err := EachAnswer(ctx, replies, func(i int, resolved dom.ResolveNodeResult) { objects[i] = resolved.Object.ObjectID })
	return objects, err
}
