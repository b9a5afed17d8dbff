package cdpx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/wire"
)

// The limits of an action that sets none.
const (
	defaultPatience  = 5 * time.Second  // for an element to become usable
	defaultLoadLimit = 30 * time.Second // for a navigation that follows
)

// ActionOptions are what every action takes.
type ActionOptions struct {
	Timeout  time.Duration // for the checks before it and a navigation after it; zero for the defaults
	Force    bool          // skip the checks
	MaxBytes int           // of the report; zero for none
}

// Outcome is what followed an action.
type Outcome struct {
	Report     string // what changed, or the outline of a new document
	NextOffset int    // where that outline goes on
	Frame      string // the frame acted in
	Unsettled  bool   // what the action started was still going on
	Rebound    bool   // the uid's node had been replaced by its like
	Dialog     *Dialog
	Pause      *debugger.Pause
	PausedTab  int    // which may be another that shares the process
	Front      *Front // of a new page, if it is short enough to be a wall
	Failed     []network.Request
	Errors     []console.Message
	Notes      []string
	From       string  // the tab's address before the action
	Touches    []Touch // the elements that it was aimed at, in the order in which it found them
}

// action is one call that may change the page, from its checks to its report.
type action struct {
	*Page
	ActionOptions

	start moment

	outcome  Outcome
	stage    Stage  // how far to await a navigation
	whole    bool   // report the outline, not the changes
	acted    bool   // input has reached the page, so the call has had its effect whatever follows
	submits  bool   // Enter follows the text, so the field must keep the focus
	actedIn  *frame // guarded by Page.mu
	watching []*document
	near     outline.Ref
	quiet    map[outline.Ref]bool // fields that hold just what was asked

	// Steps that an action may add: once the page has settled, and once the outline is current.
	afterSettling func(context.Context) error
	afterReport   func(context.Context)
}

// moment is a point in a tab's logs and history.
type moment struct {
	logged    console.Mark
	requested network.Mark
	documents int
	chooser   *fileChooser
}

func (p *Page) mark() moment {
	logged, requested := p.Console.Mark(), p.Network.Mark()
	return peek(p, func() moment { return moment{logged, requested, p.loading.documents, p.chooser} })
}

// act runs step, waits for what it started, and reports what changed.
func (p *Page) act(ctx context.Context, options ActionOptions, step func(context.Context, *action) error) (Outcome, error) {
	return p.actSince(ctx, p.mark(), options, false, step)
}

// actSince is act for an action that began at start, and may have had its effect already.
func (p *Page) actSince(ctx context.Context, start moment, options ActionOptions, acted bool, step func(context.Context, *action) error) (Outcome, error) {
	a := &action{Page: p, ActionOptions: options, start: start, acted: acted, stage: parsed, quiet: map[outline.Ref]bool{}, outcome: Outcome{Frame: MainFrame}}
	a.outcome.From = peek(p, func() string { return p.frames.main.url })
	err := p.use(ctx, func(ctx context.Context) error {
		defer a.stopWatching()
		defer a.stayIfCancelled(ctx)
		ctx, stop := p.until(ctx, a.frameCrash)
		defer stop()
		if err := step(ctx, a); err != nil {
			return cmp.Or(peek(p, a.frameCrash), a.warnOfInput(err))
		}
		err := a.follow(ctx)
		err = cmp.Or(peek(p, a.frameCrash), err)
		if err == nil || !a.acted || a.whole {
			return err
		}
		// A caller who took this for a failed click would click again.
		failure := fault.From(err)
		return fault.New(failure.Code, "the input was delivered, but then %s", failure.Message).Then("%s", failure.Next).Because(err)
	})
	halted := peek(p, p.halted)
	switch dialog := cmp.Or(p.OpenDialog(), peek(p, func() *Dialog { return p.heldBy })); {
	case !a.acted:
	case fault.Is(err, fault.DialogOpen) && dialog != nil:
		a.outcome.Dialog, err = dialog, nil
	case halted != nil && (err == nil || fault.Is(err, fault.Paused)):
		a.outcome.Pause, a.outcome.PausedTab, err = halted.Pause, halted.pageID, nil
		if a.actedIn != nil {
			a.note("Input still to be sent at the pause, if any, is dropped.")
		}
	case errors.Is(err, wire.ErrDetached) && fault.Is(err, fault.Navigation) && p.session.Err() != nil:
		a.outcome.Report, err = "The tab closed.", nil
	}
	a.outcome.Errors, a.outcome.Failed = p.Console.ErrorsSince(start.logged), p.Network.FailedSince(start.requested)
	return a.outcome, err
}

// stayIfCancelled stops a navigation that a cancelled action began, or the tab would answer nothing until the site does.
func (a *action) stayIfCancelled(ctx context.Context) {
	if !a.acted || !errors.Is(context.Cause(ctx), context.Canceled) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shortestSilence)
	defer cancel()
	// The browser answers this itself, after the events that it has sent so far.
	_, _ = ask(ctx, a.session, page.GetNavigationHistory, cdp.Empty{})
	if peek(a.Page, a.loading.leaving) {
		a.stopLoading()
	}
}

