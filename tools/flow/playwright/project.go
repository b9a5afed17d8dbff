// Package playwright writes flows as a Playwright project. It only makes text.
package playwright

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/flow"
)

// settingsVersion is the format of skiff.json.
const settingsVersion = 1

//go:embed project
var fixedFiles embed.FS

// Settings is skiff.json: where the project finds what it must not hold.
// A path starts with "~/", or is relative to the project, or is absolute.
type Settings struct {
	Version   int      `json:"version"`
	Workspace string   `json:"workspace"`
	Sessions  []SignIn `json:"sessions"`
}

// SignIn says where a saved session is.
type SignIn struct {
	Name     string `json:"name"`
	File     string `json:"file"`
	CheckURL string `json:"checkUrl,omitempty"`
}

// Project is the files to write.
type Project struct {
	Files   []security.File
	Failing []string // for each spec that is bound to fail, why
}

// New returns the project for flows. session, unless it is empty, replaces each flow's own.
func New(settings Settings, flows []flow.File, session string) (project Project, err error) {
	err = fs.WalkDir(fixedFiles, "project", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fixedFiles.ReadFile(path)
		// Under its real name, that file would apply to skiff's own repository.
		project.add(strings.Replace(strings.TrimPrefix(path, "project/"), "gitignore", ".gitignore", 1), data)
		return err
	})
	if err != nil {
		return project, err
	}
	settings.Version, settings.Sessions = settingsVersion, append([]SignIn{}, settings.Sessions...)
	data, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		return project, err
	}
	project.add("skiff.json", append(data, '\n'))

	taken := map[string]bool{}
	for _, file := range flows {
		name := specName(file.Path, taken)
		source, lacks, err := spec(file, session)
		if err != nil {
			return project, err
		}
		project.add(name, source)
		if len(lacks) > 0 {
			project.Failing = append(project.Failing, name+": "+lacks[0])
		}
	}
	return project, nil
}

func (p *Project) add(name string, data []byte) {
	p.Files = append(p.Files, security.File{Name: name, Data: data})
}

// specName returns a name that no other spec has, in any letter case.
func specName(path string, taken map[string]bool) string {
	stem := security.SafeName(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	name := stem
	for i := 2; taken[strings.ToLower(name)]; i++ {
		name = fmt.Sprintf("%s-%d", stem, i)
	}
	taken[strings.ToLower(name)] = true
	return "tests/" + name + ".spec.mjs"
}
