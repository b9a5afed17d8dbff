package launch

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

const noDisplay = "There is no display, so the browser is headless."

// Request is a launch as a model asks for it. What it leaves out is as configured.
type Request struct {
	Headless    *bool
	Executable  string
	Channel     string
	UserDataDir string
	Profile     string
	Args        []string
	UserAgent   string
	Viewport    *Viewport
	Behavior    BehaviorRequest
}

func (r Request) lacksDisplay() bool { return r.Headless != nil && !*r.Headless && !HasDisplay() }

// UnmetBy reports whether r asks for something that the running browser b could give only if launched again.
func (r Request) UnmetBy(b *Browser) bool {
	otherMode := r.Headless != nil && !b.Attached() && b.Options().Headless != (*r.Headless || !HasDisplay())
	return otherMode || r.Executable+r.Channel+r.Profile+r.UserAgent != "" || r.Args != nil || r.Viewport != nil
}

// Grant checks a request against what the owner allows, and returns the options to launch with.
func (c Config) Grant(request Request) (options Options, warnings []string, err error) {
	options = c.Options
	options.Behavior = options.Behavior.with(request.Behavior)
	rules := c.launchRules()
	if request.Executable != "" && request.Channel != "" {
		return options, nil, fault.New(fault.InvalidArgument, "channel and executablePath both choose the browser").
			Then("Pass only one of them.")
	}
	if request.Executable != "" || request.Channel != "" {
		options.Channel = request.Channel
		if options.Executable, err = rules.Executable(request.Executable); err != nil {
			return options, nil, err
		}
	}
	if options.Args, err = rules.Args(request.Args); err != nil {
		return options, nil, err
	}
	if warnings, err = grantProfile(&options, request, rules); err != nil {
		return options, nil, err
	}
	if err := c.checkProfile(options); err != nil {
		return options, nil, err
	}
	if size := request.Viewport; size != nil {
		if err := size.Check(); err != nil {
			return options, nil, err
		}
		options.Viewport = *size
	}
	if strings.ContainsAny(request.UserAgent, "\x00\r\n") {
		return options, nil, fault.New(fault.InvalidArgument, "userAgent holds a line break or NUL").Then("Give it as one line.")
	}
	options.UserAgent = cmp.Or(request.UserAgent, options.UserAgent)
	if request.Headless != nil {
		options.Headless = *request.Headless
	}
	if request.lacksDisplay() {
		warnings = append(warnings, noDisplay)
	}
	options, err = options.resolved()
	return options, warnings, err
}

func (c Config) checkProfile(options Options) error {
	if c.RequireProfile && options.UserDataDir == "" {
		return fault.New(fault.Permission, "skiff is set never to use a temporary profile (MCP_REQUIRE_PROFILE)").
			Then("Call browser_launch with a userDataDir.")
	}
	return nil
}

func (c Config) launchRules() security.LaunchRules {
	rules := security.LaunchRules{Flags: c.Args, OwnFlags: flags(Options{}), UserDataDir: c.UserDataDir, Home: c.Home}
	for _, configured := range []string{c.Executable, c.Detached.Executable} {
		if configured != "" && !slices.Contains(rules.Executables, configured) {
			rules.Executables = append(rules.Executables, configured)
		}
	}
	for _, e := range Installed() {
		rules.Executables = append(rules.Executables, e.Path)
	}
	return rules
}

func grantProfile(options *Options, request Request, rules security.LaunchRules) (warnings []string, err error) {
	dir, profile := request.UserDataDir, request.Profile
	if parent, name, found := splitProfile(dir); found {
		dir, profile = parent, cmp.Or(profile, name)
		warnings = append(warnings, fmt.Sprintf("userDataDir ended in the profile %q, so its parent is used.", name))
	}
	if dir != "" {
		if options.UserDataDir, err = rules.DataDir(dir); err != nil {
			return nil, err
		}
	}
	if profile == "" {
		return warnings, nil
	}
	if options.UserDataDir == "" {
		return nil, fault.New(fault.InvalidArgument, "profileDirectory names a profile inside userDataDir, which is not set").
			Then("Pass userDataDir too, or leave both out for a temporary profile.")
	}
	options.Profile = profile
	return warnings, security.CheckProfileName(profile)
}

// splitProfile undoes a common slip: chrome://version shows the path of one
// profile, while the browser wants the folder that holds them all.
func splitProfile(dir string) (parent, profile string, found bool) {
	parent, profile = filepath.Split(filepath.Clean(dir))
	number, numbered := strings.CutPrefix(profile, "Profile ")
	if parent == "" || profile != "Default" && (!numbered || strings.Trim(number, "0123456789") != "") {
		return dir, "", false
	}
	return filepath.Clean(parent), profile, true
}