// warnOfInput adds to a failure of the connection or the page that input was already on its way.
func (a *action) warnOfInput(err error) error {
	if !a.acted || a.whole || !errors.Is(err, errSilent) && !wire.Refused(err) {
		return err
	}
	failure := fault.From(err)
	return fault.New(failure.Code, "input was sent and may have had its effect, but %s", failure.Message).Then("%s", failure.Next).Because(err)
}

// pressLost explains a press that no document saw. While a request waits for an HTTP password, the
// browser's prompt takes all input. CDP does not show that prompt, and it closes only with the request.
func (a *action) pressLost(el element) error {
	requests, _ := a.Network.Requests("")
	if !slices.ContainsFunc(requests, func(r network.Request) bool { return r.Status == nil && !r.Failed && !r.Finished }) {
		return fault.New(fault.NotActionable, "the press did not reach %s; something outside its document took it", el.label).
			Then("Take a snapshot to see what happened before you repeat the call.")
	}
	a.stopLoading()
	return fault.New(fault.NotActionable, "the press did not reach %s, perhaps because the browser was asking for an HTTP password for part of the page; loading was stopped, which closes such a prompt", el.label).
		Then("Take a snapshot, and repeat the call if nothing happened.")
}

// frameCrash returns an error if the frame acted in has lost its renderer. The caller holds the lock.
func (a *action) frameCrash() error {
	if f := a.actedIn; f != nil && f.crashed && !a.crashed {
		return fault.New(fault.BrowserLost, "the renderer of frame %s crashed, and with it went whatever was entered there", f.label).
			Then("Call browser_reload to load the frame again. The rest of the page still works.")
	}
	return nil
}

// follow waits for what the action started, and reports what changed.
func (a *action) follow(ctx context.Context) error {
	if a.acted {
		if err := a.settle(ctx); err != nil {
			return err
		}
		if err := a.checkArrival(); err != nil {
			return err
		}
	}
	if opened := a.mark().chooser; opened != nil && opened != a.start.chooser {
		a.note("A file chooser opened. Call browser_set_input_files with paths to answer it.")
	}
	if a.afterSettling != nil {
		if err := a.afterSettling(ctx); err != nil {
			return err
		}
	}
	if err := a.report(ctx); err != nil || a.afterReport == nil {
		return err
	}
	a.afterReport(ctx)
	return nil
}

func (a *action) note(format string, args ...any) {
	a.outcome.Notes = append(a.outcome.Notes, fmt.Sprintf(format, args...))
}

// look returns the outline as it is now. If the client has never been shown
// this page, the report of changes starts from here.
func (a *action) look(ctx context.Context) (*outline.Snapshot, error) {
	snapshot, err := a.refresh(ctx)
	if err == nil && a.baseline == nil {
		a.baseline = snapshot
	}
	return snapshot, err
}

// begin starts to watch what the page does, just before input goes to el.
func (a *action) begin(ctx context.Context, el element) error {
	if el.id != 0 {
		a.near, a.actedOn = el.ref(), el.ref()
	}
	a.outcome.Frame = el.doc.frame.label
	a.outcome.Rebound = a.outcome.Rebound || el.rebound
	a.update(func() {
		a.actedIn = el.doc.frame
		a.requests.start()
	})
	for d := el.doc; d != nil; d = d.outer {
		if slices.Contains(a.watching, d) {
			continue
		}
		a.watching = append(a.watching, d)
		interceptFileChooser(d.session, true)
		if err := d.do(ctx, "beginAction"); err != nil {
			return err
		}
	}
	return nil
}

func (a *action) stopWatching() {
	a.update(a.requests.stop)
	for _, d := range a.watching {
		interceptFileChooser(d.session, false)
		if !a.isGone(d) {
			d.post("endAction")
		}
	}
}

func (a *action) patience() time.Duration  { return cmp.Or(a.Timeout, defaultPatience) }
func (a *action) loadLimit() time.Duration { return cmp.Or(a.Timeout, defaultLoadLimit) }

// report fills in what changed since the client's previous call.
func (a *action) report(ctx context.Context) error {
	if a.MaxBytes == 0 {
		a.skipReport(ctx)
		if a.whole && a.stage != committed {
			a.outcome.Front = a.frontIfShort(ctx)
		}
		return nil
	}
	after, err := a.refresh(ctx)
	if err != nil {
		return err
	}
	if before := a.baseline; a.whole || before == nil || before.Root.Doc != after.Root.Doc {
		excerpt := after.Show(outline.View{MaxBytes: a.MaxBytes})
		a.outcome.Report, a.outcome.NextOffset = cmp.Or(excerpt.Text, outline.EmptyPage), excerpt.NextOffset
		a.outcome.Front = a.frontIfShort(ctx)
	} else {
		a.outcome.Report = outline.Changes(before, after, outline.Report{Near: nodeAt(after, a.near), Quiet: a.quiet, MaxBytes: a.MaxBytes})
	}
	a.baseline = after
	return nil
}

// skipReport only learns the title, if the page answers promptly. After a
// navigation, the client then knows nothing to compare with.
func (a *action) skipReport(ctx context.Context) {
	if a.mark().documents != a.start.documents {
		a.baseline = nil
	}
	const titleLimit = time.Second
	ctx, cancel := context.WithTimeout(ctx, titleLimit)
	defer cancel()
	if main, err := a.mainDocument(ctx); err == nil {
		if title, err := run[string](ctx, main, "documentTitle"); err == nil {
			a.setTitle(title)
		}
	}
}
