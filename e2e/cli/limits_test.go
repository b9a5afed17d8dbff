package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// kill ends the default session's process, as a crash or a reboot would.
func (term *terminal) kill() {
	process, err := os.FindProcess(term.sessions()["default"].PID)
	check(term.tb, err)
	check(term.tb, process.Kill())
	harness.Eventually(term.tb, "the process to end", func() bool { return term.sessions()["default"].PID == 0 })
}

func TestALimitOutlastsTheSessionsProcess(t *testing.T) {
	t.Parallel()
	strict := filepath.Join(t.TempDir(), "strict.json")
	check(t, os.WriteFile(strict, []byte(`{"read-only":true}`), 0o600))
	write := []string{"files-write-text", "a.txt", "a"}
	for name, c := range map[string]struct{ args, env, refused []string }{
		"flag":     {args: []string{"--read-only"}, refused: write},
		"variable": {env: []string{"SKIFF_READ_ONLY=1"}, refused: write},
		"file":     {args: []string{"--config", strict}, refused: write},
		"origins":  {env: []string{"SKIFF_ALLOW_ORIGINS=a.example,b.example"}, refused: []string{"goto", "http://127.0.0.1:1/"}},
	} {
		t.Run(name, func(t *testing.T) {
			term := newTerminal(t)
			first := term.command(append([]string{cheap}, c.args...)...)
			first.Env = append(first.Env, c.env...)
			start(t, first).ends(0)
			term.kill()
			term.run(c.refused...).ends(1, "still under --", "PERMISSION")
			term.ok("session", "reset")
			term.run(c.refused...).ends(1, "PERMISSION")

			term.ok("session", "reset", "--read-only=false", "--allow-origins=")
			term.kill()
			term.ok(write...)
		})
	}
}

func TestOnlyLimitsOutlastAProcessThatACommandStarted(t *testing.T) {
	t.Parallel()
	term := newTerminal(t)
	home := filepath.Join(term.options.Home, "config.json")
	check(t, os.WriteFile(home, []byte(`{"read-only":true}`), 0o600))
	term.ok(cheap, "--capture-profile", "full", "--block-origins", "ads.example")
	term.kill()
	check(t, os.Remove(home))
	term.run(cheap).ends(0, "still under --block-origins;").prints("profile: light")
	term.ok("files-write-text", "a.txt", "a")
}
