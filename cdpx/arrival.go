package cdpx

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/fault"
)

// Chrome's names for two loads that end on its own error page.
const (
	emptyErrorStatus = "net::ERR_HTTP_RESPONSE_CODE_FAILURE" // still the site's answer
	answerNotKept    = "net::ERR_CACHE_MISS"                 // going back or forward never sends a form again
)

// CutShort returns why the page's body broke off, or "" if it did not.
func (p *Page) CutShort() string {
	return peek(p, func() string {
		if p.loading.failed != p.loading.loader || p.loading.errorPage {
			return ""
		}
		return p.loading.failure
	})
}

// checkArrival fails if the action led to only part of a document or, if it was a navigation, to none.
// After other input, the error page and the failed request are the report.
func (a *action) checkArrival() error {
	state, address := peek(a.Page, func() loadState { return a.loading }), shortAddress(a.Info().URL)
	switch {
	case state.documents == a.start.documents || state.failed != state.loader:
		return nil
	case !state.errorPage:
		return cutShort(address, state)
	case !a.whole || state.failure == emptyErrorStatus:
		return nil
	case state.failure == answerNotKept:
		return fault.New(fault.Navigation, "the tab is now at %s, which answered a form; the browser has not kept that answer", address).
			Then("Repeat the call to move past it. %s", a.withoutForm())
	}
	return fault.LoadFailure(address, state.failure)
}

func cutShort(address string, state loadState) error {
	err := fault.New(fault.Navigation, "the page %s was cut short: %s", address, state.failure)
	if state.method == postMethod {
		return err.Then("The site may have acted on the form, so check before you send it again. browser_take_snapshot shows the part that came.")
	}
	return err.Then("Call browser_reload to try again, or browser_take_snapshot for the part that came.")
}

// checkNoRepost stands in for the question that Chrome asks a person, and skips over CDP.
func (p *Page) checkNoRepost(ctx context.Context) error {
	how := peek(p, func() method { return p.loading.method })
	if how == unseenMethod {
		entries, err := p.history(ctx)
		if err != nil {
			return err
		}
		if entries.current().TransitionType == page.TransitionTypeFormSubmit {
			how = postMethod // the history does not say which kind of form
		}
	}
	if how != postMethod {
		return nil
	}
	return fault.New(fault.Navigation, "the page answers a form, and reloading could send that form again, so nothing was done").
		Then("%s", p.withoutForm())
}

// withoutForm is the next step from a page that answered a form.
func (p *Page) withoutForm() string {
	address, _, _ := strings.Cut(p.Info().URL, "#") // with a fragment, the tab would stay on its document
	return "Call browser_goto with " + shortAddress(address) + " to open the address without the form. " +
		"If the form is meant to be sent twice, submit it anew."
}
