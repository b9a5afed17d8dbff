package folder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
)

const (
	// indexMark tells skiff's index from a person's.
	indexMark = "> Pages saved as Markdown by skiff."
	// batchSize is how many records are in memory at once.
	batchSize = 64
)

// indexName leaves alone an llms.txt that skiff did not write.
func (f *Folder) indexName() (string, error) {
	for _, name := range []string{"llms.txt", "llms-skiff.txt"} {
		content, err := f.root.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) || bytes.Contains(content, []byte(indexMark)) {
			return name, nil
		}
	}
	return "", errors.New("the folder has an llms.txt and an llms-skiff.txt that skiff did not write")
}

// Source has the records. It is read concurrently.
type Source interface {
	HasPage(crawl.ID) bool
	Read(crawl.ID) (record.Record, error)
	// OriginalOf returns the page that stands for a redirect or a copy.
	OriginalOf(crawl.ID) crawl.ID
}

// Finish brings the files in line with the records, now that it is known which links lead to one. It touches no file that is right.
func (f *Folder) Finish(source Source) error {
	for id, name := range f.files {
		if source.HasPage(id) {
			continue
		}
		if err := f.remove(name); err != nil {
			return err
		}
		delete(f.files, id)
	}
	fileAt := func(url string) string {
		id := crawl.PageID(url)
		return cmp.Or(f.files[id], f.files[f.pages[id]], f.files[source.OriginalOf(id)])
	}
	var index bytes.Buffer
	if err := f.writeAll(&index, source, fileAt); err != nil {
		return err
	}
	if saved, _ := f.root.ReadFile(f.Index); !bytes.Equal(saved, index.Bytes()) { // there may be none yet
		if err := f.write(f.Index, index.Bytes()); err != nil {
			return err
		}
	}
	return f.root.RemoveAll(drafts)
}

func (f *Folder) writeAll(index *bytes.Buffer, source Source, fileAt func(string) string) error {
	ids := slices.SortedFunc(maps.Keys(f.files), func(a, b crawl.ID) int { return byPlace(f.files[a], f.files[b]) })
	heading := func(title string) { fmt.Fprintf(index, "# %s\n\n%s\n\n## Pages\n\n", title, indexMark) }
	if len(ids) == 0 {
		heading("No pages")
	}
	for batch := range slices.Chunk(ids, batchSize) {
		titles := make([]string, len(batch))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, id := range batch {
			group.Go(func() error {
				r, err := source.Read(id)
				if titles[i] = inLinkText.Replace(cmp.Or(r.Title, r.URL)); err != nil {
					return err
				}
				return f.update(f.files[id], r, fileAt)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, id := range batch {
			if id == ids[0] {
				heading(titles[i])
			}
			fmt.Fprintf(index, "- [%s](%s)\n", titles[i], relative(f.Index, f.files[id], ""))
		}
	}
	return nil
}

var inLinkText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "*", `\*`, "_", `\_`, "\n", " ")

// byPlace sorts by name, with the index of each folder at its head.
func byPlace(a, b string) int {
	const index = "index" + extension
	return cmp.Or(strings.Compare(strings.TrimSuffix(a, index), strings.TrimSuffix(b, index)), strings.Compare(a, b))
}

func (f *Folder) update(name string, r record.Record, fileAt func(string) string) error {
	content := fileOf(r, relink(r.Text, func(url string) string {
		to, fragment := fileAt(url), ""
		if to == "" {
			return ""
		}
		if at := strings.IndexByte(url, '#'); at >= 0 && !strings.Contains(crawl.Clean(url), "#") {
			fragment = url[at:]
		}
		return relative(name, to, fragment)
	}))
	saved, err := f.root.ReadFile(name)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case bytes.Equal(saved, content) || !holds(saved, r.URL):
		return nil
	}
	return f.write(name, content)
}
