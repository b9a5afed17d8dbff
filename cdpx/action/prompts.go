package action

import (
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

// checkPrompts names what the page asked of the browser, and fails if an earlier prompt took the action's input.
func (a *Action) checkPrompts(seen noticed) error {
	prompts := a.Page.Prompts
	for _, prompt := range seen.Prompts {
		switch {
		case prompt == cdpx.ApplicationPrompt:
			a.Note("The page tried to open another application, which skiff does not do.")
		case prompt == cdpx.PermissionPrompt && prompts.Attended():
			a.Note("The page asked for a permission. Only the user can answer if the browser prompts for it.")
		case prompt == cdpx.PermissionPrompt:
			a.Note("The page asked for a permission. The browser shows no prompt, and refuses what it has not granted.")
		case prompts.HasAuthenticator():
		case prompts.Attended():
			prompts.Raise(prompt)
		default:
			a.Note("The page asked for a passkey. The browser shows no prompt for one. " +
				"Call browser_passkey (--tools default,auth) and reload, or look for another way to sign in.")
		}
	}
	raised := prompts.Raised()
	switch {
	case raised == "":
	case raised != a.start.prompt:
		a.notePrompt()
	case a.begun && a.Acted && !seen.HeardInput && a.outcome.sawNoChange():
		return fault.New(fault.NotActionable, "the browser's prompt about %s took it, and the page saw nothing", subjectOf(raised)).
			Then("%s", wayPast(a.Page.Prompts))
	}
	return nil
}

// notePrompt names the prompt that may show, if there is one.
func (a *Action) notePrompt() {
	if raised := a.Page.Prompts.Raised(); raised != "" {
		a.Note("The browser may show a prompt about %s, which takes all input. %s", subjectOf(raised), wayPast(a.Page.Prompts))
	}
}

func subjectOf(prompt cdpx.Prompt) string {
	if prompt == cdpx.PasskeyPrompt {
		return "a passkey"
	}
	return "another application"
}

func wayPast(prompts *cdpx.Prompts) string {
	if prompts.Attended() {
		return "Ask the user to answer it, or go on in a tab from browser_new_page."
	}
	return "A tab from browser_new_page has no such prompt."
}
