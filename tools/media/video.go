package media

import (
	"context"
	"path/filepath"
	"time"

	"github.com/skiff/skiff/browser/record"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

func recordings(env *call.Env) *record.Recordings {
	return call.Kept(env, func() *record.Recordings { return new(record.Recordings) })
}

type recordStartArgs struct {
	Path       *security.Writable `json:"path" desc:"Ends in .webm or .mp4"`
	FPS        int                `json:"fps" default:"25" clamp:"1,60"`
	MaxSeconds int                `json:"maxSeconds" default:"3600" clamp:"1,86400"`
	call.OnTab
}

type recordStartResult struct {
	Status string `json:"status"`
	Path   string `json:"path"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

var recordStart = call.Tool[recordStartArgs, recordStartResult]{
	Name:     "browser.record_start",
	Summary:  "Film this tab, across navigations, into a new video file until browser_record_stop.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{recordSet},
	Tab:      call.QueuedTab,
	Example:  `{"path":"output/checkout.webm"}`,
	Run: func(ctx context.Context, env *call.Env, a recordStartArgs) (recordStartResult, error) {
		place, err := call.PathOr(env, a.Path, "output", env.Policy.Writable)
		if err != nil {
			return recordStartResult{}, err
		}
		file, err := record.NewFile(place)
		if err != nil {
			return recordStartResult{}, err
		}
		options := record.Options{FPS: a.FPS, Limit: time.Duration(a.MaxSeconds) * time.Second}
		began, err := recordings(env).Start(ctx, env.Tab, file, options)
		if err == nil && !place.IsFolder() && began.Path != place.Path() {
			env.Warn("The name was taken or unsafe, so the video is %s.", filepath.Base(began.Path))
		}
		return recordStartResult{"recording", began.Path, began.Width, began.Height}, err
	},
}

// Neither tool takes its tab, which may be closed or lost by now.
type recordingsArgs struct {
	PageID int `json:"pageId" desc:"Every tab if omitted"`
}

type recordingsResult struct {
	Recordings []record.Status `json:"recordings"`
}

var recordStatus = call.Tool[recordingsArgs, recordingsResult]{
	Name:     "browser.record_status",
	Summary:  "List the recordings that have not been stopped, and why any has ended.",
	Effect:   call.Reads,
	Toolsets: []string{recordSet},
	Example:  `{}`,
	Run: func(_ context.Context, env *call.Env, a recordingsArgs) (recordingsResult, error) {
		return recordingsResult{recordings(env).Statuses(a.PageID)}, nil
	},
}

var recordStop = call.Tool[recordingsArgs, recordingsResult]{
	Name:     "browser.record_stop",
	Summary:  "Stop recording and complete the video file.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{recordSet},
	Example:  `{}`,
	Run: func(_ context.Context, env *call.Env, a recordingsArgs) (recordingsResult, error) {
		stopped := recordings(env).Stop(a.PageID)
		if len(stopped) == 0 {
			return recordingsResult{}, fault.New(fault.NotFound, "there is no such recording to stop").
				Then("browser_record_status lists them, and browser_record_start begins one.")
		}
		for _, status := range stopped {
			if status.State == record.Failed {
				env.Warn("%s is cut short, and may not play.", filepath.Base(status.Path))
			}
		}
		return recordingsResult{stopped}, nil
	},
}
