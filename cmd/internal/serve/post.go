package serve

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// servePost answers the one message that a POST holds.
func (h *httpServer) servePost(w http.ResponseWriter, r *http.Request, key stateKey) {
	body, ok := h.readBody(w, r)
	if !ok {
		return
	}
	stateless := mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
	message, refusal := parse(body)
	if refusal == nil {
		refusal = checkHeaders(r.Header, message, key)
	}
	if refusal != nil {
		send(w, statusOf(refusal, stateless), refusal)
		return
	}

	box := newOutbox()
	go func() { box.responses <- h.server.handle(r.Context(), h.caller(key, box), message) }()
	events := eventStream{w: w}
	switch answer, _ := box.next(events.send); {
	case message.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	case answer == nil:
		events.begin() // an empty stream is the one valid way to answer with nothing
	case events.begun:
		events.send(answer)
	default:
		if message.Method == mcp.MethodInitialize && answer.Error == nil {
			w.Header().Set(sessionHeader, h.states.begin(key.identity))
		}
		send(w, statusOf(answer, stateless), answer)
	}
}

// readBody returns a request's JSON, or answers it and reports false.
func (h *httpServer) readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, h.MaxBodyBytes))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case tooLarge:
		refuse(w, http.StatusRequestEntityTooLarge, "The request is over %d bytes. Send less in one call.", h.MaxBodyBytes)
	case err != nil:
		refuse(w, http.StatusBadRequest, "The request was cut short. Send it again.")
	case mediaType != "application/json":
		refuse(w, http.StatusBadRequest, "The Content-Type must be application/json.")
	default:
		return body, true
	}
	return nil, false
}

// checkHeaders refuses a request whose headers are not those of its version of the protocol.
func checkHeaders(header http.Header, r *request, key stateKey) *response {
	version := header.Get(mcp.HeaderProtocolVersion)
	switch stateless := mcp.IsModernProtocol(version); {
	case r.stateless() && version != r.Params.Meta.Version:
		return r.fail(mcp.HEADER_MISMATCH, "The %s header must be the version in _meta.", mcp.HeaderProtocolVersion)
	case stateless && r.ID == nil:
	case stateless && !r.stateless():
		return r.fail(mcp.INVALID_PARAMS, "_meta lacks %s.", mcp.MetaKeyProtocolVersion)
	case stateless:
		name := func() (string, bool) { return r.Params.Name, true }
		if err := mcp.ValidateStandardHeadersFunc(header.Get, version, r.Method, name); err != nil {
			return r.fail(mcp.HEADER_MISMATCH, "%.300v", err)
		}
	case r.Method == mcp.MethodInitialize: // it settles the version, and begins the session
	case version != "" && !mcp.IsValidProtocolVersion(version):
		return r.unsupported(version)
	case key.session == "":
		return r.fail(mcp.INVALID_REQUEST, "There is no %s header. Send the one that initialize gave.", sessionHeader)
	}
	return nil
}

// statusOf returns the HTTP status of a response. In a session, 404 would mean that the session has ended.
func statusOf(answer *response, stateless bool) int {
	if answer.Error == nil {
		return http.StatusOK
	}
	switch code := answer.Error.Code; {
	case code == mcp.METHOD_NOT_FOUND && stateless:
		return http.StatusNotFound
	case code == mcp.METHOD_NOT_FOUND, code == mcp.INTERNAL_ERROR, code == mcp.INVALID_PARAMS && !stateless:
		return http.StatusOK
	}
	return http.StatusBadRequest
}

// refuse answers with a JSON-RPC error, whose message MCP clients show.
func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	send(w, status, new(request).fail(mcp.INVALID_REQUEST, format, args...))
}

func send(w http.ResponseWriter, status int, answer *response) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(answer)) // the caller may have hung up
}

// eventStream is a response that has notifications ahead of it.
type eventStream struct {
	w     http.ResponseWriter
	begun bool
}

func (s *eventStream) begin() {
	s.begun = true
	s.w.Header().Set("Content-Type", "text/event-stream")
	s.w.Header().Set("Cache-Control", "no-cache")
}

// send ignores a caller that has hung up, since that cancels the call.
func (s *eventStream) send(message any) {
	s.begin()
	_, _ = fmt.Fprintf(s.w, "event: message\ndata: %s\n", encode(message))
	_ = http.NewResponseController(s.w).Flush()
}
