// Package store is what a run has saved: its records, the notes by which a later run continues or
// refreshes them, and the folder of Markdown that they may be written to.
package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/store/folder"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/crawl"
)

// Config says where a run saves, and what it is about.
type Config struct {
	Path    string // a file or a folder
	Options record.Options
	Refresh bool

	// ID gives the spellings of an address that are one page to the run.
	ID func(url string) crawl.ID
	// Covers says whether the run is about a URL. The records of others stay as they are.
	Covers func(url string) bool
	// Count hears of each covered record that comes (1) or goes (-1).
	Count func(r record.Record, change int)
	// PathOf gives what a page's file in a folder is named after.
	PathOf func(url string) string
}

// Store is safe for concurrent use.
type Store struct {
	Config

	mu     sync.RWMutex
	now    *pass
	before *pass          // what is being refreshed, or nil
	folder *folder.Folder // or nil
	broken error          // a failed write, after which a line may be torn
}

// IsFolder reports whether an output path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return strings.HasSuffix(filepath.ToSlash(path), "/") || err == nil && info.IsDir()
}

// Open takes the output for this run. A refresh is written to a draft, which replaces the
// records once it is whole, and which any later run continues if it is not.
func Open(config Config) (_ *Store, err error) {
	s := &Store{Config: config}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	path := config.Path
	if IsFolder(path) {
		if s.folder, err = folder.Open(path); err != nil {
			return nil, err
		}
		path = filepath.Join(path, folder.Records)
	}
	hidden := hiddenBeside(path)
	draft := hidden + ".refresh"
	open := func(keep record.Keep) (*record.File, error) { return record.Open(path, s.Options, keep) }
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		_ = os.Remove(draft) // it was the draft of records that have been deleted
	} else if _, err := os.Stat(draft); err == nil || s.Refresh {
		return s, s.openRefresh(open, hidden, draft)
	}
	s.now, err = s.openPass(hidden+notesSuffix, true, open)
	return s, err
}

// hiddenBeside returns how the names of the files that go with an output start.
func hiddenBeside(path string) string {
	path, _ = filepath.Abs(path) // on an error, the file cannot be opened
	path = security.ResolveLinks(path)
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
}

// An opener opens a file of records.
type opener func(record.Keep) (*record.File, error)

func (s *Store) openRefresh(open opener, hidden, draft string) (err error) {
	s.Refresh = true
	if s.before, err = s.openPass(hidden+notesSuffix, false, open); err != nil {
		return err
	}
	openDraft := func(keep record.Keep) (*record.File, error) { return s.before.records.Draft(draft, keep) }
	s.now, err = s.openPass(draft+notesSuffix, true, openDraft)
	return err
}

// openPass reads the records that open finds. Of two for one page, which a kill can leave, the later counts.
func (s *Store) openPass(notesPath string, counts bool, open opener) (*pass, error) {
	p := newPass()
	var repeated []int
	file, err := open(func(r record.Record) (bool, error) {
		stays, err := s.keeps(r)
		id, covered := s.ID(r.URL), s.Covers(r.URL)
		if earlier, found := p.recordOf(id); found && stays && covered {
			repeated = append(repeated, earlier)
		}
		p.list(id, r, stays)
		if stays && covered && counts {
			s.Count(r, 1)
		}
		if stays && s.folder != nil {
			s.folder.Adopt(id, r)
		}
		return stays, err
	})
	if err != nil {
		return nil, err
	}
	p.records = file
	for _, number := range repeated {
		if counts {
			err = cmp.Or(err, s.drop(p, number))
		}
	}
	return p, cmp.Or(err, p.openNotes(notesPath, s.ID), p.index.Err())
}

// keeps implements record.Keep. A record that does not stay is made again.
func (s *Store) keeps(r record.Record) (bool, error) {
	made := s.Options.Made(r)
	switch {
	case !s.Covers(r.URL):
		return true, nil
	case r.OK && !made:
		return true, fault.New(fault.InvalidArgument, "%s already has %.100s, fetched with %s",
			s.Path, r.URL, cmp.Or(r.Options.String(), "other options")).
			Then("It is unchanged. Choose another --out, or delete it to fetch everything anew.")
	}
	return r.Settled() && (made || r.Options == (record.Options{})), nil
}

func (s *Store) drop(p *pass, number int) error {
	r, err := p.records.Read(number)
	if err == nil && s.Covers(r.URL) {
		s.Count(r, -1)
	}
	p.drop(number)
	return err
}

// Close ends the run. If it is whole, a refresh takes effect.
func (s *Store) Close(whole bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	whole = whole && s.broken == nil
	if whole && s.before != nil {
		err = cmp.Or(s.carryOver(), s.indexFailure())
	}
	if err == nil && s.broken == nil && (whole || s.now.added) {
		err = s.now.records.Compact()
	}
	if err == nil && whole && s.folder != nil {
		err = cmp.Or(s.folder.Finish(s.now), s.indexFailure())
	}
	if err == nil && whole && s.before != nil {
		err = s.now.replace(s.before)
		s.now, s.before = nil, nil
	}
	return errors.Join(err, s.close())
}

// indexFailure says why an index cannot be relied on.
func (s *Store) indexFailure() error {
	if s.before == nil {
		return s.now.index.Err()
	}
	return cmp.Or(s.now.index.Err(), s.before.index.Err())
}

func (s *Store) close() (err error) {
	for _, p := range []*pass{s.now, s.before} {
		if p != nil {
			err = errors.Join(err, p.records.Close(), p.closeNotes())
		}
	}
	if s.folder != nil {
		err = errors.Join(err, s.folder.Close())
	}
	return err
}

// Index returns the name of the index in a folder, or "".
func (s *Store) Index() string {
	if s.folder == nil {
		return ""
	}
	return s.folder.Index
}
