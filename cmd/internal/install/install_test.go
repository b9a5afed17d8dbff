package install

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A desk is one client in a home of its own.
type desk struct {
	*testing.T
	client  Client
	machine Machine
	path    string
}

func newDesk(t *testing.T, name string) desk {
	t.Helper()
	client, err := Named(name)
	check(t, err)
	m := Machine{OS: "darwin", Home: t.TempDir(), Getenv: func(string) string { return "" }}
	return desk{t, client, m, client.file(m)}
}

func (d desk) put(path, text string) {
	d.Helper()
	check(d, os.MkdirAll(filepath.Dir(path), 0o700))
	check(d, os.WriteFile(path, []byte(text), 0o600))
}

func (d desk) holds(path, want string) {
	d.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		d.Errorf("%s holds %v\n%s\nwant\n%s", path, err, got, want)
	}
}

func (d desk) apply(plan Plan, err error) Plan {
	d.Helper()
	check(d, err)
	check(d, plan.Apply(io.Discard))
	return plan
}

func (d desk) install(webFetch bool, flags ...string) Plan {
	d.Helper()
	return d.apply(d.client.Install(d.machine, append([]string{"/opt/skiff"}, flags...), webFetch))
}

func (d desk) uninstall() Plan {
	d.Helper()
	return d.apply(d.client.Uninstall(d.machine))
}

func TestEachClientGetsItsOwnForm(t *testing.T) {
	const plain = `"command":"/opt/skiff","args":["--headless"]`
	for name, want := range map[string]string{
		"claude-code":    `{"mcpServers":{"skiff":{"type":"stdio",` + plain + `}}}`,
		"claude-desktop": `{"mcpServers":{"skiff":{` + plain + `}}}`,
		"cursor":         `{"mcpServers":{"skiff":{"type":"stdio",` + plain + `}}}`,
		"vscode":         `{"servers":{"skiff":{"type":"stdio",` + plain + `}}}`,
		"codex":          `[mcp_servers.skiff]command='/opt/skiff'args=['--headless']`,
		"gemini":         `{"mcpServers":{"skiff":{` + plain + `}}}`,
		"opencode":       `{"mcp":{"skiff":{"type":"local","command":["/opt/skiff","--headless"]}}}`,
	} {
		d := newDesk(t, name)
		if len(d.uninstall()) != 0 || exists(d.path) {
			t.Errorf("%s: uninstalling nothing made a change", name)
		}
		d.install(false, "--headless")
		if text, _, _ := read(d.path); strings.Join(strings.Fields(text), "") != want {
			t.Errorf("%s got\n%s", name, text)
		}
		if again := d.install(false, "--headless"); len(again) != 0 {
			t.Errorf("%s changed again:\n%s", name, again.Diff())
		}
	}
}

func TestWhereTheFilesAre(t *testing.T) {
	const packaged = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json"
	for _, c := range []struct {
		client, system, variable, want string
		exists                         bool
	}{
		{"claude-code", "darwin", "", ".claude.json", false},
		{"claude-code", "linux", "CLAUDE_CONFIG_DIR", "moved/.claude.json", false},
		{"claude-desktop", "darwin", "", "Library/Application Support/Claude/claude_desktop_config.json", false},
		{"claude-desktop", "windows", "APPDATA", "moved/Claude/claude_desktop_config.json", false},
		{"claude-desktop", "windows", "", packaged, true},
		{"cursor", "windows", "", ".cursor/mcp.json", false},
		{"vscode", "linux", "", ".config/Code/User/mcp.json", false},
		{"vscode", "windows", "", "AppData/Roaming/Code/User/mcp.json", false},
		{"codex", "linux", "CODEX_HOME", "moved/config.toml", false},
		{"gemini", "linux", "GEMINI_CLI_HOME", "moved/.gemini/settings.json", false},
		{"opencode", "darwin", "", ".config/opencode/opencode.json", false},
		{"opencode", "linux", "XDG_CONFIG_HOME", "moved/opencode/opencode.jsonc", true},
	} {
		d := newDesk(t, c.client)
		variables, want := map[string]string{c.variable: filepath.Join(d.machine.Home, "moved")}, filepath.Join(d.machine.Home, c.want)
		if c.exists {
			d.put(want, "{}")
		}
		if got := d.client.file(Machine{c.system, d.machine.Home, func(name string) string { return variables[name] }}); got != want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnEntryKeepsWhatItsOwnerAdded(t *testing.T) {
	for _, c := range []struct{ client, before, after, removed string }{
		{
			"gemini",
			"{\n\t\"mcpServers\": {\n\t\t\"other\": {}, // kept\n\t\t\"skiff\": {\n\t\t\t\"command\": \"old\", // why\n\t\t\t\"env\": {}\n\t\t}\n\t}\n}",
			"{\n\t\"mcpServers\": {\n\t\t\"other\": {}, // kept\n\t\t\"skiff\": {\n\t\t\t\"args\": [\"--compat\"],\n\t\t\t\"command\": \"/opt/skiff\", // why\n\t\t\t\"env\": {}\n\t\t}\n\t}\n}",
			"{\n\t\"mcpServers\": {\n\t\t\"other\": {} // kept\n\t}\n}",
		},
		{
			"codex",
			"[mcp_servers.\"skiff\"]\nargs = [\n 'a',\n] # one\ncommand = 'old' # two\n\n[mcp_servers.skiff.env]\nA = 'b'\n# kept\n[tui]\n",
			"[mcp_servers.\"skiff\"]\nargs = ['--compat'] # one\ncommand = '/opt/skiff' # two\n\n[mcp_servers.skiff.env]\nA = 'b'\n# kept\n[tui]\n",
			"# kept\n[tui]\n",
		},
		{
			"codex",
			"[mcp_servers]\nskiff.command = 'old'\n",
			"[mcp_servers]\nskiff.args = ['--compat']\nskiff.command = '/opt/skiff'\n",
			"[mcp_servers]\n",
		},
	} {
		d := newDesk(t, c.client)
		d.put(d.path, c.before)
		d.install(false, "--compat")
		d.holds(d.path, c.after)
		d.holds(d.path+".skiff-backup", c.before)
		d.uninstall()
		d.holds(d.path, c.removed)
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ client, text, says string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", "{\n\"mcpServers\": []}", "line 2: mcpServers should be an object"},
		{"cursor", "{\"mcpServers\": {},\n\"mcpServers\": {}}", "line 2"},
		{"cursor", `{"mcpServers": {"skiff": {"url": "https://skiff.example"}}}`, "remote"},
		{"cursor", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"cursor", "\xff\xfe", "UTF-16"},
		{"cursor", "{\x00}\x00", "UTF-16"},
		{"codex", "a = 1\nb = 'caf\xe9'\n", "not UTF-8: line 2"},
		{"cursor", strings.Repeat("[", maxNesting+1), "nested"},
		{"codex", "a = 1\nb = \n", "line 2"},
		{"codex", "a = 1\na = 2\n", "line 2"},
		{"codex", "\nmcp_servers = {}\n", "line 2"},
		{"codex", "[[mcp_servers]]\n", "tables"},
	} {
		d := newDesk(t, c.client)
		d.put(d.path, c.text)
		_, err := d.client.Install(d.machine, []string{"skiff"}, false)
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), d.path) {
			t.Errorf("%.40q gave %v, want %q", c.text, err, c.says)
		}
		d.holds(d.path, c.text)
	}
}

