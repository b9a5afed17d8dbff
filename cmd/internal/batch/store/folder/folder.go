// Package folder keeps pages as Markdown files that link to each other, with an index.
package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
)

const (
	stateDir = ".skiff"
	drafts   = stateDir + "/drafts"
	// Records is the file in a folder from which the others are made.
	Records = stateDir + "/pages.jsonl"
)

// Folder writes only inside its root, and replaces or deletes only a file that names its page as skiff does.
type Folder struct {
	Index string // the name of the index

	root  *os.Root
	taken map[crawl.ID]occupant // by folded name
	files map[crawl.ID]string   // by the run's ID of a page
	pages map[crawl.ID]crawl.ID // the run's IDs, by the ID of any spelling of a link, where that is another
}

// Open opens or creates the folder, and looks at which names it has.
func Open(dir string) (*Folder, error) {
	_ = os.MkdirAll(dir, 0o777) // opening it reports what is wrong
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, unusable(err)
	}
	f := &Folder{root: root, taken: map[crawl.ID]occupant{}, files: map[crawl.ID]string{}, pages: map[crawl.ID]crawl.ID{}}
	if err = root.MkdirAll(stateDir, 0o777); err == nil {
		err = f.survey()
	}
	if err == nil {
		f.Index, err = f.indexName()
	}
	if err != nil {
		return nil, errors.Join(unusable(err), root.Close())
	}
	return f, nil
}

func unusable(err error) error {
	return fault.New(fault.InvalidArgument, "%v", err).Then("Give --out a folder that can be written.").Because(err)
}

// Close frees the folder.
func (f *Folder) Close() error { return f.root.Close() }

// Adopt takes note of the file that an earlier run gave a page.
func (f *Folder) Adopt(id crawl.ID, r record.Record) {
	if r.OK && fs.ValidPath(r.File) && strings.HasSuffix(r.File, extension) {
		f.assign(id, r, r.File)
	}
}

func (f *Folder) assign(id crawl.ID, r record.Record, name string) {
	f.files[id] = name
	f.take(name)
	for _, url := range []string{r.FinalURL, r.URL} {
		if link := crawl.PageID(url); url != "" && link != id {
			f.pages[link] = id
		}
	}
}

// Place returns the name of a page's file. A page that has none yet is written at once, with its links as they are.
func (f *Folder) Place(id crawl.ID, r record.Record, pathOf func(url string) string) (string, error) {
	name, placed := f.files[id]
	if !r.OK || placed && f.isFor(name, r.URL) {
		return name, nil
	}
	name = f.nameFor(r.URL, pathOf(r.URL))
	f.assign(id, r, name)
	return name, f.write(name, fileOf(r, r.Text))
}

// Withdraw deletes the file of a page, and frees its name.
func (f *Folder) Withdraw(id crawl.ID, url string) error {
	name, placed := f.files[id]
	if delete(f.files, id); !placed {
		return nil
	}
	if content, err := f.root.ReadFile(name); err != nil || urlIn(content) != url {
		return nil // before a kill, the name went to another page
	}
	delete(f.taken, folded(name))
	return f.remove(name)
}

func fileOf(r record.Record, text string) []byte {
	// YAML reads Go's escapes alike.
	return []byte(opening(r.URL) + "title: " + strconv.Quote(strings.ToValidUTF8(r.Title, "\uFFFD")) + "\n---\n\n" + text + "\n")
}

func opening(url string) string { return "---\nurl: " + strconv.Quote(url) + "\n" }

// urlIn returns the page that a file was written for, or "".
func urlIn(content []byte) string {
	rest, found := bytes.CutPrefix(content, []byte("---"))
	rest, named := bytes.CutPrefix(bytes.TrimLeft(rest, "\r\n"), []byte("url: ")) // git may have changed the line ends
	quoted, _, _ := bytes.Cut(rest, []byte("\n"))
	url, err := strconv.Unquote(string(bytes.TrimSpace(quoted)))
	if !found || !named || err != nil {
		return ""
	}
	return url
}

// isFor reports whether a page may have that name: there is no such file, or it is the page's, or a power cut left it empty.
func (f *Folder) isFor(name, url string) bool {
	content, err := f.root.ReadFile(name)
	return errors.Is(err, fs.ErrNotExist) || err == nil && holds(content, url)
}

func holds(content []byte, url string) bool {
	return len(content) == 0 || crawl.PageID(urlIn(content)) == crawl.PageID(url)
}

// write goes through a draft. A file that a kill left empty would not say whose it is, and would keep its name from the page.
func (f *Folder) write(name string, content []byte) error {
	draft := fmt.Sprintf("%s/%x", drafts, crawl.Hash(name))
	if err := f.inFolderOf(draft, func() error { return f.root.WriteFile(draft, content, 0o666) }); err != nil {
		return err
	}
	return f.inFolderOf(name, func() error { return f.root.Rename(draft, name) })
}

// inFolderOf creates a file, and its folder only if that turns out to be missing.
func (f *Folder) inFolderOf(name string, create func() error) error {
	if err := create(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return create()
}

// remove deletes a page's file, and the folders that this leaves empty.
func (f *Folder) remove(name string) error {
	content, err := f.root.ReadFile(name)
	if err != nil || urlIn(content) == "" {
		return nil // there is no file of skiff's
	}
	if err := f.root.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "." && f.root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
