package suite

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/flow/playwright"
	"github.com/skiff/skiff/tools/login"
	"github.com/skiff/skiff/tools/sessions"
)

type scaffoldTestsArgs struct {
	OutDir    security.Writable `json:"outDir" arg:"required"`
	Session   string            `json:"session" desc:"A name from session_login; replaces each flow's own"`
	Overwrite bool              `json:"overwrite"`
}

type scaffoldTestsResult struct {
	Status   string   `json:"status"`
	Path     string   `json:"path"`
	Specs    int      `json:"specs"`
	Replaced []string `json:"replaced,omitempty"`
	WillFail []string `json:"willFail,omitempty"`
	Next     string   `json:"next"`
}

var sessionScaffoldTests = call.Tool[scaffoldTestsArgs, scaffoldTestsResult]{
	Name:     "session.scaffold_tests",
	Summary:  "Write the saved flows as a Playwright project, with a guard for the session's freshness and none of its data.",
	Effect:   call.ChangesFiles,
	Toolsets: []string{suiteSet},
	Example:  `{"session":"shop","outDir":"output/shop-tests"}`,
	Run: func(_ context.Context, env *call.Env, a scaffoldTestsArgs) (result scaffoldTestsResult, err error) {
		flows, err := savedFlows(env.Policy.Workspace())
		switch {
		case err != nil:
			return result, err
		case len(flows) == 0 && a.Session == "":
			return result, fault.New(fault.NotFound, "there is no saved flow, and no session to guard").
				Then("Save a flow with flow_save, or pass session.")
		case len(flows) == 0:
			env.Warn("There is no saved flow, so the project has only the guard. Save one with flow_save, and repeat this with overwrite:true.")
		}
		settings, err := playwrightSettings(env, a, flows)
		if err != nil {
			return result, err
		}
		project, err := playwright.New(settings, flows, a.Session)
		if err != nil {
			return result, err
		}
		replaced, err := a.OutDir.WriteTree(project.Files, a.Overwrite)
		next := "Nothing has run yet. In that folder: npm install && npx playwright install chromium && npx playwright test"
		return scaffoldTestsResult{"written", a.OutDir.Path(), len(flows), replaced, project.Failing, next}, err
	},
}

// savedFlows returns the workspace's flows, of which there may be none. A model's call follows no link out of their folder.
func savedFlows(workspace string) ([]flow.File, error) {
	folder := filepath.Join(workspace, flow.Folder)
	if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
		return nil, fault.New(fault.Permission, "%s is a link or a file", folder).Then("Ask the user to make it a folder.")
	}
	if held, _ := os.ReadDir(folder); len(held) == 0 {
		return nil, nil
	}
	flows, err := flow.Load([]string{folder})
	for i, file := range flows {
		if info, err := os.Lstat(file.Path); err != nil || !info.Mode().IsRegular() {
			flows[i] = flow.File{Path: file.Path, Err: fault.New(fault.Permission, "it is a link")}
		}
	}
	return flows, err
}

func playwrightSettings(env *call.Env, a scaffoldTestsArgs, flows []flow.File) (playwright.Settings, error) {
	settings := playwright.Settings{Workspace: portablePath(env, a.OutDir, env.Policy.Workspace())}
	names := []string{a.Session}
	for _, file := range flows {
		if a.Session == "" && file.Flow != nil && !slices.Contains(names, file.Flow.Session) {
			names = append(names, file.Flow.Session)
		}
	}
	store := login.For(env.Parts()).Store
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		session, err := store.Load(name)
		if err != nil && a.Session != "" {
			return settings, err
		} else if err != nil {
			env.Warn("The guard will fail unless STORAGE_STATE is set: %s.", fault.From(err).Message)
		}
		file := filepath.Join(store.Dir, name+".json")
		if sessions.CheckName(name) != nil {
			path, err := env.Policy.Readable(name)
			if err != nil {
				return settings, err
			}
			file = path.Path()
		}
		known := playwright.SignIn{Name: name, File: portablePath(env, a.OutDir, file)}
		// An address with more than a path may hold a token, and is read from the session at run time.
		if address := session.Login.CheckURL; !strings.ContainsAny(address, "?#@;") && env.Mask(address) == address {
			known.CheckURL = address
		}
		settings.Sessions = append(settings.Sessions, known)
	}
	return settings, nil
}

// portablePath writes path so that it still holds in another checkout, or for another user.
func portablePath(env *call.Env, project security.Writable, path string) string {
	under := func(dir string) (string, bool) {
		local, err := filepath.Rel(dir, path)
		return filepath.ToSlash(local), err == nil && filepath.IsLocal(local)
	}
	if _, inWorkspace := under(env.Policy.Workspace()); inWorkspace {
		if local, _ := under(project.Path()); local != "" {
			return local
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		if local, inHome := under(home); inHome {
			return "~/" + local
		}
	}
	return path
}
