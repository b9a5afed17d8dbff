package access

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/security/trust/trusttest"
)

func TestATrustedCertificateOpensItsSitesAndNoOther(t *testing.T) {
	t.Parallel()
	authority := trusttest.New(t, "office", trusttest.Authority(), nil)
	var wrong, strangers tally
	app := http.NewServeMux()
	app.Handle("/", behindLogin(&wrong, `<h1>Four rooms</h1><p id=said></p><script>
		navigator.serviceWorker.register('/worker.js').then(() => { said.textContent = 'Installed' })</script>`))
	app.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
	app.HandleFunc("/protocol", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) })
	mine := trusttest.New(t, "mine", trusttest.Server(), authority).Serve(t, app)
	noting := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { strangers.add(r.URL.Path) })
	stranger := trusttest.New(t, "stranger", trusttest.Server(), nil).Serve(t, noting, authority)
	site := harness.NewSite(t)
	away := site.Handle("/away", http.RedirectHandler(stranger, http.StatusFound).ServeHTTP)

	for _, kind := range []harness.Kind{harness.Shell, harness.Full} {
		s := harness.Start(t, harness.Options{
			Args: []string{"--trust-cert", authority.File(t)}, Env: confined(t, kind),
		})
		bind(t, s, "LOGIN", login, mine, "basic")
		s.Goto(mine).Says("Four rooms")
		s.MustCall("browser_wait_for", args{"text": "Installed"})
		s.Goto(mine + "/protocol").Says("HTTP/2")
		s.MustCall("web_fetch", args{"url": mine}).Says("Four rooms")
		for _, tool := range []string{"browser_goto", "web_fetch"} {
			s.MustFail(fault.Navigation, tool, args{"url": away}).Says("--trust-cert", "-connect "+strings.TrimPrefix(stranger, "https://"))
		}
		s.Stop()
	}
	if asked := strangers.all(); len(asked) > 0 {
		t.Errorf("the stranger was asked for %q", asked)
	}
}

// confined returns the environment of a browser that uses skiff's proxy, which then gets no further than loopback.
func confined(t *testing.T, kind harness.Kind) []string {
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(deadEnd.Close)
	return []string{
		"MCP_EXECUTABLE_PATH=" + harness.ProxiedBrowser(t, kind), "HTTPS_PROXY=" + deadEnd.URL, "HTTP_PROXY=" + deadEnd.URL, "NO_PROXY=", "no_proxy=",
	}
}
