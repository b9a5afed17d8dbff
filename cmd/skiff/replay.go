package main

import (
	"context"
	"errors"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cmd/internal/batch"
	"github.com/skiff/skiff/cmd/internal/replay"
	"github.com/skiff/skiff/tools/call"
)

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
	parts, err := clientConfig(c, in.logger())
	if err != nil {
		return err
	}
	// Compatibility would take the first of several elements, and no model reads these replies.
	parts.Settings.Compat, parts.Settings.Capture.Ceiling = false, batch.Ceiling
	launching := browserConfig(c, parts.Policy, parts.Log)
	if _, chosen := c.Given()["headless"]; !chosen {
		launching.Launch.Headless = true
	}
	parts.Browser = browser.NewClient(launching)
	defer parts.Browser.Close()
	parts.Pool = pool.New(pool.Config{Policy: launching.Policy, Launch: launching.Launch})
	defer parts.Pool.Close()
	return test.Run(ctx, parts, in.operands, in.stdout)
}
