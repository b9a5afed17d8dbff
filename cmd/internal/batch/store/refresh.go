package store

import (
	"cmp"
	"iter"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/tools/crawl"
)

// Earlier returns the visit of an address in the run that is being refreshed.
func (s *Store) Earlier(url string) (Visit, error) {
	if s.before == nil {
		return Visit{}, nil
	}
	v, err := s.before.recall(s.ID(url)) // which no run changes
	v.Redo = s.before.redo[v.Trace.Kind]
	return v, err
}

// Refreshed returns what a page is after an answer to a refresh. One that did not come stays as it was.
func (v Visit) Refreshed(got record.Record) record.Record {
	kept := v.Record
	walled := crawl.IsWall(got.Health) && !crawl.IsWall(v.Health)
	switch {
	case got.Trace.NotModified:
		kept.Error, kept.Via, kept.FinalURL = nil, got.Via, got.FinalURL
		kept.Trace.Version = cmp.Or(got.Trace.Version, kept.Trace.Version)
	case !v.OK || got.Gone() || got.OK && !walled:
		return got
	case got.Error != nil:
		kept.Error = keptSince(got.Error)
	default:
		kept.Error = keptSince(fault.New(fault.Navigation, "the page's health is now %s", got.Health).Then("Open it in a browser to see why."))
	}
	kept.URL = got.URL
	return kept
}

func keptSince(cause *fault.Error) *fault.Error {
	return fault.New(cause.Code, "kept from an earlier run, since %s", cause.Message).Then("%s", cause.Next)
}

// compare says in r how it differs from the earlier record of its page.
func (s *Store) compare(r record.Record) (_ record.Record, err error) {
	var earlier record.Record
	if s.before != nil {
		earlier, err = s.before.Read(s.ID(r.URL))
	}
	switch {
	case earlier.OK && !r.OK:
		r.Change, r.Title, r.Text, r.Records, r.Citation = record.Removed, earlier.Title, "", nil, nil
	case !earlier.OK && r.OK:
		r.Change = record.Added
	case r.OK && !s.now.records.Alike(earlier, r):
		r.Change = record.Changed
	default:
		r.Change = record.Same
	}
	return r, err
}

// Unasked yields the earlier pages that the refresh has not come to.
func (s *Store) Unasked() iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		for r, err := range s.unrecorded() {
			if (err != nil || r.OK && s.now.index.Get(s.ID(r.URL)).Holder == 0) && !yield(r, err) {
				return
			}
		}
	}
}

// unrecorded yields the earlier records of pages that have none now.
func (s *Store) unrecorded() iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		if s.before == nil {
			return
		}
		for number, id := range s.before.ids {
			latest, _ := s.before.recordOf(id)
			if _, found := s.now.recordOf(id); !found && latest == number && !yield(s.before.records.Read(number)) {
				return
			}
		}
	}
}

// carryOver completes a refresh. A page that has become a redirect or a copy is removed. One that was not asked for stays.
func (s *Store) carryOver() error {
	replaced := s.replaced()
	for r, err := range s.unrecorded() {
		switch {
		case err != nil:
		case r.OK && replaced[s.ID(r.URL)]:
			r.Change, r.Error = record.Same, keptSince(errReplaced)
			s.Count(r, 1)
			err = s.carry(r)
		case r.OK && s.now.index.Get(s.ID(r.URL)).Holder != 0:
			err = s.removeMerged(r)
		case r.OK || r.Change != record.Removed && !s.Covers(r.URL):
			r.Change = ""
			err = s.carry(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fewestReplaced is how many pages must lead to one, before that looks like more than a merger.
const fewestReplaced = 4

var errReplaced = fault.New(fault.Navigation, "most of the site now leads to one page").
	Then("Refresh again once the site is back. If it has moved, crawl its new address into another --out.")

// replaced returns the earlier pages that now lead to one and the same page, if most do, as during maintenance.
func (s *Store) replaced() map[crawl.ID]bool {
	pages, byTarget := 0, map[crawl.ID][]crawl.ID{}
	for number, id := range s.before.ids {
		if earlier := s.before.index.Get(id); !earlier.OK || int(earlier.Record) != number+1 {
			continue
		}
		pages++
		if target := s.now.OriginalOf(id); target != id {
			byTarget[target] = append(byTarget[target], id)
		}
	}
	replaced := map[crawl.ID]bool{}
	for _, ids := range byTarget {
		if len(ids) < fewestReplaced || len(ids) <= pages/2 {
			continue
		}
		for _, id := range ids {
			replaced[id] = true
		}
	}
	return replaced
}

func (s *Store) removeMerged(r record.Record) error {
	id := s.ID(r.URL)
	n, err := s.now.notes.read(s.now.index.Get(id).Note)
	if err != nil {
		return err
	}
	original, err := s.now.Read(s.now.OriginalOf(id))
	if err != nil {
		return err
	}
	return s.add(record.Record{URL: r.URL, FinalURL: cmp.Or(original.URL, n.LeadsTo), Via: original.Via})
}

func (s *Store) carry(r record.Record) error {
	n, err := s.before.notes.read(s.before.index.Get(s.ID(r.URL)).Note)
	if err == nil && n.URL != "" {
		err = s.addNote(n)
	}
	return cmp.Or(err, s.write(r))
}
