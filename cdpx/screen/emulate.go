package screen

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/read"
)

// Resized is what a page made of a new appearance.
type Resized struct {
	action.Outcome

	// The viewport in CSS pixels. A phone lays out a page that is not made for it wider than its screen.
	Width, Height int
	PixelRatio    float64
}

// Emulate changes the tab's screen, media features or setting.
func Emulate(ctx context.Context, r *read.Reader, change cdpx.Appearance, options action.Options) (resized Resized, err error) {
	resized.Outcome, err = action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		if _, err := a.BeginOnPage(ctx); err != nil {
			return err
		}
		a.Acted = true
		a.AfterSettling = func(ctx context.Context) error {
			view, err := a.Reader.Viewport(ctx)
			resized.Width, resized.Height, resized.PixelRatio = int(view.Width), int(view.Height), view.PixelRatio
			return err
		}
		was := a.Page.Emulation.Screen()
		if change.Screen != nil && change.Screen.UserAgent != was.UserAgent && a.Page.Info().URL != "about:blank" {
			a.Note("The page was loaded under another user agent. Reload it to get what the site sends to this one.")
		}
		if change.Setting != nil && change.Setting.Locale != a.Page.Emulation.Setting().Locale && a.Page.Info().URL != "about:blank" {
			a.Note("The page was loaded in another language. Reload it to get what the site sends for this one.")
		}
		return a.Page.Emulation.Apply(ctx, change)
	})
	return resized, err
}
