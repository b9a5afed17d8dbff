package security

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/skiff/skiff/cdpx/fault"
)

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
