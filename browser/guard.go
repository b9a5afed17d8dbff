package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// guardBrowser filters a launched browser as a whole, which leaves no kind of
// target out. Someone else's is filtered tab by tab, as skiff comes to drive them.
func (b *Browser) guardBrowser() {
	if b.Attached() {
		b.policy.ReserveEndpoint(b.endpoint.String())
		return
	}
	for _, flag := range b.Options().Args {
		if port, found := strings.CutPrefix(flag, "--remote-debugging-port="); found {
			b.policy.ReserveEndpoint(port)
		}
	}
	interceptor := intercept.New(b.Session(), b.guards()...)
	context.AfterFunc(b.Session().Context(), b.policy.OnChange(func() { interceptor.Update() }))
	interceptor.Update()
}

func (b *Browser) guardSession(s *wire.Session, shaper *traffic.Shaper, more ...intercept.Rule) {
	var guards []intercept.Rule
	if b.Attached() {
		guards = b.guards()
	}
	shaper.Govern(s, append(guards, more...)...)
}

func (b *Browser) guards() []intercept.Rule {
	rules := []intercept.Rule{policyRule{b.policy}}
	if b.proxy != nil && b.proxy.User != nil {
		rules = append(rules, &proxyLogin{proxy: b.proxy})
	}
	return rules
}

// Traffic returns the client's network rules and conditions. They outlast its browsers.
func (c *Client) Traffic() *traffic.Shaper { return c.shaper }

// ScopesSiteData reports whether tab is in a person's own browser, where other sites' data is out of reach.
func (c *Client) ScopesSiteData(tab *Tab) bool {
	t := c.holder(tab.ID)
	return !c.config.AllowAllCookies && (t == nil || t.browser.Attached())
}

// policyRule fails the requests that the policy refuses.
type policyRule struct{ policy *security.Policy }

func (p policyRule) Patterns() []string { return p.policy.Suspects() }

func (p policyRule) Answer(s *wire.Session, r *intercept.Request) bool {
	if p.policy.Request(r.Request.URL) == nil {
		return false
	}
	wire.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: r.ID, ErrorReason: network.ErrorReasonBlockedByClient})
	return true
}

// CheckTab refuses a tab that shows an address which the policy forbids.
func (c *Client) CheckTab(tab *Tab) error {
	return checkAddress(c.config.Policy, tab.ID, tab.Page.Info().URL)
}

// mayDrive keeps skiff from even touching a tab of the user's that shows such an address.
func (t *tabs) mayDrive(ctx context.Context, e *entry) error {
	if t.test(e, func(e *entry) bool { return e.tab != nil || !e.borrowed }) {
		return nil
	}
	if err := t.refresh(ctx); err != nil {
		return err
	}
	t.mu.Lock()
	address, blank := e.url, e.isBlank()
	t.mu.Unlock()
	if blank {
		return nil
	}
	return checkAddress(t.browser.policy, e.id, address)
}

func checkAddress(policy *security.Policy, id int, address string) error {
	if err := policy.Page(address); err != nil {
		return fault.New(fault.Permission, "tab %d is at a forbidden address: %s", id, fault.From(err).Message).
			Then("Call browser_goto with another address, or select another tab.")
	}
	return nil
}
