package whole

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAWholePageOmitsNothing(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<p>Slipway</p><iframe src="` + site.Page(`<p>Tides</p>`) + `"></iframe><iframe></iframe>
		<iframe hidden src="/never.pdf"></iframe><a href="/notice.pdf">Notice</a>`)).Says("Tides").Omits("omitted")
	s.MustCall("browser_take_snapshot", args{"format": "json"}).Omits("omitted")
	s.MustCall("browser_extract", args{"selector": "p"}).Omits("omitted")
	s.MustCall("browser_snapshot", nil).Says("the text of its frames")
	s.Goto(site.Page(`<p>Slipway</p>`))
	s.MustCall("browser_snapshot", nil).Omits("omitted")
}

func TestEachViewOfAVirtualListSaysSo(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const said = `"omitted":[{"what":"rows not drawn: ax-`
	link := s.Goto(site.Page(`<a href="`+site.Page(`<nav>Fleet</nav>`+fmt.Sprintf(virtualList, ""))+`">Fleet</a>`)).Find("Fleet", "link")
	shown := s.Click(link).Says(said, "shows 10/~120")
	s.MustCall("browser_take_snapshot", args{"query": "Row 99"}).Says(said)
	s.MustCall("browser_take_snapshot", args{"format": "json"}).Says(said)
	s.MustCall("browser_snapshot", nil).Says(said)
	s.MustCall("browser_select_page", args{"pageId": shown.PageID}).Says(said)
	s.MustCall("browser_take_snapshot", shown.Find("", "navigation").Args()).Omits("omitted")
}

func TestFramesThatHaveNotLoadedAreNamed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	slow := site.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	shown := s.Goto(site.Page(`<iframe title=Slow src="` + slow + `"></iframe><div style="height:20000px"></div>
		<iframe title=Lazy loading=lazy src="` + site.Page(`<p>Tides</p>`) + `"></iframe>`))
	first, lazy := shown.Find("Slow", "iframe"), shown.Find("Lazy", "iframe")
	shown.Says("frames not loaded yet: " + first.UID + ", " + lazy.UID)
	s.MustCall("browser_scroll_to_uid", lazy.Args())
	s.Await("Tides", "")
	s.MustCall("browser_take_snapshot", nil).Says("frames not loaded yet: " + first.UID + `"`)
	s.Goto("about:blank")
}

func TestAFrameThatDoesNotAnswerIsNamed(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	site.PageAt("/stuck", `<script>navigator.sendBeacon('/report?stuck=yes'); onload = () => setTimeout(() => { for (;;); })</script>`)
	s.Goto(site.Page(`<iframe src="` + site.OtherOrigin + `/stuck"></iframe>`))
	s.MustCall("browser_take_snapshot", nil).Says("frames that did not answer: ax-")
}

func TestABodyCutShortIsSaid(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Call("browser_goto", args{"url": site.Handle("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<!doctype html><p>First half</p>")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})})
	const said = `"omitted":[{"what":"the rest of the page, which was cut short`
	s.MustCall("browser_take_snapshot", nil).Says(said)
	s.MustCall("browser_snapshot", nil).Says(said)
	s.MustCall("browser_extract", args{"selector": "p"}).Says(said)
}
