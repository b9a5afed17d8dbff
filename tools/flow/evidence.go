package flow

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/debug"
	"github.com/skiff/skiff/tools/flow/report"
	"github.com/skiff/skiff/tools/page"
	"github.com/skiff/skiff/tools/read"
)

// How much a failure keeps.
const (
	outlineBytes = 30_000
	logEntries   = 300 // the newest, of which only the errors are kept
	longestEntry = 1000
)

func screenshotPath(dir string, ordinal int, name string) string {
	return filepath.Join(dir, security.SafeName(fmt.Sprintf("%d-%s.png", ordinal, name)))
}

// gather adds the state of the active tab to a failure, and says what of it could not be had.
func (p player) gather(ctx context.Context, failure *report.Failure, screenshot string) {
	check := func(what string, reply call.Reply) {
		if reply.Err != nil {
			failure.Missing = append(failure.Missing, what+": "+reply.Err.Message)
		}
	}
	shown := read.TakeSnapshot.Call(ctx, p, read.TakeSnapshotArgs{MaxChars: outlineBytes})
	check("outline", shown.Reply)
	failure.URL, failure.Outline = security.MaskFields(shown.URL), shown.Text
	if outline, _ := shown.Result().(page.Outline); outline.NextOffset > 0 {
		failure.Missing = append(failure.Missing, fmt.Sprintf("outline: cut at %d bytes", outlineBytes))
	}

	shot := read.Screenshot.Call(ctx, p, read.ScreenshotArgs{})
	check("screenshot", shot.Reply)
	if len(shot.Images) > 0 {
		if err := security.WriteOwn(screenshot, shot.Images[0].Data); err != nil {
			failure.Missing = append(failure.Missing, "screenshot: "+err.Error())
		} else {
			failure.Screenshot = screenshot
		}
	}
	logged := debug.ListConsoleMessages.Call(ctx, p, debug.ConsoleArgs{Limit: logEntries})
	check("console", logged.Reply)
	for _, message := range logged.Result().Messages {
		if message.Level == "error" {
			failure.ConsoleErrors = append(failure.ConsoleErrors, budget.Label(message.Text, longestEntry))
		}
	}
	requested := debug.ListNetworkRequests.Call(ctx, p, debug.RequestsArgs{Limit: logEntries})
	check("requests", requested.Reply)
	for _, r := range requested.Result().Requests {
		if status := budget.Or(r.Status, 0); r.Failed || status >= 400 {
			address := budget.Label(security.MaskFields(r.URL), longestEntry)
			failed := report.Request{Method: r.Method, URL: address, Status: status, Error: r.ErrorText}
			failure.FailedRequests = append(failure.FailedRequests, failed)
		}
	}
}
