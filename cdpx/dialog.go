package cdpx

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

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

func timestamp() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (p *Page) dialogOpened(e *page.EventJavascriptDialogOpening) {
	p.dialogs = append(p.dialogs[max(0, len(p.dialogs)+1-mostDialogs):], &Dialog{
		ID: "dlg-" + strconv.FormatInt(p.options.IDs.dialogs.Add(1), 10), PageID: p.options.PageID, Type: string(e.Type),
		Message: outline.Shorten(e.Message, longestMessage), DefaultValue: outline.Shorten(e.DefaultPrompt, longestMessage),
		CreatedAt: timestamp(), Status: Pending, closed: make(chan struct{}),
	})
	opened := *p.openDialog()
	for key := range p.options.IDs.pages.Range {
		if other, _ := key.(*Page); other != p {
			go other.checkIfHeld(&opened)
		}
	}
}

// checkIfHeld finds out whether another tab's dialog has stopped this tab too, as it does a popup's opener.
func (p *Page) checkIfHeld(by *Dialog) {
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		_, _ = wire.Send(p.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Wait(p.session.Context()) // any answer will do
	}()
	select {
	case <-answered:
		return
	case <-by.closed:
		return
	case <-time.After(stuckAfter):
	}
	p.update(func() { p.heldBy = by })
	select {
	case <-answered:
	case <-by.closed:
	}
	p.update(func() {
		if p.heldBy == by {
			p.heldBy = nil
		}
	})
}

func (p *Page) dialogClosed(e *page.EventJavascriptDialogClosed) {
	at := slices.IndexFunc(p.dialogs, func(d *Dialog) bool { return d.Status == Pending })
	if at < 0 {
		return
	}
	d := p.dialogs[at]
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
		if p.loading.requested = p.loading.pending == ""; !e.Result {
			p.loading.abandon()
		}
	}
}

// openDialog returns the dialog that blocks the tab, if any. The caller holds the lock.
func (p *Page) openDialog() *Dialog {
	if last := len(p.dialogs) - 1; last >= 0 && p.dialogs[last].Status == Pending {
		return p.dialogs[last]
	}
	return nil
}

func (d *Dialog) blocking() error {
	return fault.New(fault.DialogOpen, "the %s dialog %s of tab %d blocks the page: %s", d.Type, d.ID, d.PageID, outline.Quote(outline.Shorten(d.Message, 200))).
		Then("Call browser_handle_dialog with action accept or dismiss.")
}

// OpenDialog returns a copy of the dialog that blocks the tab, or nil.
func (p *Page) OpenDialog() *Dialog {
	return peek(p, func() *Dialog {
		if d := p.openDialog(); d != nil {
			return new(*d)
		}
		return nil
	})
}

// Dialogs returns the tab's recent dialogs, oldest first.
func (p *Page) Dialogs() []Dialog {
	p.mu.Lock()
	defer p.mu.Unlock()
	dialogs := make([]Dialog, len(p.dialogs))
	for i, d := range p.dialogs {
		dialogs[i] = *d
	}
	return dialogs
}

// HandleDialog answers the open dialog with that id, and reports what the page did next.
func (p *Page) HandleDialog(ctx context.Context, id string, resolution Resolution, options ActionOptions) (Outcome, error) {
	start := p.mark()
	p.update(p.requests.start)
	if err := p.answerDialog(ctx, id, resolution); err != nil {
		p.update(p.requests.stop)
		return Outcome{}, err
	}
	return p.actSince(ctx, start, options, true, func(context.Context, *action) error { return nil })
}

// answerDialog returns once the dialog has closed. Chrome's command names no dialog, so only
// the first of two callers sends it: the second one's answer could go to the page's next question.
func (p *Page) answerDialog(ctx context.Context, id string, resolution Resolution) error {
	d, claimed := p.claimDialog(id, &resolution)
	if d == nil {
		return nil // someone answered it meanwhile
	}
	if claimed {
		params := page.HandleJavaScriptDialogParams{Accept: resolution.Action == Accept, PromptText: d.DefaultValue}
		if resolution.PromptText != nil {
			params.PromptText = *resolution.PromptText
		}
		if _, err := ask(ctx, p.session, page.HandleJavaScriptDialog, params); err != nil {
			p.releaseDialog(d)
			return err
		}
	}
	closed, err := p.awaitFor(ctx, replyLimit, func() bool { return d.Status != Pending })
	if err == nil && !closed {
		return notResponding()
	}
	return err
}

// claimDialog returns the open dialog with that id, if any, and whether resolution is the first answer to it.
func (p *Page) claimDialog(id string, resolution *Resolution) (d *Dialog, claimed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if d = p.openDialog(); d == nil || d.ID != id {
		return nil, false
	}
	d.Resolution = cmp.Or(d.Resolution, resolution)
	return d, d.Resolution == resolution
}

// releaseDialog lets another caller answer d, after an answer that did not arrive.
func (p *Page) releaseDialog(d *Dialog) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if d.Status == Pending {
		d.Resolution = nil
	}
}
