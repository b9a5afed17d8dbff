// Package tabs declares the tools for the browser, its tabs and what they store or open.
package tabs

import (
	"context"
	"strings"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/login"
	"github.com/skiff/skiff/tools/page"
	"github.com/skiff/skiff/tools/sessions"
)

// Browser is a family of tools.
var Browser = call.NewFamily("Browser", Launch, launchChromeCDP, connectCDP, closeBrowser)

type viewportArg struct {
	Width  int `json:"width" arg:"required"`
	Height int `json:"height" arg:"required"`
}

// behaviorArgs converts to launch.BehaviorRequest.
type behaviorArgs struct {
	Stealth  *bool `json:"stealth"`
	SlowMoMs *int  `json:"slowMoMs" clamp:"0,30000"`
}

// LaunchArgs are for Launch.
type LaunchArgs struct {
	Named       string       `json:"profile" desc:"One the user configured; opens beside others"`
	URL         call.URL     `json:"url"`
	Visible     *bool        `json:"visible"`
	Headless    *bool        `json:"headless"`
	Args        []string     `json:"args"`
	Channel     string       `json:"channel"`
	Executable  string       `json:"executablePath"`
	UserDataDir string       `json:"userDataDir" desc:"A name, to keep sign-ins"`
	Profile     string       `json:"profileDirectory"`
	Viewport    *viewportArg `json:"viewport"`
	UserAgent   string       `json:"userAgent"`
	Session     string       `json:"session" desc:"A saved sign-in"`
	behaviorArgs
}

type launchResult struct {
	Status      string          `json:"status"`
	Named       string          `json:"profile,omitempty"`
	Endpoint    string          `json:"endpoint,omitempty"`
	Headless    *bool           `json:"headless,omitempty"` // these three are unknown for an attached browser
	Viewport    launch.Viewport `json:"viewport,omitzero"`
	Persistent  *bool           `json:"persistent,omitempty"`
	Version     string          `json:"browserVersion"`
	Channel     *string         `json:"channel" reply:"echo"`
	Executable  string          `json:"executablePath" reply:"echo"`
	UserDataDir *string         `json:"userDataDir" reply:"echo"`
	Profile     *string         `json:"profileDirectory" reply:"echo"`
	Args        []string        `json:"args" reply:"echo"`
	Warnings    []string        `json:"warnings" reply:"echo"` // always there under --compat; Env.Warn fills it
	page.Effects
}

// Launch is browser_launch.
var Launch = call.Tool[LaunchArgs, launchResult]{
	Name:     "browser.launch",
	Summary:  "Replace the browser, or open a profile. Optional: goto starts one.",
	Effect:   call.Steers,
	Switches: true,
	Example:  `{"headless":true,"userDataDir":"work"}`,
	Run: func(ctx context.Context, env *call.Env, a LaunchArgs) (launchResult, error) {
		if env.Settings.ForceCDP {
			return launchResult{}, fault.New(fault.Permission, "skiff is set to attach to a browser, and never to launch one (MCP_FORCE_CDP)").
				Then("Call browser_connect_cdp, or browser_launch_chrome_cdp if none is running.")
		}
		session, err := a.savedSession(ctx, env)
		if err != nil {
			return launchResult{}, err
		}
		b, arrival, err := a.open(ctx, env)
		if err != nil {
			return launchResult{}, err
		}
		if err := enterSession(ctx, env, session); err != nil {
			return launchResult{}, err
		}
		env.Notebook.Restart(a.Session) // before the visit, which is the flow's first step
		used := b.Options()
		result := launchResult{
			Status: string(arrival), Named: b.Profile, Endpoint: b.Endpoint(), Viewport: used.Viewport,
			Channel: call.NullIfZero(used.Channel), Executable: used.Executable,
			UserDataDir: call.NullIfZero(used.UserDataDir), Profile: call.NullIfZero(used.Profile),
			Args: a.Args, // not the owner's, which may hold a proxy's password
		}
		if !b.Attached() {
			result.Headless, result.Persistent = &used.Headless, new(used.UserDataDir != "")
		}
		if result.Version, err = b.Version(ctx); err != nil || a.URL == "" {
			return result, err
		}
		return result, a.visit(ctx, env, arrival, &result.Effects)
	},
}

