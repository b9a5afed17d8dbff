package act

import (
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
	"github.com/skiff/skiff/tools/page"
)

// Mouse is a family of tools.
var Mouse = call.NewFamily("Mouse", Click, Hover, Drag, clickAt, clickAtPage)

// Pointing holds the arguments of the tools that aim the mouse at an element.
type Pointing struct {
	page.TextTarget
	Force bool `json:"force" arg:"rare"`
	page.Timeout
}

// Options adds force to those of the Timeout.
func (p Pointing) Options(env *call.Env) action.Options {
	options := p.Timeout.Options(env)
	options.Force = p.Force
	return options
}

// ClickArgs are for Click.
type ClickArgs struct {
	Pointing
	Double    bool     `json:"double" alias:"doubleClick"`
	Button    string   `json:"button" enum:"left,middle,right" default:"left"`
	Modifiers []string `json:"modifiers" arg:"rare"`
}

type clickResult struct {
	Status    string `json:"status"`
	Via       string `json:"via,omitempty" reply:"echo"`
	UID       string `json:"uid,omitempty" reply:"echo"`
	ElementID int    `json:"elementId,omitempty" reply:"echo"`
	page.Effects
}

// Click is browser_click.
var Click = call.Tool[ClickArgs, clickResult]{
	Name:    "browser.click",
	Summary: "Click by uid, or plain text by text. Waits until clickable.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-12"}`,
	Run: func(ctx context.Context, env *call.Env, a ClickArgs) (clickResult, error) {
		modifiers, err := keys.ModifierMask(a.Modifiers)
		if err != nil {
			return clickResult{}, err
		}
		press := action.Press{Button: a.Button, Modifiers: modifiers}
		if a.Double {
			press.Count = 2
		}
		outcome, err := action.Click(ctx, env.Reader, a.Locator(env), press, a.Options(env))
		result := clickResult{Status: "clicked", UID: a.UID, ElementID: a.ElementID, Effects: page.Report(env, outcome)}
		if a.UID != "" {
			result.Via = "click"
		}
		return result, err
	},
	Note: func(n notebook.Call, a ClickArgs, _ clickResult) {
		if a.Force {
			n.Skip("the force of a click; a replay makes the usual checks")
		}
		n.On(n.Target(0), flowfile.Step{
			Action: flowfile.Click, Text: n.Target(0).Words, Double: a.Double,
			Button: strings.TrimPrefix(a.Button, "left"), Modifiers: a.Modifiers, TimeoutMs: a.TimeoutMs,
		})
	},
}

type hoverResult struct {
	Status    string `json:"status"`
	Via       string `json:"via" reply:"echo"`
	Changed   bool   `json:"changed" reply:"echo"` // always true; the report says what changed
	UID       string `json:"uid,omitempty" reply:"echo"`
	ElementID int    `json:"elementId,omitempty" reply:"echo"`
	Selector  string `json:"selector,omitempty" reply:"echo"`
	Text      string `json:"text,omitempty" reply:"echo"`
	page.Effects
}

// Hover is browser_hover.
var Hover = call.Tool[Pointing, hoverResult]{
	Name:    "browser.hover",
	Summary: "Hover, to open a menu or tooltip.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"text":"Garden"}`,
	Run: func(ctx context.Context, env *call.Env, a Pointing) (hoverResult, error) {
		outcome, err := action.Hover(ctx, env.Reader, a.Locator(env), a.Options(env))
		return hoverResult{
			Status: "hovered", Via: a.Via(), Changed: true, UID: a.UID, ElementID: a.ElementID, Selector: a.Selector, Text: a.Text,
			Effects: page.Report(env, outcome),
		}, err
	},
	Note: func(n notebook.Call, a Pointing, _ hoverResult) {
		n.On(n.Target(0), flowfile.Step{Action: flowfile.Hover, Text: n.Target(0).Words, TimeoutMs: a.TimeoutMs})
	},
}

type clickAtArgs struct {
	X          float64 `json:"x" arg:"required"`
	Y          float64 `json:"y" arg:"required"`
	Button     string  `json:"button" enum:"left,middle,right" default:"left"`
	ClickCount int     `json:"clickCount" default:"1" clamp:"1,10"`
}

func (a clickAtArgs) point() cdpx.Point { return cdpx.Point{X: a.X, Y: a.Y} }

func (a clickAtArgs) press() action.Press { return action.Press{Button: a.Button, Count: a.ClickCount} }

type clickAtResult struct {
	Status     string   `json:"status"`
	CoordSpace string   `json:"coordSpace,omitempty" reply:"echo"`
	X          float64  `json:"x" reply:"echo"`
	Y          float64  `json:"y" reply:"echo"`
	ViewportX  *float64 `json:"viewportX,omitempty"`
	ViewportY  *float64 `json:"viewportY,omitempty"`
	Hit        string   `json:"hit"`
	page.Effects
}

var clickAt = call.Tool[clickAtArgs, clickAtResult]{
	Name:    "browser.click_at",
	Summary: "Click a viewport screenshot's point that has no uid.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"x":320,"y":180}`,
	Run: func(ctx context.Context, env *call.Env, a clickAtArgs) (clickAtResult, error) {
		click, err := action.ClickAt(ctx, env.Reader, a.point(), a.press(), page.Options(env, 0))
		return clickAtResult{Status: "clicked", X: a.X, Y: a.Y, Hit: click.Hit, Effects: page.Report(env, click.Outcome)}, err
	},
}

var clickAtPage = call.Tool[clickAtArgs, clickAtResult]{
	Name:    "browser.click_at_page",
	Summary: "Click a full-page screenshot's point.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"x":320,"y":2400}`,
	Run: func(ctx context.Context, env *call.Env, a clickAtArgs) (clickAtResult, error) {
		click, err := action.ClickAtPage(ctx, env.Reader, a.point(), a.press(), page.Options(env, 0))
		return clickAtResult{
			Status: "clicked", CoordSpace: "page", X: a.X, Y: a.Y, ViewportX: &click.At.X, ViewportY: &click.At.Y, Hit: click.Hit,
			Effects: page.Report(env, click.Outcome),
		}, err
	},
}
