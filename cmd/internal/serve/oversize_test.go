package serve

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/tools/call"
)

// callWith puts the id last, as the TypeScript SDK does.
func callWith(value string) string {
	return `{"method":"tools/call","params":{"name":"echo","arguments":{"id":1,"n":` + value + `}},"jsonrpc":"2.0","id":9}`
}

func TestAnOversizeCallIsRefusedUnderItsID(t *testing.T) {
	p := start(t, tool("echo", func(context.Context, *call.Env, number) error { return nil }))
	for value, cause := range map[string]string{
		"[" + strings.Repeat("{},", 1e6) + "{}]":                  "names and values",
		strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000): "deep",
		`"` + strings.Repeat(`}\"`, maxMessageBytes/3) + `"`:      "MiB",
	} {
		p.send(callWith(value))
		p.expect(`"id":9`, `"isError":true`, "INVALID_ARGUMENT", cause)
	}
	p.call(10, "echo")
	p.expect(`\"n\":10`)
}

func TestHTTPRefusesAnOversizeCall(t *testing.T) {
	t.Parallel()
	w := startWeb(t, HTTPOptions{})
	w.post(callWith(strings.Repeat("[", 200)+strings.Repeat("]", 200)), "Mcp-Session-Id", w.begin()).has("HTTP 200", `"id":9`, "deep")
}

func FuzzAnEnvelopeKeepsTheMembersOfItsMessage(f *testing.F) {
	f.Add(callWith(`["}\\",{"a":"\"]"}]`), 7)
	f.Fuzz(func(t *testing.T, message string, cut int) {
		var whole, kept map[string]json.RawMessage
		if json.Unmarshal([]byte(message), &whole) != nil || len(message) > maxEnvelopeBytes || cut < 0 || cut > len(message) {
			return
		}
		e := envelopeOf([]byte(message[:cut]))
		e.scan([]byte(message[cut:]))
		if err := json.Unmarshal(e.text, &kept); err != nil || !slices.Equal(slices.Sorted(maps.Keys(kept)), slices.Sorted(maps.Keys(whole))) {
			t.Errorf("%s became %s (%v)", message, e.text, err)
		}
	})
}
