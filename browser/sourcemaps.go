package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/browser/jar"
	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/security/egress"
)

// loadMap fetches a source map without the browser. A fetch in the page would fail while that is paused,
// and Network.loadNetworkResource follows redirects past the policy.
func (t *Tab) loadMap(ctx context.Context, address string) ([]byte, error) {
	if !t.browser.IsLocal() || slices.ContainsFunc(t.browser.Options().Args, egress.Reroutes) {
		return nil, errors.New("the browser reaches sites by a way of its own, so only inline maps are read")
	}
	to, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	from, err := url.Parse(t.Page.Info().URL)
	if err != nil {
		from = new(url.URL)
	}
	if to.Scheme == "file" && from.Scheme == "file" {
		file, err := t.config.Policy.ReadableURL(address)
		if err != nil {
			return nil, err
		}
		return file.ReadFile(sourcemap.MaxBytes)
	}
	version, err := cdp.Call(ctx, t.browser.Session(), cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	request := plain.Request{URL: address, Agent: version.UserAgent, MaxBytes: sourcemap.MaxBytes}
	if to.Hostname() == from.Hostname() { // a page may not have another site asked in the user's name
		held, err := cdp.Call(ctx, t.Page.Session(), network.GetCookies, network.GetCookiesParams{URLs: []string{address}})
		if err != nil {
			return nil, err
		}
		for _, cookie := range held.Cookies {
			request.Cookies = append(request.Cookies, jar.CookieFrom(cookie))
		}
	}
	config := plain.Config{Policy: t.config.Policy, Proxy: t.browser.Proxy, Keyring: t.browser.Keyring, Trust: t.browser.Options().Trust}
	response, err := plain.New(config).Get(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case response.Status != http.StatusOK:
		return nil, fmt.Errorf("the server answered %d", response.Status)
	case response.Truncated:
		return nil, sourcemap.ErrTooLarge
	}
	return response.Body, nil
}
