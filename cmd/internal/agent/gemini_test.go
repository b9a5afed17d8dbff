package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// Gemini CLI hides a denied tool unless a rule that depends on the arguments does not deny it.
func TestGeminiShowsWebFetchAndApprovesNoCallOfIt(t *testing.T) {
	r := &run{Request: Request{Home: t.TempDir(), Task: "Read the tide table"}}
	how, err := r.prepare(client{wire: wireGemini})
	if err != nil {
		t.Fatal(err)
	}
	defer r.clearUp()
	var settings geminiSettings
	data, _ := os.ReadFile(filepath.Join(how.dir, ".gemini", "settings.json"))
	if err := json.Unmarshal(data, &settings); err != nil || !slices.Contains(settings.Policies, "~/.gemini/policies") {
		t.Fatalf("the user's own policies are lost in %s: %v", data, err)
	}
	var policy struct {
		Rule []struct{ ToolName, ArgsPattern, Decision string }
	}
	data, _ = os.ReadFile(settings.Policies[len(settings.Policies)-1])
	if err := toml.Unmarshal(data, &policy); err != nil || len(policy.Rule) != 1 {
		t.Fatalf("the policy is %s: %v", data, err)
	}
	rule := policy.Rule[0]
	if rule.ToolName != "web_fetch" || rule.Decision == "deny" || regexp.MustCompile(rule.ArgsPattern).MatchString("{}") {
		t.Errorf("the rule is %+v", rule)
	}
}
