package e2e

import (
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
