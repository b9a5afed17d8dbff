package store

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/crawl"
)

const (
	notesSuffix  = ".notes"
	notesVersion = 1
)

// A note is what a run knows of an address beside its record. Without it, a page is only fetched again.
type note struct {
	noteHead
	Sum   uint32       `json:"sum,omitzero"` // of the record that it goes with
	Trace record.Trace `json:"trace,omitzero"`
}

type noteHead struct {
	Version int      `json:"skiff"`
	URL     string   `json:"url,omitempty"`
	LeadsTo string   `json:"leadsTo,omitempty"`      // where it redirects
	SameAs  crawl.ID `json:"sameAs,omitzero,string"` // the page that it is a copy of
	Redo    string   `json:"redo,omitempty"`         // a kind of page that lost its trust
}

func sumOf(r record.Record) uint32 { return crc32.ChecksumIEEE([]byte(r.Title + r.Text)) }

// notes is a file with a note on each line, which only grows. It is created with the first.
type notes struct {
	path string
	file *os.File
	end  int64
}

// A line is where a note stands. The zero value is none.
type line struct{ Start, End int64 }

// open passes each note to found, and cuts the file off at the first line that is none.
func (n *notes) open(found func(noteHead, line)) (err error) {
	if n.file, err = os.OpenFile(n.path, os.O_RDWR, 0); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for lines := bufio.NewReader(n.file); ; {
		text, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		var head noteHead
		if err != nil || json.Unmarshal(text, &head) != nil || head.Version != notesVersion {
			return n.file.Truncate(n.end)
		}
		found(head, n.advance(len(text)))
	}
}

func (n *notes) advance(size int) line {
	n.end += int64(size)
	return line{n.end - int64(size), n.end}
}

// add leaves the origin off the links that share it, which is most of their size.
func (n *notes) add(added note) (_ line, err error) {
	if n.file == nil {
		if n.file, err = os.OpenFile(n.path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
			return line{}, err
		}
	}
	added.Version = notesVersion
	if links, root := added.Trace.Links, rootOf(added.URL); len(links) > 0 {
		added.Trace.Links = make([]string, len(links))
		for i, link := range links {
			if added.Trace.Links[i] = link; strings.HasPrefix(link, root) {
				added.Trace.Links[i] = link[len(root)-1:]
			}
		}
	}
	text, err := json.Marshal(added, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = n.file.WriteAt(append(text, '\n'), n.end)
	}
	return n.advance(len(text) + 1), err
}

func (n *notes) read(at line) (found note, err error) {
	if at == (line{}) {
		return found, nil
	}
	text := make([]byte, at.End-at.Start)
	if _, err = n.file.ReadAt(text, at.Start); err == nil {
		err = json.Unmarshal(text, &found)
	}
	origin := strings.TrimSuffix(rootOf(found.URL), "/")
	for i, link := range found.Trace.Links {
		if strings.HasPrefix(link, "/") {
			found.Trace.Links[i] = origin + link
		}
	}
	return found, err
}

func rootOf(url string) string {
	origin, _, _ := security.SplitURL(url) // no link starts with the root of what is no address
	return origin.String() + "/"
}

func (n *notes) close() error {
	if n.file == nil {
		return nil
	}
	return n.file.Close()
}
