package cdpx

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	mostDialogs    = 400
	longestMessage = 2000
)

// The ways to answer a dialog.
const (
	Accept  = "accept"
	Dismiss = "dismiss"
)

// Pending is the status of a dialog that is still open.
const Pending = "pending"

// Dialog is a JavaScript alert, confirm, prompt or beforeunload. It stays open until answered.
type Dialog struct {
	ID           string      `json:"dialogId"`
	PageID       int         `json:"pageId"`
	Type         string      `json:"type"`
	Message      string      `json:"message"`
	DefaultValue string      `json:"defaultValue"`
	CreatedAt    time.Time   `json:"createdAt"`
	Status       string      `json:"status"` // pending, accepted or dismissed
	Resolution   *Resolution `json:"resolution"`
	HandledAt    *time.Time  `json:"handledAt"`

	closed chan struct{}
}

// Resolution is how a dialog was answered.
type Resolution struct {
	Action     string  `json:"action"`
	PromptText *string `json:"promptText,omitempty"`
	Reason     string  `json:"reason,omitempty"` // set if no call asked for it
}

// Dialogs are a tab's recent dialogs.
type Dialogs struct {
	page   *Page
	recent []*Dialog
	heldBy *Dialog // of another tab that shares this one's process
}

func timestamp() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (ds *Dialogs) opened(e *page.EventJavascriptDialogOpening) {
	ds.recent = bounded.Append(ds.recent, &Dialog{
		ID: "dlg-" + strconv.FormatInt(ds.page.options.IDs.dialogs.Add(1), 10), PageID: ds.page.options.PageID, Type: string(e.Type),
		Message: outline.Shorten(e.Message, longestMessage), DefaultValue: outline.Shorten(e.DefaultPrompt, longestMessage),
		CreatedAt: timestamp(), Status: Pending, closed: make(chan struct{}),
	}, mostDialogs)
	opened := *ds.own()
	for other := range ds.page.options.IDs.others(ds.page) {
		go other.Dialogs.checkIfHeld(&opened)
	}
}

// checkIfHeld finds out whether another tab's dialog has stopped this tab too, as it does a popup's opener.
func (ds *Dialogs) checkIfHeld(by *Dialog) {
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		s := ds.page.session
		_, _ = wire.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Wait(s.Context()) // any answer will do
	}()
	select {
	case <-answered:
		return
	case <-by.closed:
		return
	case <-time.After(StuckAfter):
	}
	ds.page.update(func() { ds.heldBy = by })
	select {
	case <-answered:
	case <-by.closed:
	}
	ds.page.update(func() {
		if ds.heldBy == by {
			ds.heldBy = nil
		}
	})
}

func (ds *Dialogs) closed(e *page.EventJavascriptDialogClosed) {
	at := slices.IndexFunc(ds.recent, func(d *Dialog) bool { return d.Status == Pending })
	if at < 0 {
		return
	}
	d := ds.recent[at]
	close(d.closed)
	action := Accept
	d.Status, d.HandledAt = "accepted", new(timestamp())
	if !e.Result {
		action, d.Status = Dismiss, "dismissed"
	}
	if d.Resolution == nil || d.Resolution.Action != action { // a person may have been quicker
		d.Resolution = &Resolution{Action: action, Reason: "closed in the browser"}
	}
	if d.Type == "beforeunload" {
		loading := &ds.page.Loading.state
		loading.requested = loading.Pending == ""
		if !e.Result {
			loading.abandon()
		}
	}
}

// own returns the tab's open dialog, if any. The caller holds the lock.
func (ds *Dialogs) own() *Dialog {
	if last := len(ds.recent) - 1; last >= 0 && ds.recent[last].Status == Pending {
		return ds.recent[last]
	}
	return nil
}

func (d *Dialog) err() error {
	message := outline.Quote(outline.Shorten(d.Message, 200))
	return fault.New(fault.DialogOpen, "the %s dialog %s of tab %d blocks the page: %s", d.Type, d.ID, d.PageID, message).
		Then("Call browser_handle_dialog with action accept or dismiss.")
}

// blocking returns the dialog that blocks the tab, whichever tab it is of. The caller holds the lock.
func (ds *Dialogs) blocking() *Dialog { return cmp.Or(ds.own(), ds.heldBy) }

func (d *Dialog) clone() *Dialog {
	if d == nil {
		return nil
	}
	return new(*d)
}

// Open returns a copy of the tab's open dialog, or nil.
func (ds *Dialogs) Open() *Dialog { return peek(ds.page, func() *Dialog { return ds.own().clone() }) }

// All returns the tab's recent dialogs, oldest first.
func (ds *Dialogs) All() []Dialog {
	ds.page.mu.Lock()
	defer ds.page.mu.Unlock()
	dialogs := make([]Dialog, len(ds.recent))
	for i, d := range ds.recent {
		dialogs[i] = *d
	}
	return dialogs
}

// Answer answers the open dialog with that id, and returns once it has closed. Chrome's command names no dialog, so
// only the first of two callers sends it: the second one's answer could go to the page's next question.
func (ds *Dialogs) Answer(ctx context.Context, id string, resolution Resolution) error {
	d, claimed := ds.claim(id, &resolution)
	if d == nil {
		return nil // someone answered it meanwhile
	}
	if claimed {
		params := page.HandleJavaScriptDialogParams{Accept: resolution.Action == Accept, PromptText: d.DefaultValue}
		if resolution.PromptText != nil {
			params.PromptText = *resolution.PromptText
		}
		if err := Command(ctx, ds.page, page.HandleJavaScriptDialog, params); err != nil {
			ds.release(d)
			return err
		}
	}
	closed, err := ds.page.awaitFor(ctx, ReplyLimit, func() bool { return d.Status != Pending })
	if err == nil && !closed {
		return notResponding()
	}
	return err
}

// claim returns the open dialog with that id, if any, and whether resolution is the first answer to it.
func (ds *Dialogs) claim(id string, resolution *Resolution) (d *Dialog, claimed bool) {
	ds.page.mu.Lock()
	defer ds.page.mu.Unlock()
	if d = ds.own(); d == nil || d.ID != id {
		return nil, false
	}
	d.Resolution = cmp.Or(d.Resolution, resolution)
	return d, d.Resolution == resolution
}

// release lets another caller answer d, after an answer that did not arrive.
func (ds *Dialogs) release(d *Dialog) {
	ds.page.mu.Lock()
	defer ds.page.mu.Unlock()
	if d.Status == Pending {
		d.Resolution = nil
	}
}

// AnswerForPerson closes the dialog with that id, if it is still open. The list of dialogs does not get the text.
func (ds *Dialogs) AnswerForPerson(ctx context.Context, id string, accept bool, text string) error {
	d := ds.Open()
	if d == nil || d.ID != id {
		return nil
	}
	if learn := ds.page.options.OnSecret; learn != nil && asksForSecret().MatchString(d.Message) {
		learn(SecretEdit{Kind: "password", Value: text})
	}
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	return Command(ctx, ds.page, page.HandleJavaScriptDialog, params)
}

var asksForSecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(pass ?(word|phrase|code)|code|pin|token|key|secret)\b`)
})
