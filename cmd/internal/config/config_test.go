package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type variables map[string]string

// load reads the settings with the given content in the owner's config file.
func load(t *testing.T, file string, env variables, args ...string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	write(t, filepath.Join(home, "config.json"), file)
	config, _, err := Load(append(args, "--home", home), func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	})
	return config, err
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestPrecedence(t *testing.T) {
	const file = `{"cdpWaitMs": 1}`
	for want, c := range map[int]struct {
		file string
		env  variables
		args []string
	}{
		20000: {},
		1:     {file, variables{"MCP_CDP_WAIT_MS": " ", "GEMINI_CLI_MCP_CDP_WAIT_MS": "2"}, nil},
		2:     {file, variables{"GEMINI_CLI_MCP_CDP_WAIT_MS": "2"}, nil},
		3:     {file, variables{"MCP_CDP_WAIT_MS": "3", "GEMINI_CLI_MCP_CDP_WAIT_MS": "2"}, nil},
		4:     {file, variables{"MCP_CDP_WAIT_MS": "3"}, []string{"--cdp-wait-ms=4"}},
	} {
		if got, err := load(t, c.file, c.env, c.args...); err != nil || got.CDPWait != want {
			t.Errorf("want %d, got %+v, %v", want, got, err)
		}
	}
}

func TestErrorsNameTheCulprit(t *testing.T) {
	for want, c := range map[string]struct {
		file string
		env  variables
		args []string
	}{
		"--hedless":               {args: []string{"--hedless"}},
		"--cdp-port":              {args: []string{"--cdp-port", "70000"}},
		"MCP_HEADLESS":            {env: variables{"MCP_HEADLESS": "perhaps"}},
		"GEMINI_CLI_MCP_ARGS":     {env: variables{"GEMINI_CLI_MCP_ARGS": "[1"}},
		"MCP_CDP_ENDPOINT":        {env: variables{"MCP_CDP_ENDPOINT": "ftp://localhost"}},
		`no setting "hedless"`:    {file: `{"hedless": true}`},
		"line 2":                  {file: "{\n// note\n}"},
		"one JSON object":         {file: `[]`},
		"version 2":               {file: `{"version": 2}`},
		"headless: want true":     {file: `{"headless": 7}`},
		"home cannot be set here": {file: `{"home": "x"}`},
		"absent.json":             {args: []string{"--config", "absent.json"}},
	} {
		if _, err := load(t, c.file, c.env, c.args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestCompatOnlyWarnsOfABadVariable(t *testing.T) {
	got, err := load(t, "", variables{"MCP_CAPTURE_PROFILE": "huge", "MCP_MAX_RESPONSE_BYTES": "5"}, "--compat")
	if err != nil || got.CaptureProfile != "light" || got.Ceiling != 32768 || len(got.Warnings) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBrowserFlagsKeepTheirCommas(t *testing.T) {
	want := []string{"--window-size=800,600", "--user-agent=A (b; c)", "--mute-audio"}
	for _, value := range []string{strings.Join(want, ","), strings.Join(want, " ; "), `["` + strings.Join(want, `","`) + `"]`} {
		if got, err := load(t, "", variables{"MCP_ARGS": value}); err != nil || !slices.Equal(got.Args, want) {
			t.Errorf("%s: got %+v, %v", value, got, err)
		}
	}
}

func TestVersionOneFileInAnyEncoding(t *testing.T) {
	fixture, err := os.ReadFile("testdata/config-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	windows := strings.ReplaceAll(string(fixture), "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, file := range []string{string(fixture), "\uFEFF" + windows, utf16} {
		got, err := load(t, file, nil)
		if err != nil {
			t.Fatal(err)
		}
		if !got.Headless || got.Port != 9333 || got.CaptureProfile != "balanced" || !slices.Equal(got.Toolsets, []string{"core"}) ||
			!slices.Equal(got.AllowRead, []string{filepath.Join(got.Home, "papers")}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestWorkspaceFileNeedsTrust(t *testing.T) {
	workspace := t.TempDir()
	env, file := variables{"MCP_WORKSPACE_DIR": workspace}, filepath.Join(workspace, ".skiff.json")
	write(t, file, `{"allow-evaluate": true, "trust-workspace": true}`)
	if got, err := load(t, "", env); err != nil || got.AllowEvaluate || len(got.Warnings) != 1 {
		t.Errorf("untrusted: %+v, %v", got, err)
	}
	if _, err := load(t, "", env, "--trust-workspace"); err == nil {
		t.Error("the workspace set trust-workspace")
	}
	write(t, file, `{"allow-evaluate": true}`)
	if got, err := load(t, `{"trust-workspace": true, "allow-evaluate": false}`, env); err != nil || !got.AllowEvaluate {
		t.Errorf("trusted: %+v, %v", got, err)
	}
}

func FuzzFile(f *testing.F) {
	for _, seed := range []string{`{"tools":["a"],"browser-args":"--a,--b"}`, `{"allow-read":[1]}`, "\xff\xfe{", `{"headless":`, "null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		l, source := loader{config: defaults(), settings: defaults().settings(), given: map[string]bool{}}, file{path: "fuzzed.json"}
		err := source.parse(strings.NewReader(content))
		if err == nil {
			err = l.apply(source, anyFile)
		}
		if err != nil && !strings.Contains(err.Error(), source.path) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestDocsListEverySetting(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range defaults().settings() {
		if row := fmt.Sprintf("| `--%s` | `%s` |", s.name, s.variable); !strings.Contains(string(docs), row) {
			t.Errorf("docs/configuration.md lacks the row %s %s |", row, s.help)
		}
	}
}
