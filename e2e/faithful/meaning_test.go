package faithful

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const meaningStyle = `<style>
	.up { vertical-align: super } .cents { font-size: 60%; vertical-align: top } :checked + span, .was { text-decoration: line-through }
	.spoken { position: absolute; clip: rect(0, 0, 0, 0); width: 1px; height: 1px; overflow: hidden }
	.icon { display: inline-block; width: 16px; height: 16px; background: teal } .icon::before { content: "q" }
	@media screen { .gone::after { content: " (sold out)" } } .euros::before { content: "€" } .dash::before { content: "-" }
</style>`

// Each is some HTML, and how it reads.
var meanings = [][2]string{
	{`up to 2<sup>31</sup> ticks`, "up to 2^31 ticks"},
	{`in H<sub>2</sub>O`, "in H_2O"},
	{`e<sup> n + 1 </sup>is large`, "e ^(n + 1) is large"},
	{`10<sup>-3</sup> m`, "10^-3 m"},
	{`the 1<sup>st</sup> of Acme<sup>®</sup>`, "the 1st of Acme®"},
	{`8 m<span class=up>2</span>`, "8 m^2"},
	{`only $7<span class=cents>95</span>`, "only $7^95"},
	{`pan <s> £<b>9</b>0 </s>£70`, "0~~ £70"},
	{`pot <del style="text-decoration: none">£64</del> <ins>£52</ins>`, "pot ~~£64~~ £52"},
	{`<input type=checkbox checked><span>Oil the winch</span>`, "~~Oil the winch~~"},
	{`<div class=was>Old first<div>Old second</div></div>`, "~~Old second~~"},
	{`<span class=gone>Brass cleat</span>`, "Brass cleat (sold out)"},
	{`fee <span class=euros>14.50</span>`, "fee €14.50"},
	{`list <span class=dash>item</span> <i class=icon></i> end`, "list item end"},
	{`<math><msqrt><msub><mi>x</mi><mn>10</mn></msub></msqrt></math>`, `$\sqrt{x_{10}}$`},
	{`so <span><span class=spoken><math><semantics><mi>y</mi><annotation encoding="application/x-tex">a&lt;b</annotation></semantics></math></span>` +
		`<span aria-hidden=true>ab</span></span> holds`, `so $a\lt b$ holds`},
	{`and <span><span style="display: none"><math alttext="{\displaystyle z^{4}}"></math></span><img aria-hidden=true alt=z4></span> too`,
		"and $z^{4}$ too"},
	{`as <span class=MathJax>k2</span><script type="math/tex">k_2</script> shows`, "as $k_2$ shows"},
}

func TestALookThatMeansSomethingIsInTheText(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := meaningStyle + "<main>"
	var has []string
	for _, meaning := range meanings {
		page, has = page+"<div>"+meaning[0]+"</div>", append(has, meaning[1])
	}
	for _, more := range []string{"", ballast} {
		texts := readings(s, site.Page(page+"</main>"+more))
		texts["browser_extract_text"] = harness.Field[string](s.MustCall("browser_extract_text", harness.Args{"selector": "main"}), "text")
		for reader, text := range texts {
			expect(t, reader, text, has, []string{"~~£70", "~~£52", "z4", "k2"})
		}
	}
}

func TestTicksAndIconsAreWords(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Page(meaningStyle + `<main><ul><li><input type=checkbox disabled checked> Paint</li><li><input type=checkbox disabled> Pump</li></ul>
		<table><tr><th>Plan<th>A<th>B<th>C<tr><td>Backups<td><svg width=9 height=9><title>Never</title></svg>
		<td><i class=icon aria-hidden=true></i><span class=spoken>Daily</span><td><span class=icon title=Hourly></span></table></main>`)
	texts := readings(s, url)
	expect(t, "outline", texts["outline"], []string{"| Backups | Never | Daily | Hourly |"}, nil)
	expect(t, "web_fetch", texts["web_fetch"], []string{"- [x] Paint\n- [ ] Pump", "| Backups | Never | Daily | Hourly |"}, nil)
	expect(t, "browser_extract", texts["browser_extract"], []string{"[x] Paint [ ] Pump", "Backups Never Daily Hourly"}, nil)
}

func TestAFieldThatNamesAMarkedElementGetsItsValue(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(meaningStyle + `<p><span class=spoken>$5.99</span> <s>$8</s> $5<sup>99</sup></p>`))
	s.MustCall("browser_extract", harness.Args{"selector": "p", "fields": "was=s,cents=sup,exact=.spoken,all=p"}).
		Says(`{"was":"$8","cents":"99","exact":"$5.99","all":"~~$8~~ $5^99"}`)
}

func TestTextLocatorsFindWhatTheOutlineShows(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(meaningStyle + `<p onclick="report('power', 1)">2<sup>31</sup></p><p class=was onclick="report('done', 1)">Buy rope</p>
		<p class=gone>Cleat</p><p style="color: transparent">Ghost</p>`))
	for _, text := range []string{"2^31", "Buy rope"} {
		s.MustCall("browser_click", harness.Args{"text": text})
	}
	site.Expect("power", "1")
	site.Expect("done", "1")
	s.MustCall("browser_wait_for", harness.Args{"text": "Cleat (sold out)"})
	s.MustFail(fault.Timeout, "browser_wait_for", harness.Args{"text": "Ghost", "timeoutMs": 500}).Says("it is hidden")
}

func TestTermsStandApartFromTheirValues(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	texts := readings(s, site.Page(`<main><dl><dt>Ports</dt><dd>two</dd><dt>Fibre</dt><dd>none</dd></dl></main>`))
	expect(t, "outline", texts["outline"], []string{" \"Ports\"\n  \"two\"\n \"Fibre\""}, nil)
	expect(t, "web_fetch", texts["web_fetch"], []string{"Ports:\n\ntwo\n\nFibre:"}, nil)
}

func TestARichEditorReadsWithItsStructure(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	reply := s.Goto(site.Page(`<style>p:empty::before { content: "Type here" }</style>
		<div contenteditable aria-label=Body><h2>Order</h2><ul><li><p>Rope</p></li></ul><p>Due <s>Monday</s></p><p></p>` +
		`<div contenteditable=false style="position: absolute; left: -9999px">Press Enter</div></div>`))
	expect(t, "outline", reply.Text, []string{`value="## Order\n- Rope\nDue ~~Monday~~"`}, nil)
}

func TestPermalinksAreNoPartOfAHeading(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	texts := readings(s, site.Page(`<main><h2 id=a>Fitting<a href="#a">¶</a></h2><p>See <a href="#a">§ 1</a>.</p></main>`))
	delete(texts, "outline") // its names are Chrome's
	for reader, text := range texts {
		expect(t, reader, strings.ReplaceAll(text, "[", ""), []string{"Fitting", "See § 1"}, []string{"¶"})
	}
}