func (a LaunchArgs) open(ctx context.Context, env *call.Env) (*launch.Browser, browser.Arrival, error) {
	if a.Visible != nil {
		if a.Headless != nil && *a.Headless == *a.Visible {
			return nil, "", fault.New(fault.InvalidArgument, "visible and headless contradict each other").Then("Pass only one of them.")
		}
		a.Headless = new(!*a.Visible)
	}
	request := launch.Request{
		Headless: a.Headless, Executable: a.Executable, Channel: a.Channel, UserDataDir: a.UserDataDir,
		Profile: a.Profile, Args: a.Args, UserAgent: a.UserAgent, Viewport: (*launch.Viewport)(a.Viewport),
		Behavior: launch.BehaviorRequest(a.behaviorArgs),
	}
	if a.Named != "" {
		return env.Browser.OpenProfile(ctx, a.Named, request)
	}
	b, warnings, err := env.Browser.Launch(ctx, request)
	env.WarnEach(warnings)
	return b, browser.Launched, err
}

// visit opens the URL and shows its outline. A profile that was already open keeps the pages that it had.
func (a LaunchArgs) visit(ctx context.Context, env *call.Env, arrival browser.Arrival, shown *page.Effects) error {
	if arrival == browser.AlreadyOpen {
		if _, err := env.Browser.NewTab(ctx, ""); err != nil {
			return err
		}
	}
	reply := act.GoTo.Call(ctx, env, act.GoToArgs{URL: a.URL}).Reply
	if reply.Err != nil {
		return fault.Prefixed("the browser is open ("+string(arrival)+"), but ", reply.Err)
	}
	page.Relay(env, reply, shown)
	return nil
}

type launchChromeArgs struct {
	ChromePath  string   `json:"chromePath"`
	UserDataDir string   `json:"userDataDir"`
	Profile     string   `json:"profileDirectory"`
	Port        *int     `json:"port"`
	Args        []string `json:"args"`
	Headless    *bool    `json:"headless"`
	WaitMs      *int     `json:"waitMs" clamp:"1,300000"`
	AutoClose   *bool    `json:"autoClose"`
	behaviorArgs
}

type launchChromeResult struct {
	Status      string   `json:"status"`
	ChromePath  string   `json:"chromePath" reply:"echo"`
	Endpoint    string   `json:"endpoint"`
	UserDataDir string   `json:"userDataDir"`
	Persistent  bool     `json:"persistent"`
	Version     string   `json:"browserVersion"`
	Profile     *string  `json:"profileDirectory" reply:"echo"`
	Args        []string `json:"args" reply:"echo"`
	Warnings    []string `json:"warnings" reply:"echo"`
}

var launchChromeCDP = call.Tool[launchChromeArgs, launchChromeResult]{
	Name:     "browser.launch_chrome_cdp",
	Summary:  "Start a Chrome that outlives skiff, and attach.",
	Effect:   call.Steers,
	Switches: true,
	Example:  `{"userDataDir":"work"}`,
	Run: func(ctx context.Context, env *call.Env, a launchChromeArgs) (launchChromeResult, error) {
		b, used, warnings, err := env.Browser.LaunchDetached(ctx, launch.DetachedRequest{
			Request: launch.Request{
				Headless: a.Headless, Executable: a.ChromePath, UserDataDir: a.UserDataDir, Profile: a.Profile, Args: a.Args,
				Behavior: launch.BehaviorRequest(a.behaviorArgs),
			},
			Port: a.Port, WaitMs: a.WaitMs, AutoClose: a.AutoClose,
		})
		if err != nil {
			return launchChromeResult{}, err
		}
		env.WarnEach(warnings)
		version, err := b.Version(ctx)
		return launchChromeResult{
			Status: "launched", ChromePath: used.Executable, Endpoint: strings.Replace(b.Endpoint(), "ws:", "http:", 1),
			UserDataDir: used.UserDataDir, Persistent: true, Version: version, Profile: call.NullIfZero(used.Profile), Args: a.Args,
		}, err
	},
	Note: noteRestart[launchChromeArgs, launchChromeResult],
}

