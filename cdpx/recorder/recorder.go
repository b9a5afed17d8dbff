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
	// binding is the function by which deeds.js reports. It exists only in the isolated world.
	binding = "skiffDeed"
	// backlog is how far the reader of deeds may fall behind.
	backlog = 4096
)

// Kind is what a person did.
type Kind string

// The kinds of deed. Those from DeedClick on mirror deeds.js.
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
	Element string       `json:"-"` // the same for all deeds on one element; empty if there is none
	Target  place.Target `json:"-"` // zero if the deed continues one on the same element
}

// FromBlank reports whether the tab held no page before the deed.
func (d Event) FromBlank() bool {
	return d.From == "about:blank" || strings.HasPrefix(d.From, "chrome://new")
}

// report mirrors what tellDeed sends.
type report struct {
	Event
	ID       int            `json:"id"`
	Top      bool           `json:"top"`
	Document *documentState `json:"scene"`
}

// Pending is a deed that has yet to be made out. The zero Deed means that it was not the person's.
type Pending func(context.Context) Event

// Recorder reports what a person does in the tabs of one client, in order.
type Recorder struct {
	events chan Pending
	lost   atomic.Int64
}

// New returns a witness that watches no tab yet.
func New() *Recorder { return &Recorder{events: make(chan Pending, backlog)} }

// Events yields each deed as it happens.
func (w *Recorder) Events() <-chan Pending { return w.events }

// Lost returns how many deeds came too fast to be kept.
func (w *Recorder) Lost() int { return int(w.lost.Load()) }

func (w *Recorder) add(deed Pending) {
	select {
	case w.events <- deed:
	default: // the connection's reader may not wait
		w.lost.Add(1)
	}
}

// tabRecorder is a Witness's part in one tab.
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
func (w *Recorder) Watch(r *read.Reader) {
	tab := &tabRecorder{Recorder: w, page: r.Page, reader: r}
	s := r.Page.Session()
	tab.emit(tab.event(TabOpened))
	tab.watchDialogs(s)
	tab.watchAddress(s)
	r.Page.RunEarly("skiff.witnessDeeds()", binding, tab.hear)
	go func() {
		tab.keepOutline(s.Context())
		tab.emit(tab.event(TabClosed))
	}()
}

func (w *tabRecorder) event(kind Kind) Event {
	return Event{Kind: kind, Tab: w.page.ID(), From: w.page.Info().URL}
}

func (w *tabRecorder) emit(deed Event) { w.add(func(context.Context) Event { return deed }) }

// hear takes a report of deeds.js.
func (w *tabRecorder) hear(s *wire.Session, e *runtime.EventBindingCalled) {
	told := report{Event: w.event("")}
	if jsonv2.Unmarshal([]byte(e.Payload), &told, jsonv2.AllowInvalidUTF8(true)) != nil {
		return
	}
	if told.Kind == scripted {
		if w.traverses {
			w.leaving = nil
		}
		return
	}
	if told.ID != 0 {
		told.Element = fmt.Sprint(s.ID(), e.ExecutionContextID, told.ID)
	}
	known := w.latest.Load()
	w.add(func(ctx context.Context) Event {
		if told.Document != nil {
			told.Target = w.target(ctx, known, worldKey{s, e.ExecutionContextID}, told)
		}
		return told.Event
	})
}

func (w *tabRecorder) watchDialogs(s *wire.Session) {
	wire.On(s, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) { w.dialog = string(e.Type) })
	wire.On(s, page.JavascriptDialogClosed, func(e *page.EventJavascriptDialogClosed) {
		deed := w.event(Accept)
		switch {
		case w.dialog == "beforeunload":
			deed.Kind = Leave
		case !e.Result:
			deed.Kind = Dismiss
		case w.dialog == "prompt":
			deed.Value = &e.UserInput
		}
		w.emit(deed)
	})
}

// watchAddress reports the navigations that the person starts from the browser's own controls.
func (w *tabRecorder) watchAddress(s *wire.Session) {
	isMain := w.page.Frames.IsMain
	wire.On(s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		w.requested = w.requested || isMain(e.FrameID) && e.Disposition == "currentTab"
	})
	wire.On(s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if !isMain(e.FrameID) {
			return
		}
		deed, how := w.event(Visit), string(e.NavigationType)
		if deed.URL = e.URL; strings.HasPrefix(how, "reload") {
			deed.Kind = Reload
		}
		w.leaving, w.traverses = &deed, strings.HasPrefix(how, "history")
		if w.requested || strings.HasPrefix(e.URL, "chrome") || e.URL == "about:blank" {
			w.leaving = nil
		}
		w.requested = false
	})
	wire.On(s, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		if e.Frame.ParentID == "" {
			w.arrive(e.Frame.URL+e.Frame.URLFragment, e.Frame.UnreachableURL == "")
		}
	})
	wire.On(s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		if isMain(e.FrameID) && w.leaving != nil && w.leaving.URL == e.URL {
			w.arrive(e.URL, true)
		}
	})
}

func (w *tabRecorder) arrive(address string, reached bool) {
	deed := w.leaving
	w.leaving, w.requested = nil, false
	switch {
	case deed == nil || !reached:
	case deed.Kind == Reload || w.traverses:
		w.emit(*deed)
	default:
		w.add(func(ctx context.Context) Event {
			if !w.wasTyped(ctx, address, deed.FromBlank()) {
				return Event{}
			}
			return *deed
		})
	}
}

// wasTyped asks the history, since a popup's first address, and one that
// another process sets, come with no request either.
func (w *tabRecorder) wasTyped(ctx context.Context, address string, first bool) bool {
	if past, err := w.page.Loading.History(ctx); err == nil {
		for _, entry := range slices.Backward(past.Entries[:past.CurrentIndex+1]) {
			if entry.URL == address {
				return entry.TransitionType != "link" && entry.TransitionType != "form_submit"
			}
		}
	}
	return !first
}
