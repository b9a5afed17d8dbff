package agent

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/install"
)

// ServerCommand is the hidden command with which a client starts skiff. Its operand is for Restore.
const ServerCommand = "internal-agent-server"

// server is skiff's entry in a client's list of MCP servers.
type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// handover is what the client's skiff takes from the one that started the client. It
// goes by a private file, as clients drop variables and a flag may hold a password.
type handover struct {
	Dir      string            `json:"dir"`
	Settings []string          `json:"settings"`
	Desktop  map[string]string `json:"desktop"`
}

func newServer(path string, settings []string) (server, error) {
	program, programErr := os.Executable()
	dir, dirErr := os.Getwd()
	h := handover{Dir: dir, Settings: settings, Desktop: map[string]string{}}
	for _, name := range append(install.DesktopVariables(), "PATH", "LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)") {
		if value, set := os.LookupEnv(name); set {
			h.Desktop[name] = value
		}
	}
	return server{program, []string{ServerCommand, path}}, errors.Join(programErr, dirErr, writeJSON(path, h))
}

// Restore gives this process the directory and the desktop of the run that wrote path, and returns its settings as flags.
func Restore(path string) ([]string, error) {
	var h handover
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &h)
	}
	if err == nil {
		err = os.Chdir(h.Dir)
	}
	for name, value := range h.Desktop {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		return nil, fault.New(fault.NotFound, "the run that this server was for is over: %v", err).
			Then("Start the client with skiff agent again.").Because(err)
	}
	return h.Settings, nil
}
