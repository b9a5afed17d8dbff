package batch

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// A family is a site whose pages share a style sheet and a script.
type family struct {
	*harness.Site
	t *testing.T

	mu     sync.Mutex
	bodies map[string]string // by name, beside the text that all have
	asked  map[string]int
}

func newFamily(t *testing.T, style, script string) *family {
	t.Helper()
	f := &family{Site: harness.NewSite(t), t: t, bodies: map[string]string{}, asked: map[string]int{}}
	head := "<link rel=stylesheet href=/site.css>"
	if script != "" {
		head += "<script defer src=/site.js></script>"
	}
	for name, file := range map[string][2]string{"/site.css": {"text/css", style}, "/site.js": {"text/javascript", script}} {
		f.Handle(name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", file[0])
			fmt.Fprint(w, file[1])
		})
	}
	f.Handle("/docs/", func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		name := strings.TrimPrefix(r.URL.Path, "/docs/")
		f.asked[name]++
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "script-src 'self'") // which must not keep reads from being seen
		if name == "member" {
			w.Header().Set("Set-Cookie", "member=yes")
		}
		fmt.Fprintf(w, `<!doctype html><title>Berths</title>%s<main><h1>Berths</h1><p>Boats tie up at %s.</p>%s</main>
			<footer><a href=/>Home</a> <span data-year></span></footer>`, head, name, f.bodies[name])
	})
	return f
}

// page returns the address of a page with that body.
func (f *family) page(name, body string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bodies[name] = body
	return f.Origin + "/docs/" + name
}

type reading struct {
	Text, Via, Kind, Redo, Version string
	NotModified                    bool
}

func fetchBy(t *testing.T, s *harness.Skiff, url string, args harness.Args) (got reading) {
	t.Helper()
	args["url"], args["reuseTab"] = url, true
	reply, err := s.Try(t.Context(), "web_fetch", args)
	check(t, err)
	if !reply.OK {
		t.Fatal(reply)
	}
	check(t, reply.Decode(&got))
	got.Text = reply.Text
	return got
}

func (f *family) read(s *harness.Skiff, name, body string) reading {
	f.t.Helper()
	return fetchBy(f.t, s, f.page(name, body), harness.Args{"render": "auto"})
}

// earnTrust reads pages with that body until one skips the browser. It returns the first and the last.
func (f *family) earnTrust(s *harness.Skiff, body string) (first, last reading) {
	f.t.Helper()
	first = f.read(s, "p0", body)
	for range 3 {
		if last = f.read(s, "p0", body); last.Via == "http" {
			return first, last
		}
	}
	f.t.Fatalf("the browser is never skipped for\n%s\nWithout it, and with no styles, that reads\n%s",
		first.Text, fetchBy(f.t, s, f.page("p0", body), harness.Args{"render": "never"}).Text)
	return first, last
}

