package read

import (
	"context"
	"encoding/json"
	"time"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

type visualSnapshotArgs struct {
	Path        *security.Writable `json:"path" alias:"filePath"`
	SaveMapPath *security.Writable `json:"saveMapPath"`
	FullPage    *bool              `json:"fullPage"`
	IncludeText *bool              `json:"includeText"`
	Labels      bool               `json:"labels"`
	listChoices
	page.InFrame
	TimeoutMs int `json:"timeoutMs" clamp:"1000,300000" arg:"rare"`
	call.OnTab
}

type visualSnapshotResult struct {
	ScreenshotPath *string         `json:"screenshotPath"`
	FullPage       bool            `json:"fullPage" reply:"echo"`
	IncludeText    bool            `json:"includeText" reply:"echo"`
	CoordSpace     string          `json:"coordSpace"`
	ScrollX        int             `json:"scrollX"`
	ScrollY        int             `json:"scrollY"`
	Viewport       launch.Viewport `json:"viewport"`
	Scale          float64         `json:"scale,omitempty"` // of the image block, if it was scaled down
	MapSavedTo     string          `json:"mapSavedTo,omitempty"`
	listPage
}

var visualSnapshot = call.Tool[visualSnapshotArgs, visualSnapshotResult]{
	Name:    "browser.visual_snapshot",
	Summary: "Screenshot with controls' boxes and uids.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Paged:   "items",
	Example: `{"path":"output/page.png","includeText":true}`,
	// The profile may ask for the full page where the call does not.
	Deadline: func(a visualSnapshotArgs) time.Duration {
		return screenshotLimit(a.TimeoutMs, budget.Or(a.FullPage, true))
	},
	Run: takeVisualSnapshot,
}

func takeVisualSnapshot(ctx context.Context, env *call.Env, a visualSnapshotArgs) (visualSnapshotResult, error) {
	defaults := env.Defaults(a.Detail).VisualSnapshot
	fullPage, withText := budget.Or(a.FullPage, defaults.FullPage), budget.Or(a.IncludeText, defaults.IncludeText)
	request := a.request(env, a.InFrame, budget.List{
		MaxItems: defaults.MaxItems, MaxTextChars: defaults.MaxTextChars, InteractiveOnly: defaults.InteractiveOnly,
		VisibleOnly: defaults.VisibleOnly, ViewportOnly: defaults.ViewportOnly && !fullPage, IncludeSelectors: defaults.IncludeSelectors,
	})
	request.Boxes = true
	found, err := query.List(ctx, env.Reader, request, page.Options(env, a.TimeoutMs).Timeout)
	if err != nil {
		return visualSnapshotResult{}, err
	}
	shot, err := capture(ctx, env, screen.ScreenshotRequest{FullPage: fullPage, Labels: a.Labels}, a.Path)
	if err != nil {
		return visualSnapshotResult{}, err
	}
	view := found.View
	result := visualSnapshotResult{
		ScreenshotPath: call.OnlyIf(a.Path != nil, shot.Path), FullPage: fullPage, IncludeText: withText, CoordSpace: "viewport",
		ScrollX: view.X, ScrollY: view.Y, Viewport: launch.Viewport{Width: view.Width, Height: view.Height}, Scale: shot.Scale,
		listPage: a.page(env, request, found),
	}
	if fullPage {
		result.CoordSpace = "page"
	}
	for i := range result.Items {
		item := &result.Items[i]
		item.Text, item.Visible = call.OnlyIf(withText, *item.Text), call.OnlyIf(request.VisibleOnly, true)
		if fullPage {
			item.Bounds.X, item.Bounds.Y = item.Bounds.X+view.X, item.Bounds.Y+view.Y
		}
	}
	if a.SaveMapPath == nil {
		return result, nil
	}
	encoded, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return result, err
	}
	result.MapSavedTo = a.SaveMapPath.Path()
	return result, a.SaveMapPath.WriteFile(encoded, security.Ordinary)
}
