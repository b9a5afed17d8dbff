package cdpx

import (
	"regexp"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/webauthn"

	"github.com/skiff/skiff/cdpx/wire"
)

// Prompt is something that the browser itself asks about. It mirrors the keys of asked in early/prompthooks.js.
type Prompt string

// The prompts. The first two take all of a tab's input while they show.
const (
	ApplicationPrompt Prompt = "application"
	PasskeyPrompt     Prompt = "passkey"
	PermissionPrompt  Prompt = "permission"
)

// browserSchemes matches the addresses that the browser does not hand to another application.
var browserSchemes = regexp.MustCompile(`^(https?|wss?|file|about|blob|data|javascript|filesystem|view-source|devtools|chrome[\w-]*|edge):`)

// Prompts keeps the browser's own prompts from appearing where it can, and remembers one that may have.
// CDP can neither see nor close them.
type Prompts struct {
	page     *Page
	raised   Prompt
	document int // the count of documents when it was
}

func (t *Prompts) watch(s *wire.Session) {
	on(t.page, s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if e.URL != "" && !browserSchemes.MatchString(e.URL) {
			t.raise(ApplicationPrompt)
		}
	})
}

// hidePasskeyPrompt makes the tab's only authenticators virtual ones, of which it has none.
func hidePasskeyPrompt(s *wire.Session) { wire.Post(s, webauthn.Enable, webauthn.EnableParams{}) }

func (t *Prompts) raise(prompt Prompt) { t.raised, t.document = prompt, t.page.Loading.state.Documents }

// Raise records that a prompt may show from now on.
func (t *Prompts) Raise(prompt Prompt) { t.page.update(func() { t.raise(prompt) }) }

// Raised returns the prompt that may show over the present document, or "".
func (t *Prompts) Raised() Prompt {
	return peek(t.page, func() Prompt {
		if t.document != t.page.Loading.state.Documents {
			return ""
		}
		return t.raised
	})
}

// HasAuthenticator reports whether a virtual authenticator answers in place of the prompt for a passkey.
func (t *Prompts) HasAuthenticator() bool {
	has := t.page.options.HasAuthenticator
	return has != nil && has()
}

// Attended reports whether a person may be at the browser, to answer its prompts.
func (t *Prompts) Attended() bool { return t.page.options.Attended }
