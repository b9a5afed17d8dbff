package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/skiff/skiff/tools/call"
)

// Path is where MCP is served.
const Path = "/mcp"

const (
	maxHeaderBytes = 32 << 10
	headerLimit    = 10 * time.Second
	// transferLimit bounds the reading of a request, and each write of a response.
	transferLimit = time.Minute
	idleLimit     = 2 * time.Minute
	// drainLimit is how long calls may go on at shutdown, and then how long their replies may take.
	drainLimit = 3 * time.Second
)

// HTTPOptions configure a Streamable HTTP server.
type HTTPOptions struct {
	Options // all but Client

	Auth Authenticator
	// Open returns a new client for a caller, and what frees it. It must be quick.
	Open func(identity string) (client *call.Client, release func())
	// SharedCookies says that those clients differ only in their tabs.
	SharedCookies bool
	// Routes are further handlers by ServeMux pattern. Only their Host is checked.
	Routes map[string]http.Handler

	Hosts   []string // the names that it answers to, beside localhost and IP addresses
	Origins []string // of the pages that may call it, beside its own

	SessionTTL   time.Duration
	MaxSessions  int
	MaxBodyBytes int64
	Log          *slog.Logger // nil discards
}

type httpServer struct {
	HTTPOptions
	transport *server.StreamableHTTPServer
	states    states
	lockout   lockout
	rest      *time.Timer // gives memory back once requests pause
}

// HTTP serves MCP on listener until ctx is done. Calls still running then
// get a moment to finish, before they are cancelled and answered.
func HTTP(ctx context.Context, listener net.Listener, options HTTPOptions) error {
	h := newHTTPServer(options)
	defer h.rest.Stop()
	web := &http.Server{
		Handler: h.routes(), MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(h.Log.Handler(), slog.LevelDebug),
		ReadHeaderTimeout: headerLimit, ReadTimeout: transferLimit, WriteTimeout: transferLimit, IdleTimeout: idleLimit,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var err error
	select {
	case <-ctx.Done():
	case cause := <-failed:
		err = fmt.Errorf("serve HTTP: %w", cause)
	}

	drain := func() {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
		defer cancel()
		_ = web.Shutdown(limited) // whatever is left is cut off next
	}
	drain()
	h.states.close()
	h.transport.CloseSessions(context.WithoutCancel(ctx))
	drain()
	_ = web.Close()
	return err
}

func newHTTPServer(options HTTPOptions) *httpServer {
	options.Client, options.Log = heldClient, cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	h := &httpServer{HTTPOptions: options, rest: time.AfterFunc(restAfter, debug.FreeOSMemory)}
	h.states = states{open: h.Open, forget: h.forget, ttl: h.SessionTTL, limit: h.MaxSessions, all: map[stateKey]*state{}}
	protocol := New(options.Options).mcp
	protocol.Use(h.withState)
	protocol.GetHooks().AddAfterListTools(h.listHandle)
	h.transport = server.NewStreamableHTTPServer(protocol,
		server.WithSessionIdManagerResolver(h), server.WithMaxRequestBodyBytes(h.MaxBodyBytes), server.WithStreamableHTTPLogger(h.Log),
		server.WithDisableLocalhostProtection(true), // checkHost covers every interface and route
	)
	return h
}

func (h *httpServer) routes() http.Handler {
	named := http.NewServeMux()
	named.Handle(Path, h.checkOrigin(http.HandlerFunc(h.serveMCP)))
	for pattern, handler := range h.Routes {
		named.Handle(pattern, handler)
	}
	all := http.NewServeMux()
	all.Handle("/", h.checkHost(named))
	// It tells nothing, and a probe may come by any name.
	all.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	return all
}

func (h *httpServer) serveMCP(w http.ResponseWriter, r *http.Request) {
	identity, ok := h.signIn(w, r)
	if !ok {
		return
	}
	defer h.rest.Reset(restAfter)
	key := stateKey{identity: identity}
	if !mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)) {
		key.session = r.Header.Get(server.HeaderKeySessionID)
	}
	switch {
	case r.Method != http.MethodPost && r.Method != http.MethodDelete:
		w.Header().Set("Allow", "POST, DELETE")
		refuse(w, http.StatusMethodNotAllowed, "skiff sends nothing outside a call, so it has no stream to listen to. Use POST.")
	case key.session != "" && !h.states.touch(key):
		refuse(w, http.StatusNotFound, "The session has ended or expired, and its tabs are gone. Initialize a new one.")
	case r.Method == http.MethodDelete && key.session == "":
		refuse(w, http.StatusMethodNotAllowed, "There is no session to end. Send its Mcp-Session-Id, or free a handle with browser_close.")
	case r.Method == http.MethodDelete:
		h.states.drop(key)
	default:
		key.handle = r.URL.Query().Get(HandleParam)
		h.servePost(impatientWriter{w}, r, key)
	}
}

func (h *httpServer) servePost(w http.ResponseWriter, r *http.Request, key stateKey) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, h.MaxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, "The request is over %d bytes. Send less in one call.", h.MaxBodyBytes)
		return
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, "The request was cut short. Send it again.")
		return
	}
	if refusal := refuseOversize(body); refusal != nil {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(refusal) // the caller may have hung up
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	// The transport sends no response once this context has ended.
	ctx, withhold := context.WithCancelCause(r.Context())
	defer withhold(nil)
	if key.session != "" {
		ctx = onCancelled(ctx, withhold)
	}
	ctx = context.WithValue(context.WithValue(ctx, hangUpKey{}, r.Context()), callerKey{}, key)
	h.transport.ServeHTTP(w, r.WithContext(ctx))
	if ctx.Err() != nil {
		w.Header().Set("Content-Type", "text/event-stream") // an empty stream is the one valid way to answer with nothing
	}
}

// forget has the transport drop what it keeps for a session, which only a DELETE makes it do.
func (h *httpServer) forget(session string) {
	header := http.Header{}
	header.Set(server.HeaderKeySessionID, session)
	h.transport.ServeHTTP(unheard{}, &http.Request{Method: http.MethodDelete, Header: header})
}

type unheard struct{}

func (unheard) Header() http.Header            { return http.Header{} }
func (unheard) Write(data []byte) (int, error) { return len(data), nil }
func (unheard) WriteHeader(int)                {}

// ResolveSessionIdManager lets the transport begin sessions in the caller's name.
func (h *httpServer) ResolveSessionIdManager(r *http.Request) server.SessionIdManager { //nolint:revive // mcp-go's spelling
	ids := sessionIDs{states: &h.states}
	if r != nil {
		ids.caller = callerOf(r.Context())
	}
	return ids
}

// sessionIDs defers to serveMCP, which checks and ends sessions before the transport sees a request.
type sessionIDs struct {
	states *states
	caller stateKey
}

func (s sessionIDs) Generate() string { return s.states.begin(s.caller.identity) }

func (s sessionIDs) Validate(id string) (terminated bool, err error) {
	if id == "" || id != s.caller.session {
		return false, errors.New("no session")
	}
	return false, nil
}

func (sessionIDs) Terminate(string) (notAllowed bool, err error) { return false, nil }
