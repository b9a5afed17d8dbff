package security

import (
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// LaunchRules is what a model may ask of a launch or a connection. Each of
// these settings can otherwise run a program, or read a person's real profile.
type LaunchRules struct {
	Executables []string // the configured browser and those that skiff found
	Flags       []string // configured
	OwnFlags    []string // that skiff passes anyway
	UserDataDir string   // configured
	Endpoint    string   // configured
	Home        string   // named profiles live in its "profiles"
}

// Executable returns the known browser that path names, in the spelling by
// which it is known. An empty path stays empty.
func (r LaunchRules) Executable(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	for _, known := range r.Executables {
		// The asked path is never opened: on Windows, a look at a share sends it credentials.
		if asked := filepath.Clean(path); asked == filepath.Clean(known) || asked == ResolveLinks(known) {
			return known, nil
		}
	}
	return "", fault.New(fault.Permission, "%.200s is not a browser that skiff found or was configured with", path).
		Then("Leave executablePath out, use one of [%s], or ask the user to set MCP_EXECUTABLE_PATH.", strings.Join(r.Executables, ", "))
}

// Args returns the flags to launch with. Asked flags replace the configured
// ones, except those that a model could not have asked for: dropping the
// owner's proxy would widen as much as adding one.
func (r LaunchRules) Args(asked []string) ([]string, error) {
	if asked == nil {
		return r.Flags, nil
	}
	granted := slices.DeleteFunc(slices.Clone(r.Flags), isHarmless)
	for _, flag := range asked {
		switch {
		case isHarmless(flag):
			granted = append(granted, flag)
		case !slices.Contains(r.Flags, flag) && !slices.Contains(r.OwnFlags, flag):
			return nil, fault.New(fault.Permission, "the browser flag %.200q is not on the list of harmless ones", flag).
				Then("Leave it out, or ask the user to put it in MCP_ARGS.")
		}
	}
	return granted, nil
}

func isHarmless(flag string) bool {
	name, value, valued := strings.Cut(flag, "=")
	switch name {
	case "--start-maximized", "--start-fullscreen", "--new-window", "--hide-scrollbars", "--mute-audio",
		"--force-dark-mode", "--force-prefers-reduced-motion", "--force-high-contrast",
		"--disable-gpu", "--disable-dev-shm-usage", "--disable-notifications", "--disable-infobars", "--disable-session-crashed-bubble":
		return !valued
	case "--window-size", "--window-position", "--force-device-scale-factor", "--lang", "--accept-lang", "--autoplay-policy":
		return value != "" && !strings.ContainsFunc(value, func(r rune) bool { return !isASCIIWord(r) && !strings.ContainsRune(",.-", r) })
	case "--disable-blink-features":
		return value == "AutomationControlled"
	}
	return false
}

func isASCIIWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// DataDir returns the folder for a profile: the configured one, or one of
// skiff's own, given by its name or by the path that an earlier launch reported.
func (r LaunchRules) DataDir(asked string) (string, error) {
	if r.UserDataDir != "" && filepath.Clean(asked) == filepath.Clean(r.UserDataDir) {
		return r.UserDataDir, nil
	}
	profiles := filepath.Join(r.Home, "profiles")
	name := strings.TrimPrefix(asked, profiles+string(filepath.Separator))
	if r.Home == "" || name != SafeName(name) {
		return "", fault.New(fault.Permission, "%.200q is neither the configured userDataDir nor a plain name", asked).
			Then(`Pass a name such as "work", and skiff keeps that profile itself; or ask the user to set MCP_USER_DATA_DIR.`)
	}
	return filepath.Join(profiles, name), nil
}

// CheckProfileName refuses a profile name that could lead out of its data folder.
func CheckProfileName(name string) error {
	if name != SafeName(name) {
		return fault.New(fault.Permission, "the profile %.200q is not a plain name", name).Then(`Pass one such as "Default" or "Profile 1".`)
	}
	return nil
}

// CheckEndpoint refuses an address that is neither on loopback nor the configured one.
func (r LaunchRules) CheckEndpoint(address string) error {
	asked, err := ParseEndpoint(address)
	if err != nil {
		return err
	}
	if configured, err := ParseEndpoint(r.Endpoint); IsLoopback(asked.Hostname()) || err == nil && configured.String() == asked.String() {
		return nil
	}
	return fault.New(fault.Permission, "%.200s is not on this machine, and not the configured endpoint", asked.Host).
		Then("Use 127.0.0.1 or localhost, or ask the user to set MCP_CDP_ENDPOINT.")
}

// ParseEndpoint reads a browser's debugging address: an http, https, ws or wss
// URL, a host and port, or a port on loopback.
func ParseEndpoint(address string) (*url.URL, error) {
	text := strings.TrimSpace(address)
	if isPort(text) {
		text = "127.0.0.1:" + text
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Hostname() == "" || endpoint.Port() != "" && !isPort(endpoint.Port()) ||
		!slices.Contains([]string{"http", "https", "ws", "wss"}, endpoint.Scheme) {
		// The address is not quoted, as it may hold a token.
		return nil, fault.New(fault.InvalidArgument, "the endpoint is not an http, https, ws or wss address").
			Then("Give one such as http://127.0.0.1:9222.")
	}
	endpoint.Path = strings.TrimSuffix(endpoint.Path, "/")
	return endpoint, nil
}

// IsLoopback reports whether host is this machine by its spelling alone. No
// name is looked up, since the answer could differ by the time of the dial.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
