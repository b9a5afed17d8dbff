package habits

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/tools/dialect"
)

type schema struct {
	Type       string
	Enum       []any
	AnyOf      []schema
	Items      *schema
	Properties map[string]schema
	Required   []string
}

// playwrightTools asks Playwright MCP itself, which starts no browser for that.
func playwrightTools(t *testing.T) map[string]schema {
	t.Helper()
	server, err := client.NewStdioMCPClient("node", nil, "node_modules/@playwright/mcp/cli.js")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	hello := mcp.InitializeParams{ProtocolVersion: "2025-06-18", ClientInfo: mcp.Implementation{Name: "test", Version: "1"}}
	if _, err := server.Initialize(t.Context(), mcp.InitializeRequest{Params: hello}); err != nil {
		t.Fatalf("%v (scripts/test installs the server)", err)
	}
	listed, err := server.ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil || len(listed.Tools) == 0 {
		t.Fatalf("it lists no tools: %v", err)
	}
	schemas := map[string]schema{}
	for _, tool := range listed.Tools {
		var input schema
		data, _ := json.Marshal(tool.InputSchema)
		if err := json.Unmarshal(data, &input); err != nil {
			t.Fatal(err)
		}
		schemas[tool.Name] = input
	}
	return schemas
}

// samples returns values that the schema allows: each of an enum, else one that suits the test's page.
func (s schema) samples(name string) (values []any) {
	for _, alternative := range s.AnyOf {
		values = append(values, alternative.samples(name)...)
	}
	known := map[string]any{
		"target": "#field", "startTarget": "#field", "endTarget": "p", "url": "about:blank", "function": "() => 1", "code": "async () => 1",
		"paths": []string{"input/a.js"}, "data": args{"text/plain": "a"}, "filename": "a.txt", "index": 1, "time": 0.01, "width": 800,
		"height": 600, "textGone": "Never",
	}
	switch {
	case values != nil:
		return values
	case known[name] != nil:
		return []any{known[name]}
	case s.Enum != nil:
		return s.Enum
	case s.Type == "array":
		for _, item := range s.Items.samples("") {
			values = append(values, []any{item})
		}
		return values
	case s.Type == "object":
		for _, call := range s.calls() {
			values = append(values, call)
		}
		return values
	}
	return []any{map[string]any{"string": "a", "number": 2, "integer": 2, "boolean": true}[s.Type]}
}

// calls returns arguments that between them hold every sample of every property.
func (s schema) calls() []args {
	base := args{}
	for name, property := range s.Properties {
		if slices.Contains(s.Required, name) || name == "target" || name == "code" {
			base[name] = property.samples(name)[0]
		}
	}
	calls := []args{base}
	for name, property := range s.Properties {
		for i, sample := range property.samples(name) {
			if call := maps.Clone(base); i > 0 || base[name] == nil {
				call[name] = sample
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func TestEveryToolAndArgumentOfPlaywrightMCPIsUnderstood(t *testing.T) {
	s, site := start(t, "--allow-evaluate")
	s.WriteFile("input/a.js", "async () => 1")
	page := site.Page(`<input id="field" aria-label="Field"><p>a</p><select><option>a</select>`)
	var table []string
	for _, tool := range dialect.Playwright() {
		table = append(table, tool.Name)
	}
	tools := playwrightTools(t)
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if !slices.Contains(table, name) {
			t.Errorf("the table lacks %s", name)
		}
		s.Goto(page)
		for _, call := range tools[name].calls() {
			if name == "browser_select_option" {
				call["target"] = "select"
			} else if name == "browser_find" && call["regex"] == nil {
				call["text"] = "a"
			}
			// A call may fail for what the page is like, but not for how it is written.
			reply := s.Call(name, call).String()
			for _, misread := range []string{"there is no tool", "unknown argument", " must be ", "Correct the call", "panicked"} {
				if strings.Contains(reply, misread) {
					t.Errorf("%s %v: %s", name, call, reply)
				}
			}
		}
	}
}