func TestRender(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	for name, test := range map[string]func(*testing.T, *harness.Skiff){
		"both routes read alike":               testBothRoutesReadAlike,
		"plain markup reads alike":             testPlainMarkupReadsAlike,
		"what styles do is not missed":         testStylesAreNotMissed,
		"what scripts do is not missed":        testScriptsAreNotMissed,
		"a long page is checked in part":       testALongPageIsCheckedInPart,
		"an odd page costs no other its trust": testAnOddPageCostsNoOtherItsTrust,
		"an excerpt hides nothing":             testAnExcerptHidesNothing,
		"only styled classes count":            testOnlyStyledClassesCount,
		"a box that scripts show is read":      testABoxThatScriptsShowIsRead,
		"a refusal is put to the browser":      testARefusalIsPutToTheBrowser,
		"an unchanged page is not read":        testAnUnchangedPageIsNotRead,
	} {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

// extract/source mirrors the browser's walk. This fails when one of them changes alone.
func testBothRoutesReadAlike(t *testing.T, s *harness.Skiff) {
	const style = `.gone { display: none } .veiled { visibility: hidden } .veiled b { visibility: visible } .tag::before { content: "Note: " }
		.row { display: flex } .poem { white-space: pre-line } .was { text-decoration: line-through } .up { vertical-align: super }
		.reader { position: absolute; left: -9999px } .ln { user-select: none } .line { display: block } @media print { .tag { display: none } }
		.listed { white-space: pre-wrap; font-family: monospace }`
	const body = `<h2 id=a>Fees <a href=#a>¶</a></h2><p class=gone>Gone</p><p class=veiled>Veiled <b>unveiled</b></p><p hidden>Hidden</p>
		<p class=tag>Cash&nbsp;only,
		<em>no</em> cards <span class=reader>off screen</span><div class=row><span>a</span><span>b</span></div><p class=poem>One
		two</p><p><span class=was>9 €</span> <del>8 €</del> 2<sup>31</sup> H<sub>2</sub>O x<span class=up>n</span> 1<sup>st</sup>
		<div class=highlight-go><pre><span class=line><span class=ln>1</span>if a {</span><span class=line><span class=ln>2</span>	b() }</span></pre></div>
		<div> <div class=listed>for {</div> <div class=listed> </div> <div class=listed>}</div><div class=gone>Tip</div></div>
		<table><tr><td><pre>1
2</pre><td><pre>moor()
cast()</pre></table><table><tr><td><pre>1
3</pre><td><pre>odd()</pre></table>
		<ul><li><input type=checkbox checked> Paid<li><a href="../up?a=1"><img alt=Chart src=c.png></a></ul>
		<hr><details><summary>More</summary><p>Folded</p></details><noscript>No scripts</noscript><template>Template</template>
		<table><tr><th>Berth<th>Depth<tr><td><p>North<td><code>2|3</code></table><dl><dt>Tide<dd>Twice a day</dl><select><option>Choice</select>`
	first, last := newFamily(t, style, "").earnTrust(s, body)
	if first.Via != "browser" || last.Text != first.Text || !strings.Contains(last.Text, "Note: Cash only") || strings.Contains(last.Text, "Gone") {
		t.Errorf("via %s:\n%s\nvia %s:\n%s", first.Via, first.Text, last.Via, last.Text)
	}
}

// A surprise is a page that reads otherwise in the browser, although those before it did not.
type surprise struct{ code, name, body, says, omits string }

func (c surprise) check(t *testing.T, s *harness.Skiff, f *family) {
	t.Helper()
	for range 2 { // the second time, something has been learnt
		got := f.read(s, cmp.Or(c.name, "p41"), c.body)
		if !strings.Contains(got.Text, c.says) || c.omits != "" && strings.Contains(got.Text, c.omits) {
			t.Errorf("%s on %.200s gave, via %s:\n%.1000s", c.code, c.body, got.Via, got.Text)
		}
	}
}

func testStylesAreNotMissed(t *testing.T, s *harness.Skiff) {
	surprises := []surprise{
		{code: `.old { display: none }`, body: `<p class=old>Free`, omits: "Free"},
		{code: `.box { & > p:nth-child(2) { visibility: hidden } }`, body: `<div class=box><p>Dear<p>Free</div>`, says: "Dear", omits: "Free"},
		{code: `.pale { color: white }`, body: `<p class=pale>Free`, omits: "Free"},
		{code: `.shut { height: 0; overflow: hidden }`, body: `<div class=shut><p>Free</div>`, omits: "Free"},
		{code: `[data-fee]::after { content: attr(data-fee) }`, body: `<p data-fee="nine crowns">Fee: `, says: "Fee: nine crowns"},
		{code: `/* its like, with other words */`, body: `<p data-fee="ten crowns">Fee: `, says: "Fee: ten crowns"},
		{code: `/* none */`, body: `<p style="font-size: 0">Free`, omits: "Free"},
		{code: `/* none */`, body: `<div role=cell><i aria-label=Yes></i></div>`, says: "Yes"},
		{code: `/* none */`, body: `<iframe srcdoc="<p>Framed"></iframe>`, says: "Framed"},
		{code: `/* none */`, body: `<div><template shadowrootmode=open>Shadowed</template></div>`, says: "Shadowed"},
	}
	var style strings.Builder
	for _, c := range surprises {
		style.WriteString(c.code)
	}
	f := newFamily(t, style.String(), "")
	for _, c := range surprises {
		f.earnTrust(s, "")
		c.check(t, s, f)
	}
}

// No rule may go by a script's size, or by the words in it.
var library = "/*" + strings.Repeat(" ", 9000) + `*/ const $ = (word) => [...word].reverse().join(''); debugger;`

func testScriptsAreNotMissed(t *testing.T, s *harness.Skiff) {
	const add = `document.querySelector('main').append('Added')`
	const each = `for (const el of document.querySelectorAll('p, a')) `
	for name, c := range map[string]surprise{
		"an element that it asks for": {code: `document.querySelector('.fee')?.append('Added')`, body: `<p class=fee>Fee: `},
		"a class that it tests for":   {code: `for (const p of document.body.children[0].children) if (p.classList.contains($('eef'))) ` + add, body: `<p class=fee>Fee`},
		"a tag that it comes upon":    {code: `for (const el of document.body.children[0].children) if (el.tagName === 'H2') ` + add, body: `<h2>Fee</h2>`},
		"an id as a global":           {code: `if (window.fee) ` + add, body: `<p id=fee>Fee`},
		"an id that it fails without": {code: `fee.append('Added')`, body: `<p id=fee>Fee`},
		"what it fills in the footer": {code: `for (const el of document.querySelectorAll('[data-year]')) el.append('Added')`, body: `<p>In <span data-year></span>`},
		"a sort of link":              {code: each + `if (el.href?.endsWith($('fdp.'))) ` + add, body: `<a href=a.pdf>Chart</a>`},
		"an attribute's value":        {code: each + `if (el.getAttribute($('gnal')) === 'nb') ` + add, body: `<p lang=nb>Pris`},
		"the text under an id":        {code: `if (document.getElementById('state').textContent === 'shut') ` + add, body: `<p id=state>shut`},
		"a word in the text":          {code: each + `if (el.firstChild[$('atad')]?.includes($('eeF'))) ` + add, body: `<p>Fee`},
		"a parameter":                 {code: `if (location.search) ` + add, name: "p1?all"},
		"a parameter, from a URL":     {code: `if (new URL(location.href).searchParams.has('all')) ` + add, name: "p1?all"},
		"a property":                  {code: `if (document.querySelector('td').colSpan > 1) ` + add, body: `<table><td colspan=2>Fee</table>`},
		"a cookie":                    {code: `if (document.cookie) ` + add, name: "member"},
		"what it takes out if unused": {code: `if (document.querySelector('.fee')) ` + add + `; else document.getElementById('state').remove()`, body: `<p class=fee>Fee`},
		"after what it can do freely": {code: `history.replaceState({}, '', new URL(location.href)); if (window.fee) ` + add, body: `<p id=fee>Fee`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFamily(t, "", library+c.code)
			f.earnTrust(s, "<p id=state>open<p><a href=/next>Next</a><table><td>Free</table>")
			c.says = "Added"
			c.check(t, s, f)
		})
	}
	// With these, no page vouches for another.
	for name, code := range map[string]string{
		"the address, disguised":   `if (window[$('noitacol')][$('emanhtap')] === $('14p/scod/')) ` + add,
		"the address, as text":     `if (('' + location).match(/\d+$/) % 7 === 6) ` + add,
		"the address, from a URL":  `if (new URL(location).pathname.length === 9) ` + add,
		"the address, from a link": `const a = document.createElement('a'); a.href = location.href; if (a.href.endsWith('41')) ` + add,
		"the document's address":   `if (document[$('LRU')].endsWith('41')) ` + add,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFamily(t, "", library+code)
			for i := range 2 {
				f.read(s, fmt.Sprint("p", i), "")
			}
			surprise{code: code, says: "Added"}.check(t, s, f)
		})
	}
}

