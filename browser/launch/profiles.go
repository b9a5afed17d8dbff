package launch

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// Profile is a browser that the owner has given a name.
type Profile struct {
	Name          string
	Endpoints     []string // where it may be running already, in the order to try
	Executable    string
	UserDataDir   string // a folder of its name under Home if empty
	Directory     string // the profile within UserDataDir
	IsolateOnLock *bool
}

// Named returns the source of p's browser, which attaches to it or, failing that, launches it.
func (l *Launcher) Named(p Profile, request Request) Source {
	return func(ctx context.Context) (*Browser, error) {
		b, err := l.attachOrLaunch(ctx, p, request)
		if err == nil {
			b.Profile = p.Name
		}
		return b, err
	}
}

func (l *Launcher) attachOrLaunch(ctx context.Context, p Profile, request Request) (*Browser, error) {
	config := l.Config
	config.UserDataDir, config.Profile = config.dataDirOf(p), p.Directory
	config.Executable = cmp.Or(p.Executable, config.Executable)
	var failures []string
	for _, endpoint := range p.Endpoints {
		b, err := l.attach(ctx, endpoint, config.UserDataDir, config.Behavior.with(request.Behavior))
		if err == nil || ctx.Err() != nil {
			return b, err
		}
		failures = append(failures, fault.From(err).Message)
	}
	options, _, err := config.Grant(request)
	if fault.Is(err, fault.NotFound) && options.Executable == "" && p.Executable != "" && request.Channel == "" {
		return nil, fault.From(err).Then("Ask the user to correct executablePath in the profile %q.", p.Name)
	} else if err != nil {
		return nil, err
	}
	if request.lacksDisplay() {
		l.Warn(noDisplay)
	}
	b, err := l.launch(ctx, options, config.isolatesNamed(p))
	if err == nil && len(failures) > 0 {
		l.Warn("A browser was launched for %q, as skiff %s.", p.Name, strings.Join(failures, ", and "))
	}
	return b, err
}

func (c Config) dataDirOf(p Profile) string {
	return cmp.Or(p.UserDataDir, filepath.Join(c.Home, "profiles", p.Name))
}

// FindProfile finds a profile by its name, in any letter case.
func (c Config) FindProfile(name string) (Profile, error) {
	if at := slices.IndexFunc(c.Profiles, func(p Profile) bool { return strings.EqualFold(p.Name, name) }); at >= 0 {
		return c.Profiles[at], nil
	}
	var use string
	if len(c.Profiles) > 0 {
		names := make([]string, len(c.Profiles))
		for i, p := range c.Profiles {
			names[i] = p.Name
		}
		use = fmt.Sprintf("Use one of: %s. ", strings.Join(names, ", "))
	}
	if c.UntrustedProfiles != "" {
		return Profile{}, fault.New(fault.Permission,
			"no profile %.80q is configured, and %s is ignored because the workspace is not trusted", name, c.UntrustedProfiles).
			Then("%sFor that file's profiles, ask the user to check it and to start skiff with --trust-workspace.", use)
	}
	return Profile{}, fault.New(fault.NotFound, "no profile %.80q is configured", name).
		Then(`%sThe user can add one under "profiles" in skiff's config file. To just keep sign-ins, pass a name as userDataDir instead.`, use)
}
