package action

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// stopAgainAfter is how long such a page may take to leave.
	stopAgainAfter = time.Second
	// mostStops bounds the scripts stopped in a row: one that ends may hand over to the next.
	mostStops = 3
)

// unstick frees the tab from scripts that never yield, which would keep it from
// leaving. If the page itself had one, the tab ends up blank, and the result is
// its history from before.
func unstick(ctx context.Context, a *Action) (*cdpx.History, error) {
	// A stuck frame would pass its process on to the next page from its site.
	var frames sync.WaitGroup
	defer frames.Wait()
	for _, s := range a.Page.Frames.RemoteSessions() {
		frames.Go(func() {
			if isStuck(ctx, s) {
				ctx, cancel := context.WithTimeout(ctx, cdpx.StuckAfter)
				defer cancel()
				_ = stopScripts(ctx, s) // a frame that is only waiting for its site cannot hold the tab
			}
		})
	}
	if !isStuck(ctx, a.Page.Session()) {
		return nil, context.Cause(ctx)
	}
	before, err := a.Page.Loading.History(ctx)
	if err != nil {
		return nil, err
	}
	// Scripts stay off until the page is gone, or its next timer would spin again.
	// They must be on before the next page's first one, hence the blank page between.
	if err := blankOut(ctx, a); err != nil {
		wire.Post(a.Page.Session(), emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})
		return nil, err
	}
	after, err := a.Page.Loading.History(ctx)
	if err != nil {
		return nil, err
	}
	a.Page.Loading.PassOver(after.Current())
	return before, nil
}

// blankOut replaces a stuck page with a blank one whose scripts are on.
func blankOut(ctx context.Context, a *Action) error {
	if err := stopScripts(ctx, a.Page.Session()); err != nil {
		return err
	}
	a.Note("The page was not answering, so its script was stopped.")
	// What a page does on leaving runs even with scripts off, and may be stuck too.
	// Most of it can be kept from starting. The rest is stopped as it comes.
	if main, err := a.Page.Frames.Main().World(ctx); err == nil {
		_ = main.Do(ctx, "leaveUnheard")
	}
	var stopper sync.WaitGroup
	leaving, left := context.WithCancel(ctx)
	stopper.Go(func() {
		for await.Sleep(leaving, stopAgainAfter) == nil {
			wire.Post(a.Page.Session(), runtime.TerminateExecution, cdp.Empty{})
		}
	})
	err := load(ctx, a, "about:blank")
	left()
	stopper.Wait()
	if fault.Is(err, fault.Timeout) {
		return unstoppable()
	}
	if err != nil {
		return err
	}
	// Until the blank page has answered, the switch could still go to the old one.
	if err := ping(ctx, a.Page.Session()); err != nil && !wire.Refused(err) {
		return err
	}
	if err := cdpx.Command(ctx, a.Page, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{}); err != nil {
		return err
	}
	err = ping(ctx, a.Page.Session())
	return fault.Unless(wire.Refused(err), err)
}

var errStuck = errors.New("the page is stuck")

func isStuck(ctx context.Context, s *wire.Session) bool {
	ctx, cancel := context.WithTimeoutCause(ctx, cdpx.StuckAfter, errStuck)
	defer cancel()
	return errors.Is(ping(ctx, s), errStuck)
}

func ping(ctx context.Context, s *wire.Session) error {
	_, err := cdpx.Ask(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	return err
}

// stopScripts switches scripts off and ends the running one. Chrome delivers both commands by interrupting it.
func stopScripts(ctx context.Context, s *wire.Session) error {
	wire.Post(s, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	for range mostStops {
		_, err := cdpx.Ask(ctx, s, runtime.TerminateExecution, cdp.Empty{})
		if errors.Is(err, cdpx.ErrSilent) {
			break
		}
		if err != nil && !wire.Refused(err) {
			return err
		}
		if !isStuck(ctx, s) {
			return context.Cause(ctx)
		}
	}
	return unstoppable()
}

func unstoppable() error {
	return fault.New(fault.Timeout, "the page does not answer, and its script could not be stopped").
		Then("Call browser_close_page, then browser_goto.")
}
