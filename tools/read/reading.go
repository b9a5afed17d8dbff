package read

import (
	"context"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

// DOM is a family of tools.
var DOM = call.NewFamily("Reading the DOM",
	listElements, visualSnapshot, queryDOM, extractText, extractHTML, extractRecords, listFrames, evaluate)

// readFrame is embedded by the tools whose only wait is for their frame.
type readFrame struct {
	page.InFrame
	TimeoutMs int `json:"timeoutMs" clamp:"500,120000" arg:"rare"`
	call.OnTab
}

func (f readFrame) options(env *call.Env) action.Options { return page.Options(env, f.TimeoutMs) }

// rooted holds the arguments that confine a reading to one element's descendants.
type rooted struct {
	RootSelector  string `json:"rootSelector"`
	RootElementID int    `json:"rootElementId"`
}

func (r rooted) root(env *call.Env, in page.InFrame) locate.Locator {
	return page.Target{ElementID: r.RootElementID, Selector: r.RootSelector, InFrame: in}.Locator(env)
}

// used returns the selector of the root, or nil without one. written is skiff's own for it.
func (r rooted) used(written string) *string {
	if r.RootElementID == 0 {
		written = r.RootSelector
	}
	if written == "" {
		return nil
	}
	return &written
}

type listFramesArgs struct {
	PageID int `json:"pageId"`
}

type listFramesResult struct {
	Count          int              `json:"count"`
	Frames         []cdpx.FrameInfo `json:"frames"`
	PageDOMVersion int              `json:"pageDomVersion"`
	DOMVersion     string           `json:"domVersion"`
}

var listFrames = call.Tool[listFramesArgs, listFramesResult]{
	Name:    "browser.list_frames",
	Summary: "List frames.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a listFramesArgs) (listFramesResult, error) {
		if env.Settings.Compat && a.PageID != 0 {
			if _, err := env.Browser.Select(ctx, a.PageID); err != nil {
				return listFramesResult{}, err
			}
		}
		const longestURL = 2000 // a data: URL holds a whole document
		frames, version, err := query.Frames(ctx, env.Reader)
		for i := range frames {
			frames[i].URL = budget.Label(frames[i].URL, longestURL)
		}
		return listFramesResult{Count: len(frames), Frames: frames, PageDOMVersion: version, DOMVersion: env.Page.Info().DOMVersion}, err
	},
}
