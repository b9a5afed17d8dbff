package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// DefaultProject is the project of a session that names none.
const DefaultProject = "default"

// Start begins a session, and returns its id.
func (s Store) Start(agent, project, goal string) (string, error) {
	project = cmp.Or(strings.TrimSpace(project), DefaultProject)
	first := header{formatVersion, strings.TrimSpace(agent), project, Event{Time: now(), Role: RoleGoal, Text: goal}}
	if len(first.Agent) > maxName || len(first.Project) > maxName {
		return "", fault.New(fault.InvalidArgument, "the name of an agent or project has at most %d bytes", maxName).Then("Use a shorter one.")
	}
	if err := cmp.Or(first.check(), s.Init()); err != nil {
		return "", err
	}
	line, err := encode(first)
	if err != nil {
		return "", err
	}
	id := first.Time.Format("060102-") + strings.ToLower(rand.Text()[:10]) // 50 bits a day need no check for a twin
	if err := security.WriteOwn(filepath.Join(s.Dir(), sessionsDir, id+fileSuffix), line); err != nil {
		return "", s.explain(err)
	}
	return id, s.explain(s.syncDirs())
}

// Append gives an event the session's next number and the time, and returns it once it is durable.
func (s Store) Append(ctx context.Context, session string, event Event) (Event, error) {
	event.Role = strings.ToLower(strings.TrimSpace(event.Role))
	if err := event.check(); err != nil {
		return Event{}, err
	}
	if strings.TrimSpace(event.Text) == "" {
		return Event{}, fault.New(fault.InvalidArgument, "the text is empty").Then("Say what should be remembered.")
	}
	f, err := s.open(session, os.O_RDWR|os.O_APPEND)
	if err != nil {
		return Event{}, err
	}
	defer f.Close()
	unlock, err := s.lock(ctx, strings.ToLower(session)+fileSuffix)
	if err != nil {
		return Event{}, err
	}
	defer unlock()
	event, err = f.append(event)
	return event, s.explain(err)
}

func (f *file) append(event Event) (Event, error) {
	if err := f.measure(); err != nil { // others wrote while this one waited for the lock
		return Event{}, err
	}
	last, err := f.last()
	if err != nil {
		return Event{}, err
	}
	event.Session, event.Seq, event.Time = last.Session, last.Seq+1, now()
	if event.Time.Before(last.Time) {
		event.Time = last.Time
	}
	line, err := encode(event)
	if err != nil {
		return Event{}, err
	}
	return event, f.add(line)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
