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
	Name   string       `json:"name"`
	Tabs   []tabLine    `json:"tabs"`
	Shown  int          `json:"shown"`  // a tab's id, or 0
	Notice string       `json:"notice"` // why there is no picture
	Dialog *cdpx.Dialog `json:"dialog"`
	Calls  []summary    `json:"calls,omitempty"` // since the last state
}

type tabLine struct {
	ID     int    `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Active bool   `json:"active"`
}

// order is a message from the page. Beside the tab, it has one field set.
type order struct {
	Tab    int                `json:"tab"` // the one that the person saw
	Show   bool               `json:"show"`
	Mouse  *screen.MouseEvent `json:"mouse"`
	Key    *screen.KeyEvent   `json:"key"`
	Text   string             `json:"text"`
	Answer *struct {
		ID     string `json:"id"`
		Accept bool   `json:"accept"`
		Text   string `json:"text"`
	} `json:"answer"`
}

// viewer is one open page.
type viewer struct {
	feed   *Feed
	conn   *websocket.Conn
	chosen atomic.Int64                // the tab that the person picked, until the agent turns to another
	shown  atomic.Pointer[browser.Tab] // nil while there is no picture
	active int                         // the agent's tab at the last poll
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
	cut := func() {}
	for ctx.Err() == nil {
		now, tab := v.poll(ctx)
		if calls := v.feed.calls.after(lastCall); len(calls) > 0 || !reflect.DeepEqual(now, told) {
			told, now.Calls = now, calls
			if len(calls) > 0 {
				lastCall = calls[len(calls)-1].Number
			}
			message, _ := json.Marshal(now) // plain data always encodes
			v.send(ctx, websocket.MessageText, message)
		}
		if v.shown.Swap(tab) != tab {
			cut()
			cut = v.startFilming(ctx, tab)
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
	now := state{Name: v.feed.name, Tabs: []tabLine{}}
	mask := v.feed.secrets.Mask().And(v.feed.tabs.Typed().Mask())
	active := 0
	for _, t := range tabs {
		line := tabLine{ID: t.ID, Active: t.Active}
		if v.allowed(t.Tab) {
			line.Title, line.URL = budget.Label(mask.Text(t.Title), longestLabel), budget.Label(mask.Text(t.URL), call.LongestURL)
		}
		if now.Tabs = append(now.Tabs, line); t.Active {
			active = t.ID
		}
	}
	if active != v.active {
		v.active = active
		v.chosen.Store(0)
	}
	find := func(id int) int { return slices.IndexFunc(tabs, func(t browser.DrivenTab) bool { return t.ID == id }) }
	at := find(int(v.chosen.Load()))
	if at < 0 {
		at = find(active)
	}
	if at < 0 {
		now.Notice = "The agent is not working in any tab. The next one that it uses will show here."
		return now, nil
	}
	shown := tabs[at]
	switch now.Shown = shown.ID; {
	case shown.Crashed:
		now.Notice = "This tab has crashed."
	case !v.allowed(shown.Tab):
		now.Notice = "This tab is at an address that skiff's settings do not allow."
	default:
		now.Dialog = shown.Tab.Page.Dialogs.Open()
		return now, shown.Tab
	}
	return now, nil
}

// allowed holds the view to what the client itself may read, since the client can be given the link.
func (v *viewer) allowed(tab *browser.Tab) bool { return tab.CheckAddress() == nil }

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

// obey carries out the person's orders one by one. They may hold a password, so neither they nor their errors are logged.
func (v *viewer) obey(ctx context.Context) error {
	for {
		_, message, err := v.conn.Read(context.WithoutCancel(ctx))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		var o order
		if err := json.Unmarshal(message, &o); err != nil {
			return err
		}
		if o.Show {
			v.chosen.Store(int64(o.Tab))
		} else if tab := v.shown.Load(); tab != nil && tab.ID == o.Tab && v.allowed(tab) {
			_ = o.pass(ctx, tab.Screencast.Input()) // the picture shows what came of it
		}
	}
}

func (o order) pass(ctx context.Context, person screen.Input) error {
	switch {
	case o.Mouse != nil:
		return person.Mouse(ctx, *o.Mouse)
	case o.Key != nil:
		return person.Key(ctx, *o.Key)
	case o.Answer != nil:
		return person.Answer(ctx, o.Answer.ID, o.Answer.Accept, o.Answer.Text)
	case o.Text != "":
		return person.Insert(ctx, o.Text)
	}
	return nil
}
