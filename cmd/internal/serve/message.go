package serve

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

// request is a message from a client. Without an id it is a notification, and without a method a response.
type request struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  mcp.MCPMethod  `json:"method"`
	Params  params         `json:"params"`
	Result  jsontext.Value `json:"result"`
	Error   jsontext.Value `json:"error"`
}

// params holds what skiff reads of the parameters of any method.
type params struct {
	Name            string         `json:"name"`
	Arguments       jsontext.Value `json:"arguments"`
	Cursor          string         `json:"cursor"`
	ProtocolVersion string         `json:"protocolVersion"`
	RequestID       jsontext.Value `json:"requestId"`
	Meta            struct {
		Version       string          `json:"io.modelcontextprotocol/protocolVersion"`
		Capabilities  *struct{}       `json:"io.modelcontextprotocol/clientCapabilities"`
		ProgressToken *jsontext.Value `json:"progressToken"`
	} `json:"_meta"`
}

type response struct {
	Version string                   `json:"jsonrpc"`
	ID      jsontext.Value           `json:"id"`
	Result  any                      `json:"result,omitzero"`
	Error   *mcp.JSONRPCErrorDetails `json:"error,omitzero"`
}

type notification struct {
	Version string        `json:"jsonrpc"`
	Method  mcp.MCPMethod `json:"method"`
	Params  any           `json:"params"`
}

// sloppy lets a tool's arguments through as they are. The call path has the last word on them.
var sloppy = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// parse returns the request in a message, or else the response that refuses it.
func parse(message []byte) (*request, *response) {
	if err := call.CheckSize(message); err != nil {
		return nil, envelopeOf(message).refusal(fault.From(err))
	}
	r := &request{}
	err := json.Unmarshal(message, r, sloppy)
	if err != nil {
		r = envelopeOf(message).request()
	}
	mismatch, _ := errors.AsType[*json.SemanticError](err)
	switch kind := r.ID.Kind(); {
	case err != nil && (mismatch == nil || mismatch.JSONPointer == ""):
		return nil, new(request).fail(mcp.PARSE_ERROR, "The message is not one JSON object.")
	case r.Method == "" && (r.Result != nil || r.Error != nil):
		return &request{}, nil // skiff asks nothing, so it awaits no answer
	case r.ID != nil && kind != '"' && kind != '0':
		return nil, new(request).fail(mcp.INVALID_REQUEST, "The id must be a string or a number.")
	case r.Version != mcp.JSONRPC_VERSION || r.Method == "":
		return nil, r.fail(mcp.INVALID_REQUEST, `The message needs "jsonrpc":"2.0" and a method.`)
	case err != nil && r.ID == nil:
		return &request{}, nil // not even a bad notification is answered
	case err != nil:
		return nil, r.fail(mcp.INVALID_PARAMS, "%.100s has the wrong type.", mismatch.JSONPointer)
	case json.Unmarshal(message, new(decisive), sloppy, json.MatchCaseInsensitiveNames(true)) != nil:
		return nil, r.fail(mcp.INVALID_REQUEST, "The message repeats its id, method, name or arguments.")
	}
	return r, nil
}

// decisive has the members that say what a message does. Were one given twice,
// a gateway that read the first would vouch for another call than skiff makes.
type decisive struct {
	ID, Method once
	Params     struct{ Name, Arguments once }
}

type once bool

func (seen *once) UnmarshalJSON([]byte) error {
	if *seen {
		return jsontext.ErrDuplicateName
	}
	*seen = true
	return nil
}

// stateless reports whether the request is of a protocol that has no handshake, 2026-07-28 or later.
func (r *request) stateless() bool { return mcp.IsModernProtocol(r.Params.Meta.Version) }

func (r *request) answer(result any) *response {
	return &response{Version: mcp.JSONRPC_VERSION, ID: r.ID, Result: result}
}

func (r *request) fail(code int, format string, args ...any) *response {
	details := &mcp.JSONRPCErrorDetails{Code: code, Message: fmt.Sprintf(format, args...)}
	return &response{Version: mcp.JSONRPC_VERSION, ID: r.ID, Error: details}
}

// unsupported tells the client which versions to choose from.
func (r *request) unsupported(version string) *response {
	details := mcp.UnsupportedProtocolVersionError{Version: version, Supported: mcp.ValidProtocolVersions}.JSONRPCError().Error
	return &response{Version: mcp.JSONRPC_VERSION, ID: r.ID, Error: &details}
}

// encode returns a message as one line, with its end.
func encode(message any) []byte {
	line, err := json.Marshal(message, sloppy, jsontext.EscapeForJS(true))
	if err != nil {
		return nil // only progress that is not a number has no JSON form
	}
	return append(line, '\n')
}
