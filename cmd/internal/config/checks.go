package config

import (
	"net/url"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/trust"
)

// checkPacing lets one bound that was given move the other's default.
func (l *loader) checkPacing() error {
	c := l.config
	switch {
	case c.PaceMin <= c.PaceMax:
	case !l.given["action-max-ms"]:
		c.PaceMax = c.PaceMin
	case !l.given["action-min-ms"]:
		c.PaceMin = c.PaceMax
	default:
		return fault.New(fault.InvalidArgument, "BROWSER_ACTION_MIN_MS (%d) is above BROWSER_ACTION_MAX_MS (%d)", c.PaceMin, c.PaceMax).
			Then("Swap them, or --action-min-ms and --action-max-ms.")
	}
	return nil
}

// checkProxy runs after the other values are parsed, since their errors quote them and this one may hold a password.
func (l *loader) checkProxy() error {
	address := l.config.proxy
	if address == "" {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	proxy, err := url.Parse(address)
	switch {
	case err != nil || proxy.Hostname() == "" || strings.Trim(proxy.Path, "/")+proxy.RawQuery+proxy.Fragment != "" ||
		!slices.Contains([]string{"http", "https", "socks4", "socks5"}, proxy.Scheme):
		return fault.New(fault.InvalidArgument, "--proxy (SKIFF_PROXY) is not an http, https, socks4 or socks5 address").
			Then("Give one such as http://user:password@proxy.example:3128, with any of / ? # %% in the password percent-encoded.")
	case proxy.User != nil && strings.HasPrefix(proxy.Scheme, "socks"):
		return fault.New(fault.InvalidArgument, "--proxy (SKIFF_PROXY) has a user name, and Chrome cannot sign in to a SOCKS proxy").
			Then("Use the proxy's http address, or one that needs no sign-in.")
	}
	proxy.Host = strings.ToLower(proxy.Host)
	l.config.Proxy = proxy
	return nil
}

// loadTrust reads the certificates. The browser's HTTPS then goes through a proxy of skiff's, which must be able to go its way.
func (l *loader) loadTrust() (err error) {
	c := l.config
	if c.Trust, err = trust.Load(c.trustFiles); c.Trust == nil {
		return err
	}
	if c.Proxy != nil && c.Proxy.Scheme == "socks4" {
		return fault.New(fault.InvalidArgument, "--trust-cert does not go with a socks4 proxy").Then("Use the proxy's socks5 or http address.")
	}
	if reroutes(strings.Join(c.Args, " ")) {
		return fault.New(fault.InvalidArgument, "--trust-cert does not go with a proxy or host rules in --browser-args").
			Then("Give a proxy with --proxy, and a name's address in the hosts file.")
	}
	return nil
}

// reroutes reports whether a browser's flags change where its connections go.
func reroutes(flags string) bool {
	return strings.Contains(flags, "-proxy-") || strings.Contains(flags, "--host-resolver-rules")
}
