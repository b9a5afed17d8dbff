package harness

import (
	"bufio"
	"context"
	"encoding/json"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Extension is a home and a port that skiffs and browsers with the extension share.
type Extension struct {
	Home, Port string
}

// NewExtension chooses a home and a free port, and starts nothing.
func NewExtension(tb testing.TB) *Extension {
	tb.Helper()
	home, err := os.MkdirTemp(suite.dir, "home-")
	check(tb, err)
	return &Extension{Home: home, Port: sparePort(tb)}
}

// sparePort returns a port that is free, and that stays so until skiff opens it. It lies below
// those that the system hands out, which another test's server or connection could get meanwhile.
func sparePort(tb testing.TB) string {
	tb.Helper()
	const lowest, count, tries = 12_000, 20_000, 100
	for range tries {
		port := strconv.Itoa(lowest + rand.N(count))
		if listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:"+port); err == nil {
			check(tb, listener.Close())
			return port
		}
	}
	tb.Fatal("no port is free")
	return ""
}

// StartExtension runs "skiff browser start", which also hosts the relay, until the test ends.
func StartExtension(tb testing.TB) *Extension {
	tb.Helper()
	e := NewExtension(tb)
	if line, _ := e.Run(tb, "browser", "start"); !strings.Contains(line, "connected") {
		tb.Fatalf("skiff browser start said %q", line)
	}
	return e
}

// Options returns the options of a skiff with this home and port.
func (e *Extension) Options(args ...string) Options {
	return Options{Args: args, Home: e.Home, Browser: Full, Env: []string{"SKIFF_PORT=" + e.Port}}
}

// Run starts a subcommand and returns its first line. It is interrupted by stop, or when the test ends.
func (e *Extension) Run(tb testing.TB, args ...string) (line string, stop func()) {
	tb.Helper()
	cmd := Command(tb, e.Options(args...))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	check(tb, err)
	ownGroup(cmd)
	check(tb, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			tb.Errorf("skiff %s: %v\n%s", args[0], err, &stderr)
		}
	})
	tb.Cleanup(stop)
	defer time.AfterFunc(callTimeout, func() { killGroup(cmd) }).Stop()
	line, _ = bufio.NewReader(stdout).ReadString('\n')
	return strings.TrimSpace(line), stop
}

// Write runs "skiff extension", and returns the folder.
func (e *Extension) Write(tb testing.TB, args ...string) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "extension")
	if output, err := Command(tb, e.Options(append([]string{"extension", dir}, args...)...)).CombinedOutput(); err != nil {
		tb.Fatalf("skiff extension: %v\n%s", err, output)
	}
	return dir
}

// Profile returns a new data folder for a browser, which keeps its downloads to itself.
func (e *Extension) Profile(tb testing.TB) string {
	tb.Helper()
	dir, err := os.MkdirTemp(e.Home, "profile-")
	check(tb, err)
	preferences, err := json.Marshal(Args{"download": Args{"default_directory": dir}})
	check(tb, err)
	check(tb, os.Mkdir(filepath.Join(dir, "Default"), 0o700))
	check(tb, os.WriteFile(filepath.Join(dir, "Default", "Preferences"), preferences, 0o600))
	return dir
}

// Skiff starts a server that works through the extension, and closes its tabs when the test ends.
func (e *Extension) Skiff(tb testing.TB, args ...string) *Skiff {
	tb.Helper()
	s := Start(tb, e.Options(append([]string{"--extension"}, args...)...))
	tb.Cleanup(func() {
		var open struct{ Pages []Tab }
		if listed, err := s.Try(context.Background(), "browser_list_pages", nil); err == nil && !tb.Failed() && listed.Decode(&open) == nil {
			for _, tab := range open.Pages {
				_, _ = s.Try(context.Background(), "browser_close_page", Args{"pageId": tab.PageID})
			}
		}
	})
	return s
}
