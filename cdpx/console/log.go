// Package console records what a tab prints and throws, in bounded memory.
package console

import (
	"cmp"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	kept          = 200 // of lines, and again of exceptions, so that chatter cannot bury an error
	maxLineChars  = 2000
	maxErrorChars = 4000
	maxURLChars   = 300

	// releaseEvery is how many messages may pin their arguments in the renderer.
	releaseEvery = 100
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

	order int
}

// Mark is a moment in a Log. The zero Mark is its start.
type Mark struct{ errors int }

// Log is one tab's console, across its frames and navigations.
type Log struct {
	mu     sync.Mutex
	lines  *bounded.Ring[Message]
	errors *bounded.Ring[thrown]
	listed int // the order of the first message that the caller has not seen
}

type thrown struct {
	*Message // Text is emptied if the page handles the rejection after all
	session  *wire.Session
	id       int
}

// NewLog returns an empty log.
func NewLog() *Log {
	return &Log{lines: bounded.NewRing[Message](kept), errors: bounded.NewRing[thrown](kept)}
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
		l.addLine(e.message())
		release()
	})
	wire.On(s, cdp.Event[exception]{Method: runtime.ExceptionThrown.Method}, func(e *exception) {
		l.addError(thrown{Message: new(e.message()), session: s, id: e.Details.ID})
		release()
	})
	wire.On(s, runtime.ExceptionRevoked, func(e *runtime.EventExceptionRevoked) {
		l.revoke(s, int(e.ExceptionID))
	})
}

func (l *Log) addLine(m Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	m.order = l.lines.Total() + l.errors.Total()
	l.lines.Push(m)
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
	return messages, l.lines.Dropped() + l.errors.Dropped()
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
	return l.errorsSince(mark)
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
