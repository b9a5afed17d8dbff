//go:build unix

// Package install tests the ways to get skiff, and to set it up.
package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func readJSON(tb testing.TB, path string, value any) {
	tb.Helper()
	data, err := os.ReadFile(path)
	check(tb, err)
	check(tb, json.Unmarshal(data, value))
}

// expect runs cmd, which must end with status and print each text.
func expect(tb testing.TB, cmd *exec.Cmd, status int, texts ...string) string {
	tb.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		tb.Fatalf("%q ended with %v, want status %d\n%s", cmd.Args, err, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(string(output), text) {
			tb.Errorf("%q should print %q:\n%s", cmd.Args, text, output)
		}
	}
	return strings.TrimSpace(string(output))
}
