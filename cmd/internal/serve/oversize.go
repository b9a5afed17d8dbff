package serve

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

const maxEnvelopeBytes = 4 << 10

// refuseOversize returns the response to a message that is too large to decode, or nil. It has
// to come before mcp-go, which decodes all of a call's arguments before skiff sees them.
func refuseOversize(message []byte) mcp.JSONRPCMessage {
	if err := call.CheckSize(message); err != nil {
		return envelopeOf(message).refusal(fault.From(err))
	}
	return nil
}

// An envelope is a message with the insides of its members left out, as in {"params":{},"id":7}.
// A client waits for the response with its id, and some write that after the params.
// A JSON decoder would have to hold each string whole on the way there.
type envelope struct {
	text              []byte
	depth             int
	inString, escaped bool
}

func envelopeOf(message []byte) *envelope {
	e := &envelope{}
	e.scan(message)
	return e
}

// scan takes the next part of the message.
func (e *envelope) scan(part []byte) {
	for _, c := range part {
		before := e.depth
		switch {
		case e.escaped:
			e.escaped = false
		case c == '"':
			e.inString = !e.inString
		case e.inString:
			e.escaped = c == '\\'
		case c == '{', c == '[':
			e.depth++
		case c == '}', c == ']':
			e.depth--
		}
		if min(before, e.depth) <= 1 && len(e.text) < maxEnvelopeBytes {
			e.text = append(e.text, c)
		}
	}
}

// refusal answers a tool call as the call path would, and anything else with an error of the protocol.
func (e *envelope) refusal(reason *fault.Error) mcp.JSONRPCMessage {
	var request struct {
		ID     mcp.RequestId `json:"id"`
		Method mcp.MCPMethod `json:"method"`
	}
	_ = json.Unmarshal(e.text, &request) // without an id, the error goes to null
	if request.Method == mcp.MethodToolsCall && !request.ID.IsNil() {
		return mcp.NewJSONRPCResultResponse(request.ID, mcp.NewToolResultError(call.Refusal(reason).JSON))
	}
	return mcp.NewJSONRPCError(request.ID, mcp.INVALID_REQUEST, reason.Message+". "+reason.Next, nil)
}
