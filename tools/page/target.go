// Package page holds what the tools that work on a page share: the arguments
// that name an element, and the part of a result that tells what followed.
package page

import (
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/tools/call"
)

// InFrame holds the arguments that point a call at a frame. A uid needs neither.
type InFrame struct {
	FrameID       string `json:"frameId" arg:"rare"`
	FrameSelector string `json:"frameSelector" arg:"rare"`
}

// Frame returns the frame that the arguments name.
func (f InFrame) Frame() locate.Frame {
	return locate.Frame{ID: f.FrameID, Selector: f.FrameSelector}
}

// ByLocator holds the argument by which a flow names an element.
type ByLocator struct {
	Place *place.Place `json:"locator" arg:"hidden"`
}

// Target holds the arguments that name an element, in order of precedence.
type Target struct {
	UID       string `json:"uid"`
	ElementID int    `json:"elementId" arg:"rare"`
	Selector  string `json:"selector" arg:"rare"`
	InFrame
	ByLocator
}

// Locator returns the element as cdpx takes it.
func (t Target) Locator(env *call.Env) locate.Locator {
	return locate.Locator{
		UID: t.UID, Listed: t.ElementID, Place: t.Place, Selector: t.Selector, Frame: t.Frame(), First: env.Settings.Compat,
	}
}

// Given reports whether the arguments name an element.
func (t Target) Given() bool {
	return t.UID != "" || t.ElementID != 0 || t.Selector != "" || t.Place != nil
}

// Via returns the name of the argument that takes effect.
func (t Target) Via() string {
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

// TextTarget is a target that may also be named by the text that it shows.
type TextTarget struct {
	Target
	Text string `json:"text" arg:"operand"`
}

// Locator adds the text to that of the Target.
func (t TextTarget) Locator(env *call.Env) locate.Locator {
	l := t.Target.Locator(env)
	l.Text = t.Text
	return l
}

// Timeout is embedded by tools that wait for an element. Zero leaves the limit to cdpx.
type Timeout struct {
	TimeoutMs int `json:"timeoutMs" clamp:"1000,120000" arg:"rare"`
}

// Options returns the options of the action.
func (t Timeout) Options(env *call.Env) action.Options { return Options(env, t.TimeoutMs) }

// Options returns an action's limits: its timeout, and the size of its report.
func Options(env *call.Env, timeoutMs int) action.Options {
	return action.Options{Timeout: call.Milliseconds(timeoutMs), MaxBytes: OutlineBudget(env, budget.Low, 0)}
}