func testALongPageIsCheckedInPart(t *testing.T, s *harness.Skiff) {
	f := newFamily(t, `.old { display: none }`, `document.querySelector('.fee')?.append('Added')`)
	f.earnTrust(s, "")
	long := strings.Repeat("<p>Leave room for your neighbour to pass.</p>", 400)
	got := f.read(s, "styled", long+"<p class=old>Free</p>"+long)
	if want := fetchBy(t, s, f.Origin+"/docs/styled", harness.Args{"render": "always"}); got.Via != "http" || got.Text != want.Text {
		t.Errorf("via %s, it has %d bytes, and %d in the browser", got.Via, len(got.Text), len(want.Text))
	}
	surprise{body: long + "<p class=fee>Fee: </p>" + long, says: "Fee: Added"}.check(t, s, f)
}

func testAnExcerptHidesNothing(t *testing.T, s *harness.Skiff) {
	long := strings.Repeat("<p>Leave room for your neighbour to pass.</p>", 400)
	for _, c := range []surprise{
		{code: `document.querySelector('main').append(document.getElementById('aside') ?? '')`, body: "<p id=aside>Aside</p>"},
		{code: `if (!document.querySelector('.fee')) document.body.className = 'free'`, body: "<p class=fee>Nine crowns</p>"},
	} {
		f := newFamily(t, `.free .fee { display: none }`, c.code)
		f.earnTrust(s, "")
		got := f.read(s, "long", long+c.body+long)
		if want := fetchBy(t, s, f.Origin+"/docs/long", harness.Args{"render": "always"}); got.Text != want.Text {
			t.Errorf("%s: via %s, the page reads otherwise than in the browser", c.code, got.Via)
		}
	}
}

