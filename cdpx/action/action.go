// Package action acts on a page with real input: it aims, sends the input, waits for what that
// started, and reports what changed. Each function does what it says or fails with the reason.
package action

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

// defaultLoadLimit bounds the navigation that follows an action without a timeout.
const defaultLoadLimit = 30 * time.Second

// Options are what every action takes.
type Options struct {
	Timeout    time.Duration // for the checks before it and a navigation after it; zero for the defaults
	Force      bool          // skip the checks
	MaxBytes   int           // of the report; zero for none
	SkipDelays bool          // do not wait for debounces and idle callbacks
}

func (o Options) patience() time.Duration  { return cmp.Or(o.Timeout, read.DefaultPatience) }
func (o Options) loadLimit() time.Duration { return cmp.Or(o.Timeout, defaultLoadLimit) }

// Action is one call that may change the page, from its checks to its report.
type Action struct {
	Options
	Page   *cdpx.Page
	Reader *read.Reader

	Acted bool                 // input has reached the page, so the call has had its effect whatever follows
	Quiet map[outline.Ref]bool // fields that hold just what was asked, which the report leaves out
	// AfterSettling is a last step, for once the page has settled.
	AfterSettling func(context.Context) error

	afterReport func(context.Context) error // runs once the outline is current
	start       mark
	outcome     Outcome
	stage       cdpx.Stage // how far to await a navigation
	navigation  bool       // report the outline, not the changes
	begun       bool       // input was about to go to a document
	crash       *cdpx.CrashWatch
	watch       watch
	near        outline.Ref
}

// mark is a point in a tab's logs and history.
type mark struct {
	logged    console.Mark
	requested network.Mark
	documents int
	chooser   *cdpx.FileInput
	prompt    cdpx.Prompt
}

// Run takes the page's turn, runs step, waits for what it started, and reports what changed.
func Run(ctx context.Context, r *read.Reader, options Options, step func(context.Context, *Action) error) (Outcome, error) {
	return newAction(r, options).perform(ctx, step)
}

func newAction(r *read.Reader, options Options) *Action {
	tab := r.Page
	return &Action{
		Options: options, Page: tab, Reader: r, stage: cdpx.Parsed, Quiet: map[outline.Ref]bool{},
		start:   mark{tab.Console.Mark(), tab.Network.Mark(), tab.Loading.State().Documents, tab.FileChooser.Open(), tab.Prompts.Raised()},
		outcome: Outcome{Frame: cdpx.MainFrame}, watch: watch{page: tab},
	}
}

func (a *Action) perform(ctx context.Context, step func(context.Context, *Action) error) (Outcome, error) {
	a.outcome.From = a.Page.Info().URL
	err := a.Page.Use(ctx, func(ctx context.Context) error {
		defer func() { a.watch.stop(a.outcome.Unsettled) }()
		defer a.stayIfCancelled(ctx)
		ctx, a.crash = a.Page.Frames.WatchForCrash(ctx)
		defer a.crash.Stop()
		if err := step(ctx, a); err != nil {
			if a.begun {
				a.notePrompt()
			}
			return cmp.Or(a.crash.Err(), a.warnOfInput(err))
		}
		err := a.follow(ctx)
		err = cmp.Or(a.crash.Err(), err)
		if err == nil || !a.Acted || a.navigation {
			return err
		}
		// A caller who took this for a failed click would click again.
		return fault.Prefixed("the input was delivered, but then ", err)
	})
	if a.Acted && a.endedEarly(err) {
		err = nil
	}
	a.outcome.Errors = a.Page.Console.ErrorsSince(a.start.logged)
	a.outcome.Failed = a.Page.Network.FailedSince(a.start.requested)
	return a.outcome, err
}

// endedEarly reports whether err is one of the ways to end that are no failure once the action has had its effect, and records it.
func (a *Action) endedEarly(err error) bool {
	switch blockers := a.Page.Blockers(); {
	case blockers.Dialog != nil && fault.Is(err, fault.DialogOpen):
		a.outcome.Dialog = blockers.Dialog
	case blockers.Pause != nil && (err == nil || fault.Is(err, fault.Paused)):
		a.outcome.Pause, a.outcome.PausedTab = blockers.Pause.Pause, blockers.Pause.PageID
		if a.begun {
			a.Note("Input still to be sent at the pause, if any, is dropped.")
		}
	case errors.Is(err, wire.ErrDetached) && fault.Is(err, fault.Navigation) && a.Page.Session().Err() != nil:
		a.outcome.Report = "The tab closed."
	default:
		return false
	}
	return true
}

// stayIfCancelled stops a navigation that a cancelled action began, or the tab would answer nothing until the site does.
func (a *Action) stayIfCancelled(ctx context.Context) {
	if !a.Acted || !errors.Is(context.Cause(ctx), context.Canceled) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cdpx.ShortestSilence)
	defer cancel()
	// The browser answers this itself, after the events that it has sent so far.
	_, _ = cdpx.Ask(ctx, a.Page.Session(), page.GetNavigationHistory, cdp.Empty{})
	if a.Page.Loading.State().Leaving() {
		a.Page.Loading.Stop()
	}
}

// warnOfInput adds to a failure of the connection or the page that input was already on its way.
func (a *Action) warnOfInput(err error) error {
	if !a.Acted || a.navigation || !errors.Is(err, cdpx.ErrSilent) && !wire.Refused(err) {
		return err
	}
	return fault.Prefixed("input was sent and may have had its effect, but ", err)
}

// follow waits for what the action started, and reports what changed.
func (a *Action) follow(ctx context.Context) error {
	if a.Acted {
		if err := a.Settle(ctx); err != nil {
			return err
		}
		if err := checkArrival(a); err != nil {
			return err
		}
	}
	if opened := a.Page.FileChooser.Open(); opened != nil && opened != a.start.chooser {
		a.Note("A file chooser opened. Call browser_set_input_files with paths to answer it.")
	}
	if a.AfterSettling != nil {
		if err := a.AfterSettling(ctx); err != nil {
			return err
		}
	}
	if err := a.reportAll(ctx); err != nil || a.afterReport == nil {
		return err
	}
	return a.afterReport(ctx)
}

// Look returns the outline as it is now. If the client has never been shown
// this page, the report of changes starts from here.
func (a *Action) Look(ctx context.Context) (*outline.Snapshot, error) {
	snapshot, err := a.Reader.Refresh(ctx)
	if err == nil && a.Reader.Baseline == nil {
		a.Reader.Tell(snapshot)
	}
	return snapshot, err
}

// Begin starts to watch what the page does, just before input goes to el.
func (a *Action) Begin(ctx context.Context, el read.Element) error {
	if el.ID != 0 {
		a.CentreOn(el)
	}
	a.outcome.Frame = el.Doc.Frame.Label
	a.outcome.Rebound = a.outcome.Rebound || el.Rebound
	a.begun = true
	a.crash.Follow(el.Doc.Frame)
	return a.watch.begin(ctx, el.Doc)
}

// CentreOn makes el the element acted on, around which changes are reported.
func (a *Action) CentreOn(el read.Element) {
	a.near = el.Ref()
	a.Reader.UIDs.Touch(el.Ref())
}

// Worlds returns those of the documents that the action watches.
func (a *Action) Worlds() []*cdpx.World { return a.watch.worlds }
