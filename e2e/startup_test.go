package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestABadSettingStopsStartUpByName(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]harness.Options{
		"--hedless":    {Args: []string{"--hedless"}},
		"--tools":      {Args: []string{"--tools", "some"}},
		"dance":        {Args: []string{"dance"}},
		"MCP_CDP_PORT": {Env: []string{"MCP_CDP_PORT=many"}},
	} {
		var stderr strings.Builder
		skiff := harness.Command(t, options)
		skiff.Stderr = &stderr
		stdout, _ := skiff.Output()
		if status := skiff.ProcessState.ExitCode(); status != 2 || len(stdout) > 0 || !strings.Contains(stderr.String(), name) {
			t.Errorf("%s: status %d, stdout %q, stderr %q", name, status, stdout, stderr.String())
		}
	}
}

func TestHelpAndVersionWorkDespiteABadSetting(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]string{"--help": "MCP_HEADLESS", "--version": "skiff "} {
		output, err := harness.Command(t, harness.Options{Args: []string{flag}, Env: []string{"MCP_CDP_PORT=many"}}).Output()
		if err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v\n%s", flag, err, output)
		}
	}
}

// Every start pays for every initialiser, and their time follows what they allocate.
func TestInitialisersStaySmall(t *testing.T) {
	t.Parallel()
	const mostForOne, mostForAll = 350_000, 2_000_000
	trace, err := harness.Command(t, harness.Options{Plain: true, Args: []string{"--version"}, Env: []string{"GODEBUG=inittrace=1"}}).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, trace)
	}
	total := 0
	for line := range strings.Lines(string(trace)) {
		var name, at, took string
		var size int
		_, _ = fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes", &name, &at, &took, &size) // any other line counts as 0
		if total += size; size > mostForOne {
			t.Errorf("%s allocates %d bytes at every start. Do that work on first use, or do without the package.", name, size)
		}
	}
	if total == 0 || total > mostForAll {
		t.Errorf("the initialisers allocate %d bytes, want some and at most %d:\n%s", total, mostForAll, trace)
	}
}

func TestCompatListsDottedNames(t *testing.T) {
	t.Parallel()
	skiff := harness.Start(t, harness.Options{Args: []string{"--compat"}})
	if !slices.ContainsFunc(skiff.Tools(), func(tool mcp.Tool) bool { return tool.Name == "browser.get_capture_profile" }) {
		t.Error("browser.get_capture_profile is not listed")
	}
	skiff.MustCall("browser_get_capture_profile", nil)
}

func TestCaptureProfileStartsAsConfiguredAndCanBeSet(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		skiff := harness.Start(t, harness.Options{Protocol: protocol, Env: []string{"GEMINI_CLI_MCP_CAPTURE_PROFILE=balanced"}})
		skiff.MustCall("browser_get_capture_profile", nil).Says(`"profile":"balanced"`, `"snapshot":{"low":{"maxChars":12000`)
		skiff.MustFail(fault.InvalidArgument, "browser_set_capture_profile", harness.Args{"profile": "huge"})
		skiff.MustFail(fault.InvalidArgument, "browser_set_capture_profile", harness.Args{"profile": "full", "budget": 1}).
			Says("the nearest is responseBudgetBytes")
		skiff.MustCall("browser.set_capture_profile", harness.Args{"profile": "full", "responseBudgetBytes": "5"}).
			Says(`"snapshot":{"maxChars":20000`)
		skiff.MustCall("browser_get_capture_profile", nil).Says(`"profile":"full"`, `"responseBudgetBytes":32768`)
	}
}
