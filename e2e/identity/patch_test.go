package identity

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// What each rule shows or rewrites is far from the field whose state decides it.
const statefulPage = `<style>
	.far { display: none }
	body:has(#one:focus) #focused, body:has(#two:not(:placeholder-shown)) #typed, body:has(#digits:invalid) #wrong,
	#unseen:checked ~ * #ticked, body:has(#spot:hover) #hovered, body:has(#mirror[value$=y]) #mirrored, .on ~ * #classy { display: block }
	form:focus-within ~ * #faded { opacity: 0 }
	body:has(#two:focus) #said::after { content: " and more" }
	#tip::after { content: " a tip"; visibility: hidden } body:has(#digits:focus) #tip::after { visibility: visible }
	body:has(#mirror:focus) #struck { text-decoration: line-through }
	body:has(#one:placeholder-shown) #folded { height: 0; overflow: hidden }
	#inked { color: white } body:has(#quoted:focus) #inked { color: black }
	</style>
	<input id="unseen" type="checkbox" hidden><p id="spot">Spot</p><p id="other">Other</p>
	<form><label>One <input id="one" placeholder="First"></label></form>
	<input id="two" placeholder="Two"><input id="digits" pattern="[0-9]*" aria-label="Digits">
	<input id="mirror" aria-label="Mirror" oninput="this.setAttribute('value', value)">
	<label>Pay <input id="quoted" aria-label="Sum"> now <input type="checkbox"></label><textarea id="long" aria-labelledby="caption"></textarea>
	<ul><li><input id="cell" aria-label="Item"><button>Remove</button><li><input aria-label="Item" value="Tea"><button>Remove</button></ul>
	<iframe srcdoc="<input aria-label=Framed><script>document.body.append(...Array.from({length: 1300}, () => document.createElement('b')))</script>"></iframe>
	<div><p id="caption">Caption</p><p id="count">Count</p>
	<p class="far" id="focused">Focused<p class="far" id="typed">Typed<p class="far" id="wrong">Wrong<p class="far" id="ticked">Ticked
	<p class="far" id="hovered">Hovered<p class="far" id="mirrored">Mirrored<p class="far" id="classy">Classy<p id="ruled">Ruled
	<p id="faded">Faded<p id="said">Said<p id="tip">Tip<p id="struck">Struck<p id="folded">Folded<p id="inked">Inked<p id="animated">Animated</p>
	<p id="pop" popover="manual">Popped</p></div>
	<div><template shadowrootmode="open"><style>input:not(:focus) + p { display: none }</style><input aria-label="Shaded"><p>Beside</p></template></div>
	<script>
		let n = 0, fading;
		// These keys are typed too, so that a typed value seems to account for the restyling.
		const changes = {
			c: () => unseen.checked = !unseen.checked,
			k: () => spot.classList.toggle('on'),
			p: () => pop.togglePopover(),
			t: () => count.textContent = 'Count ' + ++n,
			l: () => caption.firstChild.data = 'Caption ' + ++n,
			v: () => two.value = two.value ? '' : 'set',
			a: () => { fading?.cancel(); fading = fading ? null : animated.animate({ opacity: 0 }, { fill: 'forwards' }); },
			r: () => { const { style } = document.styleSheets[0].cssRules[0]; style.display = style.display === 'none' ? 'block' : 'none'; },
		};
		onkeydown = (event) => changes[event.key]?.() && null;
		onkeyup = (event) => { if (event.key === 'F2') document.querySelector('style').toggleAttribute('data-afresh'); };
	</script>`

func TestAPatchedReadingEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	first := s.Goto(site.Page(statefulPage + harness.Ballast))
	random := rand.New(rand.NewPCG(20, 1))

	steps := map[string]func(){}
	var names []string
	add := func(name string, step func()) { steps[name], names = step, append(names, name) }
	for _, id := range []string{"one", "two", "digits", "mirror", "quoted", "long", "cell"} {
		add("fill "+id, func() {
			s.MustCall("browser_fill", harness.Args{"selector": "#" + id, "text": []string{"7", "x y", "12"}[random.IntN(3)]})
		})
	}
	for _, name := range []string{"Framed", "Shaded"} {
		add("type in "+name, func() { s.Type(first.Find(name, "textbox"), "y") })
	}
	for _, id := range []string{"spot", "other"} {
		add("hover "+id, func() { s.MustCall("browser_hover", harness.Args{"selector": "#" + id}) })
	}
	for _, key := range []string{"c", "k", "p", "t", "l", "v", "a", "y", "Backspace"} {
		add("press "+key, func() { s.MustCall("browser_press", harness.Args{"selector": "#long", "key": key}) })
	}
	check := func(chosen ...string) {
		t.Helper()
		for _, name := range chosen {
			steps[name]()
		}
		checkAgainstFresh(t, s, fmt.Sprintf("%q", chosen))
	}
	for _, name := range names {
		check(name)
	}
	for range 12 {
		check(names[random.IntN(len(names))], names[random.IntN(len(names))], names[random.IntN(len(names))])
	}
	// From here on the page holds its rules, and may edit them unseen.
	add("edit a rule", func() { s.MustCall("browser_press", harness.Args{"selector": "#long", "key": "r"}) })
	check("press y", "edit a rule")
	check("edit a rule")
}

