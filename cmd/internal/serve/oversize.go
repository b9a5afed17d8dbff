package serve

import (
	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

const maxEnvelopeBytes = 4 << 10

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

// request returns as much as can be read. Without an id, an error goes to null.
func (e *envelope) request() *request {
	r := &request{}
	_ = json.Unmarshal(e.text, r, sloppy, jsonv1.ReportErrorsWithLegacySemantics(true)) // it reads on past a wrong type
	return r
}

// refusal answers a tool call as the call path would, and anything else with an error of the protocol.
func (e *envelope) refusal(reason *fault.Error) *response {
	r := e.request()
	if r.Method == mcp.MethodToolsCall && r.ID != nil {
		return r.answer(resultOf(stamp{}, call.Refusal(reason)))
	}
	return r.fail(mcp.INVALID_REQUEST, "%s. %s", reason.Message, reason.Next)
}
