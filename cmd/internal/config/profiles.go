package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

const (
	profilesKey     = "profiles"
	profilesExample = `{"profiles": {"work": {"cdpPort": 9222, "userDataDir": "~/chrome-work"}}}`
)

// Profile is a browser that the owner has given a name.
type Profile struct {
	Name             string
	Endpoint         string
	Port             int
	ExecutablePath   string
	UserDataDir      string
	ProfileDirectory string
	IsolateOnLock    *bool
}

type profileKey struct {
	name  string
	value pflag.Value
}

func (p *Profile) keys() []profileKey {
	return []profileKey{
		{"cdpUrl", &checked{&p.Endpoint, "URL", parseEndpoint}},
		{"cdpPort", &number{target: &p.Port, least: 1, most: math.MaxUint16}},
		{"executablePath", (*text)(&p.ExecutablePath)},
		{"userDataDir", (*path)(&p.UserDataDir)},
		{"profileDirectory", (*text)(&p.ProfileDirectory)},
		{"isolateOnLock", &optional{&p.IsolateOnLock}},
		{"description", new(text)}, // for the reader
	}
}

// ProfilesFile returns where the workspace's own profiles would be.
func (c *Config) ProfilesFile() string {
	return filepath.Join(c.Workspace, "config", "browser-profiles.json")
}

// readWorkspaceProfiles never opens the file of a workspace that is not trusted: a profile can run any program.
func (l *loader) readWorkspaceProfiles() error {
	c := l.config
	if !c.TrustWorkspace {
		if _, err := os.Stat(c.ProfilesFile()); err == nil {
			c.UntrustedProfiles = c.ProfilesFile()
			c.Warnings = append(c.Warnings, c.UntrustedProfiles+" is ignored without --trust-workspace")
		}
		return nil
	}
	f, err := readFile(c.ProfilesFile(), false)
	if err != nil {
		return fault.From(err).Then("Correct the file, as in %s.", profilesExample)
	}
	if stray := slices.Sorted(maps.Keys(f.values)); len(stray) > 0 {
		return f.badProfile(`%q is outside "profiles", which is all that this file holds`, stray[0])
	}
	return l.addProfiles(f, filepath.Dir(filepath.Dir(f.path)))
}

// addProfiles takes those of f's profiles that no stronger file has named. Relative paths start at base.
func (l *loader) addProfiles(f file, base string) error {
	var named map[string]json.RawMessage
	if f.profiles != nil && json.Unmarshal(f.profiles, &named) != nil {
		return f.badProfile(`"profiles" must be an object with a key for each name`)
	}
	stronger := len(l.config.Profiles)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		p, err := parseProfile(name, named[name], base)
		if err != nil {
			return f.badProfile("profile %q: %v", name, err)
		}
		switch at := slices.IndexFunc(l.config.Profiles, func(other Profile) bool { return strings.EqualFold(other.Name, p.Name) }); {
		case at < 0:
			l.config.Profiles = append(l.config.Profiles, p)
		case at >= stronger:
			return f.badProfile("%q and %q are the same name", l.config.Profiles[at].Name, name)
		}
	}
	return nil
}

func parseProfile(name string, raw json.RawMessage, base string) (Profile, error) {
	p := Profile{Name: strings.TrimSpace(name)}
	if p.Name != security.SafeName(p.Name) {
		return p, fmt.Errorf("the name must also suit a folder, as %q does", security.SafeName(p.Name))
	}
	var values map[string]json.RawMessage
	if json.Unmarshal(raw, &values) != nil {
		return p, fmt.Errorf("want an object, not %.40s", raw)
	}
	keys := p.keys()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		at := slices.IndexFunc(keys, func(k profileKey) bool { return fold(k.name) == fold(key) })
		if at < 0 {
			return p, fmt.Errorf("there is no key %q; the keys are %s", key, keyNames(keys))
		}
		if err := keys[at].set(values[key], base); err != nil {
			return p, fmt.Errorf("%s: %w", key, err)
		}
	}
	if program := expandHome(p.ExecutablePath); program != filepath.Base(program) && program != "" { // a bare name is looked up on PATH
		p.ExecutablePath = anchored(base, program)
	}
	return p, nil
}

func (k profileKey) set(raw json.RawMessage, base string) error {
	var value string
	if json.Unmarshal(raw, &value) != nil {
		if kind := k.value.Type(); kind == "TEXT" || kind == "PATH" {
			return fmt.Errorf("want text in quotes, not %.40s", raw)
		}
		value = string(raw)
	}
	if value = strings.TrimSpace(value); value == "" {
		return nil
	}
	if _, isPath := k.value.(*path); isPath {
		value = anchored(base, value)
	}
	return k.value.Set(value)
}

func keyNames(keys []profileKey) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.name
	}
	return strings.Join(names, ", ")
}

func (f *file) badProfile(format string, args ...any) error {
	return fault.From(f.invalid(format, args...)).Then("Correct the file, as in %s.", profilesExample)
}
