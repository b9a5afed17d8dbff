package guard

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/fetch"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security/secrets"
)

// siteCredentials gives each origin the headers and the login that are bound to it.
type siteCredentials struct {
	keyring *secrets.Keyring

	mu   sync.Mutex
	sent []sentLogin // those that have had no answer
}

type sentLogin struct {
	request fetch.RequestID
	attempt *secrets.Attempt
}

func (c *siteCredentials) Patterns() (patterns []string) {
	for _, origin := range c.keyring.Origins() {
		patterns = append(patterns, origin+"/*")
	}
	return patterns
}

func (*siteCredentials) Answer(*wire.Session, *intercept.Request) bool { return false }

func (c *siteCredentials) Headers(url string) map[string]string { return c.keyring.Headers(url) }

// Authenticate gives a site whose login was refused its own page of 401, since a prompt would hide why.
func (c *siteCredentials) Authenticate(ctx context.Context, e *fetch.EventAuthRequired) *fetch.AuthChallengeResponse {
	challenge := e.AuthChallenge
	if challenge.Source == fetch.AuthChallengeSourceProxy || !c.keyring.HasLogin(challenge.Origin) {
		return nil
	}
	last := c.take(e.RequestID)
	last.Refused()
	attempt := c.keyring.Attempt(ctx, challenge.Origin, challenge.Realm, last)
	if attempt == nil {
		return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sent = bounded.Append(c.sent, sentLogin{e.RequestID, attempt}, keptChallenges)
	return &fetch.AuthChallengeResponse{
		Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: attempt.User, Password: attempt.Password,
	}
}

// ResponsePatterns takes the responses of origins with a login, as nothing else tells that one was accepted.
func (c *siteCredentials) ResponsePatterns() (patterns []*fetch.RequestPattern) {
	for _, origin := range c.keyring.Origins() {
		if c.keyring.HasLogin(origin) {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: origin + "/*", RequestStage: fetch.RequestStageResponse})
		}
	}
	return patterns
}

func (c *siteCredentials) Rewrite(_ *wire.Session, r *intercept.Request) bool {
	switch attempt := c.take(r.ID); {
	case r.Failure != "":
		attempt.Abandon()
	case r.Status == http.StatusUnauthorized: // with no new challenge
		attempt.Refused()
	default:
		attempt.Accepted()
	}
	return false
}

// take returns the attempt that a request made, or nil.
func (c *siteCredentials) take(id fetch.RequestID) *secrets.Attempt {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.sent, func(s sentLogin) bool { return s.request == id })
	if at < 0 {
		return nil
	}
	attempt := c.sent[at].attempt
	c.sent = slices.Delete(c.sent, at, at+1)
	return attempt
}
