package record

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// compact replaces the file with one that has only the kept records. A kill leaves the one or the other.
func (f *File) compact() error {
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft")
	_ = os.Remove(draft) // what a killed run left
	defer os.Remove(draft)
	end, err := f.writeKept(draft)
	if err == nil && lockPath(draft) == draft {
		err = f.lock(draft) // a lock goes with its file
	}
	if err != nil {
		return err
	}
	// Windows replaces no open file.
	if err := f.file.Close(); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	f.end = end
	f.file, err = os.OpenFile(path, os.O_RDWR, 0)
	return err
}

// writeKept returns where the last record ends in the new file.
func (f *File) writeKept(path string) (end int64, err error) {
	info, err := f.file.Stat()
	if err != nil {
		return 0, err
	}
	draft, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, draft.Sync(), draft.Close()) }()
	_ = draft.Chmod(info.Mode().Perm()) // past the umask, where the file system has modes
	out := bufio.NewWriter(draft)
	for _, at := range f.kept {
		lead, _ := out.WriteString(f.lead(end)) // Flush reports a failed write
		size, err := out.ReadFrom(io.NewSectionReader(f.file, at.start, at.end-at.start))
		if err != nil {
			return 0, err
		}
		end += int64(lead) + size
	}
	if end > 0 {
		_, _ = out.WriteString(f.format.closing)
	}
	return end, out.Flush()
}
