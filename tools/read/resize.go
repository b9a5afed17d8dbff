package read

import (
	"cmp"
	"context"
	"strings"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

type resizeArgs struct {
	Width      int     `json:"width" arg:"operand"`
	Height     int     `json:"height" arg:"operand"`
	Device     string  `json:"device"`
	PixelRatio float64 `json:"deviceScaleFactor" clamp:"0.5,5" arg:"hidden"`
	mediaArgs
}

type mediaArgs struct {
	ColorScheme   string `json:"colorScheme" enum:"light,dark,system"`
	ReducedMotion string `json:"reducedMotion" enum:"reduce,no-preference,system" arg:"unlisted"`
	ForcedColors  string `json:"forcedColors" enum:"active,none,system" arg:"unlisted"`
	Contrast      string `json:"contrast" enum:"more,no-preference,system" arg:"unlisted"`
	Media         string `json:"media" enum:"screen,print,system" arg:"unlisted"`
}

// features returns those that are given, as cdpx.Appearance holds them.
func (a mediaArgs) features() map[string]string {
	features := map[string]string{
		"prefers-color-scheme": a.ColorScheme, "prefers-reduced-motion": a.ReducedMotion, "forced-colors": a.ForcedColors,
		"prefers-contrast": a.Contrast, cdpx.MediaType: a.Media,
	}
	for name, value := range features {
		switch value {
		case "":
			delete(features, name)
		case "system":
			features[name] = ""
		}
	}
	return features
}

type resizeResult struct {
	Status     string          `json:"status"`
	Viewport   launch.Viewport `json:"viewport"`
	PixelRatio float64         `json:"deviceScaleFactor"`
	page.Effects
}

var resize = call.Tool[resizeArgs, resizeResult]{
	Name:    "browser.resize",
	Summary: "Set the tab's size, device (iPhone 15, desktop) or scheme.",
	Effect:  call.Steers,
	Tab:     call.QueuedTab,
	Example: `{"device":"iPhone 15","colorScheme":"dark"}`,
	Run: func(ctx context.Context, env *call.Env, a resizeArgs) (resizeResult, error) {
		change, err := a.appearance(env.Tab.Desktop)
		if err != nil {
			return resizeResult{}, err
		}
		now, err := screen.Emulate(ctx, env.Reader, change, page.Options(env, 0))
		return resizeResult{"resized", launch.Viewport{Width: now.Width, Height: now.Height}, now.PixelRatio, page.Report(env, now.Outcome)}, err
	},
}

func (a resizeArgs) appearance(desktop cdpx.Screen) (change cdpx.Appearance, err error) {
	if a == (resizeArgs{}) {
		return change, fault.New(fault.InvalidArgument, "the call changes nothing").Then("Pass width and height, a device or a colorScheme.")
	}
	change.Media = a.features()
	if a == (resizeArgs{mediaArgs: a.mediaArgs}) {
		return change, nil
	}
	var screen cdpx.Screen
	if strings.EqualFold(a.Device, browser.DesktopDevice) {
		screen = desktop
	} else if a.Device != "" {
		if screen, err = browser.Device(a.Device); err != nil {
			return change, err
		}
	}
	screen.Width, screen.Height = cmp.Or(a.Width, screen.Width), cmp.Or(a.Height, screen.Height)
	screen.PixelRatio = cmp.Or(a.PixelRatio, screen.PixelRatio)
	change.Screen = &screen
	if screen == (cdpx.Screen{}) { // an attached browser's own window
		return change, nil
	}
	return change, launch.Viewport{Width: screen.Width, Height: screen.Height}.Check()
}
