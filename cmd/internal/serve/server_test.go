package serve

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/tools/call"
)

func ask(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, params)
}

func askStateless(method, params string) string {
	return ask(method, params+`"_meta":{`+statelessMeta+`}`)
}

func TestEachMessageGetsTheAnswerOfItsProtocol(t *testing.T) {
	p := start(t, tool("echo", func(context.Context, *call.Env, number) error { return nil }))
	const stamped = `serverInfo":{"name":"skiff","version":"test"}},"resultType":"complete"`
	const uncached = stamped + `,"ttlMs":0,"cacheScope":"private"`
	for _, c := range [][2]string{
		{ask("initialize", `"protocolVersion":"2024-11-05"`), `"result":{"protocolVersion":"2024-11-05"`},
		{ask("initialize", `"protocolVersion":"2026-07-28"`), `"result":{"protocolVersion":"2025-11-25"`},
		{ask("tools/list", `"cursor":null`), `"result":{"tools":[`},
		{ask("tools/list", `"cursor":"x"`), `-32602`},
		{ask("tools/call", `"name":"echo","arguments":{"n":1,"n":2},"_meta":{"progressToken":null}`), `"result":{"content":[`},
		{ask("tools/call", `"name":5`), `"id":1,"error":{"code":-32602,"message":"/params/name`},
		{ask("tools/call", `"name":"other","Name":"echo"`), `"id":1,"error":{"code":-32600`},
		{ask("prompts/get", `"name":"dom-headless","arguments":{"task":"Buy tea"}`), `Task:\nBuy tea"`},
		{ask("prompts/get", `"name":"dance"`), `-32602`},
		{ask("server/discover", ``), `-32601`},
		{ask("tools/list", `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`), `clientCapabilities`},
		{ask("tools/list", `"_meta":{"io.modelcontextprotocol/protocolVersion":"2099-01-01"}`), `"supported":["2026-07-28"`},
		{askStateless("server/discover", ``), uncached + `,"supportedVersions":["2026-07-28"`},
		{askStateless("tools/list", ``), uncached + `,"tools":[`},
		{askStateless("prompts/list", ``), uncached + `,"prompts":[`},
		{askStateless("tools/call", `"name":"echo",`), stamped + `,"content":[`},
		{askStateless("initialize", ``), `-32601`},
		{`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`, `"id":9007199254740993,"result":{}`},
		{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		{`{"params":[],"method":"ping","jsonrpc":"2.0","id":"last"}`, `"id":"last","error":{"code":-32602`},
	} {
		// None of these is answered, so the next line is the case's own.
		p.send(`{"jsonrpc":"2.0","id":1,"result":{}}` + "\n" + `{"jsonrpc":"2.0","method":"notifications/dance","params":{"name":5}}`)
		p.send(c[0])
		p.expect(c[1])
	}
	p.send(askStateless("subscriptions/listen", `"notifications":{"toolsListChanged":true},`))
	p.expect(`subscriptions/acknowledged`, `subscriptionId":1},"notifications":{}`)
	p.expect(`"id":1`, `subscriptionId":1},"resultType":"complete"`)
}

func TestARunningCallKeepsItsID(t *testing.T) {
	p := start(t, tool("slow", func(ctx context.Context, _ *call.Env, _ number) error { <-ctx.Done(); return ctx.Err() }))
	p.call(1, "slow")
	p.call(1, "slow")
	p.expect(`"id":null`, "still running")
}

func TestHTTPHeadersMustAgreeWithTheMessage(t *testing.T) {
	t.Parallel()
	w := startWeb(t, HTTPOptions{})
	const version, method, name, stateless = "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name", "2026-07-28"
	echo := askStateless("tools/call", `"name":"echo",`)
	w.post(echo, version, stateless, method, "tools/call", name, "echo").has("HTTP 200", nth(1))
	w.post(echo, version, stateless, method, "tools/call", name, "other").has("HTTP 400", "-32020")
	w.post(echo, version, stateless, method, "tools/list", name, "echo").has("HTTP 400", "-32020")
	w.post(echo, method, "tools/call", name, "echo").has("HTTP 400", "-32020")
	w.post(ping, version, stateless, method, "ping").has("HTTP 400", "-32602")
	w.post(askStateless("dance", ""), version, stateless, method, "dance").has("HTTP 404", "-32601")
	w.post(initialize, "Content-Type", "text/plain").has("HTTP 400", "application/json")

	session := w.begin()
	w.post(ask("dance", ""), sessionHeader, session).has("HTTP 200", "-32601")
	w.post(ping, sessionHeader, session, version, "1999-01-01").has("HTTP 400", "-32022")
}

func FuzzAMessageIsTakenOrRefusedInOneLine(f *testing.F) {
	f.Add(askStateless("tools/call", `"name":"echo","arguments":{"n":[1]},`))
	f.Add("{\"id\":\"\xff\",\"method\":7,\"params\":{\"name\":\n")
	f.Fuzz(func(t *testing.T, message string) {
		r, refusal := parse([]byte(message))
		if (r == nil) == (refusal == nil) {
			t.Fatalf("%q gave %v and %v", message, r, refusal)
		}
		if r != nil {
			refusal = r.fail(0, "")
		}
		if line := string(encode(refusal)); strings.Count(line, "\n") != 1 {
			t.Errorf("%q is answered with %q", message, line)
		}
	})
}