type connectArgs struct {
	Endpoint string `json:"endpoint"`
	SlowMoMs *int   `json:"slowMoMs" clamp:"0,30000"`
}

type connectResult struct {
	Status   string `json:"status"`
	Endpoint string `json:"endpoint"`
	Pages    int    `json:"pages"`
}

var connectCDP = call.Tool[connectArgs, connectResult]{
	Name:     "browser.connect_cdp",
	Summary:  "Attach to a running Chrome, by default on port 9222.",
	Effect:   call.Steers,
	Switches: true,
	Example:  `{"endpoint":"http://127.0.0.1:9222"}`,
	Run: func(ctx context.Context, env *call.Env, a connectArgs) (connectResult, error) {
		b, err := env.Browser.Connect(ctx, a.Endpoint, launch.BehaviorRequest{SlowMoMs: a.SlowMoMs})
		if err != nil {
			return connectResult{}, err
		}
		tabs, err := env.Browser.Tabs(ctx)
		return connectResult{Status: "connected", Endpoint: b.Endpoint(), Pages: len(tabs)}, err
	},
	Note: noteRestart[connectArgs, connectResult],
}

type closeArgs struct {
	Profile   string `json:"profile" desc:"Only this one"`
	Terminate bool   `json:"terminateChrome"`
}

type closeResult struct {
	Status string `json:"status"`
}

var closeBrowser = call.Tool[closeArgs, closeResult]{
	Name:     "browser.close",
	Summary:  "End the browser, or leave an attached one running.",
	Effect:   call.Steers,
	Switches: true,
	Example:  `{}`,
	Run: func(ctx context.Context, env *call.Env, a closeArgs) (closeResult, error) {
		if a.Profile != "" {
			if a.Terminate {
				env.Warn("terminateChrome does not apply to a profile: one that skiff attached to goes on running.")
			}
			return closeResult{Status: "closed"}, env.Browser.CloseProfile(ctx, a.Profile)
		}
		if b := env.Browser.Running(); a.Terminate && !env.Browser.Terminate() && b != nil && b.Attached() {
			env.Warn("The browser was left running, since skiff did not start it.")
		}
		env.Pool.Close()
		env.Browser.Close()
		return closeResult{Status: "closed"}, nil
	},
	Note: noteRestart[closeArgs, closeResult],
}

// noteRestart is the Note of a tool that replaces the tabs.
func noteRestart[A, R any](n notebook.Call, _ A, _ R) { n.Restart("") }

// savedSession returns the session that a launch names, if any, unless it has expired.
func (a LaunchArgs) savedSession(ctx context.Context, env *call.Env) (session *sessions.Saved, err error) {
	if a.Session == "" {
		return session, nil
	}
	if a.Named != "" || a.UserDataDir != "" {
		return nil, fault.New(fault.InvalidArgument, "a session opens apart from any profile's own sign-ins").
			Then("Pass session, or profile or userDataDir, but not both.")
	}
	loaded, doubt, err := login.For(env.Parts()).Working(ctx, a.Session)
	if doubt != "" {
		env.Warn("Whether the session still works is not known: %s.", doubt)
	}
	return &loaded, err
}

// enterSession moves a browser that has just started into a fresh context that holds session, if there is one.
func enterSession(ctx context.Context, env *call.Env, session *sessions.Saved) error {
	if session == nil {
		return nil
	}
	imported, err := env.Browser.Import(ctx, session.State, func(*launch.Browser) bool { return true })
	if err == nil {
		warnOfLosses(env, session.State, imported)
	}
	return err
}