func testOnlyStyledClassesCount(t *testing.T, s *harness.Skiff) {
	f := newFamily(t, `.far { position: absolute; left: -9999px } .sm\:near, [class*=back-] { position: static }`, "")
	f.earnTrust(s, `<p class="far go">Free`)
	if got := f.read(s, "other", `<p class="far rust">Free`); got.Via != "http" || strings.Contains(got.Text, "Free") {
		t.Errorf("a class that no rule names gave %+v", got)
	}
	for _, class := range []string{"sm:near", "back-again"} {
		f.earnTrust(s, `<p class="far go">Free`)
		surprise{code: class, body: `<p class="far ` + class + `">Dear`, says: "Dear"}.check(t, s, f)
	}
}

func testABoxThatScriptsShowIsRead(t *testing.T, s *harness.Skiff) {
	f := newFamily(t, "", `if (!document.querySelector('.shut')) document.getElementById('find').style.display = 'block'`)
	const box = `<p id=find style="display: none">Find a berth</p>`
	if _, last := f.earnTrust(s, box); !strings.Contains(last.Text, "Find a berth") {
		t.Errorf("without the browser, the page reads:\n%s", last.Text)
	}
	surprise{body: box + "<p class=shut>Shut", says: "Shut", omits: "Find a berth"}.check(t, s, f)
}

// The script is seen to read the heading only once a page has a note. All pages have that heading.
func testAnOddPageCostsNoOtherItsTrust(t *testing.T, s *harness.Skiff) {
	f := newFamily(t, "", `document.querySelector('.note')?.append('On ', document.querySelector('h1').textContent)`)
	f.earnTrust(s, "")
	odd := surprise{body: "<p class=note>Note: " + strings.Repeat("<p>Leave room for your neighbour to pass.</p>", 800), says: "On Berths"}
	odd.check(t, s, f)
	f.earnTrust(s, "")
	odd.check(t, s, f)
}

func testARefusalIsPutToTheBrowser(t *testing.T, s *harness.Skiff) {
	site := harness.NewSite(t)
	app := site.Page("<p>Welcome")
	route := site.Handle("/route", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprintf(w, "<!doctype html><script>location.replace(%q)</script>", app)
	})
	if got := fetchBy(t, s, route, harness.Args{"render": "auto"}); got.Text != "Welcome" {
		t.Errorf("an error page that leads on gave %+v", got)
	}
	for status, refusal := range map[int]string{http.StatusForbidden: "No", http.StatusOK: `<p id=challenge-running>One moment`} {
		url := harness.NewSite(t).Handle("/guarded", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			if r.Header.Get("Sec-Fetch-Mode") == "" {
				w.WriteHeader(status)
				fmt.Fprint(w, refusal)
				return
			}
			fmt.Fprint(w, "<p>Welcome")
		})
		if got := fetchBy(t, s, url, harness.Args{"render": "auto"}); got.Via != "browser" || got.Text != "Welcome" {
			t.Errorf("after %d, got %+v", status, got)
		}
	}
}

