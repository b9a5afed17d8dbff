package tools

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/keys"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
)

var pointerTools = newFamily("Mouse", click, hover, drag, clickAt, clickAtPage)

// pointing holds the arguments of the tools that aim the mouse at an element.
type pointing struct {
	textTarget
	Force bool `json:"force" arg:"rare"`
	timeout
}

func (p pointing) options(env *call.Env) cdpx.ActionOptions {
	options := p.timeout.options(env)
	options.Force = p.Force
	return options
}

type clickArgs struct {
	pointing
	Double    bool     `json:"double" alias:"doubleClick"`
	Button    string   `json:"button" enum:"left,middle,right" default:"left"`
	Modifiers []string `json:"modifiers" arg:"rare"`
}

type clickResult struct {
	Status    string `json:"status"`
	Via       string `json:"via,omitempty" reply:"echo"`
	UID       string `json:"uid,omitempty" reply:"echo"`
	ElementID int    `json:"elementId,omitempty" reply:"echo"`
	effects
}

var click = call.Tool[clickArgs, clickResult]{
	Name:    "browser.click",
	Summary: "Click an element by uid, or plain text by text. Waits until it can be clicked, then reports what changed.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-12"}`,
	Run: func(ctx context.Context, env *call.Env, a clickArgs) (clickResult, error) {
		modifiers, err := keys.ModifierMask(a.Modifiers)
		if err != nil {
			return clickResult{}, err
		}
		press := cdpx.Press{Button: a.Button, Modifiers: modifiers}
		if a.Double {
			press.Count = 2
		}
		outcome, err := env.Page.Click(ctx, a.locator(env), press, a.options(env))
		result := clickResult{Status: "clicked", UID: a.UID, ElementID: a.ElementID, effects: tell(env, outcome)}
		if a.UID != "" {
			result.Via = "click"
		}
		return result, err
	},
	Note: func(n notebook.Call, a clickArgs, _ clickResult) {
		if a.Force {
			n.Skip("the force of a click; a replay makes the usual checks")
		}
		n.On(n.Target(0), flowfile.Step{
			Action: flowfile.Click, Double: a.Double, Button: strings.TrimPrefix(a.Button, "left"), Modifiers: a.Modifiers, TimeoutMs: a.TimeoutMs,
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
	effects
}

var hover = call.Tool[pointing, hoverResult]{
	Name:    "browser.hover",
	Summary: "Move the mouse onto an element, to open a menu or tooltip.",
	Effect:  call.ChangesPage,
	Core:    true,
	Tab:     call.QueuedTab,
	Example: `{"text":"Garden"}`,
	Run: func(ctx context.Context, env *call.Env, a pointing) (hoverResult, error) {
		outcome, err := env.Page.Hover(ctx, a.locator(env), a.options(env))
		return hoverResult{
			Status: "hovered", Via: a.via(), Changed: true, UID: a.UID, ElementID: a.ElementID, Selector: a.Selector, Text: a.Text,
			effects: tell(env, outcome),
		}, err
	},
	Note: func(n notebook.Call, a pointing, _ hoverResult) {
		n.On(n.Target(0), flowfile.Step{Action: flowfile.Hover, TimeoutMs: a.TimeoutMs})
	},
}

type dragArgs struct {
	UID        string          `json:"uid"`
	Text       string          `json:"text"`
	Selector   string          `json:"selector" arg:"hidden"`
	ToUID      string          `json:"toUid" arg:"operand"`
	ToText     string          `json:"toText"`
	ToSelector string          `json:"toSelector" arg:"hidden"`
	ToLocator  json.RawMessage `json:"toLocator" arg:"hidden"`
	placed
	timeout
}

var drag = call.Tool[dragArgs, actionResult]{
	Name:    "browser.drag",
	Summary: "Drag one element onto another.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{"uid":"ax-3","toText":"Done"}`,
	Run: func(ctx context.Context, env *call.Env, a dragArgs) (actionResult, error) {
		from := textTarget{target{UID: a.UID, Selector: a.Selector, placed: a.placed}, a.Text}
		to := textTarget{target{UID: a.ToUID, Selector: a.ToSelector, placed: placed{a.ToLocator}}, a.ToText}
		outcome, err := env.Page.Drag(ctx, from.locator(env), to.locator(env), a.options(env))
		return actionResult{"dragged", tell(env, outcome)}, err
	},
	Note: func(n notebook.Call, a dragArgs, _ actionResult) {
		if to := n.Target(0); to.Locator == nil { // the destination is found first
			n.On(to, flowfile.Step{Action: flowfile.Drag})
		} else {
			n.On(n.Target(1), flowfile.Step{Action: flowfile.Drag, To: to.Locator, TimeoutMs: a.TimeoutMs})
		}
	},
}
