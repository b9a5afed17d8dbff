package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
)

// contractTool is a tool of the reference server, whose users must be able to swap in skiff.
type contractTool struct {
	Name string
	Args map[string]contractArg
}

type contractArg struct {
	Type       any // a name, or a list of names
	Required   bool
	Enum       []string
	Default    any
	Clamp      []float64
	Items      *contractArg
	Properties map[string]contractArg
}

// listedSchema is a schema as tools/list gives it.
type listedSchema struct {
	Type       string
	Enum       []string
	Required   []string
	Items      *listedSchema
	Properties map[string]listedSchema
}

func readContract(t *testing.T) []contractTool {
	t.Helper()
	data, err := os.ReadFile("testdata/contract-tools.json")
	if err != nil {
		t.Fatal(err)
	}
	var contract []contractTool
	if err := json.Unmarshal(data, &contract); err != nil || len(contract) != 71 {
		t.Fatalf("the contract has %d tools: %v", len(contract), err)
	}
	return contract
}

func listSchemas(t *testing.T, args ...string) map[string]listedSchema {
	t.Helper()
	schemas := map[string]listedSchema{}
	for _, tool := range harness.Start(t, harness.Options{Args: args}).Tools() {
		var listed struct{ InputSchema listedSchema }
		data, _ := json.Marshal(tool)
		if err := json.Unmarshal(data, &listed); err != nil {
			t.Fatal(err)
		}
		schemas[tool.Name] = listed.InputSchema
	}
	return schemas
}

// TestToolsKeepTheContract takes names, types and enums from tools/list. Listings
// leave out defaults and clamps to save tokens, so those come from the declarations.
func TestToolsKeepTheContract(t *testing.T) {
	t.Parallel()
	catalog, err := tools.Catalog(call.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	plain, dotted := listSchemas(t), listSchemas(t, "--compat")
	found := differences{}
	for _, tool := range readContract(t) {
		plainSchema, listed := plain[strings.ReplaceAll(tool.Name, ".", "_")]
		dottedSchema, listedDotted := dotted[tool.Name]
		if !listed || !listedDotted {
			found[tool.Name] = "is not listed"
			continue
		}
		for _, schema := range []listedSchema{plainSchema, dottedSchema} {
			found.inMembers(tool.Name, tool.Args, schema, catalog.Lookup(tool.Name).Params())
		}
	}

	allowed := allowedDifferences()
	for _, where := range slices.Sorted(maps.Keys(found)) {
		if allowed[where] == "" {
			t.Errorf("%s %s", where, found[where])
		}
	}
	for where := range allowed {
		if found[where] == "" {
			t.Errorf("%s no longer differs; remove it from allowedDifferences", where)
		}
	}
}

// differences says what differs under keys such as "browser.goto url type".
type differences map[string]string

func (d differences) inMembers(path string, args map[string]contractArg, schema listedSchema, params []call.Param) {
	for _, name := range schema.Required {
		if !args[name].Required {
			d[path+" "+name+" required"] = "here, but not in the contract"
		}
	}
	for name, want := range args {
		at := path + " " + name
		i := slices.IndexFunc(params, func(p call.Param) bool { return p.Name == name || slices.Contains(p.Aliases, name) })
		if i < 0 {
			d[at] = "is not accepted"
			continue
		}
		d.inDeclaration(at, want, params[i])
		if property, listed := schema.Properties[name]; listed {
			d.inType(at, want, property, params[i].Type)
		} else {
			d[at+" listing"] = "is missing, though the argument is accepted"
		}
		if want.Required && !slices.Contains(schema.Required, name) {
			d[at+" required"] = "in the contract, but not here"
		}
	}
}

func (d differences) inType(at string, want contractArg, got listedSchema, declared call.Type) {
	// Schemas have one type each. Decoding takes a lone string for a list, and anything for call.Any.
	kind := fmt.Sprint(want.Type)
	if kind == "[string array]" {
		kind = "array"
	}
	if got.Type != kind && (kind != "any" || declared.Kind != call.Any) {
		d[at+" type"] = fmt.Sprintf("is %s, want %s", got.Type, kind)
		return
	}
	for _, value := range want.Enum {
		if !slices.Contains(got.Enum, value) {
			d[at+" enum"] = fmt.Sprintf("is %v, want %v", got.Enum, want.Enum)
		}
	}
	if want.Enum == nil && got.Enum != nil {
		d[at+" enum"] = fmt.Sprintf("is %v, want any string", got.Enum)
	}
	if want.Items != nil {
		d.inType(at, *want.Items, *got.Items, *declared.Item)
	}
	d.inMembers(at, want.Properties, got, declared.Params)
}

func (d differences) inDeclaration(at string, want contractArg, param call.Param) {
	var clamp []float64
	if param.Clamp != nil {
		clamp = []float64{param.Clamp.Min, param.Clamp.Max}
	}
	// Every wait has a deadline, even where the contract sets none.
	addedDeadline := want.Clamp == nil && (param.Name == "ms" || strings.HasSuffix(param.Name, "Ms"))
	if !slices.Equal(clamp, want.Clamp) && !addedDeadline {
		d[at+" clamp"] = fmt.Sprintf("is %v, want %v", clamp, want.Clamp)
	}
	if got, want := nonZero(param.Default), nonZero(want.Default); got != want {
		d[at+" default"] = fmt.Sprintf("is %q, want %q", got, want)
	}
}

// nonZero spells a default as a tag would. A zero value needs no tag.
func nonZero(value any) string {
	data, _ := json.Marshal(value)
	text := strings.Trim(string(data), `"`)
	if slices.Contains([]string{"null", "false", "0", "[]"}, text) {
		return ""
	}
	return text
}
