package launch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/browser/internal/datadir"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
)

const defaultPort = 9222

// Config is what the person who started skiff chose.
type Config struct {
	Options
	Detached DetachedConfig
	Logs     Logs
	Keyring  *secrets.Keyring // what goes with requests; may be nil
	Endpoint string           // if this or Port is set, skiff attaches instead of launching
	Port     int              // of a browser on loopback
	Home     string           // skiff's own state; named profiles live under it
	Display  int              // the monitor for a new window, from 1; 0 leaves it to the browser

	Profiles          []Profile
	UntrustedProfiles string // a file of profiles that was not read
	IsolateOnLock     *bool  // a locked profile gives way to a temporary one; if nil, only a named one does
	KillChrome        bool   // end the browser that holds a configured profile
	RequireProfile    bool   // refuse to launch with a temporary profile

	// Resolve, if set, makes Endpoint ready and returns its full address, before each attach to it.
	Resolve func(context.Context) (string, error)
}

// Attaches reports whether the configured browser is one to attach to.
func (c Config) Attaches() bool { return c.Endpoint != "" || c.Port != 0 }

// endpoint returns the address to attach to when a call names none.
func (c Config) endpoint() string {
	return cmp.Or(c.Endpoint, "http://127.0.0.1:"+strconv.Itoa(cmp.Or(c.Port, defaultPort)))
}

// ReserveEndpoints keeps pages from the debugging port of every configured browser.
func (c Config) ReserveEndpoints(policy *security.Policy) {
	if c.Attaches() {
		policy.ReserveEndpoint(c.endpoint())
	}
	for _, p := range c.Profiles {
		for _, endpoint := range p.Endpoints {
			policy.ReserveEndpoint(endpoint)
		}
	}
}

// Temporary returns the settings for a second, stealthy browser on a temporary profile.
func (c Config) Temporary(headless bool) Config {
	options := c.Options
	options.Headless, options.UserDataDir, options.Profile, options.Behavior = headless, "", "", Behavior{Stealth: true}
	options.Args = slices.DeleteFunc(slices.Clone(options.Args), func(flag string) bool {
		return strings.HasPrefix(flag, "--remote-debugging-port") // the first browser needs that port
	})
	return Config{Options: options, Logs: c.Logs, Keyring: c.Keyring}
}

// isolates reports whether a launch without a named profile gives way to a lock.
func (c Config) isolates() bool { return c.IsolateOnLock != nil && *c.IsolateOnLock }

func (c Config) isolatesNamed(p Profile) bool {
	return *cmp.Or(p.IsolateOnLock, c.IsolateOnLock, new(true))
}

// DataFolder is a configured folder of browser data.
type DataFolder struct {
	Path       string
	Attachable bool // skiff would try to attach before it launched there
	Isolates   bool // a launch that finds it held takes a temporary profile
}

// DataFolders returns the folder of an ordinary launch, if it keeps one, and those of the named profiles.
func (c Config) DataFolders() (folders []DataFolder) {
	if c.UserDataDir != "" {
		folders = append(folders, DataFolder{c.UserDataDir, c.Attaches(), c.isolates() && !c.RequireProfile})
	}
	for _, p := range c.Profiles {
		folders = append(folders, DataFolder{c.dataDirOf(p), len(p.Endpoints) > 0, c.isolatesNamed(p) && !c.RequireProfile})
	}
	return folders
}

// Held reports whether a browser uses the folder. It does not create one that is missing.
func (f DataFolder) Held(ctx context.Context) (bool, error) {
	if _, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	release, err := datadir.Claim(ctx, f.Path)
	if errors.Is(err, datadir.ErrHeld) {
		return true, nil
	}
	if err == nil {
		release()
	}
	return false, err
}
