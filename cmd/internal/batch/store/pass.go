package store

import (
	"errors"
	"io/fs"
	"os"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
	"github.com/skiff/skiff/tools/crawl/spill"
)

// maxHops bounds a chain of redirects and copies, which a site that changes during a run can close into a loop.
const maxHops = 16

// A pass is one reading of the pages: their records and notes on disk, and an index of where each stands.
type pass struct {
	records *record.File
	notes   notes
	index   spill.Map[crawl.ID, entry]
	ids     []crawl.ID      // by the record's number
	redo    map[string]bool // kinds of page that lost their trust
	added   bool
}

type entry struct {
	Record int32 // its number plus 1
	OK     bool  // as the record says
	Note   line
	Holder crawl.ID // the page that it redirects to, or is a copy of
}

func newPass() *pass { return &pass{redo: map[string]bool{}} }

func (p *pass) openNotes(path string, idOf func(string) crawl.ID) error {
	if p.notes.path = path; len(p.ids) == 0 {
		_ = os.Remove(path) // they were of records that have been deleted
	}
	return p.notes.open(func(head noteHead, at line) { p.place(head, at, idOf) })
}

func (p *pass) place(head noteHead, at line, idOf func(string) crawl.ID) {
	if head.Redo != "" {
		p.redo[head.Redo] = true
		return
	}
	id := idOf(head.URL)
	e := p.index.Get(id)
	if e.Note, e.Holder = at, head.SameAs; head.LeadsTo != "" {
		e.Holder = idOf(head.LeadsTo)
	}
	p.index.Put(id, e)
}

// list notes the next record of the file.
func (p *pass) list(id crawl.ID, r record.Record, stays bool) {
	if p.ids = append(p.ids, id); stays {
		e := p.index.Get(id)
		e.Record, e.OK = int32(len(p.ids)), r.OK
		p.index.Put(id, e)
	}
}

func (p *pass) recordOf(id crawl.ID) (number int, found bool) {
	number = int(p.index.Get(id).Record) - 1
	return number, number >= 0
}

func (p *pass) drop(number int) {
	p.records.Drop(number)
	if e := p.index.Get(p.ids[number]); int(e.Record) == number+1 {
		e.Record, e.OK = 0, false
		p.index.Put(p.ids[number], e)
	}
}

// HasPage reports whether the record of a page holds it.
func (p *pass) HasPage(id crawl.ID) bool { return p.index.Get(id).OK }

// Read returns a page's own record, which has no URL if there is none.
func (p *pass) Read(id crawl.ID) (record.Record, error) {
	if number, found := p.recordOf(id); found {
		return p.records.Read(number)
	}
	return record.Record{}, nil
}

// OriginalOf follows redirects and copies to their end.
func (p *pass) OriginalOf(id crawl.ID) crawl.ID {
	for hops := 0; p.index.Get(id).Holder != 0 && hops < maxHops; hops++ {
		id = p.index.Get(id).Holder
	}
	return id
}

// recall returns what a visit of the address gave, as far as the pass knows it.
func (p *pass) recall(id crawl.ID) (Visit, error) {
	asked, err := p.notes.read(p.index.Get(id).Note)
	if err != nil {
		return Visit{}, err
	}
	r, err := p.Read(p.OriginalOf(id))
	switch {
	case err != nil:
		return Visit{}, err
	case asked.LeadsTo != "" && !r.OK:
		return Visit{Record: record.Record{FinalURL: asked.LeadsTo, Trace: asked.Trace}, Found: true, OnlyLeads: true}, nil
	case asked.LeadsTo != "":
		r.FinalURL = asked.LeadsTo
		asked, err = p.notes.read(p.index.Get(p.index.Get(id).Holder).Note)
	case asked.SameAs != 0:
		r.URL = asked.URL
	}
	if asked.Sum == sumOf(r) || asked.SameAs != 0 {
		r.Trace = asked.Trace
	}
	return Visit{Record: r, Found: r.OK || r.URL != "" && asked.SameAs == 0}, err
}

func (p *pass) closeNotes() error {
	p.index.Close()
	return p.notes.close()
}

// replace puts the pass in the place of an older one, and closes both. At no time do old notes stand beside new records.
func (p *pass) replace(old *pass) error {
	err := errors.Join(old.closeNotes(), p.closeNotes())
	if removal := os.Remove(old.notes.path); !errors.Is(removal, fs.ErrNotExist) {
		err = errors.Join(err, removal)
	}
	if err = errors.Join(err, old.records.Replace(p.records)); err != nil || p.notes.file == nil {
		return err
	}
	return os.Rename(p.notes.path, old.notes.path)
}
