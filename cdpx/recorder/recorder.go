// Package recorder reports what a person does in a tab, as events that a flow can repeat.
package recorder

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// binding is the function by which recorder.js reports. It exists only in the isolated world.
	binding = "skiffRecord"
	// backlog is how far the reader of events may fall behind.
	backlog = 4096
)

// Kind is what a person did.
type Kind string

// The kinds of event. Those from Click on mirror recorder.js.
const (
	TabOpened   Kind = "opened"
	TabClosed   Kind = "closed"
	Visit       Kind = "goto" // by the address bar, a bookmark, Back or Forward
	Reload      Kind = "reload"
	Accept      Kind = cdpx.Accept
	Dismiss     Kind = cdpx.Dismiss
	Leave       Kind = "leave" // an answer to a beforeunload dialog
	Click       Kind = "click"
	DoubleClick Kind = "double" // the last two clicks were one double click
	Drag        Kind = "drag"
	Press       Kind = "press"
	Fill        Kind = "fill"
	Select      Kind = "select"
	Check       Kind = "check"
	Uncheck     Kind = "uncheck"
	Upload      Kind = "upload"

	scripted Kind = "scripted" // the navigation under way is the page's own
)

// Event is one thing that a person did in a tab.
type Event struct {
	Kind       Kind     `json:"kind"`
	Supersedes bool     `json:"supersedes"` // the click or key just before, on the same element, was part of it
	Secret     bool     `json:"secret"`     // the value is a password, and stayed in the page
	Value      *string  `json:"value"`
	Values     []string `json:"values"`
	Key        string   `json:"key"`
	Button     string   `json:"button"`
	Modifiers  []string `json:"modifiers"`

	Tab     int          `json:"-"`
	From    string       `json:"-"` // the tab's address before
	URL     string       `json:"-"` // of a visit
	Element string       `json:"-"` // the same for all events on one element; empty if there is none
	Target  place.Target `json:"-"` // zero if the event continues one on the same element
}

// FromBlank reports whether the tab held no page before the event.
func (e Event) FromBlank() bool {
	return e.From == "about:blank" || strings.HasPrefix(e.From, "chrome://new")
}

// report mirrors what tellRecorder sends.
type report struct {
	Event
	ID       int            `json:"id"`
	Top      bool           `json:"top"`
	Document *documentState `json:"state"`
}

// Pending is an event that has yet to be worked out. The zero Event means that it was not the person's.
type Pending func(context.Context) Event

// Recorder reports what a person does in the tabs of one client, in order.
type Recorder struct {
	events chan Pending
	lost   atomic.Int64
}

// New returns a Recorder that watches no tab yet.
func New() *Recorder { return &Recorder{events: make(chan Pending, backlog)} }

// Events yields each event as it happens.
func (rec *Recorder) Events() <-chan Pending { return rec.events }

// Lost returns how many events came too fast to be kept.
func (rec *Recorder) Lost() int { return int(rec.lost.Load()) }

func (rec *Recorder) add(event Pending) {
	select {
	case rec.events <- event:
	default: // the connection's reader may not wait
		rec.lost.Add(1)
	}
}

// tabRecorder is a Recorder's part in one tab.
type tabRecorder struct {
	*Recorder
	page   *cdpx.Page
	reader *read.Reader
	latest atomic.Pointer[tabOutline]

	// Only the connection's reader touches these.
	requested bool   // the page has asked to navigate
	leaving   *Event // a navigation that it did not ask for, until it commits
	traverses bool   // that one moves through the history
	dialog    string // the type of the open one
}

// Watch starts to report what is done in a tab. It must come before Page.Start, so that it sees each event first.
func (rec *Recorder) Watch(r *read.Reader) {
	tab := &tabRecorder{Recorder: rec, page: r.Page, reader: r}
	s := r.Page.Session()
	tab.emit(tab.event(TabOpened))
	tab.watchDialogs(s)
	tab.watchAddress(s)
	r.Page.RunEarly("skiff.startRecording()", binding, tab.hear)
	go func() {
		tab.keepOutline(s.Context())
		tab.emit(tab.event(TabClosed))
	}()
}

