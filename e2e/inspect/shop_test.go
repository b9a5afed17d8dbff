package inspect

import (
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/skiff/skiff/e2e/inspect/shop"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestSevenFaultsInAProductionBuildAreEachOneCallAway(t *testing.T) {
	const mostTokens = 600
	v := begin(t, harness.Options{})
	app, err := shop.Build(harness.Path(t, "e2e/inspect/shop"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/{$}", "/assets/", "/api/"} {
		v.Handle(path, app.ServeHTTP)
	}
	v.Goto(v.Origin)
	page := v.await("Nothing in stock", "browser_take_snapshot", nil)

	// Vite writes no source map for styles, so a fault in them leads to its element and its rule.
	for _, fault := range []struct {
		name, tool string
		args       args
		says       []string
	}{
		{"logged error", "browser_list_console_messages", args{"level": "error"}, []string{
			`"url":"` + strings.Replace(shop.Planted("logged error"), ":", `","line":`, 1) + ",", "unknown warehouse",
		}},
		{"failed request", "browser_list_network_requests", args{"status": "failed"}, []string{shop.Planted("failed request") + `"`, "404"}},
		{"thrown error", "browser_click", page.Find("Add up", "button").Args(), []string{"TypeError", shop.Planted("thrown error") + `"`}},
		{"wrong handler", "browser_inspect", page.Find("One more", "button").Args(), []string{"onClick " + shop.Planted("wrong handler")}},
		{"beaten rule", "browser_inspect", args{"selector": ".price", "properties": []string{"color"}}, []string{
			"set by #offers .price {color: #c80000}", "beats .price {color: #007800}",
		}},
		{"covered button", "browser_inspect", page.Find("Pay", "button").Args(), []string{"covered by ax-", "div.toasts", "z-index: 10"}},
		{"wide table", "browser_inspect", args{"selector": "body"}, []string{"table.sowing", "min-width: 150rem"}},
	} {
		reply := v.MustCall(fault.tool, fault.args).Says(fault.says...)
		tokens, err := codec.NewO200kBase().Count(reply.String())
		if t.Logf("%s: %d tokens\n%s", fault.name, tokens, reply); err != nil || tokens > mostTokens {
			t.Errorf("the %s takes %d tokens to find (%v)", fault.name, tokens, err)
		}
	}

	v.console(args{"query": "amount"}).Says("src/prices.js:4:", "frames in react-dom").Omits("/assets/")
	v.inspect("table").Says("rendered by the component at src/Sowing.jsx:1").Omits("react-dom")

	v.MustCall("debugger_set_breakpoint", args{"source": "prices.js", "text": "total += "}).Says(`"source":"src/prices.js:4"`)
	v.Click(page.Find("Add up", "button")).Says(`"at":"src/prices.js:4:`, "price.amount * line.count")
	v.MustCall("debugger_get_stack", nil).Says("at node_modules/react-dom/")
	v.MustCall("debugger_read_source", args{"source": "src/api.js", "line": 10, "lines": 1}).Says("10|   const response = await fetch(")
}
