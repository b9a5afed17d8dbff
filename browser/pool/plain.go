package pool

import (
	"context"
	"slices"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/security/egress"
)

// Get asks for an address without the browser.
func (p *Pool) Get(ctx context.Context, request plain.Request) (plain.Response, error) {
	return p.tabs.plain.Get(ctx, request)
}

// HasOwnRoute reports whether the browser may reach a site by a way that Get does not know.
func (p *Pool) HasOwnRoute() bool { return p.tabs.ownRoute }

// HasBeenUsed reports whether any request so far has needed the browser.
func (p *Pool) HasBeenUsed() bool {
	p.tabs.mu.Lock()
	defer p.tabs.mu.Unlock()
	return p.tabs.idle != nil
}

func hasOwnRoute(config launch.Config) bool {
	return config.Attaches() || slices.ContainsFunc(config.Args, egress.Reroutes)
}

// Agent returns the user agent that sites get from the browser, which it starts.
func (p *Pool) Agent(ctx context.Context) (string, error) {
	t := p.tabs
	defer t.leave(t.enter())
	own, err := t.running(ctx)
	if err != nil {
		return "", err
	}
	if disguised := own.Guard.Identity().UserAgent; disguised != "" {
		return disguised, nil
	}
	version, err := cdp.Call(ctx, own.Browser.Session(), cdpbrowser.GetVersion, cdp.Empty{})
	return version.UserAgent, err
}
