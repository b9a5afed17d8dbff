// Package preset declares named bundles of settings, each with instructions for a model.
package preset

import (
	"embed"
	"slices"
	"strings"
)

//go:embed instructions/*.md
var instructions embed.FS

// Preset is one way to set skiff up, and to work with it.
type Preset struct {
	Name    string
	Summary string

	headless bool
	profile  bool // sign-ins are kept between runs
	cdp      bool // the browser is started with a debugging port, and attached to
	persist  bool // and stays open for the next run
	visual   bool // the model may click by coordinates
}

// All returns the presets.
func All() []Preset {
	return []Preset{
		{Name: "dom-headless", Summary: "no window, a temporary profile, pages read as text", headless: true},
		{Name: "visual-headful", Summary: "a window, a temporary profile, screenshots where text falls short", visual: true},
		{Name: "chrome-profile", Summary: "a window, and a profile that keeps sign-ins", profile: true},
		{Name: "cdp-profile", Summary: "that profile, in a fresh browser with a debugging port", profile: true, cdp: true},
		{Name: "cdp-profile-screen", Summary: "cdp-profile, with screenshots", profile: true, cdp: true, visual: true},
		{Name: "cdp-profile-persist", Summary: "cdp-profile, in a browser that stays open between runs", profile: true, cdp: true, persist: true},
		{
			Name: "cdp-profile-screen-persist", Summary: "cdp-profile-persist, with screenshots", profile: true, cdp: true,
			persist: true, visual: true,
		},
	}
}

// Names returns the names of the presets.
func Names() (names []string) {
	for _, p := range All() {
		names = append(names, p.Name)
	}
	return names
}

// Named returns the preset of that name, in any letter case. The zero Preset, which it
// returns for any other name, has only the instructions that all share.
func Named(name string) (Preset, bool) {
	all := All()
	if at := slices.IndexFunc(all, func(p Preset) bool { return strings.EqualFold(p.Name, name) }); at >= 0 {
		return all[at], true
	}
	return Preset{}, false
}

// Settings returns values by the names of their flags. dataDir is where a profile is kept.
func (p Preset) Settings(dataDir string) map[string]string {
	settings := map[string]string{"stealth": "true", "browser-args": "--disable-blink-features=AutomationControlled"}
	if p.headless {
		settings["headless"] = "true"
	}
	if p.profile {
		settings["browser-args"] += " --disable-session-crashed-bubble"
		settings["user-data-dir"], settings["profile-directory"] = dataDir, "Default"
	}
	if p.profile && !p.cdp {
		settings["require-profile"] = "true"
	}
	if p.cdp {
		settings["force-cdp"] = "true"
	}
	if p.cdp && !p.persist {
		settings["kill-chrome"] = "true"
	}
	return settings
}

// Occasion is what the instructions depend on, beside the preset.
type Occasion struct {
	OneShot bool // nobody is there to answer a question
	Fresh   bool // a browser left open by an earlier run is to be replaced
}

// Instructions returns what a model should know before it starts.
func (p Preset) Instructions(o Occasion) string {
	var parts []string
	for _, part := range []struct {
		name   string
		wanted bool
	}{
		{"common", true},
		{"launch", p.cdp && (!p.persist || o.Fresh)},
		{"reconnect", p.persist && !o.Fresh},
		{"text", !p.visual},
		{"visual", p.visual},
		{"persistent", p.persist},
		{"one-shot", !p.persist && o.OneShot},
		{"interactive", !p.persist && !o.OneShot},
	} {
		if part.wanted {
			text, _ := instructions.ReadFile("instructions/" + part.name + ".md") // a test reads each
			parts = append(parts, strings.TrimSpace(string(text)))
		}
	}
	return strings.Join(parts, "\n\n")
}
