// Package netdebug tests network rules, throttling, HAR files, raw CDP and skiff's own logs.
package netdebug

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/e2e/internal/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

func start(t *testing.T, flags ...string) *harness.Skiff {
	t.Helper()
	return harness.Start(t, harness.Options{Args: append(flags, "--tools", "default,debug")})
}

// asks defines ask(key, url, init), which reports a request's status and body, or "failed".
const asks = `<script>const ask = (key, url, init) => fetch(url, init).then(async (r) => r.status + ' ' + await r.text(), () => 'failed').then((text) => report(key, text))</script>`

// newSite has /api/, which answers with the request's method, path, X-Flavour header and body.
func newSite(t *testing.T) *harness.Site {
	t.Helper()
	site := harness.NewSite(t)
	site.Handle("/api/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprintf(w, "%s %s%s%s", r.Method, r.URL.Path, r.Header.Get("X-Flavour"), body)
	})
	return site
}

func addRule(s *harness.Skiff, rule args) string {
	return harness.Field[string](s.MustCall("browser_add_network_rule", rule), "ruleId")
}

func standing(s *harness.Skiff, id string) traffic.RuleStatus {
	for _, rule := range harness.Field[[]traffic.RuleStatus](s.MustCall("browser_list_network_rules", nil), "rules") {
		if rule.ID == id {
			return rule
		}
	}
	return traffic.RuleStatus{}
}