func checkAgainstFresh(t *testing.T, s *harness.Skiff, after string) {
	t.Helper()
	patched := s.Snapshot().Text
	s.Press("F2") // changes nothing that shows, but has the page read afresh
	if fresh := s.Snapshot().Text; fresh != patched {
		t.Fatalf("after %s the outline was\n%s\nand afresh it is\n%s", after, patched, fresh)
	}
}

func TestAReadingPatchedAfterMutationsEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page, err := os.ReadFile(harness.Path(t, "e2e/testdata/patch/restless.html"))
	if err != nil {
		t.Fatal(err)
	}
	address := site.PageAt("/patch/large.html", string(page)+harness.Ballast)
	for _, seed := range []int{7919, 15838, 23757} {
		before := s.Goto(fmt.Sprint(address, "?seed=", seed)).Text
		for round := range 8 {
			for range 3 {
				s.Press("F8")
			}
			checkAgainstFresh(t, s, fmt.Sprintf("round %d of seed %d", round, seed))
		}
		if s.Snapshot().Text == before {
			t.Fatal("the page did not change")
		}
	}
}

func TestRulesThatAreSwappedAlongWithAMutationCount(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<div><p id="price">Ten pounds</p><p>A week</p></div><hr><hr>
		<div><button onclick="sheet.replaceSync('#price { text-decoration: line-through }'); this.dataset.on = ''">Sale</button></div>
		<script>const sheet = new CSSStyleSheet(); sheet.replaceSync('p { margin: 0 }'); document.adoptedStyleSheets = [sheet]</script>` + harness.Ballast))
	s.Click(page.Find("Sale", "")).Says("~~Ten pounds~~")
}

func TestTheRulesOfAnotherOriginsSheetCount(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	for path, rules := range map[string]string{
		"/styles/outer.css": `/* @import "none.css"; */ @import url("inner.css"); li button { display: none } li:hover button { display: inline }`,
		"/styles/inner.css": `@import 'outer.css'; #price { &:hover::after { content: " with tax" } } input:focus ~ #price { text-decoration: line-through }`,
	} {
		site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/css")
			_, _ = io.WriteString(w, rules)
		})
	}
	page := s.Goto(site.Page(`<link rel="stylesheet" href="` + site.OtherOrigin + `/styles/outer.css">
		<ul><li>Tea <button>Remove</button><li>Milk <button>Remove</button></ul><input aria-label="Code"><p id="price">Ten pounds</p>` + harness.Ballast))
	page.Says(`button "Remove"`)
	s.MustCall("browser_hover", harness.Args{"selector": "#price"}).Says("with tax")
	s.Type(page.Find("Code", "textbox"), "x").Says("~~Ten pounds")
	s.MustCall("browser_list_console_messages", nil).Omits("import")
}

func TestTypingOnALargePageSendsNoTree(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Args: []string{"--cdp-log"}}), harness.NewSite(t)
	var page strings.Builder
	page.WriteString(`<style>a:hover { color: red } :focus + p { display: none }</style><input aria-label="Search"><hr>`)
	for i := range 1000 {
		fmt.Fprintf(&page, `<p>Paragraph %d has some words, and <a href="/%d">a link</a>.`, i, i)
	}
	// The log gives only the size of a message as large as this page's tree.
	trees := func() int {
		log, err := os.ReadFile(filepath.Join(s.Home, "logs", "cdp.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		return len(regexp.MustCompile(`"kind":"reply".*"omittedBytes":\d{5}`).FindAll(log, -1))
	}
	field := s.Goto(site.Page(page.String())).Find("Search", "textbox")
	s.Snapshot()
	before := trees()

	s.Fill(field, "kiwi")
	s.Press("s").Says(`value="kiwis"`)
	if after := trees(); before == 0 || after != before {
		t.Errorf("%d trees were sent for the page, and %d more for typing", before, after-before)
	}
}
