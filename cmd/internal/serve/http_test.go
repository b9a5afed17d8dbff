package serve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

const (
	initialize    = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	ping          = `{"jsonrpc":"2.0","id":0,"method":"ping"}`
	statelessMeta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
)

// tokens lets in whoever has one of them, under its name.
type tokens []Token

func (all tokens) Authenticate(r *http.Request) (_ string, refusal *Refusal) {
	for _, token := range all {
		if _, refusal = token.Authenticate(r); refusal == nil {
			return string(token), nil
		}
	}
	return "", refusal
}

// web is an HTTP server whose tool "block" runs until it is cancelled or released.
type web struct {
	t                         *testing.T
	url                       string
	stop                      func()
	blocked, cancelled, freed chan struct{}
	release                   chan struct{}
}

func startWeb(t *testing.T, options HTTPOptions) *web {
	t.Helper()
	events := func() chan struct{} { return make(chan struct{}, 16) }
	w := &web{t: t, blocked: events(), cancelled: events(), freed: events(), release: events()}
	nothing := func(context.Context, *call.Env, number) error { return nil }
	catalog, err := call.NewCatalog([]call.Declaration{tool("echo", nothing), tool(closeTool, nothing), tool("block", w.block)}, call.Selection{})
	w.check(err)
	policy, err := security.New(security.Config{Workspace: t.TempDir(), Home: t.TempDir()})
	w.check(err)
	options.Catalog, options.Auth, options.MaxBodyBytes = catalog, tokens{"ada", "bo"}, 2048
	options.SessionTTL, options.MaxSessions = cmp.Or(options.SessionTTL, time.Hour), cmp.Or(options.MaxSessions, 8)
	host := browser.NewClient(browser.Config{})
	options.Open = func(string) (*call.Client, func()) {
		return call.NewClient(call.Config{Catalog: catalog, Browser: host.Guest(1), Policy: policy}), func() { w.freed <- struct{}{} }
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	w.check(err)
	ctx, stop := context.WithCancel(t.Context())
	w.url, w.stop = "http://"+listener.Addr().String(), stop
	ended := make(chan error)
	go func() { ended <- HTTP(ctx, listener, options) }()
	t.Cleanup(func() { w.check(<-ended) })
	return w
}

func (w *web) block(ctx context.Context, env *call.Env, _ number) error {
	env.Progress(call.Progress{Done: 1, Message: "half way"})
	w.blocked <- struct{}{}
	select {
	case <-w.release:
		return nil
	case <-ctx.Done():
		w.cancelled <- struct{}{}
		return ctx.Err()
	}
}

func (w *web) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

type answer struct {
	t      *testing.T
	header http.Header
	text   string // the status, then the body
}

// send makes a request as ada, unless the pairs of headers say otherwise. It is safe in any goroutine.
func (w *web) send(ctx context.Context, method, path, body string, headers ...string) answer {
	request, _ := http.NewRequestWithContext(ctx, method, w.url+path, strings.NewReader(body))
	request.Close = true
	headers = append([]string{"Authorization", "Bearer ada", "Content-Type", "application/json"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{w.t, nil, err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return answer{w.t, response.Header, fmt.Sprintf("HTTP %d %s", response.StatusCode, strings.ReplaceAll(string(text), `\"`, `"`))}
}

func (w *web) post(body string, headers ...string) answer {
	return w.send(w.t.Context(), http.MethodPost, Path, body, headers...)
}

func (w *web) begin() string {
	return w.post(initialize).has("HTTP 200").header.Get("Mcp-Session-Id")
}

func (w *web) inSession(session, tool string) answer {
	return w.post(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"`+tool+`","_meta":{"progressToken":"p"}}}`, "Mcp-Session-Id", session)
}

func (w *web) stateless(ctx context.Context, token, query, tool, args string) answer {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{%s}}}`, tool, args, statelessMeta)
	return w.send(ctx, http.MethodPost, Path+query, body,
		"Authorization", "Bearer "+token, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", tool)
}

// meanwhile starts a call of "block", and returns once that runs.
func (w *web) meanwhile(ask func() answer) <-chan answer {
	answered := make(chan answer, 1)
	go func() { answered <- ask() }()
	<-w.blocked
	return answered
}

func (a answer) has(parts ...string) answer {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.text+fmt.Sprint(a.header), part) {
			a.t.Fatalf("want %s in %s %v", part, a.text, a.header)
		}
	}
	return a
}

func nth(n int) string { return fmt.Sprintf(`"ok":true,"requestId":"%d"`, n) }

func TestHTTPRefusesStrangers(t *testing.T) {
	t.Parallel()
	w := startWeb(t, HTTPOptions{
		Hosts: []string{"Skiff.example"}, Origins: []string{"https://app.example/"},
		Routes: map[string]http.Handler{"/extra": http.RedirectHandler("/healthz", http.StatusFound)},
	})
	w.post(initialize, "Host", "evil.example").has("HTTP 403", "--http-allow-hosts")
	w.post(initialize, "Host", "localhost.evil.example").has("HTTP 403")
	w.post(initialize, "Host", "skiff.example:8443").has("HTTP 200")
	w.post(initialize, "Host", "[::1]:1").has("HTTP 200")
	for _, origin := range []string{"https://evil.example", "null", "http://127.0.0.1:1"} {
		w.post(initialize, "Origin", origin).has("HTTP 403", "--http-allow-origins")
	}
	w.post(initialize, "Origin", w.url).has("HTTP 200")
	w.post(initialize, "Origin", "https://app.example").has("HTTP 200", "Allow-Origin:[https://app.example]")
	w.send(t.Context(), http.MethodOptions, Path, "", "Origin", "https://app.example", "Authorization", "").has("HTTP 204")
	w.send(t.Context(), http.MethodGet, "/healthz", "", "Authorization", "", "Host", "probe.example").has("HTTP 200 ok")
	w.send(t.Context(), http.MethodGet, "/extra", "", "Authorization", "").has("HTTP 200 ok")
	w.send(t.Context(), http.MethodGet, "/extra", "", "Host", "evil.example").has("HTTP 403")
	w.send(t.Context(), http.MethodGet, Path, "").has("HTTP 405")
	w.post(initialize + strings.Repeat(" ", 2048)).has("HTTP 413")
	w.post("{").has("HTTP 400")
	w.post(ping).has("HTTP 400")
	w.post(ping, "Mcp-Session-Id", "invented").has("HTTP 404")

	session := w.begin()
	w.post(ping, "Mcp-Session-Id", session, "Authorization", "Bearer bo").has("HTTP 404")
	w.send(t.Context(), http.MethodDelete, Path, "", "Mcp-Session-Id", session, "Authorization", "Bearer bo").has("HTTP 404")
	w.post(initialize, "Authorization", "").has("HTTP 401", `Bearer realm="skiff"`)
	for range maxGuesses {
		w.post(initialize, "Authorization", "Bearer ad").has("HTTP 401", "invalid_token")
	}
	w.post(initialize).has("HTTP 429", "Retry-After")
	w.post(ping, "Mcp-Session-Id", session).has("HTTP 200")
}

func TestLockoutIsByNetworkAndEnds(t *testing.T) {
	var l lockout
	now := time.Now()
	for i := range maxGuesses {
		l.fail(fmt.Sprintf("[2001:db8::%d]:%d", i, 1000+i), now)
	}
	if l.wait("[2001:db8::ff]:1", now) != guessWindow || l.wait("192.0.2.1:1", now) != 0 || l.wait("[2001:db8::1]:1", now.Add(guessWindow)) != 0 {
		t.Errorf("the wrong addresses are shut out: %v", l.guesses)
	}
	for i := range 2 * maxGuessers {
		l.fail(fmt.Sprintf("10.0.%d.%d:1", i>>8, i&255), now)
	}
	if len(l.guesses) > maxGuessers+1 {
		t.Errorf("the table has grown to %d", len(l.guesses))
	}
}

func TestHTTPKeepsAStateForEachSessionCredentialAndHandle(t *testing.T) {
	t.Parallel()
	w, ctx := startWeb(t, HTTPOptions{MaxSessions: 6}), t.Context()
	first, second := w.begin(), w.begin()
	w.inSession(first, "echo").has(nth(1))
	w.inSession(second, "echo").has(nth(1))
	w.inSession(first, "echo").has(nth(2))
	w.stateless(ctx, "ada", "", "echo", `{}`).has(nth(1))
	w.stateless(ctx, "bo", "", "echo", `{}`).has(nth(1))
	w.stateless(ctx, "ada", "", "echo", `{"handle":null}`).has(nth(2))
	w.stateless(ctx, "ada", "", "echo", `{"handle":"Work","n":5}`).has(nth(1), `"n":5}`)
	w.stateless(ctx, "ada", "?handle=work", "echo", `{}`).has(nth(2))
	w.stateless(ctx, "bo", "?handle=work", "echo", `{}`).has(nth(1))
	w.stateless(ctx, "ada", "", "echo", `{"handle":"../x"}`).has("INVALID_ARGUMENT")
	w.post(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{`+statelessMeta+`}}}`, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/list").
		has(`"n":{"type":"number"},"handle":{"type":"string"`)

	w.stateless(ctx, "ada", "", "echo", `{"handle":7}`).has("PERMISSION", "limit of 6 sessions", `"isError":true`)
	w.stateless(ctx, "ada", "?handle=work", "browser.close", `{}`).has(nth(3))
	<-w.freed
	w.stateless(ctx, "ada", "", "echo", `{"handle":7}`).has(nth(1))
	w.send(ctx, http.MethodDelete, Path, "", "Mcp-Session-Id", first).has("HTTP 200")
	<-w.freed
	w.inSession(first, "echo").has("HTTP 404")
	w.inSession(second, "echo").has(nth(2))
}

func TestHTTPExpiryWaitsForCallsAndFreesTheState(t *testing.T) {
	t.Parallel()
	w := startWeb(t, HTTPOptions{SessionTTL: time.Millisecond})
	held := w.meanwhile(func() answer { return w.stateless(t.Context(), "ada", "", "block", `{}`) })
	w.stateless(t.Context(), "bo", "", "echo", `{}`).has(nth(1))
	<-w.freed // bo's, which began later
	w.release <- struct{}{}
	(<-held).has(nth(1))
	<-w.freed
	for session := w.begin(); !strings.HasPrefix(w.post(ping, "Mcp-Session-Id", session).text, "HTTP 404"); {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestUnusedSessionsAreBounded(t *testing.T) {
	table := states{ttl: time.Hour, all: map[stateKey]*state{}}
	defer table.close()
	var last string
	for range maxUnused + 10 {
		last = table.begin("ada")
	}
	if len(table.all) != maxUnused || !table.issued(last) {
		t.Errorf("%d sessions are kept, the newest among them: %t", len(table.all), table.issued(last))
	}
}

func TestHTTPProgressCancellationAndShutdown(t *testing.T) {
	t.Parallel()
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7`
	w := startWeb(t, HTTPOptions{})
	session := w.begin()
	blockSession := func() answer { return w.inSession(session, "block") }
	running := w.meanwhile(blockSession)
	w.post(cancel+`}}`, "Mcp-Session-Id", session).has("HTTP 202")
	<-w.cancelled
	if got := <-running; strings.Contains(got.text, `"id":7`) {
		t.Errorf("the cancelled call was answered: %s", got.text)
	} else {
		got.has("HTTP 200", "notifications/progress", "half way")
	}

	running = w.meanwhile(func() answer { return w.stateless(t.Context(), "ada", "", "block", `{}`) })
	w.post(cancel+`,"_meta":{`+statelessMeta+`}}}`, "Authorization", "Bearer bo", "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "notifications/cancelled").has("HTTP 202")
	w.release <- struct{}{}
	(<-running).has(nth(1))

	ctx, hangUp := context.WithCancel(t.Context())
	w.meanwhile(func() answer { return w.stateless(ctx, "ada", "", "block", `{}`) })
	hangUp()
	<-w.cancelled

	running = w.meanwhile(blockSession)
	w.stop()
	(<-running).has(`"ok":false`)
	<-w.freed
	<-w.freed
}
