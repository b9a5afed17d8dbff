package app

import (
	"cmp"
	"log/slog"
	"strconv"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/cmd/internal/cdplog"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/call"
)

const usualDebuggingPort = 9222

// BrowserConfig returns how a client gets its browser. With --extension, that is through a relay that lasts as long as the process.
func BrowserConfig(c *config.Config, policy *security.Policy, log *slog.Logger) browser.Config {
	b := browser.Config{Policy: policy, AllowAllCookies: c.AllowAllCookies, AllowClipboard: c.AllowClipboard, Launch: launch.Config{
		Options: LaunchOptions(c), Endpoint: c.Endpoint, Port: c.Port, Home: c.Home, Display: c.Display,
		Profiles: namedProfiles(c), UntrustedProfiles: c.UntrustedProfiles, RequireProfile: c.RequireProfile,
		IsolateOnLock: c.IsolateOnLock, KillChrome: c.KillChrome,
		Detached: launch.DetachedConfig{Executable: c.ChromePath, Wait: call.Milliseconds(c.CDPWait), AutoClose: c.AutoClose},
		Logs:     launch.Logs{Debug: log, CDP: cdpTrace(c, policy, log)},
	}}
	b.Launch.Behavior = launch.Behavior{Stealth: c.Stealth, SlowMo: call.Milliseconds(c.SlowMo)}
	if c.Pacing {
		b.Launch.Behavior.Pacing = launch.Pacing{Min: call.Milliseconds(c.PaceMin), Max: call.Milliseconds(c.PaceMax)}
	}
	if c.ForceCDP {
		b.Launch.Port = cmp.Or(c.Port, usualDebuggingPort)
	}
	if c.Extension {
		policy.ReservePort(c.RelayPort)
		r := relay.New(RelayConfig(c))
		b.Launch.Endpoint, b.Launch.Resolve, b.AllowAllCookies = "ws://"+r.Address(), r.Endpoint, false
	}
	return b
}

// LaunchOptions returns the browser's program, profile and flags.
func LaunchOptions(c *config.Config) launch.Options {
	return launch.Options{
		Headless: c.Headless, Executable: c.ExecutablePath, Channel: c.Channel,
		UserDataDir: c.UserDataDir, Profile: c.ProfileDirectory, Args: c.Args, Proxy: c.Proxy, Trust: c.Trust,
	}
}

// cdpTrace returns what writes the log, or nil without --cdp-log.
func cdpTrace(c *config.Config, policy *security.Policy, log *slog.Logger) wire.Trace {
	if !c.CDPLog {
		return nil
	}
	vault := secrets.NewVault(policy.Workspace(), SecretFiles(c))
	return cdplog.New(cdplog.Path(c.Home), vault.Mask, func(err error) { log.Warn("cannot write the CDP log", "error", err) }).Record
}

// RelayConfig returns how the extension is reached.
func RelayConfig(c *config.Config) relay.Config {
	group := relay.Group{Title: c.TabGroup, Color: c.TabGroupColor}
	return relay.Config{Home: c.Home, Port: c.RelayPort, Browser: c.ExtensionBrowser, Group: group}
}

func namedProfiles(c *config.Config) []launch.Profile {
	profiles := make([]launch.Profile, len(c.Profiles))
	for i, p := range c.Profiles {
		var endpoints []string
		if p.Endpoint != "" {
			endpoints = append(endpoints, p.Endpoint)
		}
		if local := "http://127.0.0.1:" + strconv.Itoa(p.Port); p.Port != 0 && local != p.Endpoint {
			endpoints = append(endpoints, local)
		}
		profiles[i] = launch.Profile{
			Name: p.Name, Endpoints: endpoints, Executable: p.ExecutablePath,
			UserDataDir: p.UserDataDir, Directory: p.ProfileDirectory, IsolateOnLock: p.IsolateOnLock,
		}
	}
	return profiles
}
