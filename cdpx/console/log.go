// Package console records what a tab prints and throws, in bounded memory.
package console

import (
	"cmp"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	kept          = 200 // of lines, and again of exceptions, so that chatter cannot bury an error
	maxLineChars  = 2000
	maxErrorChars = 4000
	maxURLChars   = 300

	mostKeptArgs = 10

	// releaseEvery is how many messages may pin their arguments in the renderer. V8 itself keeps as many.
	releaseEvery = 1000
)

// TypeException is the Type of an uncaught error or unhandled rejection.
const TypeException = "exception"

// Message is one console line or uncaught error. Line and Column count from 1.
type Message struct {
	Time   int64  `json:"ts"` // epoch milliseconds
	Type   string `json:"type"`
	Level  string `json:"level"`
	Text   string `json:"text"`
	URL    string `json:"url,omitempty"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
	// Earlier marks a message from before the tab's latest load.
	Earlier bool `json:"earlierPage,omitzero"`
	// ReadLater says that the nested values in Text are from the first listing, and may have changed since they were logged.
	ReadLater bool `json:"nestedReadLater,omitzero"`
	// Mapped says that URL is a path in the project, from a source map.
	Mapped bool `json:"-"`

	order int
	lead  *lead
}

// Mark is a moment in a Log. The zero Mark is its start.
type Mark struct{ errors int }

// Log is one tab's console, across its frames and navigations.
type Log struct {
	mu     sync.Mutex
	lines  *bounded.Ring[Message]
	errors *bounded.Ring[thrown]
	listed int // the order of the first message that the caller has not seen
	loaded int // and of the first since the latest load

	// The lines of console.error and console.assert since then, which later lines may have pushed out.
	firstComplaint Message
	complaints     int

	isHook func(line, column int) bool
}

type thrown struct {
	*Message // Text is emptied if the page handles the rejection after all
	session  *wire.Session
	id       int
}

// NewLog returns an empty log. isHook reports whether a place in a script with no address is in one of skiff's hooks.
func NewLog(isHook func(line, column int) bool) *Log {
	return &Log{lines: bounded.NewRing[Message](kept), errors: bounded.NewRing[thrown](kept), isHook: isHook}
}

// Watch records the messages of a tab's or frame's session until it ends. The
// caller enables the Runtime domain.
func (l *Log) Watch(s *wire.Session) {
	seen := 0
	release := func() {
		if seen++; seen%releaseEvery == 0 {
			wire.Post(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
	}
	wire.On(s, cdp.Event[call]{Method: runtime.ConsoleAPICalled.Method}, func(e *call) {
		l.addLine(l.line(s, e))
		release()
	})
	wire.On(s, cdp.Event[exception]{Method: runtime.ExceptionThrown.Method}, func(e *exception) {
		l.addError(thrown{Message: new(l.failure(s, e)), session: s, id: e.Details.ID})
		release()
	})
	wire.On(s, runtime.ExceptionRevoked, func(e *runtime.EventExceptionRevoked) {
		l.revoke(s, int(e.ExceptionID))
	})
	wire.On(s, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if e.Frame.ParentID == "" {
			l.loaded, l.complaints = l.lines.Total()+l.errors.Total(), 0
		}
	})
}

func (l *Log) addLine(m Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	m.order = l.lines.Total() + l.errors.Total()
	l.lines.Push(m)
	if m.Type != "error" && m.Type != "assert" {
		return
	}
	if l.complaints++; l.complaints == 1 {
		l.firstComplaint = m
	}
}

func (l *Log) addError(t thrown) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t.order = l.lines.Total() + l.errors.Total()
	l.errors.Push(t)
}

// revoke withdraws a rejection that gained a handler late. Ids restart with
// each renderer, so the newest match is the one meant.
func (l *Log) revoke(s *wire.Session, id int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, t := range slices.Backward(l.errors.Since(0)) {
		if t.session == s && t.id == id {
			t.Text = ""
			return
		}
	}
}

// Messages returns all that is held, oldest first, and how many older messages were dropped.
func (l *Log) Messages() (messages []Message, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages = append(l.lines.Since(0), l.errorsSince(Mark{})...)
	slices.SortFunc(messages, func(a, b Message) int { return cmp.Compare(a.order, b.order) })
	return l.dated(messages), l.lines.Dropped() + l.errors.Dropped()
}

// dated marks the messages that came before the latest load. The caller holds the lock.
func (l *Log) dated(messages []Message) []Message {
	for i, m := range messages {
		messages[i].Earlier = m.order < l.loaded
	}
	return messages
}

// ErrorsOfPage counts what has been thrown or logged as an error since the latest load, and returns the first.
func (l *Log) ErrorsOfPage() (first Message, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	uncaught := slices.DeleteFunc(l.errorsSince(Mark{}), func(m Message) bool { return m.order < l.loaded })
	if first = l.firstComplaint; len(uncaught) > 0 && (l.complaints == 0 || uncaught[0].order < first.order) {
		first = uncaught[0]
	}
	return first, l.complaints + len(uncaught)
}

// Mark returns the present moment.
func (l *Log) Mark() Mark {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Mark{l.errors.Total()}
}

// ErrorsSince returns the uncaught errors and unhandled rejections after mark, oldest first.
func (l *Log) ErrorsSince(mark Mark) []Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.dated(l.errorsSince(mark))
}

func (l *Log) errorsSince(mark Mark) []Message {
	var messages []Message
	for _, t := range l.errors.Since(mark.errors) {
		if t.Text != "" {
			messages = append(messages, *t.Message)
		}
	}
	return messages
}
