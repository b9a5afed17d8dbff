package record

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Compact replaces the file with one that lacks the dropped records. A kill leaves the one or the other.
func (f *File) Compact() error {
	if !f.dropped {
		return nil
	}
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft")
	_ = os.Remove(draft) // what a killed run left
	defer os.Remove(draft)
	spans, end, err := f.writeKept(draft)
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
	f.spans, f.end, f.dropped = spans, end, false
	f.file, err = os.OpenFile(path, os.O_RDWR, 0)
	return err
}

// Replace puts a draft in the file's place, and closes both.
func (f *File) Replace(draft *File) error {
	path, err := filepath.EvalSymlinks(f.path)
	if info, statErr := f.file.Stat(); statErr == nil {
		_ = draft.file.Chmod(info.Mode().Perm()) // where the file system has modes
	}
	// Windows replaces no open file.
	if err = errors.Join(err, draft.file.Sync(), draft.file.Close(), f.file.Close()); err == nil {
		err = os.Rename(draft.path, path)
	}
	return errors.Join(err, draft.unlock(), f.unlock())
}

// writeKept returns where the records stand in the new file, and where the last ends.
func (f *File) writeKept(path string) (spans []span, end int64, err error) {
	info, err := f.file.Stat()
	if err != nil {
		return nil, 0, err
	}
	draft, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return nil, 0, err
	}
	defer func() { err = errors.Join(err, draft.Sync(), draft.Close()) }()
	_ = draft.Chmod(info.Mode().Perm()) // past the umask, where the file system has modes
	out := bufio.NewWriter(draft)
	spans = make([]span, len(f.spans))
	for number, at := range f.spans {
		if !f.Has(number) {
			continue
		}
		lead, _ := out.WriteString(f.lead(end)) // Flush reports a failed write
		size, err := out.ReadFrom(io.NewSectionReader(f.file, at.start, at.end-at.start))
		if err != nil {
			return nil, 0, err
		}
		end += int64(lead) + size
		spans[number] = span{end - size, end}
	}
	if end > 0 {
		_, _ = out.WriteString(f.format.closing)
	}
	return spans, end, out.Flush()
}
