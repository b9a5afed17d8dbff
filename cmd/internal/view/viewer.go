package view

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/screen"
	"github.com/skiff/skiff/tools/call"
)

const (
	mostViewers  = 8       // of one link
	longestOrder = 1 << 20 // bytes; the page refuses a paste that would not fit
	// pollInterval paces the look at the tabs, their titles and dialogs, while someone watches. Pictures do not wait for it.
	pollInterval = 200 * time.Millisecond
	// statusDismissed closes a socket with a reason for the person to read.
	statusDismissed websocket.StatusCode = 4000
)

// dismissalError is why a viewer may not watch, in words for that person.
type dismissalError string

func (e dismissalError) Error() string { return string(e) }

const (
	errUnknownKey dismissalError = "This link is incomplete or no longer valid. Run skiff view for a new one."
	errRevoked    dismissalError = "This link was revoked. Run skiff view for a new one."
	errEnded      dismissalError = "The agent's session has ended."
	errCrowded    dismissalError = "This link is open in too many places. Close one, and reload."
)

func dismiss(conn *websocket.Conn, why error) {
	if reason, ok := errors.AsType[dismissalError](why); ok {
		_ = conn.Close(statusDismissed, string(reason))
	}
}

// state is all that a viewer is told beside the pictures. page/types.d.ts has its other side.
type state struct {
	Name    string       `json:"name"`
	Waiting string       `json:"waiting"` // why the agent waits for a person, if it does
	Tabs    []tabLine    `json:"tabs"`
	Shown   int          `json:"shown"`  // a tab's id, or 0
	Notice  string       `json:"notice"` // why there is no picture
	Dialog  *cdpx.Dialog `json:"dialog"`
	Calls   []summary    `json:"calls,omitempty"` // since the last state
}

type tabLine struct {
	ID     int    `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Active bool   `json:"active"`
}

// viewer is one open page.
type viewer struct {
	feed    *Feed
	conn    *websocket.Conn
	chosen  atomic.Int64                  // the tab that the person picked, until the agent turns to another
	shown   atomic.Pointer[browser.Tab]   // nil while there is none
	offered atomic.Pointer[screen.Select] // the last whose options the person was shown

	// As of the last poll.
	active  int   // the agent's tab
	lineage []int // the shown tab, its opener, and so on
}

// attend serves the viewer until it leaves or ctx ends, and returns the cause.
func (v *viewer) attend(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() { end(v.obey(ctx)) }()

	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var told state
	var lastCall int
	var filmed *browser.Tab
	cut := func() {}
	for ctx.Err() == nil {
		now, tab := v.poll(ctx)
		v.shown.Store(tab)
		if calls := v.feed.calls.after(lastCall); len(calls) > 0 || !reflect.DeepEqual(now, told) {
			told, now.Calls = now, calls
			if len(calls) > 0 {
				lastCall = calls[len(calls)-1].Number
			}
			v.tell(ctx, now)
		}
		if now.Notice != "" {
			tab = nil
		}
		if tab != filmed {
			cut()
			filmed, cut = tab, v.startFilming(ctx, tab)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// poll returns how things stand, and the tab to show if there is one.
func (v *viewer) poll(ctx context.Context) (state, *browser.Tab) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	tabs := v.feed.tabs.ListDriven(limited)
	mask := v.feed.secrets.Mask().And(v.feed.tabs.Typed().Mask())
	waiting, _ := v.feed.waiting.Load().(string)
	now := state{Name: v.feed.name, Waiting: mask.Text(waiting), Tabs: []tabLine{}}
	for _, t := range tabs {
		line := tabLine{ID: t.ID, Active: t.Active}
		if v.allowed(t.Tab) {
			line.Title, line.URL = budget.Label(mask.Text(t.Title), longestLabel), budget.Label(mask.Text(t.URL), call.LongestURL)
		}
		now.Tabs = append(now.Tabs, line)
	}
	shown := v.follow(tabs)
	if shown == nil {
		now.Notice = "The agent is not working in any tab. The next one that it uses will show here."
		return now, nil
	}
	switch now.Shown = shown.ID; {
	case shown.Page.Crashed():
		now.Notice = "This tab has crashed."
	case !v.allowed(shown):
		now.Notice = "This tab is at an address that skiff's settings do not allow."
	default:
		now.Dialog = shown.Page.Dialogs.Open()
	}
	return now, shown
}

// follow returns the tab to show: the opener of a popup that has just closed, else the person's choice, else the agent's.
func (v *viewer) follow(tabs []browser.DrivenTab) *browser.Tab {
	open, active := map[int]*browser.Tab{}, 0
	for _, t := range tabs {
		if open[t.ID] = t.Tab; t.Active {
			active = t.ID
		}
	}
	// When the agent's own tab closes, another becomes active without the agent having turned to it.
	turned := active != v.active && (v.active == 0 || open[v.active] != nil)
	if at := slices.IndexFunc(v.lineage, func(id int) bool { return open[id] != nil }); turned {
		v.chosen.Store(0)
	} else if at > 0 {
		v.chosen.Store(int64(v.lineage[at]))
	}
	shown := cmp.Or(open[int(v.chosen.Load())], open[active])
	v.active, v.lineage = active, nil
	for tab := shown; tab != nil; tab = open[tab.Opener] {
		v.lineage = append(v.lineage, tab.ID)
	}
	return shown
}

// allowed holds the view to what the client itself may read, since the client can be given the link.
func (v *viewer) allowed(tab *browser.Tab) bool { return tab.CheckAddress() == nil }

// tell sends a state or an outcome.
func (v *viewer) tell(ctx context.Context, news any) {
	message, _ := json.Marshal(news) // plain data always encodes
	v.send(ctx, websocket.MessageText, message)
}

// send drops a viewer that takes nothing. The write outlasts ctx, whose end would close the socket with no reason given.
func (v *viewer) send(ctx context.Context, kind websocket.MessageType, message []byte) {
	if ctx.Err() != nil {
		return
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if v.conn.Write(limited, kind, message) != nil {
		_ = v.conn.CloseNow()
	}
}

func (v *viewer) startFilming(ctx context.Context, tab *browser.Tab) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for tab != nil && ctx.Err() == nil {
			v.film(ctx, tab)
			_ = await.Sleep(ctx, pollInterval) // a dialog or a busy script can hold up the first picture
		}
	}()
	return stop
}

// film sends the tab's pictures, each after the tab's id in four bytes.
func (v *viewer) film(ctx context.Context, tab *browser.Tab) {
	camera, err := tab.Screencast.View(ctx)
	if err != nil {
		return
	}
	defer camera.Close()
	id := binary.BigEndian.AppendUint32(nil, uint32(tab.ID))
	for picture := camera.First; v.allowed(tab); {
		v.send(ctx, websocket.MessageBinary, slices.Concat(id, picture))
		select {
		case picture = <-camera.Pictures():
		case <-camera.Context().Done():
			return
		case <-ctx.Done():
			return
		}
	}
}
