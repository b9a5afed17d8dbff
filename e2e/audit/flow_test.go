package audit

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAFlowKeepsWhatWasFixed(t *testing.T) {
	s, site := begin(t)
	var regression atomic.Value
	shop := site.Handle("/shop", func(w http.ResponseWriter, _ *http.Request) {
		added, _ := regression.Load().(string)
		_, _ = w.Write([]byte(sound(`<main style="height: 400px"><h1>Seeds</h1><button id="buy">Buy</button><p style="color: #bbb">Known</p></main>` + added)))
	})
	// The errors of the page before the fix do not count, but chatter hides none of its own.
	regression.Store(`<script>console.error('Feed is down'); for (let i = 0; i < 300; i++) console.log(i)</script>`)
	s.Goto(shop)
	s.MustFail(fault.Assertion, "browser_assert", harness.Args{"noErrors": true}).Says("Feed is down")
	s.MustCall("flow_save", harness.Args{"discard": true})
	regression.Store("")
	s.Goto(shop)

	s.MustCall("browser_screenshot", s.Find("Buy", "button").Args(harness.Args{"path": "output/buy.png"}))
	for _, check := range []harness.Args{
		{"noErrors": true},
		{"audit": "serious", "ignore": []string{"color-contrast"}},
		{"vitals": harness.Args{"cls": 0.01, "lcp": 60_000}},
		s.Find("Buy", "button").Args(harness.Args{"screenshot": "output/buy.png"}),
	} {
		s.MustCall("browser_assert", check)
	}
	s.MustFail(fault.Assertion, "browser_assert", harness.Args{"vitals": harness.Args{"inp": 200}}).Says("no inp")
	s.MustFail(fault.InvalidArgument, "browser_assert", harness.Args{"audit": "serious", "ignore": []string{"contrast"}})
	s.MustCall("flow_save", harness.Args{"name": "shop"}).Says("shop.1.png")
	if err := os.RemoveAll(filepath.Join(s.Workspace, "output")); err != nil {
		t.Fatal(err)
	}
	if out, err := harness.Command(t, harness.Options{Args: []string{"test"}, Workspace: s.Workspace}).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	// The checks that wait for a page to come right need not wait long for one that will not.
	hasty := strings.NewReplacer("    audit:", "    timeoutMs: 1000\n    audit:", "    screenshot:", "    timeoutMs: 1000\n    screenshot:")
	s.WriteFile("flows/shop.yaml", hasty.Replace(string(s.ReadFile("flows/shop.yaml"))))
	// The picture holds the load open until the page has shifted.
	const shift = `<script>new PerformanceObserver(() => { document.body.style.marginTop = '300px'; }).observe({ type: 'paint' })</script>
		<img alt="" src="/after-shift"><script>new PerformanceObserver(() => fetch('/shifted')).observe({ type: 'layout-shift' })</script>`
	shifted := make(chan struct{}, 1)
	site.Handle("/shifted", func(http.ResponseWriter, *http.Request) { shifted <- struct{}{} })
	site.Handle("/after-shift", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-shifted:
		case <-r.Context().Done():
		}
	})
	for added, want := range map[string]string{
		`<script>null.total</script>`: "TypeError", `<input id="crop">`: "input#crop has no label",
		shift: "over 0.01", `<style>button { color: red }</style>`: "button#buy",
	} {
		regression.Store(added)
		s.MustFail(fault.Assertion, "flow_run", harness.Args{"name": "shop"}).Says(want)
	}
}
