package baddays

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestABrowserThatCannotKeepTheOriginListsLoadsNothing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ unknown, product, says string }{
		{unknown: "Fetch.enable", says: "would not filter"},
		{unknown: "Network.emulateNetworkConditionsByRule", says: "would not filter"},
		{product: "Chrome/148.0.7778.96", says: "version 149 or later"},
	} {
		site := harness.NewSite(t)
		s, proxy := behindProxy(t, "--allow-origins", site.Origin)
		pretend := func(unknown, product string) {
			proxy.mu.Lock()
			defer proxy.mu.Unlock()
			proxy.unknown, proxy.product = unknown, product
		}
		pretend(c.unknown, c.product)
		s.MustFail(fault.Unsupported, "browser_goto", harness.Args{"url": site.Origin + "/report?unguarded=yes"}).Says(c.says)

		pretend("", "")
		s.MustCall("browser_new_page", nil)
		s.Goto(site.Page(`<script>report('loaded', 'yes')</script>`))
		site.Expect("loaded", "yes")
		site.ExpectNoneSoFar("unguarded")
	}
}
