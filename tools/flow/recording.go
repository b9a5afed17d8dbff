package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/recorder"
	"github.com/skiff/skiff/tools/flow/flowfile"
	"github.com/skiff/skiff/tools/flow/notebook"
)

const (
	// lastEventsLimit bounds the work on events that are still queued when a recording is stopped.
	lastEventsLimit = 5 * time.Second
	// longestShortcut is how many characters in a row count as keys. More may be a password that missed its field.
	longestShortcut = 3
)

// Recording folds what a person does into steps.
type Recording struct {
	Session string       // the saved session that it began in, if any
	Tell    func(string) // hears of each step as it is made, without its value

	entries []entry
	open    int                     // tabs; their ids start again when a session replaces the first
	opened  []int                   // all tabs so far
	targets map[string]place.Target // by element
	told    string
}

// entry is an event that has not been folded away.
type entry struct {
	recorder.Event
	double bool
	stray  bool // it stands for a run of characters outside any field
}

func (e entry) isCharacter() bool {
	return e.Kind == recorder.Press && (utf8.RuneCountInString(e.Key) == 1 || e.Key == "Space" || e.Key == "Backspace")
}

// Follow records until the last tab has closed or ctx ends, and returns the steps.
func (r *Recording) Follow(ctx context.Context, source *recorder.Recorder) *notebook.Notebook {
	// An event that has happened is made out even if the recording is stopped meanwhile.
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastEventsLimit, giveUp) })()

	for len(source.Events()) > 0 || ctx.Err() == nil && (len(r.opened) == 0 || r.open > 0) {
		select {
		case resolve := <-source.Events():
			r.Add(resolve(patient))
		case <-ctx.Done():
		}
	}
	notes := r.Notebook()
	if lost := source.Lost(); lost > 0 {
		notes.Skip(fmt.Sprintf("%d actions along the way, which came too fast", lost))
	}
	return notes
}

// Add takes the next event.
func (r *Recording) Add(event recorder.Event) {
	if r.targets == nil {
		r.targets = map[string]place.Target{}
	}
	if event.Target.Label != "" {
		r.targets[event.Element] = event.Target
	}
	event.Target = r.targets[event.Element]
	switch event.Kind {
	case "":
	case recorder.TabOpened:
		r.open, r.opened = r.open+1, append(r.opened, event.Tab)
	case recorder.TabClosed:
		r.open--
	case recorder.DoubleClick:
		if second, ok := r.takeBack(event, recorder.Click); ok {
			first, _ := r.takeBack(event, recorder.Click)
			if first.Kind == "" {
				first = second
			}
			r.keep(entry{Event: first.Event, double: true})
		}
	default:
		r.fold(event)
	}
}

func (r *Recording) fold(event recorder.Event) {
	if event.Supersedes {
		r.takeBack(event, recorder.Click, recorder.Press)
	}
	if event.Kind == recorder.Fill || event.Kind == recorder.Select {
		// The element is named as it was before the first key, which is how a replay meets it.
		if earlier, ok := r.takeBack(event, event.Kind); ok {
			event.Target = earlier.Target
		}
	}
	e, start := entry{Event: event}, len(r.entries)
	for e.isCharacter() && start > 0 && r.entries[start-1].isCharacter() {
		start--
	}
	if run := r.entries[start:]; len(run) > 0 && (run[0].stray || len(run) == longestShortcut) {
		r.entries, e.stray = r.entries[:start], true
	}
	r.keep(e)
}

// takeBack removes the last entry if it is of one of those kinds, and on event's element.
func (r *Recording) takeBack(event recorder.Event, kinds ...recorder.Kind) (last entry, ok bool) {
	at := len(r.entries) - 1
	if at < 0 || r.entries[at].Element != event.Element || !slices.Contains(kinds, r.entries[at].Kind) {
		return entry{}, false
	}
	last, r.entries = r.entries[at], r.entries[:at]
	return last, true
}

func (r *Recording) keep(e entry) {
	// One more than a notebook takes, so that it tells of the excess.
	if len(r.entries) > flowfile.MaxSteps {
		return
	}
	r.entries = append(r.entries, e)
	step, why := e.step()
	line := step.String()
	switch {
	case why != "":
		line = "not recorded: " + why
	case e.double:
		line = "(those two were one double click)"
	case e.isCharacter():
		line = "press a key"
	}
	if repeats := line == r.told && (e.stray || e.Kind == recorder.Fill || e.Kind == recorder.Select); !repeats && r.Tell != nil {
		r.Tell(line)
	}
	r.told = line
}

// step returns the step that repeats e, or else what a flow will lack.
func (e entry) step() (step flowfile.Step, lack string) {
	switch {
	case e.stray:
		return step, "text typed outside any field"
	case e.Kind == recorder.Drag:
		return step, "a drag from " + e.Target.Label
	case e.Kind == recorder.Upload:
		return step, "a choice of files, whose paths the browser does not tell"
	case e.Kind == recorder.Leave:
		return step, "an answer to the question whether to leave the page"
	case e.Element != "" && e.Target.Place == nil:
		return step, fmt.Sprintf("%s on %s, which has no name, row or test id of its own", e.Kind, cmp.Or(e.Target.Label, "an element"))
	}
	step = flowfile.Step{
		Action: flowfile.Action(e.Kind), Target: e.Target.Place, Key: e.Key, Value: e.Value, Values: e.Values,
		Double: e.double, Button: e.Button,
	}
	if len(e.Modifiers) > 0 {
		step.Modifiers = e.Modifiers
	}
	if e.Kind == recorder.Visit {
		step.URL = e.URL
	}
	if err := step.Validate(); err != nil {
		return step, fmt.Sprintf("%s, since %v", e.Kind, err)
	}
	return step, ""
}

// Notebook returns the steps so far.
func (r *Recording) Notebook() *notebook.Notebook {
	notes := notebook.New()
	notes.Restart(r.Session)
	used := map[int]bool{}
	for _, e := range r.entries {
		step, lack := e.step()
		if lack != "" {
			notes.Skip(lack)
			continue
		}
		where := notebook.Where{Tab: e.Tab, From: e.From}
		switch {
		case e.Kind == recorder.Accept || e.Kind == recorder.Dismiss:
			where.Tab = 0
		case e.Kind == recorder.Visit && len(used) > 0 && !used[e.Tab] && e.FromBlank():
			step.Action = flowfile.Open
		case e.Secret:
			// The password never left the page, so its field stands for it.
			step.Value, step.Secret = nil, notes.KeyFor(step.Target.Name, "\x00"+step.Target.String())
		}
		if len(used) > 0 {
			where.Open = r.opened
		}
		used[e.Tab] = true
		notes.Note(where, step)
	}
	return notes
}
