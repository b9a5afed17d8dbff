package action

import (
	"context"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// notch is how far one step of a wheel scrolls. Some pages count the steps, and ignore their size.
	notch       = 120
	mostNotches = 100
)

// WheelParams sends a delta of zero too: the browser refuses a wheel event that lacks either.
type WheelParams struct {
	input.DispatchMouseEventParams

	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}

// DispatchWheel is Input.dispatchMouseEvent for WheelParams.
var DispatchWheel = cdp.Command[WheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

// turnWheel scrolls el, or the middle of the view if el is a document, where only the wheel can. It reports whether that is so.
func (s *Scrolling) turnWheel(ctx context.Context, a *Action, el read.Element, by cdpx.Point) (bool, error) {
	if needed, err := cdpx.Run[bool](ctx, el.Doc, "needsWheel", el.ID); err != nil || !needed {
		return false, err
	}
	at, err := wheelPoint(ctx, a, el)
	if err != nil {
		return false, atOnce(err)
	}
	if err := moveMouse(ctx, a.Reader, at, 0); err != nil {
		return false, err
	}
	if err := a.Begin(ctx, el); err != nil {
		return false, err
	}
	if err := el.Doc.Do(ctx, "watchWheel"); err != nil {
		return false, err
	}
	a.Acted, s.Wheeled, s.Moved = true, true, true
	a.afterReport = func(ctx context.Context) error { return s.checkWheel(ctx, a, el.Doc) }
	notches := min(math.Ceil(max(math.Abs(by.X), math.Abs(by.Y))/notch), mostNotches)
	event := WheelParams{input.DispatchMouseEventParams{Type: "mouseWheel", X: at.X, Y: at.Y}, by.X / notches, by.Y / notches}
	var replies []wire.Reply[cdp.Empty]
	for range int(notches) {
		replies = append(replies, wire.Send(a.Page.Session(), DispatchWheel, event))
	}
	return true, cdpx.Answers(ctx, replies)
}

func wheelPoint(ctx context.Context, a *Action, el read.Element) (cdpx.Point, error) {
	if el.ID != 0 {
		at, err := a.AimAt(ctx, el, false)
		return at.Point, err
	}
	view, err := a.Reader.Viewport(ctx)
	return cdpx.Point{X: view.Width / 2, Y: view.Height / 2}, err
}

// checkWheel finds out whether the page took any notice of the wheel.
func (s *Scrolling) checkWheel(ctx context.Context, a *Action, d *read.Document) error {
	if d.IsGone() {
		return nil
	}
	reacted, err := cdpx.Run[bool](ctx, d, "wheelHadEffect")
	if err != nil || reacted || !a.outcome.sawNoChange() {
		return d.IgnoreMovedOn(err)
	}
	s.Moved, s.Wheeled = false, false
	box := read.Element{Doc: d}
	if err := s.measure(ctx, box); err != nil {
		return err
	}
	s.Instead, err = largestScrollerBut(ctx, a.Reader, box)
	return err
}
