package tools

import (
	"context"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

var eventTools = newFamily("Downloads, popups and events", waitForDownload, saveDownload, waitForPopup, expectEvent)

// eventTimeout is embedded by the tools that wait for an event.
type eventTimeout struct {
	TimeoutMs int `json:"timeoutMs" default:"30000" clamp:"1000,300000"`
}

// within returns a context that ends at the timeout, with an error that names what did not come.
func (t eventTimeout) within(ctx context.Context, awaited, next string) (context.Context, context.CancelFunc) {
	limit := milliseconds(t.TimeoutMs)
	return context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "no %s came within %v", awaited, limit).Then("%s", next))
}

type waitForDownloadArgs struct {
	eventTimeout
	PageID int  `json:"pageId"`
	Peek   bool `json:"peek"`
}

// downloadFields describe a download that has begun.
type downloadFields struct {
	DownloadID        string  `json:"downloadId"`
	SuggestedFilename string  `json:"suggestedFilename"`
	MIMEType          *string `json:"mimeType"` // always null: the browser does not say
}

type waitForDownloadResult struct {
	Status string `json:"status"`
	downloadFields
	PageID    int       `json:"pageId,omitzero"`
	URL       string    `json:"url"`
	CreatedAt time.Time `json:"createdAt"`
	Consumed  bool      `json:"consumed"`
}

var waitForDownload = call.Tool[waitForDownloadArgs, waitForDownloadResult]{
	Name:    "browser.wait_for_download",
	Summary: "Take the next download, even one already begun.",
	Effect:  call.Reads,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a waitForDownloadArgs) (waitForDownloadResult, error) {
		ctx, cancel := a.within(ctx, "download", "Click what starts it, then repeat the call.")
		defer cancel()
		d, err := env.Browser.WaitForDownload(ctx, browser.Wanted{PageID: a.PageID, Peek: a.Peek})
		return waitForDownloadResult{
			Status: "download-ready", downloadFields: downloadFields{DownloadID: d.ID, SuggestedFilename: d.SuggestedFilename},
			PageID: d.PageID, URL: d.URL, CreatedAt: d.CreatedAt, Consumed: !a.Peek,
		}, err
	},
}

type saveDownloadArgs struct {
	DownloadID string            `json:"downloadId" arg:"required"`
	Path       security.Writable `json:"path" alias:"filePath" arg:"required"`
	TimeoutMs  int               `json:"timeoutMs" default:"45000" clamp:"1000,3600000" arg:"hidden"`
}

type saveDownloadResult struct {
	Status            string `json:"status"`
	DownloadID        string `json:"downloadId"`
	Path              string `json:"path"`
	SuggestedFilename string `json:"suggestedFilename"`
}

var saveDownload = call.Tool[saveDownloadArgs, saveDownloadResult]{
	Name:    "browser.save_download",
	Summary: "Save a download as a file, or into a folder like output/.",
	Effect:  call.ChangesFiles,
	Example: `{"downloadId":"dl-1","path":"output/"}`,
	Run: func(ctx context.Context, env *call.Env, a saveDownloadArgs) (saveDownloadResult, error) {
		ctx, cancel := context.WithTimeout(ctx, milliseconds(a.TimeoutMs))
		defer cancel()
		d, file, err := env.Browser.OpenDownload(ctx, a.DownloadID)
		if err != nil {
			return saveDownloadResult{}, err
		}
		defer file.Close()
		result := saveDownloadResult{Status: "saved", DownloadID: d.ID, Path: a.Path.Path(), SuggestedFilename: d.SuggestedFilename}
		if a.Path.IsFolder() {
			result.Path, err = a.Path.Add(d.SuggestedFilename, file, security.Ordinary)
			return result, err
		}
		return result, a.Path.Write(file, security.Ordinary)
	},
}
