package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/cdplog"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/demo"
	"github.com/skiff/skiff/cmd/internal/doctor"
	"github.com/skiff/skiff/security"
)

func doctorCommand() command {
	return command{
		name: "doctor", settings: true, run: runDoctor,
		verbatim: true, most: many, // it reads the settings itself, to outlive a mistake in them
		summary: "check the browser and the settings, and say how to fix each problem",
		details: "Give it the flags and variables that your MCP client gives skiff. The exit status is 1 if a check fails.",
	}
}

func runDoctor(ctx context.Context, in invocation) error {
	if flags := config.Flags(); flags.Parse(in.args) != nil || flags.NArg() > 0 {
		// --help, or a slip in what was just typed, is answered as for any command.
		usual := doctorCommand()
		usual.verbatim, usual.most = false, 0
		return usual.execute(ctx, in.args, in)
	}
	c, mistakes := config.Salvage(in.args, os.LookupEnv)
	log := slog.New(slog.NewTextHandler(in.stderr, &slog.HandlerOptions{Level: logLevel(c)}))
	setup := doctor.Setup{Config: c, Mistakes: mistakes, Relay: app.RelayConfig(c)}
	if a, mistake := app.New(c, log); mistake == nil {
		setup.Browser = a.Tabs
	} else {
		policy, err := security.New(security.Config{Workspace: os.TempDir(), Home: c.Home})
		if err != nil {
			return err
		}
		setup.Mistakes = append(setup.Mistakes, mistake)
		setup.Browser = app.BrowserConfig(c, policy, log)
	}
	failures, err := doctor.Run(ctx, setup, in.stdout)
	switch {
	case ctx.Err() != nil:
		return exitStatus(exitInterrupted)
	case err == nil && failures > 0:
		return exitStatus(exitFailed)
	}
	return err
}

func demoCommand() command {
	return command{
		name: "demo", settings: true,
		summary: "drive a sample shop in a real browser, and print each call and reply",
		run:     func(ctx context.Context, in invocation) error { return demo.Run(ctx, in.args, in.stdout, in.stderr) },
	}
}

func logfileCommand() command {
	return command{
		name: "logfile", settings: true,
		summary: "print where --cdp-log writes",
		run: func(_ context.Context, in invocation) error {
			path := cdplog.Path(in.config.Home)
			if _, err := os.Stat(path); os.IsNotExist(err) {
				fmt.Fprintln(in.stderr, "Nothing is logged yet. Start skiff with --cdp-log.")
			}
			_, err := fmt.Fprintln(in.stdout, path)
			return err
		},
	}
}
