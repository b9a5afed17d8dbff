package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
)

// launches reports whether skiff starts its browser, rather than attach to one that someone else did.
func (e *exam) launches() bool {
	c := e.Config
	return !c.Extension && c.Endpoint == "" && (c.Port == 0 || e.agentOpensPort())
}

// agentOpensPort reports whether a preset tells the model to start the browser that it attaches to.
func (e *exam) agentOpensPort() bool { return e.Config.Preset != "" && e.Config.ForceCDP }

func (e *exam) windowed() bool { return !e.Config.Headless && launch.HasDisplay() }

func (e *exam) browsers(context.Context) []finding {
	options := e.Browser.Launch.Options
	options.Headless = !e.windowed()
	if e.Config.ForceCDP && e.Config.ChromePath != "" {
		options.Executable = e.Config.ChromePath
	}
	var err error
	e.executable, err = launch.Find(options)
	findings := []finding{found(passed, "%s", e.executable)}
	if err != nil {
		findings[0] = found(failedIf(e.launches()), "%v", err).then("%s", browserFix(options))
	}
	alsoCheck := func(executable, setting string) {
		if executable == "" || executable == options.Executable {
			return
		}
		if _, err := launch.Find(launch.Options{Executable: executable}); err != nil {
			findings = append(findings, found(failed, "%v", err).then("Correct %s.", setting))
		}
	}
	alsoCheck(e.Config.ChromePath, "--chrome-path (MCP_CHROME_PATH)")
	for _, p := range e.Browser.Launch.Profiles {
		alsoCheck(p.Executable, fmt.Sprintf("executablePath in the profile %q", p.Name))
	}
	return findings
}

func browserFix(options launch.Options) string {
	switch {
	case options.Executable != "":
		return "Correct --executable-path (MCP_EXECUTABLE_PATH) or --chrome-path (MCP_CHROME_PATH), " +
			"or unset it so that skiff looks for a browser."
	case options.Channel != "":
		return "Install that browser, or unset --channel (MCP_CHANNEL). The headless shell needs --headless."
	}
	return "Install Chrome, Chromium, Edge or Brave, or run skiff install browser. For one in an unusual place, set --executable-path."
}

func (e *exam) launch(ctx context.Context) []finding {
	if e.executable == "" {
		return []finding{found(noted, "not tried, as there is no browser")}
	}
	version, err := e.try(ctx, e.windowed())
	if err != nil && e.windowed() {
		if headless, headlessErr := e.try(ctx, false); headlessErr == nil {
			e.launched, e.windowRefused = true, true
			return []finding{found(noted, "%s opened a tab, but only without a window", headless)}
		}
	}
	e.launched, e.launchErr = err == nil, err
	switch _, noSandbox := errors.AsType[launch.SandboxError](err); {
	case err == nil:
		return []finding{found(passed, "%s opened a tab, on a temporary profile", version)}
	case noSandbox:
		return []finding{found(noted, "%v", err)} // the next check fails, with the fix
	}
	return []finding{found(failedIf(e.launches()), "%v", err).
		then("Run it by itself to see what it lacks, check --browser-args, or give --executable-path another browser.")}
}

// try opens a tab on a temporary profile, which disturbs no browser that is running.
func (e *exam) try(ctx context.Context, window bool) (version string, err error) {
	options := e.Browser.Launch.Options
	options.Executable = e.executable
	config := launch.Config{Options: options, Logs: e.Browser.Launch.Logs}
	client, err := browser.NewClient(browser.Config{Policy: e.Browser.Policy, Launch: config}).Apart(window)
	if err != nil {
		return "", err
	}
	defer client.Close()
	if _, err := client.Tab(ctx, 0); err != nil {
		return "", err
	}
	running := client.Running()
	if running == nil {
		return "", errors.New("the browser exited as soon as it had opened a tab")
	}
	return running.Version(ctx)
}

func (e *exam) sandbox(context.Context) []finding {
	f := found(passed, "the browser starts without skiff switching it off")
	switch cause, noSandbox := errors.AsType[launch.SandboxError](e.launchErr); {
	case noSandbox:
		f = found(failedIf(e.launches()), "%v", cause).then("%s", cause.Fix)
	case os.Getuid() == 0:
		f = found(noted, "off, as Chrome refuses it to root").then("Run skiff as an ordinary user to have it.")
	case slices.Contains(e.Config.Args, "--no-sandbox"):
		f = found(noted, "off, as --browser-args asks").then("Take --no-sandbox out to have it.")
	case !e.launched:
		f = found(noted, "not checked, as no browser started")
	}
	return []finding{f}
}

func (e *exam) display(context.Context) []finding {
	f := found(passed, "a window opened")
	switch {
	case e.Config.Headless:
		f = found(passed, "not needed, as skiff is set to be headless")
	case !launch.HasDisplay():
		f = found(noted, "there is none, so the browser is headless").
			then("For a window, run skiff on a desktop, with DISPLAY or WAYLAND_DISPLAY set.")
	case e.windowRefused:
		f = found(failedIf(e.launches()), "the browser cannot open a window").
			then("Correct or unset DISPLAY and WAYLAND_DISPLAY, or pass --headless.")
	case !e.launched:
		f = found(noted, "not checked, as no browser started")
	}
	return []finding{f}
}
