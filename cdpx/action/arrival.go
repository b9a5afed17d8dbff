package action

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

// answerNotKept is Chrome's failure on going back or forward to a form's answer, since it never sends a form again.
const answerNotKept = "net::ERR_CACHE_MISS"

// checkArrival fails if the action led to only part of a document or, if it was a navigation, to none.
// After other input, the error page and the failed request are the report.
func checkArrival(a *Action) error {
	state, address := a.Page.Loading.State(), cdpx.ShortAddress(a.Page.Info().URL)
	switch {
	case state.Documents == a.start.documents || state.Failed != state.Loader:
		return nil
	case !state.ErrorPage:
		return cutShort(address, state)
	case !a.navigation || state.Failure == fault.EmptyErrorStatus:
		return nil
	case state.Failure == answerNotKept:
		return fault.New(fault.Navigation, "the tab is now at %s, which answered a form; the browser has not kept that answer", address).
			Then("Repeat the call to move past it. %s", withoutForm(a.Page))
	}
	return fault.LoadFailure(address, state.Failure)
}

func cutShort(address string, state cdpx.LoadState) error {
	err := fault.New(fault.Navigation, "the page %s was cut short: %s", address, state.Failure)
	if state.Method == cdpx.MethodPost {
		return err.Then("The site may have acted on the form, so check before you send it again. browser_take_snapshot shows the part that came.")
	}
	return err.Then("Call browser_reload to try again, or browser_take_snapshot for the part that came.")
}

// CheckNoRepost stands in for the question that Chrome asks a person, and skips over CDP.
func CheckNoRepost(ctx context.Context, tab *cdpx.Page) error {
	how := tab.Loading.State().Method
	if how == cdpx.MethodUnseen {
		entries, err := tab.Loading.History(ctx)
		if err != nil {
			return err
		}
		if entries.Current().TransitionType == page.TransitionTypeFormSubmit {
			how = cdpx.MethodPost // the history does not say which kind of form
		}
	}
	if how != cdpx.MethodPost {
		return nil
	}
	return fault.New(fault.Navigation, "the page answers a form, and reloading could send that form again, so nothing was done").
		Then("%s", withoutForm(tab))
}

// withoutForm is the next step from a page that answered a form.
func withoutForm(tab *cdpx.Page) string {
	address, _, _ := strings.Cut(tab.Info().URL, "#") // with a fragment, the tab would stay on its document
	return "Call browser_goto with " + cdpx.ShortAddress(address) + " to open the address without the form. " +
		"If the form is meant to be sent twice, submit it anew."
}
