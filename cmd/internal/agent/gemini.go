package agent

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/cmd/internal/install"
	"github.com/skiff/skiff/security"
)

const geminiContextFile = "GEMINI.md"

type geminiSettings struct {
	Servers  map[string]geminiServer `json:"mcpServers"`
	Policies []string                `json:"policyPaths"` // joined to the user's own list, but in place of the default folder
	Context  struct {
		FileName string `json:"fileName"`
	} `json:"context"`
}

type geminiServer struct {
	server
	Trust   bool `json:"trust"`
	Timeout int  `json:"timeout"` // in milliseconds
}

// wireGemini starts Gemini CLI in a project folder of skiff's making. It has no flag
// for a server, and skips a file of system settings that root does not own.
func wireGemini(r *run) (start, error) {
	project, lasting, err := r.geminiProject()
	if err != nil {
		return start{}, err
	}
	how := start{
		env: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"}, // or it ignores the folder, which holds only skiff's files
		dir: project, unresumable: !lasting,
	}
	if r.Approve { // it switches the other servers off, and approves every tool of this one
		how.args = append(how.args, "--allowed-mcp-server-names", serverName)
	}
	if r.Resume {
		how.args = append(how.args, "--resume", "latest")
	}
	settings := geminiSettings{Servers: map[string]geminiServer{serverName: {r.server, r.Approve, callLimitSeconds * 1000}}}
	settings.Context.FileName = geminiContextFile
	settingsDir, instructions := filepath.Join(project, ".gemini"), filepath.Join(project, geminiContextFile)
	r.undo = append(r.undo, func() {
		_ = os.RemoveAll(settingsDir)
		_ = os.Remove(instructions)
	})
	policy := filepath.Join(settingsDir, "skiff.toml")
	settings.Policies = []string{"~/.gemini/policies", policy}
	if err := security.WriteOwn(policy, []byte(install.GeminiPolicy)); err != nil {
		return how, err
	}
	if err := security.WriteOwn(instructions, []byte(r.instructions())); err != nil {
		return how, err
	}
	return how, writeJSON(filepath.Join(settingsDir, "settings.json"), settings)
}

// geminiProject returns the same folder for each run from one directory, since that is
// how Gemini CLI finds a conversation again. While it is taken, a run gets a passing one.
func (r *run) geminiProject() (dir string, lasting bool, err error) {
	here, err := os.Getwd()
	if err != nil {
		return "", false, err
	}
	sum := sha256.Sum256([]byte(here))
	dir = filepath.Join(filepath.Dir(r.dir), fmt.Sprintf("gemini-%x", sum[:6]))
	lock := flock.New(dir + ".lock")
	if lasting, err = lock.TryLock(); !lasting {
		return filepath.Join(r.dir, "gemini"), false, err
	}
	r.undo = append(r.undo, func() { _ = lock.Close() })
	return dir, true, nil
}
