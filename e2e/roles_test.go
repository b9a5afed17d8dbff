package e2e

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAMisspeltRoleIsRefused(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<button>Delete</button>`))
	for misspelt, nearest := range map[string]string{"buton": "button", "Button": "button", "text-box": "textbox", "dialogue": "dialog"} {
		s.MustFail(fault.InvalidArgument, "browser_assert", harness.Args{"role": misspelt, "count": 0}).Says(`nearest is \"` + nearest)
	}
	for tool, args := range map[string]harness.Args{
		"browser_assert":    {"locator": harness.Args{"role": "button", "in": harness.Args{"role": "buton"}}, "count": 0},
		"browser_wait_for":  {"selector": "role=buton", "state": "hidden"},
		"browser_query_dom": {"selector": "role=buton"},
		"browser_execute":   {"code": `return await page.getByRole('buton').count()`},
	} {
		s.MustFail(fault.InvalidArgument, tool, args).Says("is no role")
	}
	s.MustCall("browser_assert", harness.Args{"role": "slider", "count": 0})
}

func TestARoleWithoutALineIsCounted(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<ul><li>Alder<li>Birch<li hidden>Cedar</ul><p>Timber</p><table><tr><th>Wood<tr><td>Elm</table>
		<svg role="img" aria-label="Logo" width="20" height="20"></svg>`))
	for role, count := range map[string]int{"listitem": 2, "paragraph": 1, "row": 2, "img": 1, "article": 0} {
		s.MustCall("browser_assert", harness.Args{"role": role, "count": count, "timeoutMs": 100})
	}
	s.MustCall("browser_assert", harness.Args{"role": "cell", "name": "Elm", "count": 1, "timeoutMs": 100})
	s.MustCall("browser_assert", harness.Args{"selector": "role=paragraph", "count": 1, "timeoutMs": 100})
}
