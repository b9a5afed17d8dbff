package security

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skiff/skiff/cdpx/fault"
)

// mostFolderEntries bounds the files and folders that CheckFolder goes through.
const mostFolderEntries = 10_000

// IsFolder reports whether the path names a folder.
func (r Readable) IsFolder() bool {
	info, err := os.Lstat(r.path)
	return err == nil && info.IsDir()
}

// CheckFolder returns how many files lie below the folder, for a browser that will read them all.
// It fails unless a call could have named each of them.
func (r Readable) CheckFolder() (files int, err error) {
	dir, err := r.openDir(r.path, false)
	if err != nil {
		return 0, err
	}
	defer dir.Close()

	entries := 0
	err = fs.WalkDir(dir.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(r.path, name)
		if err != nil {
			return place{policy: r.policy, path: path}.explain(err)
		}
		if entries++; entries > mostFolderEntries {
			return fault.New(fault.InvalidArgument, "%s holds more than %d files and folders", r.path, mostFolderEntries).
				Then("Use a smaller folder.")
		}
		if entry.IsDir() {
			return nil
		}
		files++
		return r.policy.checkFileInFolder(path)
	})
	return files, err
}

func (p *Policy) checkFileInFolder(path string) error {
	readable, err := p.Readable(path)
	var file *os.File
	if err == nil {
		file, err = readable.Open()
	}
	if err != nil {
		refusal := fault.From(err)
		return fault.New(refusal.Code, "the folder cannot be sent with %s in it: %s", path, refusal.Message).
			Then("Use a folder without that file.").Because(err)
	}
	return file.Close()
}
