package action

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/read"
)

// The actions here are the parts of a gesture that a script puts together. They aim at nothing, and act where the mouse is.

// MoveMouse moves the mouse to a point of the viewport in even steps, with any button that is held.
func MoveMouse(ctx context.Context, r *read.Reader, to cdpx.Point, steps int, options Options) (Outcome, error) {
	options.SkipDelays = true
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		if err := a.beginAt(ctx, to); err != nil {
			return err
		}
		return glide(ctx, a, a.Page.Mouse.At, to, steps, a.Page.Mouse.Held)
	})
}

// SetButton presses a button and holds it, or lets it go.
func SetButton(ctx context.Context, r *read.Reader, press Press, down bool, options Options) (Outcome, error) {
	options.SkipDelays = down // or every press would be a long one
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		mouse := &a.Page.Mouse
		if err := a.beginAt(ctx, mouse.At); err != nil {
			return err
		}
		if mouse.Held &^= press.bit(); down {
			mouse.Held |= press.bit()
		}
		event := press.event(mouse.At, down, press.Count)
		event.Buttons = mouse.Held
		return cdpx.Command(ctx, a.Page, input.DispatchMouseEvent, event)
	})
}

// TurnWheel sends one turn of the wheel.
func TurnWheel(ctx context.Context, r *read.Reader, by cdpx.Point, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		at := a.Page.Mouse.At
		if err := a.beginAt(ctx, at); err != nil {
			return err
		}
		event := WheelParams{input.DispatchMouseEventParams{Type: "mouseWheel", X: at.X, Y: at.Y}, by.X, by.Y}
		if err := cdpx.Command(ctx, a.Page, DispatchWheel, event); err != nil {
			return err
		}
		return a.AwaitReaction(ctx) // the page scrolls with a later frame
	})
}

// beginAt is Begin for the document that lies at a point of the viewport.
func (a *Action) beginAt(ctx context.Context, at cdpx.Point) error {
	if _, err := a.Look(ctx); err != nil {
		return err
	}
	el, err := elementAt(ctx, a, at)
	if err == nil {
		err = a.Begin(ctx, read.Element{Doc: el.Doc})
	}
	a.Acted = err == nil
	return err
}
