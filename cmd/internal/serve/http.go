package serve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cmd/internal/heap"
	"github.com/skiff/skiff/tools/call"
)

// Path is where MCP is served.
const Path = "/mcp"

const (
	sessionHeader  = "Mcp-Session-Id"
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
	Options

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
	server  *server
	states  states
	lockout lockout
	rest    *time.Timer // gives memory back once requests pause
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
	drain()
	_ = web.Close()
	return err
}

func newHTTPServer(options HTTPOptions) *httpServer {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	h := &httpServer{HTTPOptions: options, server: newServer(options.Options), rest: time.AfterFunc(restAfter, heap.Release)}
	h.states = states{open: h.Open, ttl: h.SessionTTL, limit: h.MaxSessions, all: map[stateKey]*state{}}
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
		key.session = r.Header.Get(sessionHeader)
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
