package launch

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/skiff/skiff/browser/internal/datadir"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// A Source starts or attaches to a browser. It is kept, to do so again after a loss.
type Source func(context.Context) (*Browser, error)

// A Launcher gets browsers for one owner, who makes one call at a time. Temporary profiles need only its Config.
type Launcher struct {
	Config Config
	Warn   func(format string, args ...any) // hears how a browser differs from what was asked
	Open   func() []*Browser                // returns those that the owner is connected to

	detached []*Detached
}

// Configured returns the source of the browser that no call chose.
func (l *Launcher) Configured() Source {
	if l.Config.Attaches() {
		return l.Attach(l.Config.endpoint(), l.Config.Behavior)
	}
	return l.Launch(l.Config.Options)
}

// Connect is Attach as a model asks for it. An empty endpoint is the configured one.
func (l *Launcher) Connect(endpoint string, request BehaviorRequest) (Source, error) {
	rules := security.LaunchRules{Endpoint: l.Config.endpoint()}
	endpoint = cmp.Or(endpoint, rules.Endpoint)
	return l.Attach(endpoint, l.Config.Behavior.with(request)), rules.CheckEndpoint(endpoint)
}

// Attach returns the source of the browser that runs at endpoint.
func (l *Launcher) Attach(endpoint string, behavior Behavior) Source {
	return func(ctx context.Context) (_ *Browser, err error) {
		address := endpoint
		if l.Config.Resolve != nil && endpoint == l.Config.Endpoint {
			if address, err = l.Config.Resolve(ctx); err != nil {
				return nil, err
			}
		}
		return l.attach(ctx, address, l.Config.UserDataDir, behavior)
	}
}

func (l *Launcher) attach(ctx context.Context, address, dataDir string, behavior Behavior) (*Browser, error) {
	b, err := attach(ctx, address, dataDir)
	if err != nil {
		return nil, err
	}
	b.Behavior, b.Proxy, b.Keyring = behavior, l.Config.Proxy, l.Config.Keyring
	l.Config.Logs.follow(b)
	return b, nil
}

// Launch returns the source of a new browser.
func (l *Launcher) Launch(options Options) Source {
	return func(ctx context.Context) (*Browser, error) { return l.launch(ctx, options, l.Config.isolates()) }
}

// launch starts a browser. If another holds its data folder, it fails or, with isolate, takes a temporary profile.
func (l *Launcher) launch(ctx context.Context, options Options, isolate bool) (*Browser, error) {
	if err := l.Config.checkProfile(options); err != nil {
		return nil, err
	}
	release := func() {}
	if dir := options.UserDataDir; dir != "" {
		l.evict(ctx, dir)
		switch unclaim, err := datadir.Claim(ctx, dir); {
		case err == nil:
			release = unclaim
		case !errors.Is(err, datadir.ErrHeld):
			return nil, fault.New(fault.BrowserLost, "the profile %s cannot be used: %v", dir, err).
				Then("Ask the user to set a userDataDir that can be written.").Because(err)
		case !isolate || l.Config.RequireProfile:
			return nil, fault.New(fault.BrowserLost, "the profile %s is locked", dir).
				Then("Another browser may be using the profile. " +
					"Ask the user to close that one or to start skiff with --kill-chrome, or launch with another profile.")
		default:
			l.Warn("Another browser holds the profile %s, so this one is isolated: it has none of that profile's sign-ins, "+
				"and keeps nothing. For the real profile, ask the user to close that browser, then close this one and launch again.", dir)
			options.UserDataDir, options.Profile = "", ""
		}
	}
	b, err := start(options, release)
	if err != nil {
		release()
		return nil, err
	}
	b.Keyring = l.Config.Keyring
	l.Config.Logs.follow(b)
	return b, nil
}

// evict ends the browser that holds dir, if the person asked for that and
// configured dir. It spares the owner's browsers.
func (l *Launcher) evict(ctx context.Context, dir string) {
	if !l.Config.KillChrome || !l.Config.namesDataDir(dir) {
		return
	}
	if slices.ContainsFunc(l.Open(), func(b *Browser) bool { return b.Options().UserDataDir == dir }) || !datadir.InUse(ctx, dir) {
		return
	}
	if pid, err := datadir.End(ctx, dir); err != nil {
		l.Warn("--kill-chrome did not end the browser that holds %s: %v.", dir, err)
	} else {
		l.Warn("The browser that held %s (process %d) was ended, as --kill-chrome asks.", dir, pid)
	}
}

func (c Config) namesDataDir(dir string) bool {
	return dir == c.UserDataDir || slices.ContainsFunc(c.Profiles, func(p Profile) bool { return c.dataDirOf(p) == dir })
}

// Logs are where a launcher tells of its browsers. Either may be nil.
type Logs struct {
	Debug *slog.Logger
	CDP   wire.Trace
}

// follow logs a browser that has been sent nothing yet.
func (l Logs) follow(b *Browser) {
	if l.CDP != nil {
		b.conn.SetTrace(l.CDP)
	}
	if l.Debug == nil {
		return
	}
	if options := b.Options(); b.Attached() {
		l.Debug.Debug("browser attached", "endpoint", b.Endpoint())
	} else {
		l.Debug.Debug("browser launched", "executable", options.Executable, "headless", options.Headless, "userDataDir", options.UserDataDir)
	}
	context.AfterFunc(b.Session().Context(), func() { l.Debug.Debug("browser disconnected") })
}
