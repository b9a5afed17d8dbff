package config

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/skiff/skiff/cmd/internal/preset"
)

func parsePreset(value string) (string, error) {
	named, ok := preset.Named(value)
	if !ok && value != "" {
		return "", errors.New("want one of " + strings.Join(preset.Names(), ", "))
	}
	return named.Name, nil
}

// applyPreset fills in the settings that no flag, variable or file has given.
func (l *loader) applyPreset(env LookupEnv) error {
	named, ok := preset.Named(l.config.Preset)
	if !ok {
		return nil
	}
	values := named.Settings(presetDataDir(runtime.GOOS, l.config.Home, env))
	if l.given["user-data-dir"] {
		// That may be the folder of the owner's everyday browser, which only they may have ended.
		delete(values, "kill-chrome")
	}
	for _, s := range l.settings {
		if value, has := values[s.name]; has && !l.given[s.name] {
			if err := s.value.Set(value); err != nil {
				return err
			}
		}
	}
	return nil
}

// presetDataDir is, on Windows, where the reference server's launchers keep their sign-ins.
func presetDataDir(goos, home string, env LookupEnv) string {
	const name = "ChromeForMCP"
	if local, _ := env("LOCALAPPDATA"); goos == "windows" && local != "" {
		return filepath.Join(local, name)
	}
	return filepath.Join(home, "profiles", name)
}
