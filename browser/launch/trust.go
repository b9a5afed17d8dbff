package launch

import (
	"net/url"

	"golang.org/x/net/http/httpproxy"

	"github.com/skiff/skiff/cdpx/fault"
)

// startTrust starts what a browser needs to accept the trusted certificates. Its flags take the place of any for the proxy.
func startTrust(options Options) (args []string, stop func(), err error) {
	if options.Trust == nil {
		return nil, func() {}, nil
	}
	settings := httpproxy.FromEnvironment()
	if options.Proxy != nil {
		settings = &httpproxy.Config{HTTPProxy: options.Proxy.String(), HTTPSProxy: options.Proxy.String()}
	}
	upstream := settings.ProxyFunc()
	proxy, err := options.Trust.StartProxy(upstream)
	if err != nil {
		return nil, nil, fault.New(fault.Unsupported, "--trust-cert needs a loopback port: %v", err).
			Then("Ask the user to let skiff listen on 127.0.0.1.").Because(err)
	}
	servers := "https=" + proxy.Address()
	if plain, _ := upstream(&url.URL{Scheme: "http", Host: "site.invalid"}); plain != nil {
		servers += ";http=" + origin(plain)
	}
	return []string{
		"--proxy-server=" + servers,
		// Chrome drops the scheme from a rule such as http://127.0.0.0/8.
		"--proxy-bypass-list=<-loopback>;http://localhost;http://*.localhost;http://127.0.*;http://[::1]",
		"--ignore-certificate-errors-spki-list=" + proxy.KeyDigest(),
	}, proxy.Close, nil
}
