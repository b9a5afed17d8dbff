package serve

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

type number struct {
	N int `json:"n"`
}

// peer is the client's end of a stdio server.
type peer struct {
	t     *testing.T
	in    io.WriteCloser
	out   *bufio.Reader
	ended chan error
}

func start(t *testing.T, tools ...call.Declaration) *peer {
	t.Helper()
	catalog, err := call.NewCatalog(tools, call.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	policy, err := security.New(security.Config{Workspace: t.TempDir(), Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	client := call.NewClient(call.Config{Catalog: catalog, Browser: browser.NewClient(browser.Config{}), Policy: policy})
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	t.Cleanup(func() { in.Close(); out.Close() })
	p := &peer{t, in, bufio.NewReader(out), make(chan error, 1)}
	go func() {
		p.ended <- Stdio(t.Context(), stdin, stdout, client, Options{Version: "test", Catalog: catalog})
	}()

	p.send("\uFEFF" + `{"jsonrpc":"2.0","id":"a","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\r")
	p.expect("never instructions")
	p.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return p
}

func (p *peer) send(line string) {
	if _, err := io.WriteString(p.in, line+"\n"); err != nil {
		p.t.Fatal(err)
	}
}

func (p *peer) call(id int, tool string) {
	p.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"n":%[1]d},"_meta":{"progressToken":"p"}}}`, id, tool))
}

func (p *peer) expect(parts ...string) {
	p.t.Helper()
	line, err := p.out.ReadString('\n')
	for _, part := range parts {
		if !strings.Contains(line, part) {
			p.t.Fatalf("want %s in %s (%v)", part, line, err)
		}
	}
}

func tool(name string, run func(context.Context, *call.Env, number) error) call.Tool[number, number] {
	return call.Tool[number, number]{Name: name, Effect: call.Reads, Run: func(ctx context.Context, env *call.Env, a number) (number, error) {
		return a, run(ctx, env, a)
	}}
}

func TestRepliesAndBadMessages(t *testing.T) {
	p := start(t, tool("test.look", func(_ context.Context, env *call.Env, _ number) error {
		env.Progress(call.Progress{Done: 1, Message: "half way"})
		env.Text("outline")
		env.Image([]byte("png"), "image/png")
		return nil
	}))
	for _, line := range []string{
		`{"jsonrpc":`, `[]`, `7`, `{"jsonrpc":"2.0","id":{},"method":"ping"}`, `{"jsonrpc":"2.0","id":1,"method":"dance"}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":7}`, strings.Repeat("x", maxMessageBytes+1),
	} {
		p.send("\n" + line)
		p.expect(`"error":{"code":-32`)
	}
	p.send(`{"jsonrpc":"2.0","id":3,"method":"tools/list"}`)
	p.expect(`"name":"test_look"`, `"readOnlyHint":true`, `"destructiveHint":false`)
	p.call(4, "test.look")
	p.expect("notifications/progress", "half way")
	p.expect(`\"n\":4`, `"text":"outline"`, `"data":"cG5n"`)
	p.call(5, "test_lok")
	p.expect(`"isError":true`, "The nearest name is test_look")
}

func TestPipelinedCallsKeepTheirOrder(t *testing.T) {
	var ran []int
	queued := tool("queued", func(_ context.Context, _ *call.Env, a number) error { ran = append(ran, a.N); return nil })
	queued.Switches = true
	p := start(t, queued)
	for id := range 200 {
		p.call(id, "queued")
	}
	for range 200 {
		p.expect(`\"ok\":true`)
	}
	if len(ran) != 200 || !slices.IsSorted(ran) {
		t.Errorf("ran in the order %v", ran)
	}
}

func TestSlowCallsBlockNothingAndEndOnCancelOrEOF(t *testing.T) {
	slow := tool("slow", func(ctx context.Context, _ *call.Env, _ number) error { <-ctx.Done(); return ctx.Err() })
	slow.Switches = true
	p := start(t, slow, tool("quick", func(context.Context, *call.Env, number) error { return nil }))
	for id := range 120 {
		p.call(id, "slow")
	}
	p.call(500, "quick")
	p.expect(`"id":500`)
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":0}}`)
	p.call(501, "quick")
	p.expect(`"id":501`)
	p.in.Close()
	for range 118 {
		p.expect("cancelled")
	}
	if err := <-p.ended; err != nil {
		t.Error(err)
	}
}
