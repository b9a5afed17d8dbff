package act

import (
	"cmp"
	"context"
	"math"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Scrolling is a family of tools.
var Scrolling = call.NewFamily("Scrolling",
	ScrollBy, ScrollTo, scrollToUID, ScrollContainer, getScrollState, getContainerScrollState, getScrollables)

// Distance is how far to scroll, in pixels.
type Distance struct {
	DX float64 `json:"dx" default:"0"`
	DY float64 `json:"dy" default:"0"`
}

func (d Distance) step() flowfile.Step {
	return flowfile.Step{Action: flowfile.Scroll, DX: pixels(d.DX), DY: pixels(d.DY)}
}

// pixels returns nil for zero, which a flow leaves out.
func pixels(length float64) *flowfile.Pixels {
	return call.NullIfZero(flowfile.Pixels(math.Round(min(max(length, math.MinInt32), math.MaxInt32))))
}

// container names a box that scrolls, or anything in it.
type container struct {
	UID      string `json:"uid"`
	Selector string `json:"selector"`
	FrameID  string `json:"frameId" arg:"hidden"`
	page.ByLocator
}

func (c container) locator(env *call.Env) (locate.Locator, error) {
	l := page.Target{UID: c.UID, Selector: c.Selector, InFrame: page.InFrame{FrameID: c.FrameID}, ByLocator: c.ByLocator}.Locator(env)
	if l.IsZero() {
		return l, fault.New(fault.InvalidArgument, "the call names no container").Then("Pass a uid or a selector from browser_get_scrollables.")
	}
	return l, nil
}

type scrollResult struct {
	Status    string `json:"status,omitempty"`
	Container string `json:"container,omitempty"` // what scrolls the element named, if it does not itself
	*action.ScrollState
	page.Effects
}

// ScrollByArgs are for ScrollBy.
type ScrollByArgs struct {
	Distance
	UID string `json:"uid"`
}

// ScrollBy is browser_scroll_by.
var ScrollBy = call.Tool[ScrollByArgs, scrollResult]{
	Name:    "browser.scroll_by",
	Summary: "Scroll the page, or a list, map or editor at uid, by pixels.",
	Effect:  call.Steers,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"dy":800}`,
	Run: func(ctx context.Context, env *call.Env, a ScrollByArgs) (scrollResult, error) {
		return a.scroll(ctx, env, locate.Locator{UID: a.UID})
	},
	Note: func(n notebook.Call, a ScrollByArgs, _ scrollResult) {
		n.OnFirstIf(a.UID != "", a.step())
	},
}

// ScrollContainerArgs are for ScrollContainer.
type ScrollContainerArgs struct {
	container
	Distance
}

// ScrollContainer is browser_scroll_container.
var ScrollContainer = call.Tool[ScrollContainerArgs, scrollResult]{
	Name:    "browser.scroll_container",
	Summary: "Scroll a box or frame by pixels.",
	Effect:  call.Steers,
	Tab:     call.QueuedTab,
	Example: `{"selector":"#results","dy":400}`,
	Run: func(ctx context.Context, env *call.Env, a ScrollContainerArgs) (scrollResult, error) {
		l, err := a.locator(env)
		if err != nil {
			return scrollResult{}, err
		}
		return a.scroll(ctx, env, l)
	},
	Note: func(n notebook.Call, a ScrollContainerArgs, _ scrollResult) {
		n.On(n.Target(0), a.step())
	},
}

// ScrollToArgs are for ScrollTo.
type ScrollToArgs struct {
	X float64 `json:"x" default:"0"`
	Y float64 `json:"y" default:"0"`
}

// ScrollTo is browser_scroll_to.
var ScrollTo = call.Tool[ScrollToArgs, scrollResult]{
	Name:    "browser.scroll_to",
	Summary: "Scroll the page to a position.",
	Effect:  call.Steers,
	Tab:     call.QueuedTab,
	Example: `{"y":0}`,
	Run: func(ctx context.Context, env *call.Env, a ScrollToArgs) (scrollResult, error) {
		return scroll(ctx, env, locate.Locator{}, action.Move{Point: cdpx.Point(a), Absolute: true})
	},
	Note: func(n notebook.Call, a ScrollToArgs, _ scrollResult) {
		n.Step(flowfile.Step{Action: flowfile.Scroll, X: pixels(a.X), Y: cmp.Or(pixels(a.Y), new(flowfile.Pixels))})
	},
}

func (d Distance) scroll(ctx context.Context, env *call.Env, l locate.Locator) (scrollResult, error) {
	if d == (Distance{}) {
		return scrollResult{}, fault.New(fault.InvalidArgument, "dx and dy are both 0").
			Then("Pass dy in pixels: positive for down, negative for up.")
	}
	return scroll(ctx, env, l, action.Move{Point: cdpx.Point{X: d.DX, Y: d.DY}})
}

func scroll(ctx context.Context, env *call.Env, l locate.Locator, move action.Move) (scrollResult, error) {
	s, err := action.Scroll(ctx, env.Reader, l, move, page.Options(env, 0))
	result := scrollResult{Status: "scrolled", Container: s.Container, ScrollState: &s.State, Effects: page.Report(env, s.Outcome)}
	if s.Wheeled {
		result = scrollResult{Status: "wheel-turned", Effects: result.Effects}
	}
	if err != nil || s.Moved {
		return result, err
	}
	if !env.Settings.Compat {
		result.Status = "not-scrolled"
	}
	env.Warn("Nothing moved: %s.%s", whyStill(s.State, move), suggestScroller(s.Instead))
	return result, nil
}

func whyStill(state action.ScrollState, move action.Move) string {
	switch {
	case state.Fixed() && state.ScrollLeft == nil:
		return "it does not scroll"
	case move.Absolute:
		return "it is already there, or as near as it goes"
	case move.Y > 0 && state.AtBottom:
		return "it is at the bottom"
	case move.Y < 0 && state.AtTop:
		return "it is at the top"
	}
	return "it goes no further that way, or snaps back from so short a step"
}

func suggestScroller(uid string) string {
	if uid == "" {
		return ""
	}
	return " The largest box that scrolls is " + uid + "; pass that uid to browser_scroll_by."
}

type scrollToUIDArgs struct {
	UID string `json:"uid" arg:"required"`
	page.InFrame
	page.Timeout
}

type scrollToUIDResult struct {
	Status string `json:"status"`
	UID    string `json:"uid" reply:"echo"`
	page.Effects
}

var scrollToUID = call.Tool[scrollToUIDArgs, scrollToUIDResult]{
	Name:    "browser.scroll_to_uid",
	Summary: "Scroll into view, as actions already do.",
	Effect:  call.Steers,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-40"}`,
	Run: func(ctx context.Context, env *call.Env, a scrollToUIDArgs) (scrollToUIDResult, error) {
		outcome, err := action.Reveal(ctx, env.Reader, locate.Locator{UID: a.UID, Frame: a.Frame()}, a.Options(env))
		return scrollToUIDResult{"scrolled", a.UID, page.Report(env, outcome)}, err
	},
}

