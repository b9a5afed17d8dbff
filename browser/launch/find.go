package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

const shellChannel = "chromium-headless-shell"

// A brand says where one kind of browser installs itself and keeps its profile.
type brand struct {
	channel  string   // Playwright's name for it
	commands []string // on PATH
	app      string   // in macOS's Applications
	exe      string   // under Windows's program folders

	linuxData, macData, windowsData string // under the user's configuration folder
}

// brands lists the browsers that skiff knows, in order of preference.
func brands() []brand {
	return []brand{
		{channel: shellChannel, commands: []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}},
		{
			channel: "chrome", commands: []string{"google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome", "chrome"},
			app: "Google Chrome", exe: `Google\Chrome\Application\chrome.exe`,
			linuxData: "google-chrome", macData: "Google/Chrome", windowsData: `Google\Chrome\User Data`,
		},
		{
			channel: "chromium", commands: []string{"chromium", "chromium-browser", "/snap/bin/chromium"},
			app: "Chromium", exe: `Chromium\Application\chrome.exe`,
			linuxData: "chromium", macData: "Chromium", windowsData: `Chromium\User Data`,
		},
		{
			channel: "msedge", commands: []string{"microsoft-edge", "microsoft-edge-stable", "msedge"},
			app: "Microsoft Edge", exe: `Microsoft\Edge\Application\msedge.exe`,
			linuxData: "microsoft-edge", macData: "Microsoft Edge", windowsData: `Microsoft\Edge\User Data`,
		},
		{
			channel: "brave", commands: []string{"brave-browser", "brave"},
			app: "Brave Browser", exe: `BraveSoftware\Brave-Browser\Application\brave.exe`,
			linuxData: "BraveSoftware/Brave-Browser", macData: "BraveSoftware/Brave-Browser", windowsData: `BraveSoftware\Brave-Browser\User Data`,
		},
		{
			channel: "chrome-beta", commands: []string{"google-chrome-beta"},
			app: "Google Chrome Beta", exe: `Google\Chrome Beta\Application\chrome.exe`,
			linuxData: "google-chrome-beta", macData: "Google/Chrome Beta", windowsData: `Google\Chrome Beta\User Data`,
		},
		{
			channel: "chrome-dev", commands: []string{"google-chrome-unstable"},
			app: "Google Chrome Dev", exe: `Google\Chrome Dev\Application\chrome.exe`,
			linuxData: "google-chrome-unstable", macData: "Google/Chrome Dev", windowsData: `Google\Chrome Dev\User Data`,
		},
		{
			channel: "chrome-canary", commands: []string{"google-chrome-canary"},
			app: "Google Chrome Canary", exe: `Google\Chrome SxS\Application\chrome.exe`,
			linuxData: "google-chrome-canary", macData: "Google/Chrome Canary", windowsData: `Google\Chrome SxS\User Data`,
		},
		{channel: DownloadedChannel}, // last, since it does not update itself
	}
}

func (b brand) candidates() []string {
	var paths []string
	switch {
	case b.channel == DownloadedChannel:
		paths = downloaded()
	case runtime.GOOS == "darwin" && b.app != "":
		home, _ := os.UserHomeDir()
		for _, root := range []string{"/", home} {
			paths = append(paths, filepath.Join(root, "Applications", b.app+".app", "Contents", "MacOS", b.app))
		}
	case runtime.GOOS == "windows" && b.exe != "":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
			paths = append(paths, filepath.Join(os.Getenv(variable), b.exe))
		}
	}
	// An unset variable must not turn into a search of the working directory.
	return append(slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) }), b.commands...)
}

// dataDir returns the folder of the person's own profiles, or "" if there is none.
func (b brand) dataDir() string {
	root, _ := os.UserConfigDir()
	name := b.linuxData
	switch runtime.GOOS {
	case "darwin":
		name = b.macData
	case "windows":
		root, name = os.Getenv("LOCALAPPDATA"), b.windowsData
	}
	if root == "" || name == "" {
		return ""
	}
	return filepath.Join(root, name)
}

// Executable is an installed browser.
type Executable struct {
	Channel string
	Path    string
}

// Installed returns the browsers on this machine, in order of preference.
func Installed() []Executable {
	var found []Executable
	for _, b := range brands() {
		for _, candidate := range b.candidates() {
			if path, err := exec.LookPath(candidate); err == nil {
				found = append(found, Executable{b.channel, path})
			}
		}
	}
	return found
}

// Find returns the path of the browser that options call for. Left to choose,
// it takes the headless shell when no window is wanted: that starts in less
// than half the time and memory. A profile that is kept gets a whole browser if
// there is one, since the shell cannot read cookies that a keychain protects.
func Find(options Options) (string, error) {
	if options.Executable != "" {
		path, err := exec.LookPath(options.Executable)
		if err != nil {
			return "", fault.New(fault.NotFound, "the browser %s does not exist or cannot be run", options.Executable).
				Then("Ask the user to correct MCP_EXECUTABLE_PATH or MCP_CHROME_PATH, or to unset it so that skiff looks for a browser.").Because(err)
		}
		return path, nil
	}
	var channels []string
	for _, e := range preferred(Installed(), options, runtime.GOOS) {
		fits := e.Channel == options.Channel || options.Channel == ""
		if fits && (e.Channel != shellChannel || options.Headless) {
			return e.Path, nil
		}
		channels = append(channels, e.Channel)
	}
	if len(channels) == 0 {
		return "", fault.New(fault.NotFound, "no Chrome, Chromium, Edge or Brave is installed").
			Then("Ask the user to run `skiff install browser`, or to install one, or to set MCP_EXECUTABLE_PATH to it.")
	}
	names := strings.Join(slices.Compact(channels), ", ")
	return "", fault.New(fault.NotFound, "no installed browser fits channel %q with headless %t", options.Channel, options.Headless).
		Then("Call browser_launch with one of these channels: %s. The headless shell needs headless:true.", names)
}

// preferred orders the installed browsers for one launch.
func preferred(installed []Executable, options Options, goos string) []Executable {
	const first, usual, last = 0, 1, 2
	rank := func(e Executable) int {
		kept := options.UserDataDir != ""
		switch {
		case e.Channel == shellChannel && kept:
			return last
		case e.Channel == shellChannel:
			return first
		case e.Channel == DownloadedChannel && goos == "darwin" && options.Headless && !kept:
			// macOS hands a click on an application's Dock icon to any instance that runs, even one with no window.
			return first
		}
		return usual
	}
	return slices.SortedStableFunc(slices.Values(installed), func(a, b Executable) int { return rank(a) - rank(b) })
}

// HasDisplay reports whether a window could be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
