package harness

import (
	"slices"
	"testing"
	"time"
)

// The everyday calls. Each fails the test unless it succeeds.

// Goto opens a URL.
func (s *Skiff) Goto(url string) *Reply {
	s.tb.Helper()
	return s.MustCall("browser_goto", Args{"url": url})
}

// Click clicks an element.
func (s *Skiff) Click(e Element) *Reply {
	s.tb.Helper()
	return s.MustCall("browser_click", e.Args())
}

// Hover moves the mouse over an element.
func (s *Skiff) Hover(e Element) *Reply {
	s.tb.Helper()
	return s.MustCall("browser_hover", e.Args())
}

// Fill replaces a field's value.
func (s *Skiff) Fill(e Element, text string) *Reply {
	s.tb.Helper()
	return s.MustCall("browser_fill", Args{"uid": e.UID, "text": text})
}

// Type sends text to a field key by key.
func (s *Skiff) Type(e Element, text string) *Reply {
	s.tb.Helper()
	return s.MustCall("browser_type", Args{"uid": e.UID, "text": text})
}

// Press presses each key or chord in turn, and returns the last reply.
func (s *Skiff) Press(keys ...string) (last *Reply) {
	s.tb.Helper()
	for _, key := range keys {
		last = s.MustCall("browser_press", Args{"key": key})
	}
	return last
}

// Drag drags one element onto another.
func (s *Skiff) Drag(from, to Element) *Reply {
	s.tb.Helper()
	destination := Args{"toUid": to.UID}
	if to.UID == "" {
		destination = Args{"toText": to.Name}
	}
	return s.MustCall("browser_drag", from.Args(destination))
}

// Tab is an entry of browser_list_pages.
type Tab struct {
	PageID  int    `json:"pageId"`
	Profile string `json:"profile"`
	Active  bool   `json:"active"`
	Closed  bool   `json:"closed"`
	URL     string `json:"url"`
	Title   string `json:"title"`
}

// Tabs lists the open tabs.
func (s *Skiff) Tabs() []Tab {
	s.tb.Helper()
	return slices.DeleteFunc(Field[[]Tab](s.MustCall("browser_list_pages", nil), "pages"), func(tab Tab) bool { return tab.Closed })
}

// Snapshot returns the whole outline as one reply, however many calls that takes.
func (s *Skiff) Snapshot() *Reply {
	s.tb.Helper()
	whole := s.MustCall("browser_take_snapshot", nil)
	for whole.NextOffset != 0 {
		more := s.MustCall("browser_take_snapshot", Args{"offset": whole.NextOffset, "maxChars": 200_000})
		whole.Text += "\n" + more.Text
		whole.NextOffset = more.NextOffset
	}
	return whole
}

// Find takes a snapshot and returns the first element with this name and, unless it is empty, this role.
func (s *Skiff) Find(name, role string) Element {
	s.tb.Helper()
	return s.Snapshot().Find(name, role)
}

// Await is Find for something that appears a moment later.
func (s *Skiff) Await(name, role string) Element {
	s.tb.Helper()
	var snapshot *Reply
	eventually(func() bool {
		snapshot = s.Snapshot()
		return len(snapshot.Outline().All(name, role)) > 0
	})
	return snapshot.Find(name, role)
}

// patience is how long a test waits for what should come at once, allowing for a loaded machine.
const patience = 30 * time.Second

// Eventually polls until done, and fails the test if what it waits for never comes.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	if !eventually(done) {
		tb.Fatalf("gave up waiting for %s", what)
	}
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
