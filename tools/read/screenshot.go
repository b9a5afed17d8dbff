package read

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

const (
	// longestImageSide is the largest picture that model providers take without scaling it themselves.
	longestImageSide = 2000
	// legibleScale is about the least at which body text can still be read.
	legibleScale = 0.4
)

// ScreenshotArgs are for Screenshot.
type ScreenshotArgs struct {
	Path     *security.Writable `json:"path" alias:"filePath" arg:"rare,operand"`
	FullPage *bool              `json:"fullPage"`
	UID      string             `json:"uid"`
	Labels   bool               `json:"labels"`
	Compare  *security.Readable `json:"compare" arg:"rare"`
	Selector string             `json:"selector" arg:"rare"`
	Type     string             `json:"type" enum:"png,jpeg,webp" arg:"unlisted" desc:"By the extension of path if omitted, else png"`
	Scale    string             `json:"scale" enum:"css,device" default:"css" arg:"unlisted"`
	// A full page gets 45 seconds, and anything else 30.
	TimeoutMs int `json:"timeoutMs" clamp:"1000,300000" arg:"rare"`
	call.OnTab
}

// isFullPage is the default only for a picture that is saved or compared: one that a model looks at shows what click_at reaches.
func (a ScreenshotArgs) isFullPage() bool {
	return budget.Or(a.FullPage, a.Path != nil || a.Compare != nil)
}

type screenshotResult struct {
	Status string  `json:"status"`
	Path   string  `json:"path,omitempty"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale,omitempty"` // of the image block, if its pixels are not CSS pixels
	// Origin is where a picture of an element begins, in click_at's coordinates.
	Origin   *cdpx.Point `json:"origin,omitempty"`
	Labelled *int        `json:"labelled,omitempty"`
	*screen.Comparison
}

// Screenshot is browser_screenshot.
var Screenshot = call.Tool[ScreenshotArgs, screenshotResult]{
	Name:     "browser.screenshot",
	Summary:  "See the viewport or an element. labels draws uids; path saves the full page; compare diffs with one.",
	Effect:   call.Reads,
	Core:     true,
	Tab:      call.QueuedTab,
	Example:  `{"uid":"ax-12"}`,
	Deadline: func(a ScreenshotArgs) time.Duration { return screenshotLimit(a.TimeoutMs, a.isFullPage()) },
	Run: func(ctx context.Context, env *call.Env, a ScreenshotArgs) (screenshotResult, error) {
		element := page.Target{UID: a.UID, Selector: a.Selector}.Locator(env)
		request := screen.ScreenshotRequest{
			Element: element, FullPage: a.isFullPage(), Labels: a.Labels, Format: screen.Format(a.Type), DevicePixels: a.Scale == "device",
		}
		request.HideCaret = a.Path != nil || a.Compare != nil
		if a.Compare != nil {
			return compareWith(ctx, env, request, *a.Compare, a.Path)
		}
		return capture(ctx, env, request, a.Path)
	},
}

func screenshotLimit(timeoutMs int, fullPage bool) time.Duration {
	switch {
	case timeoutMs > 0:
		return call.Milliseconds(timeoutMs)
	case fullPage:
		return 45 * time.Second
	}
	return 30 * time.Second
}

// capture adds a picture to the reply, and saves it at full size if path is set.
func capture(ctx context.Context, env *call.Env, request screen.ScreenshotRequest, path *security.Writable) (screenshotResult, error) {
	result := screenshotResult{Status: "captured"}
	var shot screen.Screenshot
	var err error
	if request.Format = cmp.Or(request.Format, formatOf(path)); request.Labels && request.Format == screen.WebP {
		return result, fault.New(fault.InvalidArgument, "labels cannot be drawn on WebP").Then("Use PNG or JPEG.")
	}
	if path != nil {
		if shot, err = screen.Capture(ctx, env.Reader, request, action.Options{}); err != nil {
			return result, err
		}
		if err := path.WriteFile(shot.Data, security.Ordinary); err != nil {
			return result, err
		}
		result.Status, result.Path = "saved", path.Path()
		if shot.Scale < 1 {
			env.Warn("The page is too large to draw whole, so the file is at scale %v.", shot.Scale)
		}
	}
	if path == nil || max(shot.Width, shot.Height) > longestImageSide {
		request.MaxSide = longestImageSide
		if shot, err = screen.Capture(ctx, env.Reader, request, action.Options{}); err != nil {
			return result, err
		}
	}
	for len(shot.Data) > budget.MaxImageBytes {
		request = lighter(request, shot)
		if shot, err = screen.Capture(ctx, env.Reader, request, action.Options{}); err != nil {
			return result, err
		}
	}
	result.Width, result.Height = shot.Width, shot.Height
	if shot.Scale != 1 {
		result.Scale = shot.Scale
	}
	if shot.Scale < legibleScale && path == nil {
		env.Warn("At this scale text is too small to read. Scroll and capture the viewport, or pass a uid.")
	}
	if !request.Element.IsZero() {
		result.Origin = &shot.Origin
	}
	if request.Labels {
		result.Labelled = &shot.Labelled
	}
	env.Image(shot.Data, "image/"+string(request.Format))
	return result, nil
}

// compareWith says how the page differs from a saved picture, in place of showing it. It also saves the new one if path is set.
func compareWith(
	ctx context.Context, env *call.Env, request screen.ScreenshotRequest, saved security.Readable, path *security.Writable,
) (result screenshotResult, err error) {
	if request.Labels || cmp.Or(request.Format, formatOf(path)) != screen.PNG {
		return result, fault.New(fault.InvalidArgument, "only a PNG without labels can be compared").
			Then("Leave out labels and type, and save as .png.")
	}
	data, err := saved.ReadFile(screen.MostBaselineBytes)
	if err != nil {
		return result, err
	}
	if request.Baseline, err = screen.DecodeBaseline(saved.Path(), data); err != nil {
		return result, err
	}
	shot, err := screen.Capture(ctx, env.Reader, request, action.Options{})
	if err != nil {
		return result, err
	}
	result = screenshotResult{Status: "compared", Width: shot.Width, Height: shot.Height, Comparison: shot.Comparison}
	if path == nil {
		return result, nil
	}
	result.Path = path.Path()
	return result, path.WriteFile(shot.Data, security.Ordinary)
}

func formatOf(path *security.Writable) screen.Format {
	if path == nil {
		return screen.PNG
	}
	byExtension := map[string]screen.Format{".jpg": screen.JPEG, ".jpeg": screen.JPEG, ".webp": screen.WebP}
	return cmp.Or(byExtension[strings.ToLower(filepath.Ext(path.Path()))], screen.PNG)
}

// lighter returns a request for fewer bytes than shot has. JPEG comes before shrinking, which changes the coordinates.
func lighter(request screen.ScreenshotRequest, shot screen.Screenshot) screen.ScreenshotRequest {
	const margin = 0.9 // bytes fall a little more slowly than the area
	if request.Format == screen.JPEG {
		shrink := margin * math.Sqrt(budget.MaxImageBytes/float64(len(shot.Data)))
		request.MaxSide = int(shrink * float64(max(shot.Width, shot.Height)))
	}
	request.Format = screen.JPEG
	return request
}
