package flow

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

// File is a flow on disk, or the reason why it is none.
type File struct {
	Path string
	Flow *flowfile.Flow // with its parameters at their defaults
	Err  error

	written *flowfile.Flow // as the file has it
}

// Name returns the flow's name, or else the file's.
func (f File) Name() string {
	if f.Flow != nil && f.Flow.Name != "" {
		return f.Flow.Name
	}
	return strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path))
}

// Load reads the files that the owner named, and every YAML file under the folders. Hidden ones are passed over.
func Load(paths []string) (files []File, err error) {
	seen := map[string]bool{}
	for _, top := range paths {
		if info, err := os.Stat(top); err == nil && info.IsDir() {
			top += string(filepath.Separator) // so that a link to a folder is followed
		}
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			hidden := path != top && strings.HasPrefix(entry.Name(), ".")
			isFlow := path == top || isYAML(path)
			if path = filepath.Clean(path); hidden && entry.IsDir() {
				return fs.SkipDir
			} else if !hidden && !entry.IsDir() && isFlow && !seen[path] {
				seen[path], files = true, append(files, load(path))
			}
			return nil
		})
		if err != nil {
			return nil, fault.New(fault.InvalidArgument, "cannot read the flows: %v", err).
				Then("Name a flow's file or folder. flow_save and skiff record write them.")
		}
	}
	if len(files) == 0 {
		return nil, fault.New(fault.InvalidArgument, "there is no .yaml file in %s", strings.Join(paths, " or ")).
			Then("Save a flow with flow_save or skiff record.")
	}
	return files, nil
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// Open is Load for a folder that a model reaches. allow applies the policy to each path.
func Open(allow func(path string) (security.Readable, error), dir string) (files []File, err error) {
	folder, err := allow(dir)
	if err != nil {
		return nil, err
	}
	entries, err := folder.ReadDir()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			below, err := Open(allow, path)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case isYAML(path):
			var data []byte
			file, err := allow(path)
			if err == nil {
				data, err = file.ReadFile(flowfile.MaxBytes)
			}
			files = append(files, FileOf(path, data, err))
		}
	}
	return files, nil
}

func load(path string) File {
	data, err := ReadAtMost(path, flowfile.MaxBytes+1)
	return FileOf(path, data, err)
}

// FileOf parses what reading path gave.
func FileOf(path string, data []byte, err error) File {
	file := File{Path: path}
	if err == nil {
		file.written, err = flowfile.Parse(data)
	}
	if err == nil {
		file.Flow, err = file.written.With(nil)
	}
	if err != nil {
		file.Err = fault.New(fault.InvalidArgument, "%v", err).Then("Correct the file.").Because(err)
	}
	return file
}

// ReadAtMost returns up to limit bytes of a file that the owner named.
func ReadAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
