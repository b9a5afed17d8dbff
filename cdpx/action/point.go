package action

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/dom"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
)

// PointClick is what a click at coordinates did.
type PointClick struct {
	Outcome

	At  cdpx.Point // in the viewport
	Hit string     // what lay there
}

// pointHit mirrors the result of hitAt in point.js.
type pointHit struct {
	Found  read.Found  `json:"found"`
	Inside *cdpx.Point `json:"inside"` // the same point within a frame
}

// ClickAt clicks whatever lies at a point of the viewport.
func ClickAt(ctx context.Context, r *read.Reader, at cdpx.Point, press Press, options Options) (click PointClick, err error) {
	click.At = at
	click.Outcome, err = Run(ctx, r, options, func(ctx context.Context, a *Action) (err error) {
		click.Hit, err = clickPoint(ctx, a, at, press)
		return err
	})
	return click, err
}

// ClickAtPage scrolls a point of the document to the middle of the viewport, and clicks whatever lies there.
func ClickAtPage(ctx context.Context, r *read.Reader, at cdpx.Point, press Press, options Options) (click PointClick, err error) {
	click.Outcome, err = Run(ctx, r, options, func(ctx context.Context, a *Action) (err error) {
		if click.At, err = centreOn(ctx, a, at); err == nil {
			click.Hit, err = clickPoint(ctx, a, click.At, press)
		}
		return err
	})
	return click, err
}

// centreOn scrolls to a point of the document, and returns where in the viewport it then lies.
func centreOn(ctx context.Context, a *Action, at cdpx.Point) (cdpx.Point, error) {
	view, err := a.Reader.Viewport(ctx)
	if err != nil {
		return cdpx.Point{}, err
	}
	if !at.Within(view.PageWidth, view.PageHeight) {
		return at, fault.New(fault.InvalidArgument, "%v,%v lies outside the page, which is %vx%v", at.X, at.Y, view.PageWidth, view.PageHeight).
			Then("Take the coordinates from a full-page screenshot, divided by its scale, or click by uid.")
	}
	main, err := a.BeginOnPage(ctx)
	if err != nil {
		return cdpx.Point{}, err
	}
	err = main.Do(ctx, "scrollBox", 0, cdpx.Point{X: at.X - view.X - view.Width/2, Y: at.Y - view.Y - view.Height/2}, false)
	if err == nil {
		err = panTo(ctx, a, main, at)
	}
	if err == nil {
		err = a.AwaitReaction(ctx) // the browser routes the mouse by the last frame that it drew
	}
	if err != nil {
		return cdpx.Point{}, err
	}
	view, err = a.Reader.Viewport(ctx)
	return at.Sub(view.Point), err
}

// panTo brings a point of the document onto the screen of a phone that shows only part of the layout, which no script can.
func panTo(ctx context.Context, a *Action, main *read.Document, at cdpx.Point) error {
	view, err := a.Reader.Viewport(ctx)
	if err != nil || at.Sub(view.Point).Within(view.Width, view.Height) {
		return err
	}
	root, err := main.NativeNodes(ctx, "rootElements")
	if err != nil || len(root) == 0 {
		return err
	}
	_, err = cdpx.Ask(ctx, main.Session, dom.ScrollIntoViewIfNeeded, dom.ScrollIntoViewIfNeededParams{
		BackendNodeID: root[0].Value.ID, Rect: &dom.Rect{X: at.X, Y: at.Y, Width: 1, Height: 1},
	})
	return err
}

// BeginOnPage is Begin for an action on the page as a whole.
func (a *Action) BeginOnPage(ctx context.Context) (*read.Document, error) {
	if _, err := a.Look(ctx); err != nil {
		return nil, err
	}
	main, err := a.Reader.Main(ctx)
	if err != nil {
		return nil, err
	}
	return main, a.Begin(ctx, read.Element{Doc: main})
}

func clickPoint(ctx context.Context, a *Action, at cdpx.Point, press Press) (hit string, err error) {
	view, err := a.Reader.Viewport(ctx)
	if err != nil {
		return "", err
	}
	if !at.Within(view.Width, view.Height) {
		return "", fault.New(fault.InvalidArgument, "%v,%v lies outside the viewport, which is %vx%v", at.X, at.Y, view.Width, view.Height).
			Then("Scroll first, or pass page coordinates to browser_click_at_page.")
	}
	if _, err := a.Look(ctx); err != nil {
		return "", err
	}
	// Hovering may change what lies there, so look only once the mouse has arrived.
	if err := moveMouse(ctx, a.Reader, at, 0); err != nil {
		return "", err
	}
	el, err := elementAt(ctx, a, at.Add(view.Pan))
	if err == nil {
		err = a.Begin(ctx, el)
	}
	if err != nil {
		return "", err
	}
	return cmp.Or(el.Label, "no element"), a.pressAt(ctx, at, press)
}

// elementAt returns what a click at a point of the main document would reach, in whichever frame.
func elementAt(ctx context.Context, a *Action, at cdpx.Point) (read.Element, error) {
	d, err := a.Reader.Main(ctx)
	if err != nil {
		return read.Element{}, err
	}
	el := read.Element{Doc: d}
	for d != nil {
		hit, err := cdpx.Run[*pointHit](ctx, d, "hitAt", at)
		if err != nil || hit == nil {
			return el, err
		}
		el = d.Element(hit.Found)
		if hit.Found.Disabled {
			a.Note("%s is disabled.", el.Label)
		}
		if hit.Inside == nil {
			break
		}
		d, at = el.FrameContent(), *hit.Inside
	}
	return el, nil
}
