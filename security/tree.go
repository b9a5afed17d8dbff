package security

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// File is one file of a tree.
type File struct {
	Name string // relative to the tree's folder, with forward slashes
	Data []byte
}

// maxNamedClashes bounds the list in a refusal.
const maxNamedClashes = 10

// WriteTree writes files under the folder w, and returns the names of those that
// it replaced. Unless overwrite is set, it writes none if any exists. All are on
// disk before the first takes its name, so a full disk leaves the old ones in place.
func (w Writable) WriteTree(files []File, overwrite bool) (replaced []string, err error) {
	leaves := make([]*leaf, len(files))
	for i, file := range files {
		if leaves[i], err = w.leaf(file); err != nil {
			return nil, err
		}
		if leaves[i].existed {
			replaced = append(replaced, file.Name)
		}
	}
	if len(replaced) > 0 && !overwrite {
		return nil, w.clash(replaced)
	}
	defer func() {
		for _, l := range leaves {
			l.finish(err != nil)
		}
	}()
	for _, l := range leaves {
		if err := l.stage(); err != nil {
			return nil, err
		}
	}
	for _, l := range leaves {
		if err := l.publish(l.dir, l.draft, filepath.Base(l.path)); err != nil {
			return nil, err
		}
	}
	return replaced, nil
}

func (w Writable) clash(names []string) error {
	list := strings.Join(names[:min(len(names), maxNamedClashes)], ", ")
	if len(names) > maxNamedClashes {
		list += " and more"
	}
	return fault.New(fault.InvalidArgument, "%s already holds %s, so nothing was written", w.path, list).
		Then("Use another folder, or set overwrite to replace them and lose any edits.")
}

// A leaf is a file on its way into a tree.
type leaf struct {
	Writable
	data    []byte
	perm    fs.FileMode
	existed bool

	dir     *os.Root
	draft   string
	claimed bool // an empty file of ours holds its name
}

// leaf checks one file's place, and changes nothing.
func (w Writable) leaf(file File) (*leaf, error) {
	if w.policy == nil || !fs.ValidPath(file.Name) || !filepath.IsLocal(file.Name) {
		return nil, fault.New(fault.InvalidArgument, "%q is not a name within %s", file.Name, w.path).Then("Use a plain name.")
	}
	path := filepath.Join(w.path, file.Name)
	at, err := w.policy.Writable(path)
	if err != nil {
		return nil, err
	}
	if at.path != path {
		return nil, fault.New(fault.Permission, "%s goes through a link, so nothing was written", path).Then("Use another folder.")
	}
	l := &leaf{Writable: at, data: file.Data, perm: fs.FileMode(Ordinary)}
	if old, err := os.Lstat(path); err == nil {
		if err := mayChange(path, old); err != nil {
			return nil, err
		}
		l.existed, l.perm = true, l.perm&old.Mode().Perm()
	}
	return l, nil
}

// stage writes the draft, and claims a new name so that a file made since the check is not replaced.
func (l *leaf) stage() (err error) {
	if l.dir, err = l.openParent(); err != nil {
		return err
	}
	if l.draft, err = writeDraft(l.dir, bytes.NewReader(l.data), l.perm); err != nil || l.existed {
		return l.explain(err)
	}
	file, err := l.dir.OpenFile(filepath.Base(l.path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, l.perm)
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.InvalidArgument, "%s is taken by another file, so nothing was written", l.path).
			Then("Use another folder.").Because(err)
	} else if err != nil {
		return l.explain(err)
	}
	l.claimed = true
	return l.explain(file.Close())
}

// finish closes the folder. After a failure it first removes what stage made.
func (l *leaf) finish(failed bool) {
	if l.dir == nil {
		return
	}
	if failed && l.draft != "" {
		_ = l.dir.Remove(l.draft)
	}
	if failed && l.claimed {
		_ = l.dir.Remove(filepath.Base(l.path))
	}
	_ = l.dir.Close()
}
