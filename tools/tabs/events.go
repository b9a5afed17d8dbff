package tabs

import (
	"context"
	"time"

	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// Events is a family of tools.
var Events = call.NewFamily("Downloads, popups and events", waitForDownload, saveDownload, WaitForPopup, expectEvent)

// eventTimeout is embedded by the tools that wait for an event.
type eventTimeout struct {
	TimeoutMs int `json:"timeoutMs" default:"30000" clamp:"1000,300000"`
}

// within returns a context that ends at the timeout, with an error that names what did not come.
func (t eventTimeout) within(ctx context.Context, awaited, next string) (context.Context, context.CancelFunc) {
	limit := call.Milliseconds(t.TimeoutMs)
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
	Summary: "Take the next download, even if begun.",
	Effect:  call.Reads,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a waitForDownloadArgs) (waitForDownloadResult, error) {
		ctx, cancel := a.within(ctx, "download", "Click what starts it, then repeat the call.")
		defer cancel()
		d, err := env.Browser.News().WaitForDownload(ctx, news.Wanted{PageID: a.PageID, Peek: a.Peek})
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
	Summary: "Save a download to a file, or a folder like output/.",
	Effect:  call.ChangesFiles,
	Example: `{"downloadId":"dl-1","path":"output/"}`,
	Run: func(ctx context.Context, env *call.Env, a saveDownloadArgs) (saveDownloadResult, error) {
		ctx, cancel := context.WithTimeout(ctx, call.Milliseconds(a.TimeoutMs))
		defer cancel()
		d, file, err := env.Browser.News().OpenDownload(ctx, a.DownloadID)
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

// WaitForPopupArgs are for WaitForPopup.
type WaitForPopupArgs struct {
	eventTimeout
	OpenerPageID int  `json:"openerPageId"`
	Peek         bool `json:"peek"`
	Select       bool `json:"select"`
}

// popupFields describe a tab that a page opened.
type popupFields struct {
	PopupID      string `json:"popupId"`
	OpenerPageID *int   `json:"openerPageId"`
	Selected     bool   `json:"selected"`
	Closed       bool   `json:"closed,omitzero"`
}

type waitForPopupResult struct {
	Status string `json:"status"`
	popupFields
	PageID    int       `json:"pageId"`
	URL       string    `json:"url"`
	CreatedAt time.Time `json:"createdAt"`
	Consumed  bool      `json:"consumed"`
	page.Effects
}

// WaitForPopup is browser_wait_for_popup.
var WaitForPopup = call.Tool[WaitForPopupArgs, waitForPopupResult]{
	Name:    "browser.wait_for_popup",
	Summary: "Take the next popup, even if open.",
	Effect:  call.Steers,
	Example: `{"select":true}`,
	Run: func(ctx context.Context, env *call.Env, a WaitForPopupArgs) (waitForPopupResult, error) {
		limited, cancel := a.within(ctx, "popup", "Call browser_list_pages for the tabs that are open.")
		defer cancel()
		p, err := env.Browser.News().WaitForPopup(limited, news.Wanted{PageID: a.OpenerPageID, Peek: a.Peek})
		if err != nil {
			return waitForPopupResult{}, err
		}
		result := waitForPopupResult{Status: "popup-ready", PageID: p.PageID, URL: p.URL, CreatedAt: p.CreatedAt, Consumed: !a.Peek}
		result.popupFields = takePopup(ctx, env, p, a.Select, &result.Effects)
		return result, nil
	},
}

// takePopup describes p and, if asked, switches to it and shows its outline.
func takePopup(ctx context.Context, env *call.Env, p news.Popup, selectIt bool, shown *page.Effects) popupFields {
	fields := popupFields{PopupID: p.ID, OpenerPageID: call.NullIfZero(p.Opener), Closed: p.Closed}
	if selectIt {
		reply := SelectPage.Call(ctx, env, SelectPageArgs{PageID: p.PageID}).Reply
		if reply.Err != nil {
			env.Warn("The popup could not be shown: %s.", reply.Err.Message)
		}
		page.Relay(env, reply, shown)
		fields.Selected = env.Browser.ActiveID() == p.PageID
	}
	return fields
}
