package harness

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Kind chooses between the two builds of Chromium.
type Kind int

const (
	// Shell is the headless shell, which starts in under half the time, or Full if none is installed.
	Shell Kind = iota
	// Full is a whole browser, with extensions, a PDF viewer and hidden background tabs.
	Full
)

// findBrowser fails the test if there is no browser: a skip would pass unnoticed.
func findBrowser(tb testing.TB, kind Kind) string {
	tb.Helper()
	names := []string{os.Getenv("SKIFF_TEST_BROWSER")}
	if names[0] == "" {
		if kind == Shell {
			names = append(names, "chromium-headless-shell", "chrome-headless-shell")
		}
		names = append(names, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser",
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium")
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	tb.Fatal("no browser found: run scripts/test, which installs one, or set SKIFF_TEST_BROWSER")
	return ""
}

// confinement keeps a browser off every network but loopback.
func confinement() []string {
	flags := []string{
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--no-proxy-server",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root without it
	}
	return flags
}

// Browser returns a script that runs the browser confined to loopback, whatever flags skiff adds.
func Browser(tb testing.TB, kind Kind) string {
	tb.Helper()
	return browserScript(tb, kind, confinement())
}

// ProxiedBrowser is Browser for a test that gives it a proxy on loopback, which must itself go no further.
func ProxiedBrowser(tb testing.TB, kind Kind) string {
	tb.Helper()
	return browserScript(tb, kind, slices.DeleteFunc(confinement(), func(flag string) bool { return flag == "--no-proxy-server" }))
}

func browserScript(tb testing.TB, kind Kind, flags []string) string {
	tb.Helper()
	browser := findBrowser(tb, kind)
	words := append([]string{browser}, flags...)
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	script := "#!/bin/sh\nexec " + strings.Join(words, " ") + ` "$@"` + "\n"
	dir, err := os.MkdirTemp(suite.dir, "browser-")
	check(tb, err)
	path := filepath.Join(dir, filepath.Base(browser)) // skiff tells the builds apart by name
	check(tb, os.WriteFile(path, []byte(script), 0o700))
	return path
}

// Chrome is a browser that a user started with a debugging port, for skiff to attach to.
type Chrome struct {
	Endpoint  string // http://127.0.0.1:PORT
	WebSocket string
	Port      string
	Profile   string // the folder that holds DevToolsActivePort

	tb  testing.TB
	cmd *exec.Cmd
}

// StartChrome starts a headless browser on a free port, and kills it when the
// test ends. args are further flags, or a URL to open.
func StartChrome(tb testing.TB, kind Kind, args ...string) *Chrome {
	tb.Helper()
	profile, err := os.MkdirTemp(suite.dir, "profile-")
	check(tb, err)
	return StartChromeIn(tb, kind, profile, args...)
}

// StartChromeIn is StartChrome with a data folder that the test has prepared.
func StartChromeIn(tb testing.TB, kind Kind, profile string, args ...string) *Chrome {
	tb.Helper()
	flags := append(confinement(), "--headless", "--no-first-run", "--site-per-process", "--remote-debugging-port=0", "--user-data-dir="+profile)
	if len(args) == 0 {
		args = []string{"about:blank"}
	}
	c := &Chrome{Profile: profile, tb: tb, cmd: exec.Command(findBrowser(tb, kind), append(flags, args...)...)}
	ownGroup(c.cmd)
	check(tb, c.cmd.Start())
	tb.Cleanup(c.Kill)

	var path string
	if !eventually(func() (found bool) {
		address, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		c.Port, path, found = strings.Cut(strings.TrimSpace(string(address)), "\n")
		return found
	}) {
		tb.Fatal("the browser opened no debugging port")
	}
	c.Endpoint = "http://127.0.0.1:" + c.Port
	c.WebSocket = "ws://127.0.0.1:" + c.Port + path
	return c
}

// Kill ends the browser at once, as a crash would.
func (c *Chrome) Kill() {
	if c.cmd.ProcessState == nil {
		killGroup(c.cmd)
		_ = c.cmd.Wait()
	}
}

// Tabs asks the browser itself for the URLs of its tabs.
func (c *Chrome) Tabs() []string {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.Endpoint+"/json/list", http.NoBody)
	check(c.tb, err)
	response, err := http.DefaultClient.Do(request)
	check(c.tb, err)
	defer response.Body.Close()

	var targets []struct{ Type, URL string }
	check(c.tb, json.NewDecoder(response.Body).Decode(&targets))
	var urls []string
	for _, target := range targets {
		if target.Type == "page" {
			urls = append(urls, target.URL)
		}
	}
	return urls
}
