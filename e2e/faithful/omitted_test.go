package faithful

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestOtherTabsAreReadUnderTheirLabels(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	for name, html := range map[string]string{
		"named": `<div role=tablist><button role=tab aria-controls=a aria-selected=true>Linux</button><button role=tab id=t>Windows</button></div>
			<div id=a>Unpack it</div><div role=tabpanel aria-labelledby=t hidden>Run it <p hidden>Copied</p></div>`,
		"in order": `<ul role=tablist><li role=tab aria-selected=true>Linux<li role=tab>Windows</ul><div><div>Unpack it</div><div hidden>Run it</div></div>`,
		"after each radio": `<div><input type=radio id=a checked hidden><label for=a>Linux</label><div>Unpack it</div>
			<input type=radio id=b hidden><label for=b>Windows</label><div hidden>Run it</div></div>`,
		"after all radios": `<div><input type=radio id=a checked hidden><input type=radio id=b hidden>
			<div><label for=a>Linux</label><label for=b>Windows</label></div><div><div>Unpack it</div><div hidden>Run it</div></div></div>`,
	} {
		reply := fetch(s, site.Page("<main>"+html+"</main>"))
		expect(t, name, reply.String(), []string{"**Linux**\n\nUnpack it\n\n**Windows**\n\nRun it"}, []string{"Copied", "omitted"})
	}
	fetch(s, site.Page(`<details><summary>Proxy</summary>Set the relay</details>
		<h3><button aria-expanded=false aria-controls=a>Refunds</button></h3><div id=a hidden>Within a week</div>
		<main><nav><h3><button aria-expanded=false aria-controls=b>Menu</button></h3><div id=b hidden>Sign out</div></nav></main>`)).
		Says("Set the relay", "Within a week").Omits("Sign out")
}

func TestFramesOfAnyOriginAreRead(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.PageAt("/inner", `<p>Innermost <a href="next">link</a></p>`)
	site.PageAt("/prices", `<p id=p></p><iframe src="`+site.Origin+`/inner"></iframe>
		<script>fetch('/delay?ms=200').then(() => p.append('27 crowns'))</script>`)
	site.PageAt("/times", `<p>Last boat</p>`)
	fetch(s, site.Page(prose+`<iframe src="`+site.OtherOrigin+`/prices"></iframe><p style="height: 9000px">Between</p>
		<iframe loading=lazy src="/delay?ms=300&to=/times"></iframe><iframe hidden src=/hang></iframe><iframe title=Advertisement src=/hang></iframe>`)).
		Says("27 crowns\n\nInnermost [link](" + site.Origin + "/next)\n\nBetween\n\nLast boat").Omits("omitted")
}

func TestWhatScrollingBringsIsRead(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	fetch(s, site.Page(prose+`<div style="height: 4000px"></div><section id=specs style="min-height: 200px"></section><script>
		new IntersectionObserver(([seen]) => seen.isIntersecting && fetch('/delay?ms=50').then(() => { specs.innerHTML = '<p>58 kg</p>' })).observe(specs)
		</script>`)).Says("58 kg").Omits("omitted")
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.Handle("/refuses", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Frame-Options", "deny") })
	const feed = `<div id=feed style="min-height: 2000px"></div><div id=end></div>
		<script>const more = () => fetch('/delay?ms=1').then(() => feed.insertAdjacentHTML('beforeend', '<p style="height: 3000px">Post</p>'));</script>`
	for name, c := range map[string]struct{ html, says string }{
		"a request":       {`<script>fetch('/hang?token=t0ken')</script>`, "/hang"},
		"a slow frame":    {`<iframe title=Prices src=/hang></iframe>`, `"Prices", which was not loaded Fetch ` + site.Origin + "/hang"},
		"a refused frame": {`<iframe src="` + site.OtherOrigin + `/refuses"></iframe>`, "Fetch " + site.OtherOrigin + "/refuses"},
		"a watched feed":  {feed + `<script>new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(end)</script>`, "as it is scrolled"},
		"a scrolled feed": {feed + `<script>onscroll = () => end.getBoundingClientRect().top < innerHeight + 50 && more()</script>`, "as it is scrolled"},
		"a virtual grid":  {`<div role=grid aria-rowcount=300><div role=row><div role=gridcell>Hull</div></div></div>`, "1/300"},
		"an empty tab":    {`<div role=tablist><b role=tab aria-selected=true>Specs</b><b role=tab>Reviews</b></div>`, `"Reviews"`},
		"a PDF":           {`<object data=/plan.pdf width=200 height=200>Plan</object>`, "Fetch " + site.Origin + "/plan.pdf"},
	} {
		var said []string
		for _, omission := range harness.Field[[]fault.Omission](fetch(s, site.Page(prose+c.html)), "omitted") {
			said = append(said, omission.What, omission.Next)
		}
		expect(t, name, strings.Join(said, " "), []string{c.says}, []string{"t0ken"})
	}
}
