package main

import (
	"context"
	"errors"

	"github.com/skiff/skiff/cdpx/recorder"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/replay"
	"github.com/skiff/skiff/tools/call"
)

func recordCommand() command {
	var record replay.Record
	return command{
		name: "record", usage: "URL", least: 1, most: 1, settings: true, flags: record.Flags,
		summary: "write a flow from what you do in a window",
		details: "Close the window, or press Ctrl-C, to save. skiff test replays the file.",
		run: func(ctx context.Context, in invocation) error {
			c := in.config
			c.Toolsets = []string{call.AllSet}
			a, err := app.New(c, in.logger())
			if err != nil {
				return err
			}
			a.Tabs.Recorder = recorder.New()
			client := a.Client("")
			defer client.Close()
			return record.Run(ctx, client, a.Tabs.Recorder, in.operands[0], in.stdout)
		},
	}
}

func testCommand() command {
	var test replay.Test
	return command{
		name: "test", usage: "[PATH...]", most: many, settings: true, flags: test.Flags,
		summary: "replay saved flows or a suite; by default those in flows/",
		details: "It exits with 1 if a flow failed, 2 if a file is no flow, and 3 if a flow could not run.",
		run: func(ctx context.Context, in invocation) error {
			switch err := runTest(ctx, &test, in); {
			case ctx.Err() != nil:
				return exitStatus(exitInterrupted)
			case errors.Is(err, replay.ErrFailed):
				return exitStatus(exitFailed)
			case errors.Is(err, replay.ErrBadFile):
				return exitStatus(exitUsage)
			case errors.Is(err, replay.ErrNotRun):
				return exitStatus(exitPartly)
			default:
				return err
			}
		},
	}
}

func runTest(ctx context.Context, test *replay.Test, in invocation) error {
	c := in.config
	c.Toolsets = []string{call.AllSet}
	a, err := app.New(c, in.logger())
	if err != nil {
		return err
	}
	a.ForProgram()
	if _, chosen := c.Given()["headless"]; !chosen {
		a.Tabs.Launch.Headless = true
	}
	host := a.Client("")
	defer host.Close()
	return test.Run(ctx, host.Config(), in.operands, in.stdout)
}
