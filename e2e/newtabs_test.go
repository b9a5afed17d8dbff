package e2e

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAnOriginListHoldsInATabWithoutAnOpener(t *testing.T) {
	launchedAndAttached(t, func(t *testing.T, start func(...string) *harness.Skiff) {
		site, closed := harness.NewSite(t), harness.NewSite(t)
		s := start("--allow-origins", site.Origin)
		leak := func(route string) string { return closed.Origin + "/report?leak=" + route }
		landing := site.Page(`<img src="` + leak("image") + `" onerror="report('landed', location.search)">`)
		for name, how := range map[string]harness.Args{
			"middle": {"button": "middle"}, "tab": {"modifiers": []string{"ControlOrMeta"}}, "window": {"modifiers": []string{"Shift"}},
		} {
			page := s.Goto(site.Page(`<a href="` + leak(name) + `">Direct</a> <a href="/delay?to=` + leak("moved") + `">Moved</a>
				<a href="` + landing + `?` + name + `">Allowed</a>`))
			for _, link := range []string{"Direct", "Moved", "Allowed"} {
				s.MustCall("browser_click", page.Find(link, "link").Args(how)).Says(`"popups"`)
			}
			site.Expect("landed", "?"+name)
		}
		closed.ExpectNoneSoFar("leak") // each allowed link was clicked last, and has landed
	})
}
