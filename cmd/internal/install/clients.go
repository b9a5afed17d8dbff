// Package install adds skiff to the configuration of an MCP client, and takes it out again.
package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// A Machine is what decides where clients keep their files.
type Machine struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
}

// A Client is a program that can start skiff as an MCP server.
type Client struct {
	Name, Title string
	file        func(Machine) string // the user's own configuration, which counts in every project
	format      format
}

// The clients that get more than a command line.
const (
	claudeCode = "claude-code"
	codex      = "codex"
	gemini     = "gemini"
)

// Clients lists the clients that skiff knows.
func Clients() []Client {
	plain, typed := jsonFormat{servers: "mcpServers"}, jsonFormat{servers: "mcpServers", transport: "stdio"}
	return []Client{
		{claudeCode, "Claude Code", func(m Machine) string { return m.under("CLAUDE_CONFIG_DIR", "", ".claude.json") }, typed},
		{"claude-desktop", "Claude Desktop", claudeDesktopFile, plain},
		{"cursor", "Cursor", func(m Machine) string { return filepath.Join(m.Home, ".cursor", "mcp.json") }, typed},
		{
			"vscode", "VS Code", func(m Machine) string { return m.applicationFile("Code/User/mcp.json") },
			jsonFormat{servers: "servers", transport: "stdio"},
		},
		{codex, "Codex", func(m Machine) string { return m.under("CODEX_HOME", ".codex", "config.toml") }, tomlFormat{}},
		{gemini, "Gemini CLI", func(m Machine) string { return m.under("GEMINI_CLI_HOME", "", ".gemini/settings.json") }, plain},
		{"opencode", "OpenCode", openCodeFile, jsonFormat{servers: "mcp", transport: "local", joined: true}},
	}
}

// Names returns the clients' names, for a sentence.
func Names() string {
	var names []string
	for _, c := range Clients() {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// Named returns the client of that name.
func Named(name string) (Client, error) {
	all := Clients()
	if i := slices.IndexFunc(all, func(c Client) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return all[i], nil
	}
	return Client{}, fault.New(fault.InvalidArgument, "there is no client %.60q", name).Then("Name one of %s.", Names())
}

// under returns the path of file in the folder that variable names, or else in a folder of the home.
func (m Machine) under(variable, folder, file string) string {
	return filepath.Join(cmp.Or(m.Getenv(variable), filepath.Join(m.Home, folder)), file)
}

// applicationFile returns the path of file where desktop applications keep their settings.
func (m Machine) applicationFile(file string) string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support", file)
	case "windows":
		return m.under("APPDATA", "AppData/Roaming", file)
	}
	return m.under("XDG_CONFIG_HOME", ".config", file)
}

// claudeDesktopFile prefers the folder of the Windows package, which hides the usual one from the application.
func claudeDesktopFile(m Machine) string {
	const file = "Claude/claude_desktop_config.json"
	if m.OS == "windows" {
		packaged := m.under("LOCALAPPDATA", "AppData/Local", "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/"+file)
		// Until the package has a file of its own it reads the usual one, whose servers a new file would hide.
		if exists(packaged) || exists(filepath.Dir(packaged)) && !exists(m.applicationFile(file)) {
			return packaged
		}
	}
	return m.applicationFile(file)
}

func openCodeFile(m Machine) string {
	path := m.under("XDG_CONFIG_HOME", ".config", "opencode/opencode.json")
	if commented := path + "c"; exists(commented) {
		return commented
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
