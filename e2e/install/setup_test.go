//go:build unix

package install

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// atHome returns a skiff that finds every client's files, and its cache, under home.
func atHome(tb testing.TB, home string, args ...string) *exec.Cmd {
	tb.Helper()
	return harness.Command(tb, harness.Options{Args: args, Env: []string{
		"HOME=" + home, "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "CLAUDE_CONFIG_DIR=", "CODEX_HOME=", "GEMINI_CLI_HOME=", "MCP_EXECUTABLE_PATH=",
	}})
}

type serverEntry struct {
	Command string
	Args    []string
}

func claudeCodeEntry(t *testing.T, home string) serverEntry {
	t.Helper()
	var written struct{ MCPServers map[string]serverEntry }
	readJSON(t, filepath.Join(home, ".claude.json"), &written)
	return written.MCPServers["skiff"]
}

func TestTheEntryStartsSkiff(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	expect(t, atHome(t, home, "install", "claude-code", "--web-fetch", "--dry-run"), 0, `+    "deny": ["WebFetch"]`, "Nothing was changed")
	expect(t, atHome(t, home, "install", "claude-code", "--", "--hedless"), 2, "--hedless")
	expect(t, atHome(t, home, "install", "cursor", "--web-fetch"), 2, "only for claude-code")
	expect(t, atHome(t, home, "install", "claude"), 2, "claude-code, claude-desktop")
	if made, _ := os.ReadDir(home); len(made) > 0 {
		t.Fatalf("%v were made", made)
	}

	path := filepath.Join(home, ".claude.json")
	expect(t, atHome(t, home, "install", "claude-code", "--", "--tools", "core"), 0, "Created "+path)
	expect(t, atHome(t, home, "install", "claude-code", "--", "--tools", "core"), 0, "already")
	entry := claudeCodeEntry(t, home)
	if !slices.Equal(entry.Args, []string{"--tools", "core"}) {
		t.Errorf("the entry is %+v", entry)
	}
	server := atHome(t, home, entry.Args...)
	server.Path = entry.Command
	expect(t, server, 0) // it serves until stdin ends

	expect(t, atHome(t, home, "uninstall", "claude-code"), 0, `-    "skiff": {`, path+".skiff-backup")
	expect(t, atHome(t, home, "uninstall", "claude-code"), 0, "is not in")
}

// The mock's archive holds a script that starts the tests' own browser.
func TestADownloadedBrowserRunsTheDemo(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile(harness.Browser(t, harness.Full))
	check(t, err)
	platform := map[string]string{"linuxamd64": "linux64", "linuxarm64": "linux-arm64", "darwinamd64": "mac-x64", "darwinarm64": "mac-arm64"}[runtime.GOOS+runtime.GOARCH]
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprintf(w, `{"channels":{"Stable":{"version":"1.2.3.4","downloads":{"chrome":[{"platform":%q,"url":"http://%s/zip"}]}}}}`, platform, r.Host)
			return
		}
		archive, header := zip.NewWriter(w), &zip.FileHeader{Name: launch.DownloadedProgram("chrome-" + platform)}
		header.SetMode(0o755)
		if file, err := archive.CreateHeader(header); err == nil {
			_, _ = file.Write(script)
		}
		archive.Close()
	}))
	defer mock.Close()

	home := t.TempDir()
	expect(t, atHome(t, home, "install", "browser", "--index", mock.URL), 0, "1.2.3.4 is at "+home)
	expect(t, atHome(t, home, "install", "browser", "--index", mock.URL), 0, "already")
	expect(t, atHome(t, home, "demo", "--channel", launch.DownloadedChannel), 0, "The shop got the order")
	expect(t, atHome(t, home, "uninstall", "browser"), 0)
	expect(t, atHome(t, home, "demo", "--channel", launch.DownloadedChannel), 1, "installed")
}
