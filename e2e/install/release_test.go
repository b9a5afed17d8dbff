//go:build unix

package install

import (
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const module = "github.com/skiff/skiff"

// command returns a program that sees none of the user's git settings, and whose git reaches only files.
func command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"SKIFF_VERSION=", "SKIFF_NPM_NAME=", "SKIFF_MCP_NAME=")
	return cmd
}

// snapshot returns a new repository, with no tag or remote, whose one commit holds the files of this checkout as they are now.
func snapshot(t *testing.T) (dir, commit string) {
	t.Helper()
	dir = t.TempDir()
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"--work-tree", harness.Path(t, "."), "add", "--all"},
		{"-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "maintenance.auto=false", "commit", "--quiet", "--message", "Snapshot"},
		{"checkout", "--", "."},
	} {
		expect(t, command(dir, "git", args...), 0)
	}
	return dir, expect(t, command(dir, "git", "rev-parse", "--short", "HEAD"), 0)
}

// alone returns a command that runs binary in an empty folder.
func alone(t *testing.T, binary string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := harness.Command(t, harness.Options{Args: args})
	cmd.Path = binary
	return cmd
}

// One build serves every kind of package.
func TestWhatDistBuilds(t *testing.T) {
	t.Parallel()
	source, commit := snapshot(t)
	stem := fmt.Sprintf("skiff_%s_%s_%s", commit, runtime.GOOS, runtime.GOARCH)
	expect(t, command(source, filepath.Join(source, "scripts", "dist"), runtime.GOOS+"_"+runtime.GOARCH), 0)
	dist := filepath.Join(t.TempDir(), "dist")
	check(t, os.Rename(filepath.Join(source, "dist"), dist))
	check(t, os.RemoveAll(source))

	names := []string{stem + ".tar.gz", "npm/" + stem + ".tgz", stem + ".mcpb", "npm/skiff_" + commit + ".tgz", "server.json"}
	var want strings.Builder
	var paths []string
	for _, name := range names {
		path := filepath.Join(dist, name)
		data, err := os.ReadFile(path)
		check(t, err)
		fmt.Fprintf(&want, "%x  %s\n", sha256.Sum256(data), name)
		paths = append(paths, path)
	}
	if sums, err := os.ReadFile(filepath.Join(dist, "checksums.txt")); string(sums) != want.String() {
		t.Errorf("the checksums are %v\n%s\nwant\n%s", err, sums, &want)
	}
	archive, platformPackage, bundle, launcherPackage := paths[0], paths[1], paths[2], paths[3]

	t.Run("the archive runs the demo", func(t *testing.T) {
		t.Parallel()
		unpacked := t.TempDir()
		expect(t, command(unpacked, "tar", "-xzvf", archive), 0, "LICENSE", "docs/install.md")
		binary := filepath.Join(unpacked, "skiff")
		if info, err := buildinfo.ReadFile(binary); err != nil || !strings.Contains(info.String(), "CGO_ENABLED=0") {
			t.Errorf("the binary should be static: %v, %v", info, err)
		}
		expect(t, alone(t, binary, "--version"), 0, "skiff "+commit)
		expect(t, alone(t, binary, "demo"), 0, "The shop got the order")
	})

	t.Run("npx serves a client and leaves an entry that outlives its cache", func(t *testing.T) {
		t.Parallel()
		home := t.TempDir()
		npx := []string{"npx", "--offline", "-y", "-p", launcherPackage, "-p", platformPackage, "skiff"}
		drive(t, withNpm(t, home, npx...), commit)
		expect(t, withNpm(t, home, append(npx, "install", "claude-code")...), 0, "Copied skiff to "+home)
		check(t, os.RemoveAll(filepath.Join(home, "npm-cache")))
		expect(t, alone(t, claudeCodeEntry(t, home).Command, "--version"), 0, "skiff "+commit)
	})

	t.Run("the bundle serves a client though it lost its modes", func(t *testing.T) {
		t.Parallel()
		unpacked := filepath.Join(t.TempDir(), "Claude Extensions", "it's \"$skiff\"")
		var line []string
		check(t, json.Unmarshal([]byte(expect(t, node(t, "bundle.mjs", bundle, unpacked), 0)), &line))
		check(t, os.Chmod(filepath.Join(unpacked, "skiff"), 0o600))
		drive(t, alone(t, line[0], line[1:]...), commit)
	})
}

// node returns a command that runs a script of testdata, which loads the packages that e2e/http pins.
func node(t *testing.T, script string, args ...string) *exec.Cmd {
	t.Helper()
	return command("", "node", append([]string{harness.Path(t, "e2e/install/testdata/"+script)}, args...)...)
}

// drive has the official TypeScript client start server, and press a button through it.
func drive(t *testing.T, server *exec.Cmd, version string) {
	t.Helper()
	site := harness.NewSite(t)
	page := site.Page(`<button onclick="report('pressed', 'yes')">Press</button>`)
	client := node(t, "client.mjs", append([]string{page, server.Path}, server.Args[1:]...)...)
	client.Dir, client.Env = server.Dir, server.Env
	expect(t, client, 0, "served by skiff "+version)
	site.Expect("pressed", "yes")
}

// The test takes the two steps of go install MODULE@COMMIT apart: Go fetches the module from a git URL, and
// installs what it fetched. In one step the version would keep every package of skiff's out of the build cache.
func TestGoInstallRunsTheDemo(t *testing.T) {
	t.Parallel()
	source, commit := snapshot(t)
	bin, modules := t.TempDir(), t.TempDir() // the snapshot stays out of the user's module cache
	fetch := command(bin, "go", "mod", "download", "-modcacherw", "-json", module+"@"+commit)
	fetch.Env = append(fetch.Env, "GOMODCACHE="+modules, "GOPROXY=direct", "GOSUMDB=off",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+source+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	var fetched struct{ Dir string }
	check(t, json.Unmarshal([]byte(expect(t, fetch, 0)), &fetched))

	var goMod struct{ Replace, Exclude []any }
	check(t, json.Unmarshal([]byte(expect(t, command(fetched.Dir, "go", "mod", "edit", "-json"), 0)), &goMod))
	if len(goMod.Replace)+len(goMod.Exclude) > 0 {
		t.Errorf("go install MODULE@VERSION refuses a go.mod with %+v", goMod)
	}

	install := command(fetched.Dir, "go", "install", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "./cmd/skiff")
	install.Env = append(install.Env, "CGO_ENABLED=0", "GOBIN="+bin)
	expect(t, install, 0)
	check(t, errors.Join(os.RemoveAll(source), os.RemoveAll(modules)))
	expect(t, alone(t, filepath.Join(bin, "skiff"), "demo"), 0, "The shop got the order")
}
