package guard

import (
	"context"
	"net/url"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/fetch"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
)

// keptChallenges is far more requests than can wait on a login at once.
const keptChallenges = 1024

// proxyLogin gives the proxy's credentials to the proxy, and never to a site that asks for some.
type proxyLogin struct {
	proxy *url.URL

	mu       sync.Mutex
	answered []fetch.RequestID
}

// Patterns takes everything, as the browser reports a challenge only for a request that it paused.
func (*proxyLogin) Patterns() []string { return []string{"*"} }

func (*proxyLogin) Answer(*wire.Session, *intercept.Request) bool { return false }

func (p *proxyLogin) Authenticate(_ context.Context, e *fetch.EventAuthRequired) *fetch.AuthChallengeResponse {
	id, challenge := e.RequestID, e.AuthChallenge
	asker, err := url.Parse(challenge.Origin)
	if err != nil || challenge.Source != fetch.AuthChallengeSourceProxy || asker.Hostname() != p.proxy.Hostname() {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.answered, id) { // they were refused
		return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	}
	p.answered = bounded.Append(p.answered, id, keptChallenges)
	password, _ := p.proxy.User.Password()
	return &fetch.AuthChallengeResponse{
		Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: p.proxy.User.Username(), Password: password,
	}
}