func TestBytesOfALegacyCodePageSurvive(t *testing.T) {
	const before = "{\"name\": \"Zo\xeb\"}"
	d := newDesk(t, "cursor")
	d.put(d.path, before)
	d.install(false)
	if text, _, _ := read(d.path); !keeps(text, before) {
		t.Errorf("the file holds %q", text)
	}
}

func TestAChangeMadeMeanwhileIsNotLost(t *testing.T) {
	d := newDesk(t, "claude-code")
	plan, err := d.client.Install(d.machine, []string{"skiff"}, false)
	check(t, err)
	d.put(d.path, `{"theme": "dark"}`)
	if plan.Apply(io.Discard) == nil {
		t.Error("the plan was applied")
	}
	d.holds(d.path, `{"theme": "dark"}`)
}

func TestLinksAndModesSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	d := newDesk(t, "claude-code")
	target := filepath.Join(d.machine.Home, "dotfiles", "claude.json")
	check(t, os.Symlink("dotfiles/claude.json", d.path))
	d.install(false) // the link dangles
	check(t, os.Chmod(target, 0o664))
	d.install(false, "--headless")
	text, _, _ := read(target)
	_, notLink := os.Readlink(d.path)
	info, err := os.Stat(target)
	check(t, errors.Join(notLink, err))
	if info.Mode() != 0o664 || !strings.Contains(text, "--headless") {
		t.Errorf("the target has mode %v and\n%s", info.Mode(), text)
	}

	check(t, os.Chmod(target, 0o444))
	plan, err := d.client.Uninstall(d.machine)
	check(t, err)
	if err := plan.Apply(io.Discard); !fault.Is(err, fault.Permission) {
		t.Errorf("a read-only file gave %v", err)
	}
	d.holds(target, text)
}

func TestWebFetchIsDeniedOnRequestAndOnlySkiffsRuleIsRemoved(t *testing.T) {
	for before, after := range map[string]string{
		`{}`:                                  "{\n  \"permissions\": {\n    \"deny\": [\"WebFetch\"]\n  }\n}",
		`{"permissions": {"deny": ["Bash"]}}`: `{"permissions": {"deny": ["WebFetch","Bash"]}}`,
		`{"permissions": {"deny": ["WebFetch"]}}`: `{"permissions": {"deny": ["WebFetch"]}}`,
	} {
		d := newDesk(t, "claude-code")
		settings, note := d.machine.claudeSettings(), d.machine.claudeNote()
		d.put(settings, before)
		d.install(false)
		d.holds(settings, before)
		unasked := exists(note)

		d.install(true)
		d.holds(settings, after)
		asked, again := exists(note), d.install(true)

		d.uninstall()
		d.holds(settings, before)
		if unasked || !asked || len(again) != 0 || exists(note) {
			t.Errorf("%s: the note existed unasked %t, asked %t, afterwards %t; a repeat changed %d files", before, unasked, asked, exists(note), len(again))
		}
	}
}
