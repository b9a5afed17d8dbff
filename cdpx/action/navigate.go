package action

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/wire"
)

// NavigateOptions are what every navigation takes.
type NavigateOptions struct {
	Options
	Until cdpx.Stage
}

// Navigate loads url and reports its outline. An HTTP error status is no failure.
func Navigate(ctx context.Context, r *read.Reader, url string, options NavigateOptions) (Outcome, error) {
	return travel(ctx, r, options, func(ctx context.Context, a *Action) error {
		if _, err := unstick(ctx, a); err != nil {
			return err
		}
		return load(ctx, a, url)
	})
}

// Reload loads the page again, unless that would send a form a second time.
func Reload(ctx context.Context, r *read.Reader, options NavigateOptions) (Outcome, error) {
	if err := CheckNoRepost(ctx, r.Page); err != nil {
		return Outcome{}, err
	}
	return travel(ctx, r, options, func(ctx context.Context, a *Action) error {
		stuck, err := unstick(ctx, a)
		if err != nil {
			return err
		}
		if stuck != nil {
			a.Page.Loading.PassOver(stuck.Current())
			return load(ctx, a, stuck.Current().URL)
		}
		return move(ctx, a, func() error {
			return cdpx.Command(ctx, r.Page, page.Reload, page.ReloadParams{})
		})
	})
}

// Step goes back (-1) or forward (+1) in the tab's history. At its end, nothing happens.
func Step(ctx context.Context, r *read.Reader, by int, options NavigateOptions) (Outcome, error) {
	return travel(ctx, r, options, func(ctx context.Context, a *Action) error {
		before, err := r.Page.Loading.History(ctx)
		if err != nil {
			return err
		}
		to := before.Beside(by)
		if to == nil {
			a.Note("The history ends here, so the tab stays where it was.")
			return nil
		}
		stuck, err := unstick(ctx, a)
		if err != nil {
			return err
		}
		if stuck != nil && by > 0 {
			return load(ctx, a, to.URL) // the blank page has taken the place of what lay ahead
		}
		return move(ctx, a, func() error {
			return cdpx.Command(ctx, r.Page, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: to.ID})
		})
	})
}

// travel runs a navigation. Nothing that the old page does can keep the tab, but for asking whether to leave.
func travel(ctx context.Context, r *read.Reader, options NavigateOptions, start func(context.Context, *Action) error) (Outcome, error) {
	dismissed := r.Page.Dialogs.Open()
	if dismissed != nil {
		if err := r.Page.Dialogs.Answer(ctx, dismissed.ID, cdpx.Resolution{Action: cdpx.Dismiss, Reason: "navigation"}); err != nil {
			return Outcome{}, err
		}
	}
	released := r.Page.Paused()
	done, err := r.Page.Debugger.Release(ctx)
	defer done()
	if err != nil {
		return Outcome{}, err
	}
	return Run(ctx, r, options.Options, func(ctx context.Context, a *Action) error {
		a.stage, a.navigation = options.Until, true
		if released != nil {
			a.Note("The page was paused at %s, and was resumed first.", released.Where())
		}
		if dismissed != nil {
			a.Note("The open %s dialog %s was dismissed first.", dismissed.Type, dismissed.ID)
		}
		if a.Page.Loading.State().Leaving() {
			a.Page.Loading.Stop()
		}
		a.Page.Requests.Start()
		return start(ctx, a)
	})
}

func load(ctx context.Context, a *Action, url string) error {
	limited, cancel := context.WithTimeoutCause(ctx, a.loadLimit(), cdpx.NoAnswer(url, a.loadLimit()))
	defer cancel()
	before := a.Page.Loading.State()
	a.Acted = true
	started, err := wire.Send(a.Page.Session(), page.Navigate, page.NavigateParams{URL: url}).Wait(limited)
	url = cdpx.ShortAddress(url)
	switch {
	case wire.Refused(err):
		return fault.New(fault.Navigation, "the browser cannot open %s", url).Then("Check the address.").Because(err)
	case err != nil && !fault.Interrupted(err):
		a.Page.Loading.Stop()
		return err
	case err != nil:
		return err
	case started.IsDownload:
		a.Note("That address is a download, so the tab stays where it was.")
		return nil
	case started.ErrorText == "net::ERR_ABORTED":
		return fault.New(fault.Navigation, "loading %s was cut short, or it has no content, so the tab stays where it was", url).
			Then("Check browser_list_network_requests for what the site answered.")
	}
	// The reply can come before the events of the commit.
	if err := a.Page.Loading.AwaitMove(limited, before); err != nil {
		return err
	}
	if started.ErrorText == fault.LoginRequired || fault.IsBadCertificate(started.ErrorText) {
		url = cdpx.ShortAddress(a.Page.Info().URL) // the cure is for the site that any redirect led to
	}
	// An error status with an empty body is still the site's answer.
	if started.ErrorText != "" && started.ErrorText != fault.EmptyErrorStatus {
		return fault.LoadFailure(url, started.ErrorText)
	}
	return nil
}

// move runs a command that navigates without saying when, and waits until it has.
func move(ctx context.Context, a *Action, command func() error) error {
	before := a.Page.Loading.State()
	a.Acted = true
	err := command()
	if err == nil {
		limited, cancel := context.WithTimeoutCause(ctx, a.loadLimit(), cdpx.NoAnswer("the page", a.loadLimit()))
		defer cancel()
		err = a.Page.Loading.AwaitMove(limited, before)
	}
	if err != nil && !fault.Interrupted(err) {
		a.Page.Loading.Stop() // or the tab would answer nothing until the site does
	}
	return err
}
