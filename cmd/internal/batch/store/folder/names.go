package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/crawl"
)

const (
	extension = ".md"
	// These leave room, within the 260 characters of a path on Windows, for the folder's own.
	maxSegmentBytes = 100
	maxNameBytes    = 180
)

// An occupant is what has a name in the folder.
type occupant uint8

const (
	nothing occupant = iota
	aFile            // or a link, which is never written through
	aFolder
)

// folded returns one ID for the names that any common disk takes for the same.
func folded(name string) crawl.ID {
	return crawl.Hash(strings.ToLower(strings.ToUpper(norm.NFD.String(name))))
}

func (f *Folder) survey() error {
	return fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case !entry.IsDir() || err != nil:
			f.taken[folded(name)] = aFile
		case strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir // no page's name starts so
		default:
			f.taken[folded(name)] = aFolder
		}
		return nil
	})
}

func (f *Folder) take(name string) {
	f.taken[folded(name)] = aFile
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		f.taken[folded(dir)] = aFolder
	}
}

func (f *Folder) isFree(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if f.taken[folded(dir)] == aFile {
			return false
		}
	}
	return f.taken[folded(name)] == nothing
}

// nameFor returns a free name, unless the page has a file that no record knows of, as after a kill.
func (f *Folder) nameFor(url, pagePath string) string {
	plain, mark := stemOf(pagePath), fmt.Sprintf("-%08x", uint32(crawl.Hash(url)))
	flat := shorten(path.Base(plain)) + mark
	stems := []string{plain, plain + mark, flat}
	if len(plain) > maxNameBytes {
		stems = []string{flat}
	}
	for n := 0; ; n++ {
		name := fmt.Sprint(flat, "-", n, extension)
		if n < len(stems) {
			name = stems[n] + extension
		}
		if f.isFree(name) {
			return name
		}
		if content, err := f.root.ReadFile(name); err == nil && urlIn(content) == url {
			return name
		}
	}
}

// stemOf turns a page's path into a file's, less the extension.
func stemOf(pagePath string) string {
	pagePath, query := cutAtQuery(pagePath)
	segments := strings.Split(pagePath, "/")
	last := cmp.Or(segments[len(segments)-1], "index")
	if ending := path.Ext(last); slices.Contains([]string{".html", ".htm", extension}, ending) {
		last = strings.TrimSuffix(last, ending)
	}
	segments[len(segments)-1] = last + query
	for i, segment := range segments {
		segments[i] = security.SafeName(shorten(segment))
		if i < len(segments)-1 && slices.Contains([]string{extension, ".txt"}, strings.ToLower(path.Ext(segments[i]))) {
			segments[i] += "_" // or the folder would take the name of a page or of the index
		}
	}
	return strings.Join(segments, "/")
}

var queryMarks = strings.NewReplacer("?", "_", "#/", "_", "#", "_", "&", "_", "/", "_", "=", "-")

func cutAtQuery(pagePath string) (before, query string) {
	if at := strings.IndexAny(pagePath, "?#"); at >= 0 {
		return pagePath[:at], queryMarks.Replace(pagePath[at:])
	}
	return pagePath, ""
}

func shorten(segment string) string {
	return strings.ToValidUTF8(segment[:min(len(segment), maxSegmentBytes)], "")
}