func (t *tabRecorder) event(kind Kind) Event {
	return Event{Kind: kind, Tab: t.page.ID(), From: t.page.Info().URL}
}

func (t *tabRecorder) emit(event Event) { t.add(func(context.Context) Event { return event }) }

// hear takes a report of recorder.js.
func (t *tabRecorder) hear(s *wire.Session, e *runtime.EventBindingCalled) {
	reported := report{Event: t.event("")}
	if jsonv2.Unmarshal([]byte(e.Payload), &reported, jsonv2.AllowInvalidUTF8(true)) != nil {
		return
	}
	if reported.Kind == scripted {
		if t.traverses {
			t.leaving = nil
		}
		return
	}
	if reported.ID != 0 {
		reported.Element = fmt.Sprint(s.ID(), e.ExecutionContextID, reported.ID)
	}
	known := t.latest.Load()
	t.add(func(ctx context.Context) Event {
		if reported.Document != nil {
			reported.Target = t.target(ctx, known, worldKey{s, e.ExecutionContextID}, reported)
		}
		return reported.Event
	})
}

func (t *tabRecorder) watchDialogs(s *wire.Session) {
	wire.On(s, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) { t.dialog = string(e.Type) })
	wire.On(s, page.JavascriptDialogClosed, func(e *page.EventJavascriptDialogClosed) {
		event := t.event(Accept)
		switch {
		case t.dialog == "beforeunload":
			event.Kind = Leave
		case !e.Result:
			event.Kind = Dismiss
		case t.dialog == "prompt":
			event.Value = &e.UserInput
		}
		t.emit(event)
	})
}

// watchAddress reports the navigations that the person starts from the browser's own controls.
func (t *tabRecorder) watchAddress(s *wire.Session) {
	isMain := t.page.Frames.IsMain
	wire.On(s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		t.requested = t.requested || isMain(e.FrameID) && e.Disposition == "currentTab"
	})
	wire.On(s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if !isMain(e.FrameID) {
			return
		}
		event, how := t.event(Visit), string(e.NavigationType)
		if event.URL = e.URL; strings.HasPrefix(how, "reload") {
			event.Kind = Reload
		}
		t.leaving, t.traverses = &event, strings.HasPrefix(how, "history")
		if t.requested || strings.HasPrefix(e.URL, "chrome") || e.URL == "about:blank" {
			t.leaving = nil
		}
		t.requested = false
	})
	wire.On(s, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		if e.Frame.ParentID == "" {
			t.arrive(e.Frame.URL+e.Frame.URLFragment, e.Frame.UnreachableURL == "")
		}
	})
	wire.On(s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if isMain(e.FrameID) && t.leaving != nil && t.leaving.URL == e.URL {
			t.arrive(e.URL, true)
		}
	})
}

func (t *tabRecorder) arrive(address string, reached bool) {
	event := t.leaving
	t.leaving, t.requested = nil, false
	switch {
	case event == nil || !reached:
	case event.Kind == Reload || t.traverses:
		t.emit(*event)
	default:
		t.add(func(ctx context.Context) Event {
			if !t.wasTyped(ctx, address, event.FromBlank()) {
				return Event{}
			}
			return *event
		})
	}
}

// wasTyped asks the history, since a popup's first address, and one that
// another process sets, come with no request either.
func (t *tabRecorder) wasTyped(ctx context.Context, address string, first bool) bool {
	if past, err := t.page.Loading.History(ctx); err == nil {
		for _, entry := range slices.Backward(past.Entries[:past.CurrentIndex+1]) {
			if entry.URL == address {
				return entry.TransitionType != "link" && entry.TransitionType != "form_submit"
			}
		}
	}
	return !first
}
