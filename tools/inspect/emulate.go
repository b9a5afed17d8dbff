package inspect

import (
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

type geolocation struct {
	Latitude  *float64 `json:"latitude" arg:"required"`
	Longitude *float64 `json:"longitude" arg:"required"`
}

type emulateArgs struct {
	Geolocation   *geolocation `json:"geolocation"`
	Locale        string       `json:"locale" desc:"Such as de-DE; also sets Accept-Language"`
	Timezone      string       `json:"timezone" alias:"timezoneId" desc:"Such as America/Lima"`
	CPUSlowdown   float64      `json:"cpuSlowdown" alias:"cpuThrottlingRate" clamp:"1,20"`
	ReducedMotion string       `json:"reducedMotion" enum:"reduce,no-preference,system"`
	Media         string       `json:"media" enum:"screen,print,system"`
	ColorScheme   string       `json:"colorScheme" enum:"light,dark,system" arg:"unlisted"`
	Permissions   *[]string    `json:"permissions" desc:"All that pages get, such as geolocation, notifications"`
	Reset         bool         `json:"reset" desc:"First undo all of these"`
	call.OnTab
}

type emulateResult struct {
	Status string `json:"status"`
	cdpx.Setting
	Permissions []string `json:"permissions,omitempty"`
	page.Effects
}

var emulateTool = call.Tool[emulateArgs, emulateResult]{
	Name:     "browser.emulate",
	Summary:  "Give the tab another place, language, time zone, processor speed or media, or grant permissions, until reset.",
	Effect:   call.Steers,
	Toolsets: []string{toolset},
	Tab:      call.QueuedTab,
	Example:  `{"timezone":"America/Lima","locale":"es-PE"}`,
	Run: func(ctx context.Context, env *call.Env, a emulateArgs) (result emulateResult, err error) {
		if a == (emulateArgs{OnTab: a.OnTab}) {
			return result, fault.New(fault.InvalidArgument, "the call changes nothing").Then("Pass a setting, such as timezone or locale.")
		}
		if result.Setting, err = a.setting(env.Page.Emulation.Setting()); err != nil {
			return result, err
		}
		if result.Permissions, err = a.permissions(env); err != nil {
			return result, err
		}
		emulated, err := screen.Emulate(ctx, env.Reader, cdpx.Appearance{Media: a.media(), Setting: &result.Setting}, page.Options(env, 0))
		if err != nil {
			return result, err
		}
		result.Status, result.Effects = "emulating", page.Report(env, emulated.Outcome)
		return result, env.Tab.Grant(ctx, result.Permissions)
	},
}

// setting returns what the call makes of the tab's present one.
func (a emulateArgs) setting(now cdpx.Setting) (cdpx.Setting, error) {
	if a.Reset {
		now = cdpx.Setting{}
	}
	if at := a.Geolocation; at != nil {
		if at.Latitude == nil || at.Longitude == nil || math.Abs(*at.Latitude) > 90 || math.Abs(*at.Longitude) > 180 {
			return now, fault.New(fault.InvalidArgument, "geolocation is no place on earth").
				Then("Pass a latitude from -90 to 90, and a longitude from -180 to 180.")
		}
		now.Place = &cdpx.Coordinates{Latitude: *at.Latitude, Longitude: *at.Longitude}
	}
	if a.Locale != "" {
		tag, err := language.Parse(a.Locale)
		if err != nil {
			return now, fault.New(fault.InvalidArgument, "%.40q is no locale", a.Locale).Then("Pass a language tag, such as de or pt-BR.")
		}
		now.Locale = tag.String()
	}
	if a.Timezone != "" {
		now.Timezone = a.Timezone
	}
	if a.CPUSlowdown != 0 {
		now.CPUSlowdown = a.CPUSlowdown
	}
	return now, nil
}

func (a emulateArgs) media() map[string]string {
	media := map[string]string{}
	for feature, value := range map[string]string{
		"prefers-reduced-motion": a.ReducedMotion, "prefers-color-scheme": a.ColorScheme, cdpx.MediaType: a.Media,
	} {
		if value != "" || a.Reset {
			media[feature] = strings.TrimPrefix(value, "system")
		}
	}
	return media
}

// permissions returns all that pages are to have after the call. A place is of no use without leave to ask for it.
func (a emulateArgs) permissions(env *call.Env) ([]string, error) {
	granted := env.Tab.Granted()
	switch {
	case a.Permissions != nil:
		return *a.Permissions, env.Tab.CheckGrant(*a.Permissions)
	case a.Reset:
		granted = nil
	}
	if a.Geolocation == nil || slices.Contains(granted, browser.Geolocation) {
		return granted, nil
	}
	if env.Tab.CheckGrant([]string{browser.Geolocation}) != nil {
		env.Warn("This is the user's browser, so a page gets the place only once the user allows it.")
		return granted, nil
	}
	return append(granted, browser.Geolocation), nil
}
