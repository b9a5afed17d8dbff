package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// sameByBothRoutes holds the fast route to the outline of the same page when it is small, and to Chrome's own tree.
func sameByBothRoutes(t *testing.T, s *harness.Skiff, site *harness.Site, name, html string) {
	t.Helper()
	for _, difference := range s.RouteDifferences(site, html) {
		at := max(strings.Index(html, ownWord.FindString(strings.ToLower(difference))), 0)
		t.Errorf("%s:\n%s\nnear:   %q", name, difference, html[max(at-100, 0):min(at+300, len(html))])
	}
	agreesWithChrome(t, s, name)
}

func TestTheFastRouteAgreesWithChromeOnHardPages(t *testing.T) {
	t.Parallel()
	s, site := startForAXTree(t), harness.NewSite(t)
	pages, _ := filepath.Glob(harness.Path(t, "e2e/testdata/hard/*.html"))
	if len(pages) == 0 {
		t.Fatal("found no pages")
	}
	for _, page := range pages {
		html, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		// Its frames and requests are at addresses relative to its folder.
		source := strings.ReplaceAll(string(html), "${otherOrigin}/frames", "${otherOrigin}/hard/frames")
		sameByBothRoutes(t, s, site, filepath.Base(page), strings.ReplaceAll(source, "fetch('/hang')", ""))
	}
	for _, test := range outlineCases {
		if !strings.Contains(test.html, "shadowrootmode") && !strings.Contains(test.html, "attachInternals") { // see the limits in docs/reading.md
			sameByBothRoutes(t, s, site, test.name, test.html)
		}
	}
}

// A randomDOM writes HTML in which every piece of text is a word of its own.
type randomDOM struct {
	*rand.Rand
	count   int
	visible []string // the words that a person could read
}

func (d *randomDOM) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d *randomDOM) word(visible bool) string {
	d.count++
	word := fmt.Sprintf("w%dz", d.count)
	if visible {
		d.visible = append(d.visible, word)
	}
	return word
}

// expand fills in a template: SEEN is a visible word, UNSEEN one that is not, ID an id for this
// piece, INLINE and BLOCK random content, and (a|b) one of its choices.
func (d *randomDOM) expand(template string, depth int) string {
	d.count++
	id := fmt.Sprint("n", d.count)
	template = choices.ReplaceAllStringFunc(template, func(group string) string { return d.pick(strings.Split(group[1:len(group)-1], "|")...) })
	return slots.ReplaceAllStringFunc(template, func(slot string) string {
		switch {
		case slot == "ID":
			return id
		case slot == "UNSEEN":
			return d.word(false)
		case slot == "SEEN" || depth > 3:
			return d.word(true)
		case slot == "INLINE":
			return d.expand(d.pick(inlinePieces...), depth+1)
		}
		return d.expand(d.pick(blockPieces...), depth+1) + d.expand(d.pick(controlPieces...), depth+1)
	})
}

