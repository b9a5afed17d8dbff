// Package guard puts a browser under the policy, and gives its sessions bound credentials, the proxy's sign-in and stealth.
package guard

import (
	"cmp"
	"context"
	"errors"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/browser/internal/stealth"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// Guard is the guard of one browser.
type Guard struct {
	browser  *launch.Browser
	policy   *security.Policy
	disguise *stealth.Disguise // nil without stealth
}

// New returns a guard that does nothing until Start.
func New(b *launch.Browser, policy *security.Policy) *Guard {
	return &Guard{browser: b, policy: policy}
}

// Start runs before any tab is driven. A launched browser is filtered as a whole, which leaves no kind
// of target out. Someone else's is filtered tab by tab; drives says which tabs those are.
func (g *Guard) Start(ctx context.Context, drives func(target.ID) bool) error {
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	b := g.browser
	b.Keyring.Refresh()
	if g.policy.HasOriginLists() {
		product, err := b.Version(ctx)
		if err := cmp.Or(err, checkFiltersSockets(product)); err != nil {
			return err
		}
	}
	var err error
	if b.Attached() {
		err = g.filterFirstLoads(ctx, drives)
	} else {
		err = g.filterBrowser(ctx)
	}
	if err != nil {
		return err
	}
	if b.Behavior.Stealth {
		version, err := cdp.Call(ctx, b.Session(), cdpbrowser.GetVersion, cdp.Empty{})
		if err != nil {
			return err
		}
		g.disguise = stealth.New(version.Product, version.UserAgent)
	}
	if b.Attached() || g.disguise == nil && len(g.policy.SocketRules()) == 0 {
		return nil
	}
	return g.watchSharedWorkers(ctx)
}

// Apply puts a tab, frame or worker under the policy, the shaper and any more rules.
func (g *Guard) Apply(s *wire.Session, shaper *traffic.Shaper, more ...intercept.Rule) {
	if g.browser.Attached() {
		more = append(g.rules(), more...)
	}
	shaper.Govern(s, more...)
	if g.disguise != nil {
		g.disguise.Apply(s)
	}
}

// Identity returns the user agent that Apply sets. It is zero if there is none.
func (g *Guard) Identity() emulation.SetUserAgentOverrideParams { return g.disguise.Identity() }

func (g *Guard) filterBrowser(ctx context.Context) error {
	for _, flag := range g.browser.Options().Args {
		if port, found := strings.CutPrefix(flag, "--remote-debugging-port="); found {
			g.policy.ReserveEndpoint(port)
		}
	}
	root := g.browser.Session()
	interceptor := intercept.New(root, g.rules()...)
	context.AfterFunc(root.Context(), g.policy.OnChange(func() { go g.closeIfRefused(interceptor.Update()) }))
	enabled := interceptor.Update()
	if len(g.policy.Suspects()) == 0 {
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
func (g *Guard) closeIfRefused(update wire.Reply[cdp.Empty]) {
	if _, err := update.Wait(g.browser.Session().Context()); wire.Refused(err) {
		g.browser.Close()
	}
}

// checkFiltersSockets refuses a product, such as "Chrome/148.0.1.2", whose WebSockets would escape the origin lists.
func checkFiltersSockets(product string) error {
	_, version, _ := strings.Cut(product, "/")
	if numbers := launch.Version(version).Numbers(); numbers == nil || numbers[0] >= traffic.OldestChrome {
		return nil // each tab confirms it too
	}
	return fault.New(fault.Unsupported, "%s cannot hold WebSockets to --allow-origins and --block-origins", product).
		Then("Ask the user to update the browser to version %d or later, or to run `skiff install browser` and pass --channel %s.",
			traffic.OldestChrome, launch.DownloadedChannel)
}

// filterFirstLoads covers a tab from a middle click, which is loading before its own session can filter it.
// So the browser pauses every document, and those of the user's tabs go on unjudged.
func (g *Guard) filterFirstLoads(ctx context.Context, drives func(target.ID) bool) error {
	g.policy.ReserveEndpoint(g.browser.Endpoint())
	if !g.policy.HasOriginLists() {
		return nil
	}
	root, rule := g.browser.Session(), policyRule{g.policy}
	wire.On(root, cdp.Event[intercept.Request]{Method: fetch.RequestPaused.Method}, func(r *intercept.Request) {
		if !drives(target.ID(r.Frame)) || !rule.Answer(root, r) {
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

// watchSharedWorkers reaches the workers that belong to no one tab. A session has
// one auto-attach filter and the browser's is for tabs, so this takes a second.
func (g *Guard) watchSharedWorkers(ctx context.Context) error {
	attached, err := cdp.Call(ctx, g.browser.Session(), target.AttachToBrowserTarget, cdp.Empty{})
	if err != nil {
		return err
	}
	second := g.browser.Session().Child(attached.SessionID)
	wire.On(second, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		worker := second.Child(e.SessionID)
		wire.Post(worker, network.Enable, network.EnableParams{})
		g.Apply(worker, traffic.NewShaper(g.policy)) // it belongs to no one client
		wire.Post(worker, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	_, err = cdp.Call(ctx, second, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "shared_worker"}},
	})
	return err
}

func (g *Guard) rules() []intercept.Rule {
	rules := []intercept.Rule{policyRule{g.policy}}
	if g.browser.Keyring != nil {
		rules = append(rules, &siteCredentials{keyring: g.browser.Keyring})
	}
	if g.browser.Proxy != nil && g.browser.Proxy.User != nil {
		rules = append(rules, &proxyLogin{proxy: g.browser.Proxy})
	}
	return rules
}

// policyRule fails the requests that the policy refuses.
type policyRule struct{ policy *security.Policy }

func (p policyRule) Patterns() []string { return p.policy.Suspects() }

func (p policyRule) Answer(s *wire.Session, r *intercept.Request) bool {
	if p.policy.Request(r.Request.URL) == nil {
		return false
	}
	r.Fail(s, network.ErrorReasonBlockedByClient)
	return true
}
