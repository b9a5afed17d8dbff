package input

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTextMatchesWholeWords(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<button>Undelete everything</button><button aria-label="Deleted items">🗑</button><button>Un<mark>delete</mark> one</button>
		<button>Row 12</button><button>Row 1 (new)</button><button>下書きを削除する</button><button>Use C++ now</button><script>watch(...$$('button'))</script>`))
	s.MustFail(fault.NotFound, "browser_click", words("Delete").Args(briefly))
	s.Click(words("row 1")).Says(`"hit":"` + page.Find("Row 1 (new)", "button").UID)
	s.Click(words("削除"))
	s.Click(words("C++"))
	s.Click(page.Find("Row 12", "button")).Omits(`"hit"`)
	site.Expect("clicked", "Row 1 (new),下書きを削除する,Use C++ now,Row 12")
	s.MustCall("browser_wait_for", args{"text": "everyth"})
}

func TestAWaitForTextIsNotEndedByItsOpposite(t *testing.T) {
	site := harness.NewSite(t)
	url := site.Page(`<p>Unsaved changes</p><p>Loading batch 12</p><button aria-label="Disconnected from 13 peers">⏻</button>`)
	s := harness.Shared(t)
	s.Goto(url)
	for _, absent := range []string{"saved", "batch 1", "connected", "from 1", "3 peers"} {
		s.MustCall("browser_wait_for", args{"text": absent, "state": "detached", "timeoutMs": 1000})
	}
	for _, present := range []string{"Load", "batch 12", "Disconnect", "from 13"} {
		s.MustCall("browser_wait_for", args{"text": present})
	}
	compat := harness.Start(t, harness.Options{Args: []string{"--compat"}})
	compat.Goto(url)
	compat.MustCall("browser_wait_for", args{"text": "saved", "timeoutMs": 1000})
}

func TestThePointerGoesToTheWords(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const reportWord = `<script>document.ondblclick = () => report('word', getSelection().toString().trim())</script>`
	site.PageAt("/editor", `<body contenteditable><p>First thoughts on the harbour wall.</p><p>Second thoughts on the sluice gate.</p>`+reportWord)
	s.Goto(site.Page(fmt.Sprintf(`<p>Lanterns and a <b>lan</b>tern swung above the quay while three porters counted barrels.</p>
		<iframe src="%s/editor"></iframe><pre style="width:300px;overflow:auto">%s eastmost</pre>
		<div style="height:80px;width:200px;overflow:auto"><p>%s deepest</p></div>`+reportWord,
		site.OtherOrigin, strings.Repeat("wide ", 200), strings.Repeat("tall ", 400))))
	s.MustCall("browser_wait_for", args{"text": "sluice"})
	for _, word := range []string{"lantern", "sluice", "eastmost", "deepest"} {
		s.MustCall("browser_click", words(word).Args(args{"double": true})).Says(`"hit":`)
		site.Expect("word", word)
	}
}

func TestAimingInDrawings(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<svg width="600" height="300" fill="none">
		<g data-name="over"><text x="20" y="26" fill="black">Read sensor</text><rect width="130" height="40" fill="#48c3"/></g>
		<g data-name="under"><rect x="150" width="130" height="40" fill="#48c"/><g pointer-events="none"><text x="170" y="26" fill="black">Round down</text></g></g>
		<g data-name="buried"><text x="320" y="26" fill="black">Buried</text></g>
		<g data-name="top"><text x="400" y="26" fill="black">Top</text><rect x="300" width="150" height="40" fill="#48c3"/></g>
		<path data-name="curve" role="button" aria-label="Curve" d="M20 60 C 30 250, 120 285, 470 270" stroke="#333" stroke-width="2"/>
		<line data-name="level" role="button" aria-label="Level" x1="200" x2="400" y1="100" y2="100" stroke="#333" stroke-width="2"/></svg>
		<div data-name="card" style="position:relative;width:200px"><p>Oak table</p><a href="#oak" aria-label="Open" style="position:absolute;inset:0"></a></div>
		<div style="position:relative;width:200px"><p>Ash chair</p><div style="position:absolute;inset:0;background:#fff8"></div></div>
		<script>watch(...$$('[data-name]'))</script>`))
	for _, target := range []harness.Element{words("Read sensor"), words("Round down"), page.Find("Curve", ""), page.Find("Level", ""), words("Oak table")} {
		s.Click(target)
	}
	s.MustFail(fault.NotActionable, "browser_click", words("Buried").Args(briefly)).Says("covered")
	s.MustFail(fault.NotActionable, "browser_click", words("Ash chair").Args(briefly)).Says("covered")
	site.Expect("clicked", "over,under,curve,level,card")
}

func TestTextIsFoundInAPDF(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Browser: harness.Full}), harness.NewSite(t)
	file := harness.Path(t, "extract/pdf/testdata/cv-plain-writer")
	text, err := os.ReadFile(file + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	word := strings.Fields(string(text))[0]
	s.Goto(site.Handle("/cv", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file+".pdf") }))
	s.MustCall("browser_wait_for", words(word).Args())
	s.MustCall("browser_wait_for", args{"text": "no such words", "state": "hidden"})
	s.MustFail(fault.NotActionable, "browser_click", words(word).Args()).Says("browser_click_at")
}

func TestANodeOfADiagramIsHitOnItsBody(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<svg width="600" height="300" onmousedown="report('pressed', event.target.localName)">
		<g transform="translate(100 100)" style="cursor: move">
			<rect width="120" height="30" fill="wheat" onmousedown="0"/>
			<text x="30" y="20" style="pointer-events: none">Pump</text><circle cx="112" cy="-3" r="5"/>
		</g></svg>`))
	s.Click(page.Find("Pump", "clickable"))
	site.Expect("pressed", "rect")
}

func TestTheRowAroundACoveredFieldIsNotTheField(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const bar = `<div style="position: fixed; bottom: 0; right: 0; width: 50%; height: 60px; background: silver">Console</div>`
	for _, kind := range []string{"submit", "checkbox"} {
		page := s.Goto(site.Page(`<body style="margin: 0"><div style="margin: calc(100vh - 40px) 0 100vh; text-align: right">
			<input aria-label=Go type=` + kind + ` onclick="report('pressed', type)"></div>` + bar))
		s.Click(page.Outline().Containing("Go")[0])
		site.Expect("pressed", kind)
	}
}
