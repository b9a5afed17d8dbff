// Package media declares the tools that save a tab as a video or a PDF.
package media

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/skiff/skiff/browser/record"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

const recordSet = "record"

// Tools is a family of tools.
var Tools = call.NewFamily("Video and print", recordStart, recordStatus, recordStop, printPDF)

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

type printArgs struct {
	Path       *security.Writable `json:"path"`
	Paper      string             `json:"paper" alias:"format" enum:"letter,legal,tabloid,a3,a4,a5"`
	Landscape  bool               `json:"landscape"`
	Background bool               `json:"background" alias:"printBackground" default:"true"`
	Scale      float64            `json:"scale" default:"1" clamp:"0.1,2"`
	Pages      string             `json:"pages" alias:"pageRanges" desc:"As in 1-3,7"`
	TimeoutMs  int                `json:"timeoutMs" clamp:"1000,300000" arg:"rare"`
	call.OnTab
}

func (a printArgs) paper() screen.Paper {
	const mm = 1 / 25.4
	return map[string]screen.Paper{
		"letter": {Width: 8.5, Height: 11}, "legal": {Width: 8.5, Height: 14}, "tabloid": {Width: 11, Height: 17},
		"a3": {Width: 297 * mm, Height: 420 * mm}, "a4": {Width: 210 * mm, Height: 297 * mm}, "a5": {Width: 148 * mm, Height: 210 * mm},
	}[a.Paper]
}

type printResult struct {
	Status string `json:"status"`
	Path   string `json:"path"`
	Pages  int    `json:"pages,omitzero"`
	Bytes  int    `json:"bytes"`
}

var printPDF = call.Tool[printArgs, printResult]{
	Name:     "browser.pdf",
	Aliases:  []string{"browser.pdf_save"},
	Summary:  "Print the page to a PDF file.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{recordSet},
	Tab:      call.QueuedTab,
	Example:  `{"path":"output/receipt.pdf","paper":"a4"}`,
	Run: func(ctx context.Context, env *call.Env, a printArgs) (printResult, error) {
		place, err := call.PathOr(env, a.Path, "output", env.Policy.Writable)
		if err != nil {
			return printResult{}, err
		}
		pdf, err := screen.Print(ctx, env.Reader, screen.PrintRequest{
			Paper: a.paper(), Landscape: a.Landscape, Background: a.Background, Scale: a.Scale, Pages: a.Pages,
		})
		if err != nil {
			return printResult{}, err
		}
		// Chrome writes each page's dictionary uncompressed, and always in this form.
		result := printResult{Status: "saved", Path: place.Path(), Pages: bytes.Count(pdf, []byte("<</Type /Page\n")), Bytes: len(pdf)}
		if !place.IsFolder() {
			return result, place.WriteFile(pdf, security.Ordinary)
		}
		result.Path, err = place.Add(cmp.Or(env.Mask(env.Page.Info().Title), "page")+".pdf", bytes.NewReader(pdf), security.Ordinary)
		return result, err
	},
}