var (
	choices = regexp.MustCompile(`\([^()]*\|[^()]*\)`)
	slots   = regexp.MustCompile(`UNSEEN|SEEN|INLINE|BLOCK|\bID\b`)

	inlinePieces = []string{
		`SEEN`, `SEEN INLINE`, `<b>INLINE</b>( |)INLINE`, `<span style="display:(block|inline-block|contents|flex)">INLINE</span>SEEN`,
		`SEEN<br>INLINE`, `SEEN<span (hidden|style="visibility:hidden")>UNSEEN</span>`, `<span aria-hidden="true">SEEN</span>INLINE`,
		`<img width="9" height="9" (alt="UNSEEN"|alt=""|title="UNSEEN")>INLINE`, `<svg width="9" height="9"(| role="img")><title>UNSEEN</title></svg> INLINE`,
		`<span class="(before|after)">INLINE</span>`, `<abbr title="UNSEEN">SEEN</abbr>`, `<span style="text-transform:(uppercase|capitalize)">SEEN</span>`,
		`<span class="sr">UNSEEN</span> SEEN`, "\n SEEN&nbsp;\tINLINE ",
	}
	controlPieces = []string{
		`<a href="/x" (|title="UNSEEN"|aria-label="UNSEEN"|aria-current="page"|role="button"|role="presentation")>INLINE</a>`,
		`<button (|disabled|aria-pressed="true"|aria-pressed="mixed"|aria-expanded="false"|aria-haspopup="menu"|aria-label=" "|aria-disabled="true")>INLINE</button>`,
		`<span id="ID">INLINE</span> <button aria-labelledby="ID (|missing)"></button>`, `<span id="ID" hidden>UNSEEN</span><input aria-labelledby="ID">`,
		`<label>INLINE <input type="(text|email|search|number|checkbox|radio|range|date|time|month|color|password|file|tel)" (|required|disabled|checked)></label>`,
		`<label for="ID">INLINE</label><(input|textarea|select|select multiple|progress|meter) id="ID" (|required|title="UNSEEN")></textarea></select></progress></meter>`,
		`<input (placeholder|title|aria-label)="UNSEEN" (|value="x"|readonly)>`, `<input type="(submit|reset|button)" (|value="SEEN")>`,
		`<input list="ID" aria-label="UNSEEN"><datalist id="ID"><option>UNSEEN</datalist>`,
		`<div role="(checkbox|switch|radio)" tabindex="0" (|aria-checked="true"|aria-checked="false"|aria-required="true")>INLINE</div>`,
		`<div role="(slider|spinbutton|progressbar)" aria-label="UNSEEN" aria-valuenow="3" style="height:9px"></div>`,
		`<div role="(textbox|searchbox|combobox)" contenteditable aria-label="UNSEEN">SEEN</div>`,
		`<ul role="listbox"><li role="option" aria-selected="(true|false)">INLINE<li role="option" (|aria-disabled="true")>SEEN</ul>`,
		`<div role="tablist"><a role="tab" aria-selected="(true|false)">INLINE</a></div>`,
		`<ul role="menu"><li role="(menuitem|menuitemcheckbox|menuitemradio)" aria-checked="(true|false)">INLINE</ul>`,
		`<ul role="tree"><li role="treeitem" aria-expanded="true">SEEN<ul role="group"><li role="treeitem">INLINE</ul></ul>`,
		`<span style="cursor:pointer">INLINE</span>`,
	}
	blockPieces = []string{
		`<p>INLINE</p>`, `<div>BLOCK</div>`, `<ul><li>BLOCK<li>INLINE</ul>`, `<h2 (|aria-level="4")>INLINE</h2>`, `<div role="heading" (|aria-level="3")>INLINE</div>`,
		`<nav (|aria-label="UNSEEN")>BLOCK</nav>`, `<section (|aria-label="UNSEEN")>BLOCK</section>`, `<header>BLOCK</header>`, `<footer>BLOCK</footer>`,
		`<aside (|aria-label="UNSEEN")>BLOCK</aside>`, `<article>BLOCK</article>`, `<fieldset (|disabled)><legend>SEEN</legend>BLOCK</fieldset>`,
		`<details open><summary>INLINE</summary>BLOCK</details>`, `<details><summary>SEEN</summary>UNSEEN</details>`, `<div role="(alert|status|toolbar|search)">BLOCK</div>`,
		`<table><tr><th>SEEN<th>SEEN<tr><td>INLINE<td>BLOCK</table>`, `<div><template shadowrootmode="open">BLOCK<slot></slot></template>INLINE</div>`,
	}
)

const randomStyles = `<style>.before::before{content:"pre "} .after::after{content:"post"} .sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)}</style>`

func randomPage(seed uint64) (html string, visible []string) {
	d := &randomDOM{Rand: rand.New(rand.NewPCG(seed, 5))}
	html = randomStyles + d.expand(strings.Repeat("<div>BLOCK</div>", 14), 0)
	return html, d.visible
}

var ownWord = regexp.MustCompile(`w\d+z`)

func TestTheFastRouteAgreesWithChromeOnRandomPages(t *testing.T) {
	t.Parallel()
	s, site := startForAXTree(t), harness.NewSite(t)
	for seed := range uint64(12) {
		html, visible := randomPage(seed)
		sameByBothRoutes(t, s, site, fmt.Sprint("seed-", seed), html)
		shown := ownWord.FindAllString(strings.ToLower(s.Snapshot().Text), -1)
		if missing := slices.DeleteFunc(visible, func(word string) bool { return slices.Contains(shown, word) }); len(missing) > 0 {
			at := strings.Index(html, missing[0])
			t.Errorf("seed %d: visible text is missing: %v, first in %q", seed, missing, html[max(at-200, 0):min(at+100, len(html))])
		}
	}
}
