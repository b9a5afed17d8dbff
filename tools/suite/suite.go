package suite

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/flow"
)

// Suite is a folder with a config, and flows under flows/.
type Suite struct {
	Dir string
	Config
}

// ConfigPath returns the path of the suite's file.
func (s *Suite) ConfigPath() string { return filepath.Join(s.Dir, ConfigName) }

// ModelMayWrite reports whether a tool call could have written the suite's commands.
func (s *Suite) ModelMayWrite(policy *security.Policy) bool {
	_, err := policy.Writable(s.ConfigPath())
	return err == nil
}

// Load reads the flows at paths that the owner named, and their suite, which is nil if they have none.
func Load(paths []string) (*Suite, []flow.File, error) {
	paths = slices.Clone(paths)
	dir := ""
	for i, path := range paths {
		if filepath.Base(path) == ConfigName {
			path = filepath.Dir(path)
		}
		if isSuite(path) {
			paths[i] = filepath.Join(path, flow.Folder)
		}
		if i == 0 {
			dir = owner(paths[i])
		}
		if owner(paths[i]) != dir {
			return nil, nil, fault.New(fault.InvalidArgument, "%s and %s are not of one suite", paths[0], path).Then("Run each suite by itself.")
		}
	}
	files, err := flow.Load(paths)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range files {
		if filepath.Base(file.Path) == ConfigName { // its flows must not run without it, nor its commands unasked
			return nil, nil, fault.New(fault.InvalidArgument, "%s is a suite inside the folder to test", filepath.Dir(file.Path)).
				Then("Name that suite by itself.")
		}
	}
	if dir == "" {
		return nil, files, nil
	}
	s := &Suite{Dir: dir}
	data, err := flow.ReadAtMost(s.ConfigPath(), maxConfigBytes+1)
	if err != nil {
		return nil, nil, fault.New(fault.InvalidArgument, "cannot read the suite: %v", err).
			Then("Check the file's permissions.").Because(err)
	}
	s.Config, err = parseConfig(s.ConfigPath(), data)
	return s, files, err
}

func isSuite(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ConfigName))
	return err == nil
}

// owner returns the suite whose flows/ holds path, or "". No other config above path counts.
func owner(path string) string {
	path, _ = filepath.Abs(path) // on failure it is empty, which no suite holds
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if filepath.Base(path) == flow.Folder && isSuite(parent) {
			return parent
		}
	}
	return ""
}

// Open is Load for a folder that a model named: every file is read under the policy.
func Open(policy *security.Policy, dir string) (*Suite, []flow.File, error) {
	s := &Suite{Dir: dir}
	data, err := read(policy, s.ConfigPath(), maxConfigBytes)
	if fault.Is(err, fault.NotFound) {
		return nil, nil, fault.New(fault.NotFound, "%s has no %s", dir, ConfigName).
			Then("Pass a suite's folder as dir, or write one with suite_scaffold.")
	} else if err != nil {
		return nil, nil, err
	}
	if s.Config, err = parseConfig(s.ConfigPath(), data); err != nil {
		return nil, nil, err
	}
	files, err := flow.Open(policy.Readable, filepath.Join(dir, flow.Folder))
	if err == nil && len(files) == 0 {
		err = fault.New(fault.NotFound, "%s has no flow under %s/", dir, flow.Folder).Then("Put a file from flow_save there.")
	}
	return s, files, err
}

func read(policy *security.Policy, path string, limit int64) ([]byte, error) {
	file, err := policy.Readable(path)
	if err != nil {
		return nil, err
	}
	return file.ReadFile(limit)
}
