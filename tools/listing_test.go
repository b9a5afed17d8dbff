package tools

import (
	"encoding/json"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/skiff/skiff/tools/call"
)

// listedTool is what a model is shown of a tool.
type listedTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

func TestListingsStayWithinTheirTokenBudgets(t *testing.T) {
	for toolset, limit := range map[string]int{call.DefaultSet: 7000, call.CoreSet: 2000} {
		catalog, err := Catalog(call.Selection{Toolsets: []string{toolset}})
		if err != nil {
			t.Fatal(err)
		}
		var tools []listedTool
		for _, spec := range catalog.Listed() {
			tools = append(tools, listedTool{spec.PlainName(), spec.Summary, spec.Schema(catalog.Brief())})
		}
		listing, err := json.Marshal(tools)
		if err != nil {
			t.Fatal(err)
		}
		count, err := codec.NewO200kBase().Count(string(listing))
		if t.Logf("%s: %d tools, %d tokens", toolset, len(tools), count); err != nil || count >= limit {
			t.Errorf("%s costs %d tokens to list, and must stay under %d (%v)", toolset, count, limit, err)
		}
	}
}
