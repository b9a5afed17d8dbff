package install

import (
	"path/filepath"

	"github.com/skiff/skiff/cmd/internal/install/jsonc"
)

// DesktopVariables are those by which a browser on Linux finds the screen, the keyring and its own folders.
func DesktopVariables() []string {
	return []string{
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS",
		"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE",
	}
}

// passDesktop has a client that withholds variables from its servers pass the desktop's on to skiff.
// The entry names them and holds no values, since those change from one login to the next.
func (c Client) passDesktop(m Machine, text string) (string, error) {
	switch {
	case m.OS == "darwin", m.OS == "windows":
		return text, nil
	case c.Name == codex:
		return includeInTOML(text, "env_vars", DesktopVariables())
	case c.Name == gemini:
		return passDisplayToGemini(m, text)
	}
	return text, nil
}

// passDisplayToGemini names what Gemini CLI drops: anything with AUTH in its name, and in GitHub Actions nearly all.
func passDisplayToGemini(m Machine, text string) (string, error) {
	for _, variable := range []jsonc.Field{
		// An unset variable arrives empty, and X11 looks in the home only if it is unset.
		{Name: "XAUTHORITY", Value: "${XAUTHORITY:-" + filepath.Join(m.Home, ".Xauthority") + "}"},
		{Name: "DISPLAY", Value: "$DISPLAY"},
	} {
		path := []string{"mcpServers", serverName, "env", variable.Name}
		own, err := jsonc.Get(text, path...)
		if err == nil && own == nil {
			text, err = jsonc.Set(text, variable.Value, path...)
		}
		if err != nil {
			return "", err
		}
	}
	return text, nil
}
