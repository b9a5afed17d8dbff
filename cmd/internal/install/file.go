package install

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	maxFileSize = 256 << 20 // Claude Code keeps its history in the same file
	maxNesting  = 10_000    // the parsers recurse
)

// An edit returns a file's new text. Its error says where the text is at fault.
type edit func(text string) (string, error)

// A file is one of a client's files, with the text that it is to have.
type file struct {
	path          string
	exists        bool
	mark          string // the byte order mark, which the texts are without
	before, after string
	discard       bool // it is to be deleted
}

func (f *file) backup() string { return f.path + ".skiff-backup" }

// edited reads a file and works out its new text. A missing file is an empty one.
func edited(path string, change edit) (*file, error) {
	raw, exists, err := read(path)
	if err != nil {
		return nil, fault.New(fault.Permission, "cannot read %s: %v", path, err).
			Then("Correct that and run the command again. Nothing was changed.").Because(err)
	}
	f := &file{path: path, exists: exists}
	if err := f.edit(raw, change); err != nil {
		return nil, fault.New(fault.InvalidArgument, "cannot edit %s: %v", path, err).
			Then("Correct the file and run the command again. Nothing was changed.").Because(err)
	}
	return f, nil
}

// edit takes only a file whose every byte can be written back. Bytes that are not UTF-8 can, if the parser lets them by.
func (f *file) edit(raw string, change edit) (err error) {
	f.before = plaintext.Decode([]byte(raw))
	var unaltered bool
	if f.mark, unaltered = strings.CutSuffix(raw, f.before); !unaltered || !utf8.ValidString(f.mark) {
		return errors.New("it is UTF-16, and must be saved as UTF-8")
	}
	if err := checkNesting(f.before); err != nil {
		return err
	}
	if f.after, err = change(f.before); err != nil {
		if undecodable := plaintext.Check(f.before); undecodable != nil {
			return fmt.Errorf("%w; %w", err, undecodable)
		}
	}
	return err
}

func read(path string) (text string, exists bool, err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case err != nil:
		return "", false, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return "", false, fmt.Errorf("it is not a plain file of at most %d MiB", maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), true, err
}

func checkNesting(text string) error {
	depth := 0
	for _, b := range []byte(text) {
		switch b {
		case '[', '{':
			if depth++; depth > maxNesting {
				return fmt.Errorf("it is nested more than %d deep", maxNesting)
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

func (f *file) diff() string {
	const context = 1 // the lines around may hold other servers' keys

	diff, _ := udiff.ToUnified(f.path, f.path, f.before, udiff.Lines(f.before, f.after), context) // fails only on edits that overlap
	return diff
}

// apply backs the file up and replaces it.
func (f *file) apply(report io.Writer) error {
	if err := f.write(); err != nil {
		return fault.New(fault.Permission, "cannot write %s: %v", f.path, err).
			Then("That file is as it was. Run the command again, or make the change by hand.").Because(err)
	}
	switch {
	case !f.exists:
		fmt.Fprintf(report, "Created %s\n", f.path)
	case f.discard:
		fmt.Fprintf(report, "Removed %s (backup: %s)\n", f.path, f.backup())
	default:
		fmt.Fprintf(report, "Changed %s (backup: %s)\n", f.path, f.backup())
	}
	return nil
}

func (f *file) write() error {
	if err := security.RefuseReadOnly(f.path); err != nil {
		return err
	}
	if f.exists {
		if err := security.WriteOwn(f.backup(), []byte(f.mark+f.before)); err != nil {
			return err
		}
	}
	if f.discard {
		return os.Remove(f.path)
	}
	target := linkTarget(f.path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(target), ".skiff-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(f.mark + f.after)
	if err := errors.Join(err, copyAccess(draft, target), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// A client that is running may have saved its own changes meanwhile.
	if now, _, err := read(f.path); err != nil || now != f.mark+f.before {
		return errors.New("another program has just changed it")
	}
	return os.Rename(draft.Name(), target)
}

// linkTarget returns the file that path leads to, which need not exist yet.
func linkTarget(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(linkTarget(filepath.Dir(path)), target)
	}
	return linkTarget(target) // read has ruled out a loop
}

// copyAccess gives draft the mode and the owner of the file that it is to replace, if there is one.
func copyAccess(draft *os.File, path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	default:
		return errors.Join(copyOwner(draft, info), draft.Chmod(info.Mode().Perm()))
	}
}
