package cdpx

import (
	"context"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/skiff/skiff/cdpx/wire"
)

// Screen is a display for a tab to emulate. The zero value is the browser's own window.
type Screen struct {
	Width, Height int
	PixelRatio    float64 // the real display's if zero
	Mobile, Touch bool
	UserAgent     string // the browser's own if empty
}

// Appearance is a change to what a tab emulates. What is nil stays as it is.
type Appearance struct {
	Screen  *Screen
	Setting *Setting
	// Media holds values by CSS media feature, such as prefers-color-scheme, or by MediaType. An empty one is the system's.
	Media map[string]string
}

// MediaType is the key in Appearance.Media for screen or print.
const MediaType = "type"

// emulated is what a tab emulates. It lasts across navigations.
type emulated struct {
	screen  Screen
	setting Setting
	media   map[string]string // replaced, never changed
}

// Emulation sets what a tab emulates, in each of its processes.
type Emulation struct {
	page  *Page
	state emulated
}

func (em *Emulation) current() emulated { return peek(em.page, func() emulated { return em.state }) }

// Screen returns the screen that the tab emulates.
func (em *Emulation) Screen() Screen { return em.current().screen }

// Apply makes the change.
func (em *Emulation) Apply(ctx context.Context, change Appearance) error {
	was := em.current()
	now := was
	if change.Screen != nil {
		now.screen = *change.Screen
	}
	if change.Setting != nil {
		now.setting = *change.Setting
		if err := now.setting.try(ctx, em.page, was.setting); err != nil {
			return err
		}
	}
	now.media = map[string]string{}
	maps.Copy(now.media, was.media)
	maps.Copy(now.media, change.Media)
	em.page.update(func() { em.state = now })
	for _, s := range append(em.page.Frames.RemoteSessions(), em.page.session) {
		em.send(s, was, now)
	}
	if now.setting.Place != was.setting.Place {
		sendPlace(em.page.session, now.setting.Place) // one set through a frame's session would end with that frame
	}
	if change.Screen == nil {
		return nil
	}
	return em.setMetrics(ctx, now.screen)
}

// send sends what differs between was and e to one process of the tab. The screen's size reaches frames by itself.
func (em *Emulation) send(s *wire.Session, was, e emulated) {
	if !maps.Equal(e.media, was.media) {
		media := emulation.SetEmulatedMediaParams{Media: e.media[MediaType]}
		for name, value := range e.media {
			if name != MediaType {
				media.Features = append(media.Features, &emulation.MediaFeature{Name: name, Value: value})
			}
		}
		wire.Post(s, emulation.SetEmulatedMedia, media)
	}
	if e.screen.Touch != was.screen.Touch {
		wire.Post(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: e.screen.Touch})
	}
	e.setting.send(s, was.setting)
	if e.screen.UserAgent != was.screen.UserAgent || e.setting.Locale != was.setting.Locale {
		identity := em.page.options.Identity
		if e.screen.UserAgent != "" {
			identity = emulation.SetUserAgentOverrideParams{UserAgent: e.screen.UserAgent}
		}
		identity.AcceptLanguage = e.setting.acceptLanguage()
		wire.Post(s, emulation.SetUserAgentOverride, identity)
	}
}

// RestoreTouch emulates touch again where it was on. Chrome forgets it when it captures beyond the viewport.
func (em *Emulation) RestoreTouch() {
	if !em.Screen().Touch {
		return
	}
	for _, s := range append(em.page.Frames.RemoteSessions(), em.page.session) {
		wire.Post(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	}
}

func (em *Emulation) setMetrics(ctx context.Context, screen Screen) error {
	if screen == (Screen{}) {
		return Command(ctx, em.page, emulation.ClearDeviceMetricsOverride, cdp.Empty{})
	}
	width, height := int64(screen.Width), int64(screen.Height)
	params := emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height, DeviceScaleFactor: screen.PixelRatio, Mobile: screen.Mobile,
	}
	if screen.Mobile && width > height {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
	}
	return Command(ctx, em.page, emulation.SetDeviceMetricsOverride, params)
}
