package store

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
)

// Visit is what an address gave when it was last asked for. Its record has a trace if the notes have one.
type Visit struct {
	record.Record
	Found bool
	// OnlyLeads says that no more is known than the FinalURL, and perhaps its version.
	OnlyLeads bool
	// Redo says that the page was read by HTTP on a trust that its kind has lost.
	Redo bool
}

// Saved returns the visit of an address in this run, or in the one that it continues.
func (s *Store) Saved(url string) (Visit, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	v, err := s.now.recall(s.ID(url))
	v.Redo = s.now.redo[v.Trace.Kind]
	return v, err
}

// Has reports whether an address has a record of its own.
func (s *Store) Has(url string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, found := s.now.recordOf(s.ID(url))
	return found
}

// Distrusted returns how many kinds of page have lost their trust.
func (s *Store) Distrusted() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.now.redo)
}

// Distrusts reports whether a kind of page has lost its trust.
func (s *Store) Distrusts(kind string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.now.redo[kind]
}

// Distrust marks the pages of a kind, those still to come included, to be fetched again.
func (s *Store) Distrust(kind string) error {
	return s.change(func() error {
		if s.now.redo[kind] {
			return nil
		}
		return s.addNote(note{noteHead: noteHead{Redo: kind}})
	})
}

// Put saves a record in the place of any that its page has.
func (s *Store) Put(r record.Record) error {
	return s.change(func() error {
		if err := s.noteOf(r, 0); err != nil {
			return err
		}
		earlier, found := s.now.recordOf(s.ID(r.URL))
		if err := s.add(r); err != nil || !found {
			return err
		}
		return s.drop(s.now, earlier)
	})
}

// Append saves a record beside any that its URL has.
func (s *Store) Append(r record.Record) error { return s.change(func() error { return s.add(r) }) }

// Forget drops the record of an address.
func (s *Store) Forget(url string) error {
	return s.change(func() error { return s.forget(s.ID(url)) })
}

// PutCopy notes that a page repeats another, and has no record of its own.
func (s *Store) PutCopy(r record.Record, original crawl.ID) error {
	return s.change(func() error { return cmp.Or(s.noteOf(r, original), s.forget(s.ID(r.URL))) })
}

// MakeCopy is PutCopy for a page that has been saved.
func (s *Store) MakeCopy(id, original crawl.ID) error {
	return s.change(func() error {
		n, err := s.now.notes.read(s.now.index.Get(id).Note)
		if err == nil && n.URL != "" && n.SameAs == 0 {
			n.SameAs = original
			err = s.addNote(n)
		}
		return cmp.Or(err, s.forget(id))
	})
}

// PutRedirect notes that an address leads to another, whose page has that version.
func (s *Store) PutRedirect(from, to, version string) error {
	return s.change(func() error {
		n := note{noteHead: noteHead{URL: from, LeadsTo: to}, Trace: record.Trace{Version: version}}
		return cmp.Or(s.addNote(n), s.forget(s.ID(from)))
	})
}

// Records yields the records of the run, for use once it has ended.
func (s *Store) Records() iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		for number := range s.now.records.Len() {
			if s.now.records.Has(number) && !yield(s.now.records.Read(number)) {
				return
			}
		}
	}
}

// change runs a write, unless one has failed.
func (s *Store) change(write func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken == nil {
		if err := cmp.Or(write(), s.indexFailure()); err != nil {
			s.broken = fmt.Errorf("the records cannot be written: %w", err)
		}
	}
	return s.broken
}

func (s *Store) forget(id crawl.ID) error {
	number, found := s.now.recordOf(id)
	if !found {
		return nil
	}
	if s.folder != nil && (s.before == nil || !s.before.HasPage(id)) { // an earlier page keeps its file until the refresh is whole
		r, err := s.now.records.Read(number)
		if err = cmp.Or(err, s.folder.Withdraw(id, r.URL)); err != nil {
			return err
		}
	}
	return s.drop(s.now, number)
}

// noteOf writes no note that would say nothing, unless it has one to overrule.
func (s *Store) noteOf(r record.Record, original crawl.ID) error {
	trace := r.Trace
	trace.NotModified, trace.Redo = false, ""
	if trace.Links == nil && trace.Version == "" && trace.Kind == "" && s.now.index.Get(s.ID(r.URL)).Note == (line{}) {
		return nil
	}
	return s.addNote(note{noteHead{URL: r.URL, SameAs: original}, sumOf(r), trace})
}

func (s *Store) addNote(n note) error {
	at, err := s.now.notes.add(n)
	if err == nil {
		s.now.place(n.noteHead, at, s.ID)
	}
	return err
}

// add writes the record of a page that the run has asked for.
func (s *Store) add(r record.Record) (err error) {
	r.Options, r.Trace, r.Change, r.File = s.Options, record.Trace{}, "", ""
	if s.Refresh {
		if r, err = s.compare(r); err != nil {
			return err
		}
	}
	if s.folder != nil {
		if r.File, err = s.folder.Place(s.ID(r.URL), r, s.PathOf); err != nil {
			return err
		}
	}
	if err := s.write(r); err != nil {
		return err
	}
	s.Count(r, 1)
	return nil
}

func (s *Store) write(r record.Record) error {
	if err := s.now.records.Add(r); err != nil {
		return err
	}
	s.now.added = true
	s.now.list(s.ID(r.URL), r, true)
	return nil
}
