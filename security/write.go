package security

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/skiff/skiff/cdpx/fault"
)

// Writable is a path that a call may write. Only Policy.Writable makes one.
type Writable struct {
	place
	slashed bool // the name ended in a separator
}

// IsFolder reports whether the path is a folder, or was written as one.
func (w Writable) IsFolder() bool {
	info, err := os.Lstat(w.path)
	return w.slashed || w.path == w.root.dir || err == nil && info.IsDir()
}

// Mode says who may read a file that skiff writes.
type Mode fs.FileMode

// The modes of written files.
const (
	Ordinary Mode = 0o644 // less the umask
	Secret   Mode = 0o600 // for anything that holds cookies or tokens
)

// WriteFile is Write for bytes in memory.
func (w Writable) WriteFile(data []byte, mode Mode) error {
	return w.Write(bytes.NewReader(data), mode)
}

// Write creates or replaces the file, and any folders above it. Readers see
// the old content or all of the new, and a failure leaves the old in place.
func (w Writable) Write(content io.Reader, mode Mode) error {
	dir, err := w.openParent()
	if err != nil {
		return err
	}
	defer dir.Close()

	name, perm := filepath.Base(w.path), fs.FileMode(mode)
	if old, err := dir.Lstat(name); err == nil {
		if err := mayChange(w.path, old); err != nil {
			return err
		}
		perm &= old.Mode().Perm() // replacing a file never shows it to more people
	}
	draft, err := writeDraft(dir, content, perm)
	if err != nil {
		return w.explain(err)
	}
	return w.publish(dir, draft, name)
}

func (w Writable) openParent() (*os.Root, error) {
	if w.policy != nil && w.path == w.root.dir {
		return nil, notAFile(w.path, fs.ModeDir)
	}
	return w.openDir(filepath.Dir(w.path), true)
}

// Create is WriteFile for a file that must be new. Of several callers that try at once, all but one get fs.ErrExist.
func (w Writable) Create(data []byte, mode Mode) error {
	l := &leaf{Writable: w, data: data, perm: fs.FileMode(mode)}
	err := l.stage()
	if err == nil {
		err = l.publish(l.dir, l.draft, filepath.Base(l.path))
	}
	l.finish(err != nil)
	return err
}

// Add saves a new file in the folder w, under a safe form of a name that a
// site suggested, and returns its path. It never replaces a file: a second
// "a.pdf" becomes "a (2).pdf".
func (w Writable) Add(suggested string, content io.Reader, mode Mode) (string, error) {
	dir, err := w.openDir(w.path, true)
	if err != nil {
		return "", err
	}
	defer dir.Close()

	draft, err := writeDraft(dir, content, fs.FileMode(mode))
	if err != nil {
		return "", w.explain(err)
	}
	name, err := w.claim(dir, SafeName(suggested))
	if err != nil {
		_ = dir.Remove(draft)
		return "", w.explain(err)
	}
	if err := w.publish(dir, draft, name); err != nil {
		_ = dir.Remove(name)
		return "", err
	}
	return filepath.Join(w.path, name), nil
}

// WriteNew is Add for the file w: if its name is taken, the new file gets a numbered one beside it.
func (w Writable) WriteNew(content io.Reader, mode Mode) (string, error) {
	name := filepath.Base(w.path)
	w.path = filepath.Dir(w.path)
	return w.Add(name, content, mode)
}

const maxNamesakes = 10_000

// claim creates an empty file under the first free variant of name.
func (w Writable) claim(dir *os.Root, name string) (string, error) {
	stem, ext := splitExtension(name)
	for n := 1; n <= maxNamesakes; n++ {
		if n > 1 {
			name = fmt.Sprintf("%s (%d)%s", stem, n, ext)
		}
		if w.policy.isPrivate(w.root, filepath.Join(w.path, name)) {
			continue
		}
		file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fs.FileMode(Secret))
		if err == nil {
			return name, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return "", fault.New(fault.InvalidArgument, "%s already holds %d files named like %s", w.path, maxNamesakes, stem+ext).
		Then("Save into another folder.")
}

func (w Writable) publish(dir *os.Root, draft, name string) error {
	if err := dir.Rename(draft, name); err != nil {
		_ = dir.Remove(draft)
		return w.explain(&fs.PathError{Op: "rename", Path: name, Err: errors.Unwrap(err)})
	}
	return nil
}

// writeDraft puts content on disk under a temporary name, which it returns.
func writeDraft(dir *os.Root, content io.Reader, perm fs.FileMode) (string, error) {
	name := ".skiff-" + rand.Text()
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = dir.Remove(name)
		return "", err
	}
	return name, nil
}

// AppendText adds text to the end of the file, which it creates if need be.
// It writes in place and in one piece, so that several writers lose nothing.
func (w Writable) AppendText(text string) error {
	file, err := w.openToAppend()
	if err != nil {
		return err
	}
	defer file.Close()

	head := make([]byte, 512)
	size, _ := file.ReadAt(head, 0) // the file may be shorter
	if bytes.IndexByte(head[:size], 0) >= 0 {
		return fault.New(fault.Unsupported, "%s is binary or UTF-16, and adding UTF-8 would corrupt it", w.path).
			Then("Use another path, or read the file and write all of it anew.")
	}
	_, err = file.WriteString(text)
	return w.explain(errors.Join(err, file.Sync()))
}

func (w Writable) openToAppend() (*os.File, error) {
	dir, err := w.openParent()
	if err != nil {
		return nil, err
	}
	defer dir.Close()

	name := filepath.Base(w.path)
	if old, err := dir.Lstat(name); err == nil {
		if err := mayChange(w.path, old); err != nil {
			return nil, err
		}
	}
	// Without O_NONBLOCK, a pipe swapped in now could block the write for ever.
	file, err := dir.OpenFile(name, os.O_RDWR|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, fs.FileMode(Ordinary))
	if err != nil {
		return nil, w.explain(err)
	}
	seen, _ := dir.Lstat(name)
	if opened, _ := file.Stat(); !os.SameFile(seen, opened) { // as it is if either is nil
		_ = file.Close()
		return nil, linkRefused(w.path)
	}
	return file, nil
}
