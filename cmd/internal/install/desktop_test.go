package install

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cmd/internal/install/jsonc"
)

func TestCodexPassesTheDesktopOn(t *testing.T) {
	const entry = "[mcp_servers.skiff]\ncommand = 'old'\n"
	for before, kept := range map[string]string{
		"":                                       "",
		"[mcp_servers]\nskiff.command = 'old'\n": "",
		entry + "env_vars = []\n":                "",
		entry + "env_vars = [ # mine\n 'DISPLAY', {name = 'A'},\n]\n": " # mine\n 'DISPLAY', {name = 'A'},\n]\n",
	} {
		d := newDesk(t, codex)
		d.machine.OS = "linux"
		d.put(d.path, before)
		d.install(false)
		text, _, _ := read(d.path)
		_, got, err := readTOML(text)
		check(t, err)
		passed, _ := got["env_vars"].([]any)
		for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XAUTHORITY"} {
			if !slices.Contains(passed, any(name)) || strings.Count(text, "'"+name+"'") != 1 {
				t.Errorf("%s is not passed once in\n%s", name, text)
			}
		}
		if again := d.install(false); len(again) != 0 || !strings.Contains(text, kept) {
			t.Errorf("%q became %q, and then changed by\n%s", before, text, again.Diff())
		}
	}
}

func TestGeminiPassesTheDisplayOnAndShowsWebFetch(t *testing.T) {
	d := newDesk(t, gemini)
	d.machine.OS = "linux"
	d.put(d.path, `{"mcpServers": {"skiff": {"env": {"DISPLAY": ":7"}}}}`)
	d.install(false)
	text, _, _ := read(d.path)
	authority := "${XAUTHORITY:-" + filepath.Join(d.machine.Home, ".Xauthority") + "}"
	for name, want := range map[string]string{"DISPLAY": ":7", "XAUTHORITY": authority} {
		if got, err := jsonc.Get(text, "mcpServers", serverName, "env", name); got != want {
			t.Errorf("%s is %v (%v), want %s", name, got, err, want)
		}
	}
	policy := filepath.Join(d.machine.Home, ".gemini", "policies", "skiff.toml")
	d.holds(policy, GeminiPolicy)
	if d.uninstall(); exists(policy) {
		t.Error("the policy outlived the entry")
	}
}
