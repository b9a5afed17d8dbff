package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

const (
	// HandleParam names a state apart from any MCP session, as a tool's argument or in the query of /mcp.
	HandleParam   = "handle"
	longestHandle = 64
	closeTool     = "browser_close"
)

type (
	callerKey struct{} // the stateKey that a request's headers and address give
	hangUpKey struct{} // the request's own context
	clientKey struct{} // the *call.Client that a tool call holds
)

func callerOf(ctx context.Context) stateKey {
	key, _ := ctx.Value(callerKey{}).(stateKey)
	return key
}

func heldClient(ctx context.Context) *call.Client {
	client, _ := ctx.Value(clientKey{}).(*call.Client)
	return client
}

// withState runs each tool call in its caller's state.
func (h *httpServer) withState(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		key, args, err := chooseState(callerOf(ctx), request.Params.RawArguments)
		var held *state
		if err == nil {
			held, err = h.states.hold(key)
		}
		if err != nil {
			return mcp.NewToolResultError(call.Refusal(err).JSON), nil
		}
		defer h.states.letGo(held)
		asked := wanted(ctx)
		ctx, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(ctx), clientKey{}, held.client))
		defer cancel()
		defer context.AfterFunc(asked, cancel)()
		defer context.AfterFunc(held.life, cancel)()

		request.Params.RawArguments = args
		result, err := next(ctx, request)
		name, _ := request.Params.Meta.AdditionalFields[calledName].(string)
		if spec := h.Catalog.Lookup(name); err == nil && !result.IsError && key.session == "" && spec != nil && spec.PlainName() == closeTool {
			h.states.drop(key) // a handle has no other way to say that it is done
		}
		return result, err
	}
}

// wanted returns the context that ends when the caller gives up. Without a session that is only by
// hanging up: mcp-go would let any stateless caller cancel another's request that has the same id.
func wanted(ctx context.Context) context.Context {
	if request, ok := ctx.Value(hangUpKey{}).(context.Context); ok && callerOf(ctx).session == "" {
		return request
	}
	return ctx
}

// listHandle adds the handle to each schema for callers who have nothing else to keep their tasks apart.
func (h *httpServer) listHandle(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
	if caller := callerOf(ctx); caller.session != "" || caller.handle != "" {
		return
	}
	handle := json.RawMessage(`{"type":"string","description":"Names separate tabs and cookies"}`)
	if h.SharedCookies {
		handle = json.RawMessage(`{"type":"string","description":"Names separate tabs"}`)
	}
	result.Tools = slices.Clone(result.Tools)
	for i, tool := range result.Tools {
		// skiff wrote these objects, so they decode.
		schema, _ := budget.ObjectOf(tool.RawInputSchema)
		var properties budget.Object
		if listed := schema.Get("properties"); listed != nil {
			properties, _ = budget.ObjectOf(json.RawMessage(listed))
		}
		properties.Set(HandleParam, handle)
		schema.Set("properties", properties)
		result.Tools[i].RawInputSchema = json.RawMessage(schema.JSON())
	}
}

// chooseState lets a handle among the arguments override the caller's key, and returns the arguments without it.
func chooseState(key stateKey, args json.RawMessage) (stateKey, json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if bytes.Contains(args, []byte(`"`+HandleParam+`"`)) && json.Unmarshal(args, &fields) == nil && fields[HandleParam] != nil {
		var handle string
		if json.Unmarshal(fields[HandleParam], &handle) != nil {
			handle = string(fields[HandleParam]) // a number will do
		}
		if handle != "" {
			key.handle = handle
		}
		delete(fields, HandleParam)
		args, _ = json.Marshal(fields) // they were just decoded
	}
	if key.handle == "" {
		return key, args, nil
	}
	lower := strings.ToLower(key.handle)
	if len(lower) > longestHandle || strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return key, nil, fault.New(fault.InvalidArgument, "%.80q cannot be a handle", key.handle).
			Then("Use up to %d letters, digits, - and _, as in work-2.", longestHandle)
	}
	return stateKey{identity: key.identity, handle: lower}, args, nil
}
