// Package journal keeps a record of work that outlasts a chat. Each session is
// one append-only file of JSON lines, and those files are the only truth: the
// search index beside them holds no text, and is rebuilt whenever it is in doubt.
package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// The roles that have a meaning of their own. Any other word will do for the rest.
const (
	RoleGoal       = "goal" // event 0 of each session
	RoleCheckpoint = "checkpoint"
	RoleTool       = "tool"
)

const (
	// MaxText bounds the text of one event, with its next steps and tabs.
	MaxText  = 1 << 20
	maxName  = 100
	maxItems = 1024 // next steps and tabs
)

// Event is one line of a session's file.
type Event struct {
	Session string    `json:"-"`
	Seq     int       `json:"seq"`
	Time    time.Time `json:"time"`
	Role    string    `json:"role"`
	Text    string    `json:"text"` // a checkpoint's summary
	Status  string    `json:"status,omitempty"`
	Next    []string  `json:"next,omitempty"`
	Tabs    []Tab     `json:"tabs,omitzero"` // nil if not noted, and empty if none was open
}

// Tab is a page that was open.
type Tab struct {
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"`
	Active bool   `json:"active,omitempty"`
}

// Checkpoint returns the event that says where the work stands.
func Checkpoint(summary, status string, next []string) Event {
	return Event{Role: RoleCheckpoint, Text: summary, Status: cmp.Or(status, "in-progress"), Next: next}
}

// ID returns SESSION#SEQ.
func (e Event) ID() string { return e.Session + "#" + strconv.Itoa(e.Seq) }

// content returns all of the event that a search looks through.
func (e Event) content() string { return strings.Join(slices.Concat([]string{e.Text}, e.Next), "\n") }

func (e Event) check() error {
	size := len(e.content())
	for _, tab := range e.Tabs {
		size += len(tab.URL) + len(tab.Title)
	}
	switch {
	case size > MaxText || len(e.Next)+len(e.Tabs) > maxItems:
		return fault.New(fault.InvalidArgument, "an event holds at most %d MiB and %d steps", MaxText>>20, maxItems).
			Then("Save the text in a file, and note its path.")
	case len(e.Role) > maxName || len(e.Status) > maxName || e.Role == "":
		return fault.New(fault.InvalidArgument, "a role or status has 1 to %d bytes", maxName).Then("Use one word, such as user or done.")
	}
	return nil
}

// newestFirst orders events of any sessions. Within one, time never runs backwards.
func newestFirst(a, b Event) int {
	return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.Session, a.Session), cmp.Compare(b.Seq, a.Seq))
}

func parseID(id string) (session string, seq int, err error) {
	session, number, _ := strings.Cut(strings.TrimSpace(id), "#")
	if seq, err = strconv.Atoi(number); err != nil || seq < 0 {
		return "", 0, fault.New(fault.InvalidArgument, "%.80q is not an event's id", id).
			Then("Give SESSION#SEQ, as a search or a timeline shows it.")
	}
	return session, seq, nil
}

// decode reads one line. A torn or damaged one is no event.
func decode(session string, line []byte) (Event, bool) {
	event := Event{Session: session}
	err := json.Unmarshal(line, &event)
	return event, err == nil && event.Role != "" && event.Seq >= 0
}

// encode returns a line that grep can search, since it leaves & and < as they are.
func encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
