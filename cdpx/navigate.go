package cdpx

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// NavigateOptions are what every navigation takes.
type NavigateOptions struct {
	ActionOptions
	Until Stage
}

// Navigate loads url and reports its outline. An HTTP error status is no failure.
func (p *Page) Navigate(ctx context.Context, url string, options NavigateOptions) (Outcome, error) {
	return p.travel(ctx, options, func(ctx context.Context, a *action) error {
		if _, err := a.unstick(ctx); err != nil {
			return err
		}
		return a.load(ctx, url)
	})
}

// Reload loads the page again, unless that would send a form a second time.
func (p *Page) Reload(ctx context.Context, options NavigateOptions) (Outcome, error) {
	if err := p.checkNoRepost(ctx); err != nil {
		return Outcome{}, err
	}
	return p.travel(ctx, options, func(ctx context.Context, a *action) error {
		stuck, err := a.unstick(ctx)
		if err != nil {
			return err
		}
		if stuck != nil {
			a.passOver(stuck.current())
			return a.load(ctx, stuck.current().URL)
		}
		return a.move(ctx, func() error {
			_, err := ask(ctx, p.session, page.Reload, page.ReloadParams{})
			return err
		})
	})
}

// Step goes back (-1) or forward (+1) in the tab's history. At its end, nothing happens.
func (p *Page) Step(ctx context.Context, by int, options NavigateOptions) (Outcome, error) {
	return p.travel(ctx, options, func(ctx context.Context, a *action) error {
		before, err := p.history(ctx)
		if err != nil {
			return err
		}
		to := before.beside(by, p.detours)
		if to == nil {
			a.note("The history ends here, so the tab stays where it was.")
			return nil
		}
		stuck, err := a.unstick(ctx)
		if err != nil {
			return err
		}
		if stuck != nil && by > 0 {
			return a.load(ctx, to.URL) // the blank page has taken the place of what lay ahead
		}
		return a.move(ctx, func() error {
			_, err := ask(ctx, p.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: to.ID})
			return err
		})
	})
}

// history is the tab's list of pages to go back and forward to.
type history page.GetNavigationHistoryResult

func (p *Page) history(ctx context.Context) (*history, error) {
	// Chrome refuses for a moment after it announces a new document, and no event says when that ends.
	const retryEvery, retryFor = 10 * time.Millisecond, 3 * time.Second
	found, err := ask(ctx, p.session, page.GetNavigationHistory, cdp.Empty{})
	for deadline := time.Now().Add(retryFor); wire.Refused(err) && time.Now().Before(deadline); {
		time.Sleep(retryEvery)
		found, err = ask(ctx, p.session, page.GetNavigationHistory, cdp.Empty{})
	}
	if err == nil && (found.CurrentIndex < 0 || int(found.CurrentIndex) >= len(found.Entries)) {
		err = pageChanged()
	}
	return (*history)(&found), err
}

func (h *history) current() *page.NavigationEntry { return h.Entries[h.CurrentIndex] }

// beside returns the nearest entry in one direction that is no detour, or nil.
func (h *history) beside(by int, detours []int64) *page.NavigationEntry {
	for at := int(h.CurrentIndex) + by; at >= 0 && at < len(h.Entries); at += by {
		if !slices.Contains(detours, h.Entries[at].ID) {
			return h.Entries[at]
		}
	}
	return nil
}

// travel runs a navigation. Nothing that the old page does can keep the tab, but for asking whether to leave.
func (p *Page) travel(ctx context.Context, options NavigateOptions, start func(context.Context, *action) error) (Outcome, error) {
	dismissed := p.OpenDialog()
	if dismissed != nil {
		if err := p.answerDialog(ctx, dismissed.ID, Resolution{Action: Dismiss, Reason: "navigation"}); err != nil {
			return Outcome{}, err
		}
	}
	released := p.Paused()
	done, err := p.Debugger.Release(ctx)
	defer done()
	if err != nil {
		return Outcome{}, err
	}
	return p.act(ctx, options.ActionOptions, func(ctx context.Context, a *action) error {
		a.stage, a.whole = options.Until, true
		if released != nil {
			a.note("The page was paused at %s, and was resumed first.", released.Where())
		}
		if dismissed != nil {
			a.note("The open %s dialog %s was dismissed first.", dismissed.Type, dismissed.ID)
		}
		if peek(p, a.loading.leaving) {
			a.stopLoading()
		}
		a.update(a.requests.start)
		return start(ctx, a)
	})
}

func (a *action) load(ctx context.Context, url string) error {
	limited, cancel := context.WithTimeoutCause(ctx, a.loadLimit(), noAnswer(url, a.loadLimit()))
	defer cancel()
	moves := peek(a.Page, func() int { return a.loading.moves })
	a.acted = true
	started, err := wire.Send(a.session, page.Navigate, page.NavigateParams{URL: url}).Wait(limited)
	url = shortAddress(url)
	switch {
	case wire.Refused(err):
		return fault.New(fault.Navigation, "the browser cannot open %s", url).Then("Check the address.").Because(err)
	case err != nil && !fault.Halted(err):
		a.stopLoading()
		return err
	case err != nil:
		return err
	case started.IsDownload:
		a.note("That address is a download, so the tab stays where it was.")
		return nil
	case started.ErrorText == "net::ERR_ABORTED":
		return fault.New(fault.Navigation, "loading %s was cut short, or it has no content, so the tab stays where it was", url).
			Then("Check browser_list_network_requests for what the site answered.")
	}
	// The reply can come before the events of the commit.
	if err := a.await(limited, func() bool { return a.loading.moves != moves }); err != nil {
		return err
	}
	// An error status with an empty body is still the site's answer.
	if started.ErrorText != "" && started.ErrorText != emptyErrorStatus {
		return fault.LoadFailure(url, started.ErrorText)
	}
	return nil
}

// move runs a command that navigates without saying when, and waits until it has.
func (a *action) move(ctx context.Context, command func() error) error {
	moves := peek(a.Page, func() int { return a.loading.moves })
	a.acted = true
	err := command()
	if err == nil {
		limited, cancel := context.WithTimeoutCause(ctx, a.loadLimit(), noAnswer("the page", a.loadLimit()))
		defer cancel()
		err = a.await(limited, func() bool { return a.loading.moves != moves })
	}
	if err != nil && !fault.Halted(err) {
		a.stopLoading() // or the tab would answer nothing until the site does
	}
	return err
}

func (p *Page) stopLoading() {
	wire.Post(p.session, page.StopLoading, cdp.Empty{})
	p.update(p.loading.abandon)
}
