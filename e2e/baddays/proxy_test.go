package baddays

import (
	"context"
	"io"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp/remote"
	"golang.org/x/net/websocket"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// A mishap is what happens to one command.
type mishap string

const (
	refused mishap = "refused" // an error comes back, and the browser never sees the command
	failed  mishap = "failed"  // the browser carries it out, but an error comes back
	dropped mishap = "dropped" // the browser carries it out, and nothing comes back
)

// proxy stands between skiff and a browser, and spoils one command on request.
type proxy struct {
	mu        sync.Mutex
	chrome    *harness.Chrome
	mishap    mishap
	countdown int
	victim    *cdproto.Message
	unknown   string // a method that is always refused
	product   string // what the browser is to call itself, if not empty
}

// behindProxy starts a browser, and a skiff that reaches it only through a proxy.
func behindProxy(t *testing.T, args ...string) (*harness.Skiff, *proxy) {
	t.Helper()
	p := &proxy{chrome: harness.StartChrome(t, harness.Shell)}
	server := httptest.NewServer(websocket.Server{Handler: func(client *websocket.Conn) { p.serve(t.Context(), client) }})
	t.Cleanup(server.Close)
	return harness.Start(t, harness.Options{Args: args, Env: []string{"MCP_CDP_ENDPOINT=" + strings.Replace(server.URL, "http", "ws", 1) + "/devtools/browser"}}), p
}

// restartBrowser puts a new browser at the same address.
func (p *proxy) restartBrowser(t *testing.T) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.chrome.Kill()
	p.chrome = harness.StartChrome(t, harness.Shell)
}

// spoil picks the nth command from now.
func (p *proxy) spoil(nth int, how mishap) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.countdown, p.mishap, p.victim = nth, how, nil
}

// spoiled ends the mischief, and returns the method that it hit, if any.
func (p *proxy) spoiled() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.countdown = 0; p.victim == nil {
		return ""
	}
	return string(p.victim.Method)
}

// fate returns what is to happen to a command or its reply.
func (p *proxy) fate(message *cdproto.Message) mishap {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unknown != "" && string(message.Method) == p.unknown {
		return refused
	}
	if p.product != "" {
		message.Result = regexp.MustCompile(`"product":"[^"]*"`).ReplaceAll(message.Result, []byte(`"product":"`+p.product+`"`))
	}
	if isCommand := message.ID != 0 && message.Method != ""; isCommand {
		if p.countdown--; p.countdown == 0 {
			p.victim = message
		}
	}
	if p.victim == nil || p.victim.ID != message.ID {
		return ""
	}
	return p.mishap
}

func (p *proxy) serve(ctx context.Context, client *websocket.Conn) {
	p.mu.Lock()
	address := p.chrome.WebSocket
	p.mu.Unlock()
	browser, err := remote.DialContext(ctx, address)
	if err != nil {
		return
	}
	defer browser.Close()
	go func() {
		defer client.Close()
		for {
			reply := new(cdproto.Message)
			if browser.Read(ctx, reply) != nil {
				return
			}
			switch p.fate(reply) {
			case dropped:
			case failed, refused:
				send(client, failure(reply))
			default:
				send(client, reply)
			}
		}
	}()
	for {
		var frame []byte
		command := new(cdproto.Message)
		if websocket.Message.Receive(client, &frame) != nil || jsonv2.Unmarshal(frame, command) != nil {
			return
		}
		if p.fate(command) == refused {
			send(client, failure(command))
		} else if browser.Write(ctx, command) != nil {
			return
		}
	}
}

func failure(of *cdproto.Message) *cdproto.Message {
	return &cdproto.Message{ID: of.ID, SessionID: of.SessionID, Error: &cdproto.Error{Code: -32000, Message: "injected fault"}}
}

func send(client io.Writer, message *cdproto.Message) {
	frame, _ := jsonv2.Marshal(message, jsonv2.AllowInvalidUTF8(true))
	_, _ = client.Write(frame) // the reading side notices a closed connection
}
