package record

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// File is an output file that one run holds. Each record is one write at its
// end, so a kill can damage only the last, which the next Open removes.
type File struct {
	path   string
	file   *os.File
	locks  []*flock.Flock
	format format

	end     int64  // of the last record
	kept    []span // the earlier records, until the first Add
	dropped bool   // some others are still in the file
}

// Keep says whether a record that is already in a file stays. An error refuses the file.
type Keep func(Record) (bool, error)

// Open opens or creates the file at path, for records made with options. A
// file that is in use, or holds anything else, is left as it is.
func Open(path string, options Options, keep Keep) (*File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.New(fault.InvalidArgument, "%s is not an ordinary file", path).
			Then("Name a file, or leave out --out to write to stdout.")
	}
	if err := security.RefuseReadOnly(path); err != nil {
		return nil, fault.New(fault.InvalidArgument, "%v", err).Then("Choose another --out, or make the file writable.").Because(err)
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // opening the file reports what is wrong
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%v", err).Then("Give --out a file that can be written.").Because(err)
	}
	f := &File{path: path, file: file}
	if err = f.lock(lockPath(path)); err == nil {
		err = f.resume(options, keep)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *File) lock(path string) error {
	lock := flock.New(path)
	f.locks = append(f.locks, lock)
	held, err := lock.TryLock()
	if err == nil && !held {
		return fault.New(fault.InvalidArgument, "another skiff fetch is writing %s", f.path).Then("Wait for it to end, or choose another --out.")
	}
	return err
}

// lockPath is the file itself, except on Windows, where a lock would shut out our own writes.
func lockPath(path string) string {
	if runtime.GOOS == "windows" {
		return path + ".lock"
	}
	return path
}

// resume reads to the end of the last whole record, and leaves the file ending there.
func (f *File) resume(options Options, keep Keep) error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	content := io.NewSectionReader(f.file, 0, info.Size())
	f.format = formatOf(f.path, content, options)
	var refusal error
	err = f.format.scan(content, func(r Record, at span) {
		stays, err := keep(r)
		if stays {
			f.kept = append(f.kept, at)
		}
		f.end, f.dropped, refusal = at.end, f.dropped || !stays, cmp.Or(refusal, err)
	})
	switch {
	case err != nil:
		return fault.New(fault.InvalidArgument, "%s cannot be continued: %v", f.path, err).
			Then("The file is unchanged. Choose another --out, or correct or delete it.").Because(err)
	case refusal != nil:
		return refusal
	}
	if err := f.file.Truncate(f.end); err != nil || f.end == 0 {
		return err
	}
	_, err = f.file.WriteAt([]byte(f.format.closing), f.end)
	return err
}

// Add appends a record. The first also removes those that were not to stay, so a run that never starts costs none.
func (f *File) Add(r Record) error {
	if f.dropped {
		if err := f.compact(); err != nil {
			return err
		}
	}
	f.kept, f.dropped = nil, false
	encoded, err := f.format.encode(r)
	if err != nil {
		return err
	}
	encoded = append([]byte(f.lead(f.end)), encoded...)
	if _, err := f.file.WriteAt(append(encoded, f.format.closing...), f.end); err != nil {
		return err
	}
	f.end += int64(len(encoded))
	return nil
}

// lead returns what comes before a record that is added at offset.
func (f *File) lead(offset int64) string {
	if offset == 0 {
		return f.format.opening
	}
	return f.format.between
}

// Close puts the file on disk and frees it for the next run.
func (f *File) Close() error {
	err := errors.Join(f.file.Sync(), f.file.Close())
	for _, lock := range f.locks {
		err = errors.Join(err, lock.Close())
	}
	return err
}
