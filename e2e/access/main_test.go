// Package access tests getting in: logins, headers and codes that are bound to a site, certificates, passkeys and named contexts.
package access

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// run runs a command beside a server.
func run(t *testing.T, s *harness.Skiff, words ...string) {
	t.Helper()
	out, err := harness.Command(t, harness.Options{Args: words, Home: s.Home, Workspace: s.Workspace}).CombinedOutput()
	if err != nil {
		t.Fatalf("skiff %v: %v: %s", words, err, out)
	}
}

// setValue adds a line to the workspace's .env, where the last for a key wins.
func setValue(s *harness.Skiff, key, value string) {
	old, _ := os.ReadFile(filepath.Join(s.Workspace, ".env")) // there may be none yet
	s.WriteFile(".env", string(old)+key+"='"+value+"'\n")
}

func bind(t *testing.T, s *harness.Skiff, key, value, origin, use string) {
	t.Helper()
	setValue(s, key, value)
	run(t, s, "secret", "bind", key, origin, "--as", use)
}

// A tally is what a site's handlers have seen.
type tally struct {
	mu   sync.Mutex
	seen []string
}

func (l *tally) add(words ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen = append(l.seen, strings.Join(words, " "))
}

func (l *tally) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.seen)
}
