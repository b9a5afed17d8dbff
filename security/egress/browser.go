package egress

import (
	"errors"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// proxyName is the only name that the browser can resolve by itself.
	proxyName = "skiff-egress.invalid"
	// refusal is how Chrome reports a SOCKS proxy's "no".
	refusal = fault.NetError("net::ERR_SOCKS_CONNECTION_FAILED")
)

// Flags returns a browser's flags with those that send all its traffic through
// the proxy, and without any that would send it elsewhere.
func (p *Proxy) Flags(others []string) []string {
	return append(slices.DeleteFunc(slices.Clone(others), Reroutes),
		"--proxy-server=socks5://"+proxyName,
		"--proxy-bypass-list=<-loopback>", // or loopback and link-local addresses would go direct
		// The rules cover numeric addresses too. If a system policy turns the proxy off, the browser reaches nothing.
		"--host-resolver-rules=MAP "+proxyName+" "+p.listener.Addr().String()+", MAP * ~NOTFOUND",
		"--disable-quic",
		// The full browser reads the first of these, and the headless shell the second.
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	)
}

// Reroutes reports whether a browser's flag may send its traffic another way.
func Reroutes(flag string) bool {
	name, _, _ := strings.Cut(flag, "=")
	signs := []string{"proxy", "host-r", "quic", "webrtc-ip"}
	return slices.ContainsFunc(signs, func(part string) bool { return strings.Contains(name, part) })
}

// Explain turns the failure of a load that the proxy refused into a refusal. Any other error stays as it is.
func Explain(err error) error {
	if !errors.Is(err, refusal) {
		return err
	}
	return fault.New(fault.Permission, "that address, or one that it redirects to, is not on the public internet").
		Then("Use a public address. A public connector never reaches loopback, private or link-local ones.").Because(err)
}
