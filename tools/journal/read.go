package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// mostEvents bounds a limit or an offset.
const mostEvents = 100_000_000

// Scope narrows a read. An empty field lets all through, and letter case counts only in Session.
type Scope struct {
	Project string
	Session string // wins over Project
	Role    string
}

// Overview describes one file.
type Overview struct {
	ID, Agent, Project string
	Goal, Last         Event
}

// list returns the sessions' files by id.
func (s Store) list() (map[string]fs.DirEntry, error) {
	dir, err := s.path(sessionsDir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, s.explain(err)
	}
	files := map[string]fs.DirEntry{}
	for _, entry := range entries {
		switch id, ok := strings.CutSuffix(entry.Name(), fileSuffix); {
		case ok && isSessionID(id):
			files[id] = entry
		case ok:
			s.warn("Skipped %q: a session's name has only letters, digits, - and _.", entry.Name())
		}
	}
	return files, nil
}

func (s Store) skip(err error) {
	failure := fault.From(err)
	s.warn("Skipped a session: %s. %s", failure.Message, failure.Next)
}

// Sessions returns the sessions in scope, the one last written to first.
func (s Store) Sessions(scope Scope) ([]Overview, error) {
	if scope.Session != "" {
		session, err := s.describe(scope.Session)
		if err != nil {
			return nil, err
		}
		return []Overview{session}, nil
	}
	files, err := s.list()
	var sessions []Overview
	for id := range files {
		switch session, err := s.describe(id); {
		case err != nil:
			s.skip(err)
		case scope.Project == "" || nameKey(session.Project) == nameKey(scope.Project):
			sessions = append(sessions, session)
		}
	}
	slices.SortFunc(sessions, func(a, b Overview) int { return newestFirst(a.Last, b.Last) })
	return sessions, err
}

// Latest returns the id of the session last written to, in project unless that is empty.
func (s Store) Latest(project string) (string, error) {
	sessions, err := s.Sessions(Scope{Project: project})
	if len(sessions) == 0 {
		return "", cmp.Or(err, errNoSession(project))
	}
	return sessions[0].ID, err
}

// Projects returns the projects' names, the one last written to first.
func (s Store) Projects() (names []string, err error) {
	sessions, err := s.Sessions(Scope{})
	seen := map[string]bool{}
	for _, session := range sessions {
		if key := nameKey(session.Project); !seen[key] {
			seen[key], names = true, append(names, session.Project)
		}
	}
	return names, err
}

// nameKey is the form in which projects and roles are compared.
func nameKey(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (s Store) describe(id string) (Overview, error) {
	f, err := s.open(id, os.O_RDONLY)
	if err != nil {
		return Overview{}, err
	}
	defer f.Close()
	last, err := f.last()
	return Overview{id, f.header.Agent, f.header.Project, f.header.Event, last}, s.explain(err)
}

func (s Store) backward(session, needle string, visit func(Event) bool) error {
	f, err := s.open(session, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer s.closeAndReport(f)
	return s.explain(f.backward(needle, visit))
}

// Get returns the event whose id is SESSION#SEQ.
func (s Store) Get(id string) (Event, error) {
	session, seq, err := parseID(id)
	if err != nil {
		return Event{}, err
	}
	var found *Event
	err = s.backward(session, strconv.Itoa(seq), func(event Event) bool {
		if event.Seq == seq {
			found = &event
		}
		return found == nil
	})
	switch {
	case err != nil:
		return Event{}, err
	case found == nil:
		return Event{}, fault.New(fault.NotFound, "the session %s has no event %d", session, seq).
			Then("Its timeline shows the events that it has.")
	}
	return *found, nil
}

// Timeline returns the last limit events in scope, oldest first, and whether there
// are earlier ones. If before is an event's id, they are those that precede it.
func (s Store) Timeline(scope Scope, before string, limit int) (events []Event, more bool, err error) {
	var end Event
	if before != "" {
		if end, err = s.Get(before); err != nil {
			return nil, false, err
		}
	}
	sessions, err := s.Sessions(scope)
	if err != nil {
		return nil, false, err
	}
	limit = min(max(limit, 1), mostEvents)
	events, err = s.newest(sessions, limit+1, "", func(e Event) bool {
		return e.Text != "" && (scope.Role == "" || nameKey(e.Role) == nameKey(scope.Role)) && (before == "" || newestFirst(end, e) < 0)
	})
	more, events = len(events) > limit, events[:min(limit, len(events))]
	slices.Reverse(events)
	return events, more, err
}

// newest returns up to n wanted events, newest first. Each has needle in its line.
func (s Store) newest(sessions []Overview, n int, needle string, wanted func(Event) bool) ([]Event, error) {
	var events []Event
	tooOld := func(event Event) bool { return len(events) == n && newestFirst(events[n-1], event) < 0 }
	for _, session := range sessions {
		if tooOld(session.Last) {
			break
		}
		var own []Event
		err := s.backward(session.ID, needle, func(event Event) bool {
			if tooOld(event) {
				return false
			}
			if wanted(event) {
				own = append(own, event)
			}
			return len(own) < n
		})
		if err != nil {
			return nil, err
		}
		events = append(events, own...)
		if len(events) >= n {
			slices.SortFunc(events, newestFirst)
			events = events[:n]
		}
	}
	slices.SortFunc(events, newestFirst)
	return events, nil
}
