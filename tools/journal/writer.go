package journal

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/tools/call"
)

const (
	// tabsPatience and logPatience bound how long the journal may hold up a reply.
	tabsPatience = 2 * time.Second
	logPatience  = 10 * time.Second

	mostNotedTabs   = 100
	longestCallNote = 4000
)

// writer holds one client's place in the journal.
type writer struct {
	redactor Redactor

	mu               sync.Mutex
	project, session string
	tabs             []Tab // as last written to that session
}

func writerOf(env *call.Env) *writer {
	return call.Kept(env, func() *writer {
		return &writer{project: env.Settings.Project, session: env.Settings.JournalSession}
	})
}

func (w *writer) currentProject() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.project
}

func (w *writer) start(store Store, agent, project, goal string) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	project = cmp.Or(project, w.project)
	session, err := store.Start(agent, project, goal)
	if err == nil {
		w.project, w.session, w.tabs = project, session, nil
	}
	return session, err
}

func (w *writer) mask(env *call.Env, text string) string { return w.redactor.Text(env.Mask(text)) }

// write masks an event and appends it, with the tabs if they have changed. If session
// is empty it takes the client's own, which the first such event starts.
func (w *writer) write(ctx context.Context, env *call.Env, session string, event Event) (_ Event, err error) {
	event.Text = w.mask(env, event.Text)
	for i, step := range event.Next {
		event.Next[i] = w.mask(env, step)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	store := journalOf(env)
	if session == "" && w.session == "" {
		if w.session, err = store.Start("skiff", w.project, ""); err != nil {
			return event, err
		}
	}
	session = cmp.Or(session, w.session)
	if tabs := w.openTabs(ctx, env); event.Role == RoleCheckpoint || !slices.Equal(tabs, w.tabs) {
		event.Tabs = tabs
	}
	event, err = store.Append(ctx, session, event)
	if event.Tabs != nil && err == nil && session == w.session {
		w.tabs = event.Tabs
	}
	return event, err
}

// openTabs returns nil if that is not known. It starts no browser.
func (w *writer) openTabs(ctx context.Context, env *call.Env) []Tab {
	if env.Browser.Running() == nil {
		return w.tabs[:0:0] // those that it had are closed
	}
	ctx, cancel := context.WithTimeout(ctx, tabsPatience)
	defer cancel()
	all, err := env.Browser.Tabs(ctx)
	if err != nil {
		return nil
	}
	tabs := []Tab{}
	for _, tab := range all {
		if !tab.Closed && (len(tabs) < mostNotedTabs || tab.Active) {
			tabs = append(tabs, Tab{
				URL:   budget.Label(w.mask(env, tab.URL), call.LongestURL),
				Title: budget.Label(w.mask(env, tab.Title), call.LongestTitle), Active: tab.Active,
			})
		}
	}
	return tabs
}

// LogCalls returns an observer that logs each client's calls to a session of its own.
// A call that cannot be logged still has its reply, and the reason goes to log.
func LogCalls(log *slog.Logger) call.Observer {
	return func(r call.Record) {
		if strings.HasPrefix(r.Tool, Toolset+"_") {
			return
		}
		w := writerOf(r.Env)
		args, hid := w.redactor.Arguments(r.Tool, r.Args)
		if r.Nested {
			return // the redactor has learnt what was entered
		}
		ctx, cancel := context.WithTimeout(context.Background(), logPatience)
		defer cancel()
		if _, err := w.write(ctx, r.Env, "", Event{Role: RoleTool, Text: callNote(r, args, hid)}); err != nil {
			log.Warn("the call is not in the journal", "tool", r.Tool, "error", err)
		}
	}
}

func callNote(r call.Record, args string, hid bool) string {
	outcome := "ok"
	switch failure := r.Reply.Err; {
	case failure != nil && hid: // its message may repeat what was hidden
		outcome = string(failure.Code)
	case failure != nil:
		outcome = fmt.Sprintf("%s: %s", failure.Code, failure.Message)
	}
	asked := strings.TrimSpace(r.Tool + " " + args)
	return budget.Label(asked, longestCallNote) + " -> " + budget.Label(outcome, longestCallNote)
}
