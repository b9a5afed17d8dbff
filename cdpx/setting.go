package cdpx

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/emulation"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Setting is where, and on how slow a machine, a tab seems to run. What is zero is the system's own.
type Setting struct {
	Place       *Coordinates `json:"geolocation,omitempty"`
	Locale      string       `json:"locale,omitempty"`
	Timezone    string       `json:"timezone,omitempty"`
	CPUSlowdown float64      `json:"cpuSlowdown,omitempty"`
}

// Coordinates are a place on earth, in degrees.
type Coordinates struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// Setting returns the one that the tab emulates.
func (em *Emulation) Setting() Setting { return em.current().setting }

// HideRealPlace has a page that asks where it is hear that this is unknown, unless the tab emulates a place. It never waits.
func (em *Emulation) HideRealPlace() {
	if em.Setting().Place == nil {
		sendPlace(em.page.session, nil)
	}
}

func sendPlace(s *wire.Session, place *Coordinates) {
	const accuracyMetres = 10.0
	var params emulation.SetGeolocationOverrideParams
	if place != nil {
		params = emulation.SetGeolocationOverrideParams{Latitude: &place.Latitude, Longitude: &place.Longitude, Accuracy: new(accuracyMetres)}
	}
	wire.Post(s, emulation.SetGeolocationOverride, params)
}

// send sends what differs from was to one process of the tab. The place is not a process's.
func (now Setting) send(s *wire.Session, was Setting) {
	if now.Locale != was.Locale {
		wire.Post(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: now.Locale})
	}
	if now.Timezone != was.Timezone {
		wire.Post(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: now.Timezone})
	}
	if now.CPUSlowdown != was.CPUSlowdown {
		wire.Post(s, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: max(now.CPUSlowdown, 1)})
	}
}

// try sets what the browser may refuse, and leaves the tab as it was if it does.
func (now Setting) try(ctx context.Context, p *Page, was Setting) (err error) {
	if now.Timezone != was.Timezone {
		// Chrome checks a time zone only when it takes the place of none.
		wire.Post(p.session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{})
		err = Command(ctx, p, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: now.Timezone})
	}
	if now.Locale != was.Locale && err == nil {
		err = Command(ctx, p, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: now.Locale})
	}
	refusal, refused := errors.AsType[*cdproto.Error](err)
	if !refused {
		return err
	}
	was.send(p.session, Setting{Locale: now.Locale, Timezone: now.Timezone, CPUSlowdown: was.CPUSlowdown})
	if strings.Contains(refusal.Message, "already in effect") {
		return fault.New(fault.Unsupported, "another tab shares this one's process, and has set its time zone or locale").
			Then("Reset or close that tab, or open the page in a new one.")
	}
	return fault.New(fault.InvalidArgument, "the browser does not know that time zone or locale (%s)", refusal.Message).
		Then("Pass an IANA time zone, such as America/Lima, and a language tag, such as pt-BR.")
}

// acceptLanguage lists the locale and then its language, as a person's browser does. Chrome adds the weights.
func (now Setting) acceptLanguage() string {
	if language, _, regional := strings.Cut(now.Locale, "-"); regional {
		return now.Locale + "," + language
	}
	return now.Locale
}
