package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// guardBrowser filters a launched browser as a whole, which leaves no kind of
// target out. Someone else's is filtered tab by tab, as skiff comes to drive them.
func (b *Browser) guardBrowser(ctx context.Context) error {
	if b.policy.HasOriginLists() {
		product, err := b.Version(ctx)
		if err := cmp.Or(err, checkFiltersSockets(product)); err != nil {
			return err
		}
	}
	if b.Attached() {
		b.policy.ReserveEndpoint(b.endpoint.String())
		return b.guardFirstLoads(ctx)
	}
	for _, flag := range b.Options().Args {
		if port, found := strings.CutPrefix(flag, "--remote-debugging-port="); found {
			b.policy.ReserveEndpoint(port)
		}
	}
	interceptor := intercept.New(b.Session(), b.guards()...)
	context.AfterFunc(b.Session().Context(), b.policy.OnChange(func() { go b.closeIfRefused(interceptor.Update()) }))
	enabled := interceptor.Update()
	if len(b.policy.Suspects()) == 0 {
		return nil
	}
	_, err := enabled.Wait(ctx)
	return unfiltered(err)
}

// unfiltered explains a browser's refusal to intercept requests.
func unfiltered(err error) error {
	if wire.Refused(err) {
		return fault.New(fault.Unsupported, "the browser would not filter its requests, so skiff does not use it: %v", errors.Unwrap(err)).
			Then("Ask the user for a current Chrome or Chromium.").Because(err)
	}
	return err
}

// closeIfRefused ends a browser that would not take up a stricter policy.
func (b *Browser) closeIfRefused(update wire.Reply[cdp.Empty]) {
	if _, err := update.Wait(b.Session().Context()); wire.Refused(err) {
		_ = b.conn.Close()
	}
}

// checkFiltersSockets refuses a product, such as "Chrome/148.0.1.2", whose WebSockets would escape the origin lists.
func checkFiltersSockets(product string) error {
	_, version, _ := strings.Cut(product, "/")
	if numbers := Version(version).Numbers(); numbers == nil || numbers[0] >= traffic.OldestChrome {
		return nil // each tab confirms it too
	}
	return fault.New(fault.Unsupported, "%s cannot hold WebSockets to --allow-origins and --block-origins", product).
		Then("Ask the user to update the browser to version %d or later, or to run `skiff install browser` and pass --channel %s.",
			traffic.OldestChrome, DownloadedChannel)
}

// guardFirstLoads covers a tab from a middle click, which is loading before its own session can filter it.
// So the browser pauses every document, and those of the user's tabs go on unjudged.
func (b *Browser) guardFirstLoads(ctx context.Context) error {
	if !b.policy.HasOriginLists() {
		return nil
	}
	root, rule := b.Session(), policyRule{b.policy}
	wire.On(root, cdp.Event[intercept.Request]{Method: fetch.RequestPaused.Method}, func(r *intercept.Request) {
		watched := b.contexts.Load()
		driven := watched != nil && slices.ContainsFunc(watched.all(), func(t *tabs) bool { return t.drives(target.ID(r.Frame)) })
		if !driven || !rule.Answer(root, r) {
			wire.Post(root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: r.ID})
		}
	})
	documents := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	_, err := cdp.Call(ctx, root, fetch.Enable, fetch.EnableParams{Patterns: documents})
	if fault.Is(err, fault.Unsupported) {
		return nil // an extension reaches only tabs
	}
	return unfiltered(err)
}

func (t *tabs) drives(id target.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.byTarget(id)
	return e != nil && e.tab != nil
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
