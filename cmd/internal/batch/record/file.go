package record

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// File is an output file that one run holds. Each record is one write at its
// end, so a kill can damage only the last, which the next Open removes.
// Records are numbered from 0, in the order that they were found and added.
type File struct {
	path    string
	options Options
	file    *os.File
	locks   []*flock.Flock
	format  format

	end     int64  // of the last record
	spans   []span // by number, and empty for a record that was dropped
	dropped bool   // some such are still in the file
	changed bool   // by this run
}

// Keep says whether a record that is already in a file stays. An error refuses the file.
type Keep func(Record) (bool, error)

// Open opens or creates the file at path, for records made with options. A
// file that is in use, or holds anything else, is left as it is.
func Open(path string, options Options, keep Keep) (*File, error) {
	return open(path, options, keep, func(content *io.SectionReader) format { return formatOf(path, content, options) })
}

// Draft opens or creates a file at path that is to take the place of f, in the same format.
func (f *File) Draft(path string, keep Keep) (*File, error) {
	return open(path, f.options, keep, func(*io.SectionReader) format {
		return formatOf(f.path, io.NewSectionReader(f.file, 0, int64(len(recordStart))), f.options)
	})
}

func open(path string, options Options, keep Keep, choose func(*io.SectionReader) format) (*File, error) {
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
	f := &File{path: path, options: options, file: file}
	if err = f.lock(lockPath(path)); err == nil {
		err = f.resume(choose, keep)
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
		return fault.New(fault.InvalidArgument, "another skiff fetch or crawl is writing %s", f.path).
			Then("Wait for it to end, or choose another --out.")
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
func (f *File) resume(choose func(*io.SectionReader) format, keep Keep) error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	content := io.NewSectionReader(f.file, 0, info.Size())
	f.format = choose(content)
	var refusal error
	err = f.format.scan(content, func(r Record, at span) {
		stays, err := keep(r)
		f.end, refusal = at.end, cmp.Or(refusal, err)
		if !stays {
			at, f.dropped = span{}, true
		}
		f.spans = append(f.spans, at)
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
	if !f.changed {
		if err := f.Compact(); err != nil {
			return err
		}
	}
	f.changed = true
	encoded, err := f.format.encode(r)
	if err != nil {
		return err
	}
	lead := []byte(f.lead(f.end))
	if _, err := f.file.WriteAt(slices.Concat(lead, encoded, []byte(f.format.closing)), f.end); err != nil {
		return err
	}
	start := f.end + int64(len(lead))
	f.end = start + int64(len(encoded))
	f.spans = append(f.spans, span{start, f.end})
	return nil
}

// Len returns the number that the next record gets.
func (f *File) Len() int { return len(f.spans) }

// Read returns the record of that number. It may be called beside other calls of Read.
func (f *File) Read(number int) (Record, error) {
	at := f.spans[number]
	encoded := make([]byte, at.end-at.start)
	if _, err := f.file.ReadAt(encoded, at.start); err != nil {
		return Record{}, err
	}
	return f.format.decode(encoded)
}

// Has reports whether the record of that number is still wanted.
func (f *File) Has(number int) bool { return f.spans[number] != span{} }

// Drop gives up a record. It leaves the file at the first Add or at Compact.
func (f *File) Drop(number int) { f.spans[number], f.dropped = span{}, true }

// Alike reports whether a record has the title and content of one that was read from the file, as far as the file can hold them.
func (f *File) Alike(saved, fresh Record) bool {
	same := func(r Record) bool {
		return r.Title == saved.Title && r.Text == saved.Text && bytes.Equal(r.Records, saved.Records)
	}
	if same(fresh) {
		return true
	}
	encoded, _ := f.format.encode(fresh) // Add reports what cannot be encoded
	held, err := f.format.decode(encoded)
	return err == nil && same(held)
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
	return errors.Join(f.file.Sync(), f.file.Close(), f.unlock())
}

func (f *File) unlock() (err error) {
	for _, lock := range f.locks {
		err = errors.Join(err, lock.Close())
	}
	return err
}
