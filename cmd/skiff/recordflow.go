package main

import (
	"context"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cdpx/recorder"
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
			parts, err := clientConfig(c, in.logger())
			if err != nil {
				return err
			}
			launching := browserConfig(c, parts.Policy, parts.Log)
			launching.Recorder = recorder.New()
			parts.Browser = browser.NewClient(launching)
			defer parts.Browser.Close()
			parts.Pool = pool.New(pool.Config{Policy: launching.Policy, Launch: launching.Launch})
			defer parts.Pool.Close()
			return record.Run(ctx, parts, launching.Recorder, in.operands[0], in.stdout)
		},
	}
}
