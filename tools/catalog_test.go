package tools

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// safeSchema has only the keywords that every provider takes, so strict decoding refuses the rest.
type safeSchema struct {
	Type        string                `json:"type"`
	Description string                `json:"description"`
	Enum        []string              `json:"enum"`
	Items       *safeSchema           `json:"items"`
	Properties  map[string]safeSchema `json:"properties"`
	Required    []string              `json:"required"`
}

func (s safeSchema) check(t *testing.T, path string) {
	t.Helper()
	if !slices.Contains([]string{"string", "number", "boolean", "array", "object"}, s.Type) {
		t.Errorf("%s has type %q", path, s.Type)
	}
	if (s.Type == "array") != (s.Items != nil) || s.Enum != nil && s.Type != "string" {
		t.Errorf("%s has keywords that do not suit a %s", path, s.Type)
	}
	if s.Items != nil {
		s.Items.check(t, path+"[]")
	}
	for name, property := range s.Properties {
		property.check(t, path+"."+name)
	}
}

func TestEveryToolIsWellDeclared(t *testing.T) {
	catalog, err := Catalog(call.Selection{Toolsets: []string{call.AllSet}})
	if err != nil {
		t.Fatal(err)
	}
	policy, err := security.New(security.Config{Workspace: t.TempDir(), Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	portableName := regexp.MustCompile(`^[a-z_]{1,64}$`)
	for _, spec := range catalog.Listed() {
		t.Run(spec.PlainName(), func(t *testing.T) {
			if !portableName.MatchString(spec.PlainName()) || spec.Summary == "" || spec.Effect == 0 || spec.Example == "" {
				t.Error("it needs a portable name, a summary, an effect and an example")
			}
			if warnings, err := spec.Check([]byte(spec.Example), policy); err != nil || len(warnings) > 0 {
				t.Errorf("its example %s does not decode cleanly: %v %v", spec.Example, err, warnings)
			}
			for _, param := range spec.Params() {
				if param.Required && (param.Rare || param.Unlisted || param.Hidden) {
					t.Errorf("%s is required but may go unlisted", param.Name)
				}
			}
			for _, brief := range []bool{false, true} {
				decoder := json.NewDecoder(strings.NewReader(string(spec.Schema(brief))))
				decoder.DisallowUnknownFields()
				var schema safeSchema
				if err := decoder.Decode(&schema); err != nil {
					t.Fatal(err)
				}
				schema.check(t, "arguments")
			}
		})
	}
}