var getScrollState = call.Tool[call.OnTab, scrollResult]{
	Name:    "browser.get_scroll_state",
	Summary: "The page's scroll position.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, _ call.OnTab) (scrollResult, error) {
		return scrollState(ctx, env, locate.Locator{})
	},
}

var getContainerScrollState = call.Tool[container, scrollResult]{
	Name:    "browser.get_container_scroll_state",
	Summary: "A box's or frame's scroll position.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{"selector":"#results"}`,
	Run: func(ctx context.Context, env *call.Env, a container) (scrollResult, error) {
		l, err := a.locator(env)
		if err != nil {
			return scrollResult{}, err
		}
		return scrollState(ctx, env, l)
	},
}

func scrollState(ctx context.Context, env *call.Env, l locate.Locator) (scrollResult, error) {
	s, err := action.ScrollStateOf(ctx, env.Reader, l)
	if s.Instead != "" {
		env.Warn("It does not scroll up or down.%s", suggestScroller(s.Instead))
	}
	return scrollResult{Container: s.Container, ScrollState: &s.State}, err
}

type getScrollablesArgs struct {
	Limit int `json:"limit" default:"25" clamp:"1,500"`
}

type scrollablesResult struct {
	Count int          `json:"count"`
	Items []scrollable `json:"items"`
}

type scrollable struct {
	UID     string `json:"uid"`
	FrameID string `json:"frameId,omitempty"`
	action.Attributes
	action.Extent
	Box struct {
		X      int `json:"x"`
		Y      int `json:"y"`
		Width  int `json:"width"`
		Height int `json:"height"`
	} `json:"bbox"`
}

var getScrollables = call.Tool[getScrollablesArgs, scrollablesResult]{
	Name:    "browser.get_scrollables",
	Summary: "List boxes and frames that scroll.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a getScrollablesArgs) (scrollablesResult, error) {
		found, total, err := action.Scrollables(ctx, env.Reader, a.Limit)
		items := make([]scrollable, len(found))
		for i, s := range found {
			items[i] = scrollable{UID: s.UID, FrameID: s.Frame, Attributes: s.Attributes, Extent: s.Extent}
			box := &items[i].Box
			box.X, box.Y, box.Width, box.Height = s.Box.Min.X, s.Box.Min.Y, s.Box.Dx(), s.Box.Dy()
		}
		if total > len(items) {
			env.Warn("Only the largest %d of %d are listed. Raise limit for the rest.", len(items), total)
		}
		return scrollablesResult{len(items), items}, err
	},
}
