package inspect

import (
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTheRuleThatIsNamedIsTheOneThatWins(t *testing.T) {
	v := begin(t, harness.Options{})
	v.file("/site.css", `@layer base, skin;
@layer base { #layered { width: 1px !important; height: 1px } }
@layer skin { #layered { width: 2px !important; height: 2px } }
#layered { width: 3px !important; top: 3px !important; top: 4px }
.card { --ink: var(--brand); color: var(--ink); margin: 5px }
:root { --brand: rgb(200, 0, 0) }
.card { margin-inline-start: 6px; margin-top: banana; /* margin-top: 9px; */ }
@media (min-width: 1px) { .card { & b { padding: 7px } } }
@keyframes pulse { from, to { opacity: .5 } }
#pulsing { opacity: 1; animation: pulse 1s infinite }`)
	code, sourceMap := minify("../src/_badge.scss", "i { top: 0 }\n\n.badge {\n  color: green;\n}")
	v.file("/built.css", code+"\n/*# sourceMappingURL=built.css.map */")
	v.file("/built.css.map", sourceMap)
	v.Goto(v.Page(`<link rel="stylesheet" href="/site.css"><link rel="stylesheet" href="/built.css">
		<div id="layered" style="height: 8px; top: 9px; position: relative"></div>
		<div class="card"><b>Bold</b></div><p class="badge">New</p><p id="pulsing">Soon</p><img width="11" alt="Seed">
		<div id="host"><template shadowrootmode="open"><style>
			u { color: blue }</style><u>Inside</u></template></div>
		<script>document.adoptedStyleSheets = [new CSSStyleSheet()]; document.adoptedStyleSheets[0].insertRule('img { left: 12px }')</script>`))

	for _, debugging := range []bool{false, true} {
		if debugging {
			v.MustCall("debugger_list_sources", nil)
		}
		v.inspect("#layered", "width", "height", "top").Says(
			"width: 1px\n  set by #layered {width: 1px !important} /site.css:2\n  beats #layered {width: 2px !important} /site.css:3",
			"height: 8px\n  set by style attribute {height: 8px}\n  beats #layered {height: 2px} /site.css:3",
			"top: 3px\n  set by #layered {top: 3px !important} /site.css:4\n  beats style attribute {top: 9px}",
		)
		v.inspect(".badge", "color").Says("set by .badge {color: green} src/_badge.scss:3")
	}
	v.MustCall("debugger_list_sources", nil).Says("site.css")
	v.inspect(".card", "marginLeft", "margin-top").Says(
		"margin-left: 6px\n  set by .card {margin-inline-start: 6px} /site.css:7\n  beats .card {margin: 5px} /site.css:5",
		"margin-top: 5px\n  set by .card {margin: 5px}",
	)
	v.inspect("b", "color", "padding", "margin", "font-weight").Says(
		"color: rgb(200, 0, 0)\n  inherited from .card {color: var(--ink)}", "with :root {--brand: rgb(200, 0, 0)} /site.css:6",
		"set by @media (min-width: 1px) .card b {padding: 7px} /site.css:8", "margin: 0px\n  no rule sets it", "of the browser",
	)
	v.inspect("b").Says("inherited from .card")
	v.inspect("#layered").Says("height: 2px (beaten)", "{width: 1px !important; height: 1px (beaten)}")
	v.inspect("#pulsing", "opacity").Says("opacity: 0.5\n  set by an animation").Omits("set by #pulsing")
	v.inspect("img", "width", "left").Says("HTML attributes {width: 11px}", "img {left: 12px} added by a script")
	v.inspect("#host >> u", "color").Says("set by u {color: blue}")
	v.MustFail(fault.InvalidArgument, "browser_inspect", args{"selector": "b", "properties": []string{"colour"}}).Says("colour")
}

func TestWhatHidesCoversOrOverflowsAnElementIsNamed(t *testing.T) {
	v := begin(t, harness.Options{})
	v.PageAt("/frame", `<button id="framed" onclick="void 0">Framed</button>`)
	v.Goto(v.Page(`<style>
		.shut { display: none } .faded { opacity: 0 } .ghost { visibility: hidden } .away { position: absolute; left: -9999px }
		.strip { height: 10px; overflow: hidden } .dead { pointer-events: none } .holder { position: relative }
		.veil { position: absolute; inset: 0; z-index: 2 } .low { position: relative; z-index: 1 } .high { position: relative; z-index: 99 }
		.narrow { width: 50px; overflow: hidden; white-space: nowrap } .wide { width: 3000px } #round { border-radius: 50%; height: 90px }
		.stretched::after { content: ""; position: absolute; inset: 0 }
		</style>
		<div class="shut"><button id="a">A</button></div><div class="faded"><button id="b">B</button></div>
		<div class="ghost"><button id="c">C</button></div><details><button id="d">D</button></details>
		<div class="away"><button id="e">E</button></div><div class="strip"><button id="f">F</button></div>
		<div class="dead"><button id="g">G</button></div><fieldset disabled><button id="h">H</button></fieldset>
		<div class="strip"><button id="escaped" style="position: absolute; left: 300px">Escaped</button></div>
		<p class="narrow">A line that is far too long</p><div><div class="wide">Wide</div></div>
		<div style="overflow: auto"><div style="width: 5000px">Scrolls</div></div>
		<div class="holder"><a href="#" class="stretched">Card</a><button id="under">Under</button></div>
		<button id="sunk" style="position: relative; z-index: -1">Sunk</button><div id="boxless" style="display: contents">Boxless</div>
		<ul id="list"><li id="item">Item</li></ul><button id="round">Round</button>
		<div class="holder"><iframe src="` + v.OtherOrigin + `/frame"></iframe><div class="veil"></div></div>
		<div class="holder" style="margin-top: 3000px"><div class="low"><button id="far" class="high">Far</button></div><div id="veil" class="veil"></div></div>
		<script>
		list.addEventListener('click', () => {});
		addEventListener('scroll', () => scrollY && report('scrolled', scrollY));
		</script>`))
	for selector, says := range map[string][]string{
		"#a":      {"no box", "is not displayed", ".shut {display: none}"},
		"#b":      {"is transparent", ".faded {opacity: 0}"},
		"#c":      {"is invisible", ".ghost {visibility: hidden}"},
		"#d":      {"details", "is closed"},
		"#e":      {"off the page", "left: -9999px"},
		"#f":      {"clipped by", "x10 of it shows", "overflow: hidden"},
		"#g":      {"clicks pass through it", ".dead {pointer-events: none}"},
		"#h":      {"fieldset", "has the attribute disabled"},
		"#far":    {"out of view", "div#veil, which cannot be seen", "z-index: 2", "stacked as part of", "z-index: 1}"},
		"#under":  {"covered by the ::before or ::after of", "a.stretched"},
		"#sunk":   {"it is stacked beneath that", "{z-index: -1}"},
		"#item":   {"no listeners; on ax-", "ul#list", "click /page-1:"},
		".narrow": {"wide in 50, and is cut off", "white-space: nowrap"},
		".wide":   {"overflows ax-", "it is 3000 wide", "the page overflows sideways"},
	} {
		v.inspect(selector).Says(says...)
	}
	v.inspect("body").Says("div.wide", ".wide {width: 3000px}").Omits("5000")
	for _, sound := range []string{"#escaped", "#round", "#boxless"} {
		v.inspect(sound).Omits("hidden:", "clipped", "covered", "overflows")
	}
	v.MustCall("browser_inspect", v.Await("Framed", "button").Args()).Says("as for its frame", "div.veil", "listeners: click /frame:")
	v.ExpectNo(v.Skiff, "scrolled")

	// The outline has no line for the veil, and its uid works all the same.
	uid := regexp.MustCompile(`covered by (ax-\d+)`).FindStringSubmatch(v.inspect("#far").Text)[1]
	if veil := v.MustCall("browser_inspect", args{"uid": uid}).Text; !strings.HasPrefix(veil, uid+" div#veil") {
		t.Errorf("%s leads to %s", uid, veil)
	}
}
