package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/record"
	"github.com/skiff/skiff/browser/relay"
)

func (e *exam) configuration(context.Context) (findings []finding) {
	for _, mistake := range e.Mistakes {
		f := fromError(failed, mistake)
		findings = append(findings, f.then("%s", cmp.Or(f.fix, "Correct that setting; skiff --help describes each.")))
	}
	if len(findings) > 0 {
		findings = append(findings, found(noted, "the checks below use the settings that could be read"))
	} else if _, err := os.Stat(e.Config.File); err == nil {
		findings = append(findings, found(passed, "%s", e.Config.File))
	} else {
		findings = append(findings, found(passed, "flags, variables and defaults; there is no %s", e.Config.File))
	}
	for _, warning := range e.Config.Warnings {
		findings = append(findings, found(noted, "%s", warning))
	}
	return findings
}

// endpoints dials only addresses that the owner gave, and never the usual port on a guess.
func (e *exam) endpoints(ctx context.Context) (findings []finding) {
	probe := func(address, dataDir, whose string, needed bool) {
		version, origin, err := launch.Probe(ctx, address, dataDir)
		switch {
		case err == nil:
			findings = append(findings, found(passed, "%s%s answers at %s", whose, version, origin))
		case needed:
			findings = append(findings, found(failed, "%v", err).
				then("Start Chrome with --remote-debugging-port and a --user-data-dir of its own, or correct or unset --cdp-endpoint and --cdp-port."))
		default:
			findings = append(findings, found(noted, "%s%v; a browser is started when one is asked for", whose, err))
		}
	}
	if c := e.Config; !c.Extension && (c.Endpoint != "" || c.Port != 0) {
		probe(cmp.Or(c.Endpoint, fmt.Sprint("http://127.0.0.1:", c.Port)), c.UserDataDir, "", !e.launches())
	}
	for _, p := range e.Browser.Launch.Profiles {
		for _, address := range p.Endpoints {
			probe(address, p.UserDataDir, p.Name+": ", false)
		}
	}
	if len(findings) == 0 {
		return []finding{found(noted, "none is configured")}
	}
	return findings
}

func (e *exam) profiles(ctx context.Context) (findings []finding) {
	for _, folder := range e.Browser.Launch.DataFolders() {
		held, err := folder.Held(ctx)
		f := found(passed, "%s is free", folder.Path)
		switch {
		case err != nil:
			f = found(failed, "%s cannot be used: %v", folder.Path, err).then("Make it a folder that you can write, or name another.")
		case !held:
		case folder.Attachable:
			f = found(noted, "a browser has %s open, as the one to attach to would", folder.Path)
		case e.Config.KillChrome:
			f = found(noted, "a browser has %s open, and --kill-chrome will end it", folder.Path)
		case folder.Isolates:
			f = found(noted, "a browser has %s open, so skiff would take a temporary profile", folder.Path).
				then("Close that browser to have the profile's sign-ins.")
		default:
			f = found(failed, "%s is locked by another browser", folder.Path).then("Close that browser, or pass --kill-chrome or --isolate-on-lock.")
		}
		findings = append(findings, f)
	}
	if e.Config.RequireProfile && e.Config.UserDataDir == "" && len(findings) == 0 {
		return []finding{found(noted, "one is required and none is configured, so each launch must name one").then("Set --user-data-dir.")}
	}
	if len(findings) == 0 {
		return []finding{found(passed, "temporary, so never locked")}
	}
	return findings
}

func (e *exam) extension(ctx context.Context) []finding {
	if !e.Config.Extension {
		return []finding{found(noted, "not in use; skiff doctor --extension checks it")}
	}
	r := relay.New(e.Relay)
	defer r.Close()
	if _, err := r.Endpoint(ctx); err != nil {
		return []finding{fromError(failed, err)}
	}
	return []finding{found(passed, "connected on port %d", e.Relay.Port)}
}

func (e *exam) ffmpeg(ctx context.Context) []finding {
	path, err := record.Program(ctx)
	if err != nil {
		return []finding{fromError(failedIf(slices.Contains(e.Config.Toolsets, "record")), err)}
	}
	return []finding{found(passed, "%s", path)}
}
