package cdpx

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/wire"
)

// eventBacklog is how far a listener may fall behind. A page load makes a few hundred events.
const eventBacklog = 4096

// EventKind is something that a tab can be listened to for.
type EventKind string

// The kinds of event.
const (
	NavigationEvent EventKind = "navigation" // of the main frame, within a document too
	RequestEvent    EventKind = "request"
	ResponseEvent   EventKind = "response"
	DialogEvent     EventKind = "dialog"
)

// Event is something that happened in a tab. A navigation has only a URL and,
// if it loaded a document, a Status. A dialog has only Dialog.
type Event struct {
	network.Event
	Dialog *Dialog
}

// Listener collects a tab's events of one kind. It never waits for the tab's turn.
type Listener struct {
	page   *Page
	kind   EventKind
	events chan *Event
	stops  []func()
}

// Listen starts to collect events. A dialog that is open counts, as no other could follow it.
func (p *Page) Listen(kind EventKind) *Listener {
	l := &Listener{page: p, kind: kind, events: make(chan *Event, eventBacklog)}
	switch kind {
	case RequestEvent, ResponseEvent:
		l.stops = append(l.stops, p.Network.Observe(func(seen network.Event) {
			if (seen.Status != nil) == (kind == ResponseEvent) {
				l.add(Event{Event: seen})
			}
		}))
	case DialogEvent:
		note := func(*page.EventJavascriptDialogOpening) {
			if d := p.Dialogs.Open(); d != nil {
				l.add(Event{Dialog: d})
			}
		}
		l.stops = append(l.stops, wire.On(p.session, page.JavascriptDialogOpening, note))
		note(nil)
	case NavigationEvent:
		l.stops = append(l.stops, wire.On(p.session, page.FrameNavigated, func(e *page.EventFrameNavigated) {
			if e.Frame.ParentID == "" && e.Frame.UnreachableURL == "" {
				l.add(Event{Event: network.Event{URL: p.Info().URL, Status: p.Network.Status(string(e.Frame.LoaderID))}})
			}
		}), wire.On(p.session, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
			if p.Frames.IsMain(e.FrameID) {
				l.add(Event{Event: network.Event{URL: e.URL}})
			}
		}))
	}
	return l
}

func (l *Listener) add(event Event) {
	select {
	case l.events <- &event:
	default: // the connection's reader may not wait
	}
}

// Wait returns the first event that is wanted. After a navigation, it gives the document a moment to be parsed.
func (l *Listener) Wait(ctx context.Context, wanted func(Event) bool) (Event, error) {
	p := l.page
	for {
		select {
		case event := <-l.events:
			if !wanted(*event) {
				continue
			}
			if l.kind == NavigationEvent {
				const parseLimit = 2 * time.Second
				// The event has happened, however this wait ends.
				_, _ = p.awaitFor(ctx, parseLimit, func() bool { return p.Loading.state.Reached >= Parsed })
			}
			return *event, nil
		case <-ctx.Done():
			return Event{}, context.Cause(ctx)
		case <-p.session.Done():
			if len(l.events) == 0 {
				return Event{}, p.session.Err()
			}
		}
	}
}

// Close stops collecting.
func (l *Listener) Close() {
	for _, stop := range l.stops {
		stop()
	}
}
