package security

import (
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// CDPGate decides which raw protocol commands a caller may send to a tab.
type CDPGate struct {
	Enabled bool
	Scripts ScriptGate
	// Scoped is set in a person's own browser, where other sites' cookies and storage are out of reach.
	Scoped bool
}

// Check fails unless the command may be sent. The caller still checks the URL of Page.navigate.
func (g CDPGate) Check(method string) error {
	domain, command, found := strings.Cut(method, ".")
	switch {
	case !g.Enabled:
		return fault.New(fault.Permission, "raw CDP is switched off").Then("Use another tool, or ask the user to start skiff with --allow-cdp.")
	case !found || !isLetters(domain) || !isLetters(command):
		return fault.New(fault.InvalidArgument, "%.80q is not a CDP method", method).Then("Give one such as Performance.getMetrics.")
	case escapesPolicy(domain, command):
		return fault.New(fault.Permission, "%s could get round the limits on files and origins, or cut skiff off from the tab", method).
			Then("Use skiff's own tools for tabs, files, downloads, network rules and throttling.")
	case g.Scoped && reachesOtherSites(domain, command):
		return fault.New(fault.Permission, "%s can reach the data of any site in the user's own browser", method).
			Then("Use the cookie and storage tools, or ask the user to start skiff with --allow-all-cookies.")
	case runsNoCode(domain, command):
		return nil
	case !g.Scripts.Enabled:
		return fault.New(fault.Permission, "%s may run code in the page, and that is switched off", method).
			Then("Ask the user to start skiff with --allow-evaluate too.")
	case g.Scripts.Check("") != nil:
		return fault.New(fault.Permission, "%s may run code in any frame, and scripts are limited to some origins", method).
			Then("Call browser_evaluate, which checks the origin.")
	}
	return nil
}

func isLetters(name string) bool {
	return name != "" && len(name) < 80 && !strings.ContainsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func escapesPolicy(domain, command string) bool {
	switch domain {
	case "Fetch", "Target", "Extensions", "PWA", "Tethering":
		return true
	case "Browser":
		return !startsWithAny(command, "getVersion", "getHistogram", "getWindow", "setWindow")
	case "Network":
		return startsWithAny(command,
			"disable", "emulateNetworkConditions", "loadNetworkResource", "setRequestInterception", "continueIntercepted")
	case "Page":
		return startsWithAny(command, "disable", "setDownloadBehavior", "setInterceptFileChooser")
	case "DOM":
		return startsWithAny(command, "setFileInputFiles", "getFileInfo")
	case "Input":
		return command == "dispatchDragEvent" // it can drop any file
	case "Runtime":
		return command == "disable"
	}
	return false
}

func reachesOtherSites(domain, command string) bool {
	return strings.Contains(command, "Cookie") ||
		slices.Contains([]string{"Storage", "DOMStorage", "IndexedDB", "CacheStorage", "FileSystem", "ServiceWorker"}, domain)
}

// runsNoCode lists what is known to be safe, so that a command which is new to the protocol is not.
func runsNoCode(domain, command string) bool {
	switch domain {
	case "Accessibility", "Animation", "Audits", "CSS", "CacheStorage", "DOMSnapshot", "DOMStorage", "Emulation", "HeapProfiler", "IO",
		"IndexedDB", "Input", "LayerTree", "Log", "Media", "Memory", "Network", "Overlay", "Performance", "PerformanceTimeline",
		"Profiler", "Storage", "Tracing", "WebAuthn", "Browser":
		return true
	}
	return command == "navigate" || startsWithAny(command,
		"get", "describe", "query", "search", "performSearch", "capture", "print", "enable", "disable",
		"request", "resolve", "release", "focus", "scrollIntoView")
}