func testAnUnchangedPageIsNotRead(t *testing.T, s *harness.Skiff) {
	f := newFamily(t, "", `document.querySelector('.fee')?.append('Added')`)
	_, before := f.earnTrust(s, "")
	again := func(body string) reading {
		return fetchBy(t, s, f.page("p0", body), harness.Args{"render": "auto", "since": before.Version})
	}
	if got := again(""); !got.NotModified {
		t.Errorf("the same page gave %+v", got)
	}
	// An earlier skiff did not say which files a version rests on.
	if fileless := regexp.MustCompile(`,"files":{.*?}`).ReplaceAllString(before.Version, ""); fileless == before.Version {
		t.Errorf("the version is %s", fileless)
	} else if got := fetchBy(t, s, f.page("p0", ""), harness.Args{"render": "auto", "since": fileless}); got.Text != before.Text {
		t.Errorf("a version without files gave %+v", got)
	}
	// The same bytes may read otherwise tomorrow.
	if got := again("<p class=fee>Fee: "); got.NotModified || got.Version != "" {
		t.Errorf("a page that a script fills gave %+v", got)
	}
}

func TestAnAuditThatDiffersRedoesItsKind(t *testing.T) {
	t.Parallel()
	// The later pages have nothing that the first lack, only more of it.
	f := newFamily(t, "", `if (document.querySelectorAll('p').length > 3) document.querySelector('main').append('Added')`)
	var urls []string
	for i := range 9 {
		urls = append(urls, f.page(fmt.Sprint("p", i), strings.Repeat("<p>Leave room.", i)))
	}
	found := records(t, skiff(t, "", slices.Concat([]string{"fetch", "--concurrency", "1"}, urls)...).ends(0))
	for i, url := range urls {
		if text := found[url].Text; text == "" || strings.Contains(text, "Added") != (i > 2) {
			t.Errorf("%s reads %q", path.Base(url), text)
		}
	}
	if f.asked["p0"] != 1 || f.asked["p3"] != 2 || f.asked["p8"] != 1 {
		t.Errorf("only a page that is redone should be asked for twice: %v", f.asked)
	}
}

func TestBothRoutesKeepTheSessionAndTheOriginLists(t *testing.T) {
	t.Parallel()
	site, other := harness.NewSite(t), harness.NewSite(t)
	site.Handle("/me", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html><p>Cookies: ", r.Header.Get("Cookie"))
	})
	away := other.Handle("/away", func(http.ResponseWriter, *http.Request) { t.Error("a blocked origin was asked") })
	site.Handle("/out", http.RedirectHandler(away, http.StatusFound).ServeHTTP)
	const state = `{"origins":[],"cookies":[{"name":"me","value":"marit","domain":"127.0.0.1","path":"/","expires":-1},
		{"name":"shop","value":"1","domain":"127.0.0.1","path":"/shop","expires":-1}]}`
	home := t.TempDir()
	check(t, os.CopyFS(home, fstest.MapFS{"sessions/marit.json": {Data: []byte(state)}}))
	s := harness.Start(t, harness.Options{Home: home, Args: []string{"--block-origins", other.Origin}})
	for _, render := range []string{"never", "auto", "always"} {
		if got := fetchBy(t, s, site.Origin+"/me", harness.Args{"render": render, "session": "marit"}); got.Text != "Cookies: me=marit" {
			t.Errorf("with %s, the session gave %q", render, got.Text)
		}
		if got := fetchBy(t, s, site.Origin+"/me", harness.Args{"render": render}); got.Text != "Cookies:" {
			t.Errorf("with %s, no session gave %q", render, got.Text)
		}
		s.MustFail(fault.Permission, "web_fetch", harness.Args{"url": site.Origin + "/out", "render": render})
	}
}
