package tools

import (
	"encoding/json"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
)

// inFrame holds the arguments that point a call at a frame. A uid needs neither.
type inFrame struct {
	FrameID       string `json:"frameId" arg:"rare"`
	FrameSelector string `json:"frameSelector" arg:"rare"`
}

func (f inFrame) frame() cdpx.FrameLocator {
	return cdpx.FrameLocator{ID: f.FrameID, Selector: f.FrameSelector}
}

// placed holds the argument by which a flow names an element.
type placed struct {
	Locator json.RawMessage `json:"locator" arg:"hidden"`
}

// place returns nil without the argument. A malformed one gives a locator that cdpx refuses.
func (p placed) place() *place.Locator {
	if p.Locator == nil {
		return nil
	}
	var l place.Locator
	if json.Unmarshal(p.Locator, &l) != nil {
		return &place.Locator{}
	}
	return &l
}

// target holds the arguments that name an element, in order of precedence.
type target struct {
	UID       string `json:"uid"`
	ElementID int    `json:"elementId" arg:"rare"`
	Selector  string `json:"selector" arg:"rare"`
	inFrame
	placed
}

func (t target) locator(env *call.Env) cdpx.Locator {
	return cdpx.Locator{UID: t.UID, Listed: t.ElementID, Place: t.place(), Selector: t.Selector, Frame: t.frame(), First: env.Settings.Compat}
}

// given reports whether the arguments name an element.
func (t target) given() bool {
	return t.UID != "" || t.ElementID != 0 || t.Selector != "" || t.Locator != nil
}

// via returns the name of the argument that takes effect.
func (t target) via() string {
	switch {
	case t.UID != "":
		return "uid"
	case t.ElementID != 0:
		return "elementId"
	case t.Selector != "":
		return "selector"
	}
	return "text"
}

// textTarget is a target that may also be named by the text that it shows.
type textTarget struct {
	target
	Text string `json:"text" arg:"operand"`
}

func (t textTarget) locator(env *call.Env) cdpx.Locator {
	l := t.target.locator(env)
	l.Text = t.Text
	return l
}

// timeout is embedded by tools that wait for an element. Zero leaves the limit to cdpx.
type timeout struct {
	TimeoutMs int `json:"timeoutMs" clamp:"1000,120000" arg:"rare"`
}

func (t timeout) options(env *call.Env) cdpx.ActionOptions { return actionOptions(env, t.TimeoutMs) }

func actionOptions(env *call.Env, timeoutMs int) cdpx.ActionOptions {
	return cdpx.ActionOptions{Timeout: milliseconds(timeoutMs), MaxBytes: outlineBudget(env, budget.Low, 0)}
}

func milliseconds(count int) time.Duration { return time.Duration(count) * time.Millisecond }

// outlineBudget returns the bytes that an outline may take: what was asked, else the profile's, within the ceiling.
func outlineBudget(env *call.Env, detail budget.Detail, asked int) int {
	if asked <= 0 {
		asked = env.Defaults(detail).Snapshot.MaxChars
	}
	return min(asked, env.Room())
}
