package script

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

type focusArgs struct {
	page.Target
	page.Timeout
}

var focus = call.Tool[focusArgs, page.Effects]{
	Name:     "script.focus",
	Summary:  "Give an element the focus, with no click.",
	Effect:   call.ChangesPage,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run: func(ctx context.Context, env *call.Env, a focusArgs) (page.Effects, error) {
		outcome, err := action.Focus(ctx, env.Reader, a.Locator(env), a.Options(env))
		return page.Report(env, outcome), err
	},
}

type pointArgs struct {
	X     float64 `json:"x" arg:"required"`
	Y     float64 `json:"y" arg:"required"`
	Steps int     `json:"steps" default:"1" clamp:"1,1000"`
}

var moveMouse = call.Tool[pointArgs, page.Effects]{
	Name:     "script.mouse_move",
	Summary:  "Move the mouse to a point of the viewport.",
	Effect:   call.ChangesPage,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run: func(ctx context.Context, env *call.Env, a pointArgs) (page.Effects, error) {
		outcome, err := action.MoveMouse(ctx, env.Reader, cdpx.Point{X: a.X, Y: a.Y}, a.Steps, page.Options(env, 0))
		return page.Report(env, outcome), err
	},
}

type buttonArgs struct {
	Down       bool   `json:"down"`
	Button     string `json:"button" enum:"left,middle,right" default:"left"`
	ClickCount int    `json:"clickCount" default:"1" clamp:"1,10"`
}

var mouseButton = call.Tool[buttonArgs, page.Effects]{
	Name:     "script.mouse_button",
	Summary:  "Press or release a button where the mouse is.",
	Effect:   call.ChangesPage,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run: func(ctx context.Context, env *call.Env, a buttonArgs) (page.Effects, error) {
		outcome, err := action.SetButton(ctx, env.Reader, action.Press{Button: a.Button, Count: a.ClickCount}, a.Down, page.Options(env, 0))
		return page.Report(env, outcome), err
	},
}

var mouseWheel = call.Tool[act.Distance, page.Effects]{
	Name:     "script.mouse_wheel",
	Summary:  "Turn the wheel where the mouse is.",
	Effect:   call.Steers,
	Toolsets: []string{call.InnerSet},
	Tab:      call.QueuedTab,
	Run: func(ctx context.Context, env *call.Env, a act.Distance) (page.Effects, error) {
		outcome, err := action.TurnWheel(ctx, env.Reader, cdpx.Point{X: a.DX, Y: a.DY}, page.Options(env, 0))
		return page.Report(env, outcome), err
	},
}
