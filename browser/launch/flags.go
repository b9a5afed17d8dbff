package launch

import (
	"fmt"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
)

// windowChrome is about the height of a window's tab strip and toolbar.
const windowChrome = 140

// mouseFlag gives a headless browser a mouse. With none, media queries would
// report a touch screen, and pages would drop their hover menus.
const mouseFlag = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"

// flags returns the command line for a launch, less the profile and the pipe.
// Site isolation, the sandbox and Safe Browsing stay as the browser has them.
func flags(options Options) []string {
	args := []string{
		// Nothing that asks a person a question or covers the page.
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble", "--disable-hang-monitor", "--disable-prompt-on-repost", "--disable-popup-blocking",

		// No traffic or work that no page asked for.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
		"--disable-breakpad", "--disable-field-trial-config", "--metrics-recording-only", "--no-service-autorun",
		"--disable-features=Translate,MediaRouter,DialMediaRouteProvider,GlobalMediaControls,OptimizationHints",
		"--disable-features=AutofillServerCommunication,LensOverlay",

		// Parts of the toolbar are web pages, whose renderers would start ahead of the first tab's.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI",

		// A tab behaves the same whether or not it is in front.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",

		// Scrolling ends at once, going back loads a new document, and input is
		// never dropped for want of a first paint.
		"--disable-smooth-scrolling", "--disable-back-forward-cache", "--allow-pre-commit-input", "--disable-features=PaintHolding",

		"--site-per-process", // the headless shell would keep cross-site frames in one process
		"--force-color-profile=srgb",
		fmt.Sprintf("--window-size=%d,%d", options.Viewport.Width, options.Viewport.Height+windowChrome),
	}
	if options.UserDataDir == "" {
		// A profile that holds nothing needs no keychain and has no extensions.
		args = append(args, "--password-store=basic", "--use-mock-keychain", "--disable-component-extensions-with-background-pages")
	}
	if options.Headless {
		args = append(args, "--headless", "--mute-audio", "--deny-permission-prompts", mouseFlag)
	}
	if options.Profile != "" {
		args = append(args, "--profile-directory="+options.Profile)
	}
	if options.UserAgent != "" {
		args = append(args, "--user-agent="+options.UserAgent)
	}
	return mergeLists(slices.Concat(args, commonFlags(thisSystem()), proxyFlags(options.Proxy), options.Args))
}

// system is what decides how any browser must be started.
type system struct {
	goos        string
	root        bool
	waylandOnly bool // the desktop has no X server
}

func thisSystem() system {
	waylandOnly := os.Getenv("WAYLAND_DISPLAY") != "" && os.Getenv("DISPLAY") == ""
	return system{goos: runtime.GOOS, root: os.Getuid() == 0, waylandOnly: waylandOnly}
}

// commonFlags are for every browser that skiff starts.
func commonFlags(on system) []string {
	// HTTPS is still tried first, but no question that only a person could answer stands before a site that lacks it.
	args := []string{"--disable-features=HttpsFirstBalancedModeAutoEnable,HttpsFirstModeIncognito," +
		"HttpsFirstModeV2ForEngagedSites,HttpsFirstModeV2ForTypicallySecureUsers"}
	switch {
	case on.goos == "windows":
		// Either would start a second process and exit, and the pipe would go with the first.
		args = append(args, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	case on.goos == "darwin":
		// Chrome clones its application at each start, and one that is killed leaves the clone behind.
		args = append(args, "--disable-features=MacAppCodeSignClone")
	case on.waylandOnly:
		args = append(args, "--ozone-platform=wayland")
	}
	if on.root {
		args = append(args, "--no-sandbox") // Chrome refuses to run as root with it
	}
	return args
}

// mergeLists joins repeated feature lists, of which Chrome would read only the last.
func mergeLists(args []string) []string {
	for _, flag := range []string{"--disable-features=", "--enable-features="} {
		var lists []string
		args = slices.DeleteFunc(args, func(arg string) bool {
			list, found := strings.CutPrefix(arg, flag)
			if found {
				lists = append(lists, list)
			}
			return found
		})
		if len(lists) > 0 {
			args = append(args, flag+strings.Join(lists, ","))
		}
	}
	return args
}

// proxyFlags leaves the credentials out: the browser would not use them, and any user can read a command line.
func proxyFlags(proxy *url.URL) []string {
	if proxy == nil {
		return nil
	}
	return []string{"--proxy-server=" + origin(proxy)}
}

// everydayFlags leaves the browser much as a person would start it, since one will go on using it.
func everydayFlags(options Options, own ...string) []string {
	args := []string{"--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"}
	sized := slices.ContainsFunc(options.Args, func(flag string) bool { return strings.HasPrefix(flag, "--window-size=") })
	switch {
	case options.Headless:
		args = append(args, "--headless", "--window-size=1280,720", "--site-per-process", mouseFlag)
	case sized:
		args = append(args, "--new-window")
	default:
		args = append(args, "--new-window", "--start-maximized")
	}
	if options.Profile != "" {
		args = append(args, "--profile-directory="+options.Profile)
	}
	args = mergeLists(slices.Concat(args, commonFlags(thisSystem()), proxyFlags(options.Proxy), options.Args))
	return slices.Concat(args, own, []string{"--user-data-dir=" + options.UserDataDir, BlankURL}) // of a repeated flag, the last counts
}
