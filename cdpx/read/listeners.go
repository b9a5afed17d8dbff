package read

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domdebugger"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/wire"
)

// mostNewListeners bounds the elements looked up in one reading, at a round
// trip each. Later readings take the rest.
const mostNewListeners = 2000

// listenerKinds mirrors Listens in listeners.js.
type listenerKinds int

const (
	listensToPress listenerKinds = 1 << iota
	listensToKeys
	listensToInput
	listensToDrop
	listensToWheel
)

func kindOfListener(event string) listenerKinds {
	switch event {
	case "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "dragstart":
		return listensToPress
	case "drop":
		return listensToPress | listensToDrop
	case "keydown", "keypress", "keyup":
		return listensToKeys
	case "input", "beforeinput":
		return listensToInput
	case "wheel", "mousewheel":
		return listensToWheel
	}
	return 0
}

// eventListeners is the part of DOMDebugger.getEventListeners' reply that skiff needs.
type eventListeners struct {
	Listeners []eventListener `json:"listeners"`
}

type eventListener struct {
	Type string            `json:"type"`
	Node cdp.BackendNodeID `json:"backendNodeId"`
}

// mayHearEdits reports whether l could run because a field is aimed at, edited or left.
func (l eventListener) mayHearEdits() bool {
	switch l.Type {
	case "DOMContentLoaded", "readystatechange", "load", "error", "unhandledrejection", "message", "storage", "online", "offline",
		"pageshow", "pagehide", "visibilitychange", "beforeunload", "unload", "hashchange", "popstate", "submit", "reset":
		return false
	}
	return true
}

// noteListeners tells the page's script which elements listen to what, which
// no script can see. It reports whether that has changed.
func (d *Document) noteListeners(ctx context.Context) (bool, error) {
	command := cdp.Command[domdebugger.GetEventListenersParams, eventListeners]{Method: domdebugger.GetEventListeners.Method}
	everywhere := domdebugger.GetEventListenersParams{ObjectID: d.PageDocument, Depth: new(int64(-1)), Pierce: new(true)}
	askedOfWindow := wire.Send(d.Session, command, domdebugger.GetEventListenersParams{ObjectID: d.PageWindow})
	found, err := cdpx.Ask(ctx, d.Session, command, everywhere)
	onWindow, windowErr := cdpx.Answer(ctx, askedOfWindow)
	if err := cmp.Or(err, windowErr); err != nil {
		return false, err
	}
	all := slices.Concat(onWindow.Listeners, found.Listeners)
	d.Deaf = !slices.ContainsFunc(all, eventListener.mayHearEdits)
	d.KeysUp = slices.ContainsFunc(all, func(l eventListener) bool { return l.Type == "keyup" })
	now := make(map[cdp.BackendNodeID]listenerKinds, len(d.listeners))
	var nodes []cdp.BackendNodeID // in document order
	for _, listener := range found.Listeners {
		if kind := kindOfListener(listener.Type); kind != 0 {
			if now[listener.Node] == 0 {
				nodes = append(nodes, listener.Node)
			}
			now[listener.Node] |= kind
		}
	}
	for node := range d.listeners {
		if now[node] == 0 {
			nodes = append(nodes, node)
		}
	}
	var news []cdp.BackendNodeID
	for _, node := range nodes {
		switch {
		case now[node] == d.listeners[node]:
		case len(news) < mostNewListeners:
			news = append(news, node)
		default:
			delete(now, node)
		}
	}
	if len(news) == 0 {
		return false, nil
	}

	defer d.Release()
	objects, err := d.Objects(ctx, news)
	if err != nil {
		return false, err
	}
	kinds, args := []listenerKinds{}, []any{nil}
	for i, object := range objects {
		if object != "" {
			kinds, args = append(kinds, now[news[i]]), append(args, object)
		}
	}
	args[0] = kinds
	if err := d.Do(ctx, "noteListeners", args...); err != nil {
		return false, err
	}
	d.listeners = now
	return true, nil
}
