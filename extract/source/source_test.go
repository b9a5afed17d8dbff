package source

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/andybalholm/cascadia"

	"github.com/skiff/skiff/extract/internal/dom"
)

func parse(t *testing.T, at, page string) *Page {
	t.Helper()
	parsed, err := Parse([]byte(page), "text/html", at)
	if err != nil {
		t.Skip(err) // too deep
	}
	return parsed
}

func TestAKindIsAnOriginWithItsScriptsAndStyles(t *testing.T) {
	const head = `<link rel=stylesheet href=../a.css><script nonce=1>start("../", "..")</script>`
	first := parse(t, "https://a.example/x/one.html", head+"<p>One")
	for _, c := range []struct {
		at, page string
		same     bool
	}{
		{"https://a.example/two.html", `<link rel=stylesheet href=a.css><script nonce=2>start("./", ".")</script><h1>Two</h1>`, true},
		{"https://a.example/two.html", `<link rel=stylesheet href=a.css><script>start("./", "two.html")</script>`, false},
		{"https://a.example/x/one.html", head + `<script type=application/ld+json>{}</script>`, true},
		{"https://b.example/x/one.html", head, false},
		{"https://a.example/x/y/one.html", head, false},
		{"https://a.example/x/one.html", head + "<style>p{}</style>", false},
		{"https://a.example/x/one.html", head + "<img onerror=f()>", false},
	} {
		if same := parse(t, c.at, c.page).Kind == first.Kind; same != c.same {
			t.Errorf("%s at %s: same kind is %v", c.page, c.at, same)
		}
	}
}

func TestAPageIsDecodedAsItSaysOrDoubted(t *testing.T) {
	for page, doubtful := range map[string]bool{
		"<meta charset=koi8-r><p>\xc4\xc1": false, "\xef\xbb\xbf<p>да": false, "\xff\xfe\x34\x04\x30\x04": false, "<p>да": true,
	} {
		reading := new(Styles).Read(parse(t, "https://a.example/", page))
		if text := dom.Text(reading.Doc); text != "да" || reading.Doubtful != doubtful {
			t.Errorf("%q reads %q, and doubtful is %v", page, text, reading.Doubtful)
		}
	}
}

