// Package harness runs skiff as its users do: the built binary, an MCP client
// on stdio, a real browser that can reach only loopback, and a local site.
//
// A test package calls [Main] from TestMain. A test then takes a server from
// [Shared], or from [Start] if it needs settings of its own, and a [Site]:
//
//	s, site := harness.Shared(t), harness.NewSite(t)
//	s.Goto(site.Page(`<button onclick="report('hit', 'yes')">Go</button>`))
//	s.Click(s.Find("Go", "button"))
//	site.Expect("hit", "yes")
//
// SKIFF_TEST_BINARY names a binary to test instead of building one, and
// SKIFF_TEST_BROWSER a browser to use instead of the one on PATH.
package harness

import (
	"cmp"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// suite is what the tests of one package share.
var suite struct {
	dir  string // removed when the tests end
	mu   sync.Mutex
	idle []*process
}

// Main runs a package's tests and then clears up after them.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "skiff-e2e-")
	if err == nil {
		suite.dir, err = filepath.EvalSymlinks(dir)
	}
	code := 1
	if err == nil {
		code = m.Run()
	}
	for _, p := range suite.idle {
		err = errors.Join(err, p.stop())
	}
	_ = os.RemoveAll(dir)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Binary returns the path of skiff, built once, and with the race detector if the tests were.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	check(tb, err)
	return path
}

var build = sync.OnceValues(func() (string, error) {
	if suite.dir == "" {
		return "", errors.New("this package's TestMain must call harness.Main")
	}
	if path := os.Getenv("SKIFF_TEST_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	return compile(raced())
})

// plainBinary is Binary without the race detector, whose shadow memory would swamp any measurement.
func plainBinary(tb testing.TB) string {
	tb.Helper()
	if !raced() {
		return Binary(tb)
	}
	path, err := buildPlain()
	check(tb, err)
	return path
}

var buildPlain = sync.OnceValues(func() (string, error) { return compile(false) })

func compile(race bool) (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := touchSources(root); err != nil {
		return "", err
	}
	path := filepath.Join(suite.dir, fmt.Sprint("race-", race), "skiff")
	cmd := exec.Command("go", "build", "-buildvcs=false", fmt.Sprint("-race=", race), "-o", path, "./cmd/skiff")
	cmd.Dir = root
	if race != raced() { // not the usual binary, so built as a release is: those builds share Go's cache
		cmd.Args, cmd.Env = slices.Insert(cmd.Args, 2, "-trimpath"), append(os.Environ(), "CGO_ENABLED=0")
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building skiff: %w\n%s", err, output)
	}
	return path, nil
}

// raced reports whether the binary has the race detector. One that the tests build has it if they do.
func raced() bool {
	info, err := buildinfo.ReadFile(cmp.Or(os.Getenv("SKIFF_TEST_BINARY"), os.Args[0]))
	return err == nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

var moduleRoot = sync.OnceValues(func() (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(goMod))), err
})

// Path returns the absolute path of a file given relative to the repository.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root, err := moduleRoot()
	check(tb, err)
	return filepath.Join(root, name)
}

// touchSources lists the repository. go test records what a test reads, and
// would otherwise replay a cached pass after the binary's source had changed.
func touchSources(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "node_modules") && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
