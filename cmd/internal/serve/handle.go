package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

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

// caller returns whoever a request's headers and address name.
func (h *httpServer) caller(key stateKey, box outbox) caller {
	from := caller{session: key.session, tools: h.server.tools, notify: box.notify}
	from.call = func(ctx context.Context, request call.Request) call.Reply { return h.callInState(ctx, key, request) }
	if key.session == "" && key.handle == "" {
		from.tools = h.toolsWithHandle
	}
	return from
}

func (h *httpServer) callInState(ctx context.Context, key stateKey, request call.Request) call.Reply {
	key, args, err := chooseState(key, request.Args)
	if err != nil {
		return call.Refusal(err)
	}
	held, err := h.states.hold(key)
	if err != nil {
		return call.Refusal(err)
	}
	defer h.states.letGo(held)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(held.life, cancel)()

	request.Args = args
	reply := held.client.Call(ctx, request)
	if spec := h.Catalog.Lookup(request.Tool); reply.Err == nil && key.session == "" && spec != nil && spec.PlainName() == closeTool {
		h.states.drop(key) // a handle has no other way to say that it is done
	}
	return reply
}

// toolsWithHandle adds the handle to each schema, for callers who have nothing else to keep their tasks apart.
func (h *httpServer) toolsWithHandle() []listedTool {
	handle := json.RawMessage(`{"type":"string","description":"Names separate tabs and cookies"}`)
	if h.SharedCookies {
		handle = json.RawMessage(`{"type":"string","description":"Names separate tabs"}`)
	}
	tools := slices.Clone(h.server.tools())
	for i, tool := range tools {
		// skiff wrote these objects, so they decode.
		schema, _ := budget.ObjectOf(tool.InputSchema)
		var properties budget.Object
		if listed := schema.Get("properties"); listed != nil {
			properties, _ = budget.ObjectOf(json.RawMessage(listed))
		}
		properties.Set(HandleParam, handle)
		schema.Set("properties", properties)
		tools[i].InputSchema = schema.JSON()
	}
	return tools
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