func TestLinksAreAbsoluteAndOnce(t *testing.T) {
	page := parse(t, "https://a.example/x/", `<base href=/y/><a href=b#1> To  b</a><a hidden href=b#2></a><a href=mailto:c></a>
		<a href=#/route></a><iframe src=//u:p@b.example></iframe><template><a href=never></a></template>`)
	want := []Link{{"https://a.example/y/b", "To b"}, {"https://a.example/y/#/route", ""}, {"https://b.example/", ""}}
	if got := page.Links(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAnExcerptIsShortAndHasTheTraits(t *testing.T) {
	filler := strings.Repeat("<section><h2>Berth</h2><p>Leave <b>room</b>.</section>", 1000)
	page := parse(t, "https://a.example/", "<style>p{}</style>"+filler+"<table><tr><td><p hidden>Free</table>"+filler+"<script>f()</script>")
	var styles Styles
	const trait = "p 32false hidden="
	excerpt := page.Excerpt(styles.Read(page), []string{trait})
	short := parse(t, "https://a.example/", string(excerpt))
	if len(excerpt) > 1000 || short.Kind != page.Kind || styles.Read(short).StyleTraits[trait] == nil {
		t.Errorf("%v in %.1000s", styles.Read(short).StyleTraits, excerpt)
	}
}

// Filing a selector by its subject changes nothing in what it matches.
func FuzzSelectors(f *testing.F) {
	for _, selector := range []string{
		"p", "DIV > .a.b", `.sm\:x`, `#\31 0`, `[title="a .b"]`, "div :not(.a, #c)", "p:is(.a, .b) + *", "div:has(> .a)", "ul *", `.\000061`,
	} {
		f.Add(selector)
	}
	f.Fuzz(func(t *testing.T, selector string) {
		page := parse(t, "https://a.example/", `<div id=10><p class="a b" title="a .b"><p class=sm:x id=c></div>`)
		if strings.ContainsAny(selector, "/\t\n\r\f") || strings.TrimSpace(selector) != selector {
			t.Skip("the browser writes none so")
		}
		var filed selectors
		if !filed.add(selector, 1) {
			filed.addLoosely(selector, 1)
			return
		}
		plain, narrowed := cascadia.MustCompile(inOlderTerms(selector)), filed.within(page)
		for n := range dom.Elements(page.root.Parent) {
			if found := len(narrowed.appendMatches(nil, n)) > 0; found != plain.Match(n) {
				t.Errorf("%q on %s %v: found is %v", selector, n.Data, n.Attr, found)
			}
		}
	})
}

// With nothing learnt but a script, any page can be read, reads the same again, and gives an excerpt.
func FuzzRead(f *testing.F) {
	f.Add(`<pre><span class=ln>1</span><sup>a</sup><div></div></pre><label for=a><del><p>b</del><td><svg><text>`, `if (window.a) 'x/y'`)
	f.Add(`<frameset><frame src=x onload=f()>`, `"`)
	f.Fuzz(func(t *testing.T, markup, script string) {
		page := parse(t, "https://a.example/x/y?z", markup)
		var styles Styles
		styles.Learn(page, Observation{Scripts: map[string]string{"": script}, Reads: []Read{{What: readsText, Selector: "*", Position: 1}}})
		reading := styles.Read(page)
		page.Excerpt(reading, nil)
		page.Links()
		if first, second := dom.Text(reading.Doc), dom.Text(styles.Read(page).Doc); first != second {
			t.Errorf("it read %q, and then %q", first, second)
		}
	})
}

func TestAnObservationOutdatesTheReadingsThatItCouldChange(t *testing.T) {
	plain, hidden := parse(t, "https://a.example/", "<p>Dear"), parse(t, "https://a.example/", "<p hidden>Free")
	var styles Styles
	learn := func(text string) {
		var observation Observation
		if err := json.Unmarshal([]byte(text), &observation); err != nil {
			t.Fatal(err)
		}
		styles.Learn(plain, observation)
	}
	sure, guessing := styles.Read(plain), styles.Read(hidden)
	learn(`{"samples": [{"tag": "p", "attributes": [{"name": "hidden"}], "look": {"display": "block"}}]}`)
	if styles.Outdates(sure) || !styles.Outdates(guessing) {
		t.Error("a new look should outdate only a reading that guessed otherwise")
	}
	if learn(`{"rules": [{"name": "p", "selector": "p"}]}`); !styles.Outdates(sure) {
		t.Error("a new rule should outdate every reading")
	}
}

func TestAReadIsHarmlessOnlyAsCertainCodeSpellsIt(t *testing.T) {
	for code, want := range map[string]bool{
		`/* 🚤 */ u = new URL(location.‸href)`: true, `new URL(a, document.‸baseURI)`: true, `new URL(f(location.‸href))`: false,
		`a.href = location.‸href;`: true, `a.href = location.‸href + f(1)`: false, `x = location.‸href;`: false,
		`{url:Tt.‸href,type:"GET",isLocal:1}`: true, `{url: location.‸href}`: false,
		`if (n.‸data.trim().length > 0)`: true, `if (n.‸data.trim().length > 9)`: false, `n.‸data.trim() === "Fee"`: false,
		`t.outerHTML = '<div>' + t.‸outerHTML + '</div>'`: true, `t.outerHTML = t.‸outerHTML.replace(a, b)`: false,
		`history.replaceState(a.b, document.‸title)`: true, `history.replaceState(f(a, document.‸title))`: false,
		`p.‸classList.add("a")`: true, `p.‸classList.contains("a")`: false, `new URL(location.href); f(location.‸href)`: false,
	} {
		before, after, _ := strings.Cut(code, "‸")
		if got := (Read{Position: len(utf16.Encode([]rune(before)))}).isHarmless(before + after); got != want {
			t.Errorf("%s: harmless is %v", code, got)
		}
	}
}

func TestAScriptsOwnNamesAreNoGlobals(t *testing.T) {
	const script = `function (a, types) { let b; typeof types + typeof b + typeof fee; const tide = window.tide || window['a-b'] || window.history }`
	if got := slices.Sorted(maps.Keys(globalsIn(script))); !slices.Equal(got, []string{"a-b", "fee", "tide"}) {
		t.Errorf("got %v", got)
	}
}
