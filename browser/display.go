package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/wire"
)

// placeWindow puts the window of a browser that skiff has just started on the configured monitor.
func (t *tabs) placeWindow(ctx context.Context, headless bool) {
	display := t.config.Launch.Display
	e, _ := t.find(0)
	if display == 0 || e == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	if err := moveWindow(ctx, t.browser.Session(), e, display); err != nil && !headless {
		t.warn("The window is not on monitor %d (--display): %v.", display, err)
	}
}

// moveWindow centres e's window on a monitor. They count from 1: the primary one, then from left to right.
func moveWindow(ctx context.Context, root *wire.Session, e *entry, monitor int) error {
	found, err := cdp.Call(ctx, e.session, emulation.GetScreenInfos, cdp.Empty{})
	if err != nil {
		return err
	}
	screens := found.ScreenInfos
	if monitor > len(screens) {
		return fmt.Errorf("the browser sees only %d", len(screens))
	}
	slices.SortFunc(screens, func(a, b *emulation.ScreenInfo) int {
		switch {
		case a.IsPrimary:
			return -1
		case b.IsPrimary:
			return 1
		}
		return cmp.Or(cmp.Compare(a.Left, b.Left), cmp.Compare(a.Top, b.Top))
	})
	window, err := cdp.Call(ctx, root, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{TargetID: e.target})
	if err != nil {
		return err
	}
	screen, was := screens[monitor-1], window.Bounds
	width, height := min(was.Width, screen.AvailWidth), min(was.Height, screen.AvailHeight)
	steps := []*cdpbrowser.Bounds{{
		Left: new(screen.AvailLeft + (screen.AvailWidth-width)/2), Top: new(screen.AvailTop + (screen.AvailHeight-height)/2),
		Width: width, Height: height,
	}}
	if was.WindowState != cdpbrowser.WindowStateNormal { // a maximised window cannot move
		steps = []*cdpbrowser.Bounds{{WindowState: cdpbrowser.WindowStateNormal}, steps[0], {WindowState: was.WindowState}}
	}
	for _, bounds := range steps {
		move := cdpbrowser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: bounds}
		if _, err := cdp.Call(ctx, root, cdpbrowser.SetWindowBounds, move); err != nil {
			return err
		}
	}
	return nil
}
