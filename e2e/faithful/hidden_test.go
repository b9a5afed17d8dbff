package faithful

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// Each wraps some HTML. What is in one of hiding stays hidden within any of the others.
var (
	hiding = []string{
		`<div hidden>%s</div>`, `<div style="opacity: 0">%s</div>`, `<div style="transform: scale(0)">%s</div>`,
		`<div style="scale: 0">%s</div>`, `<div style="height: 0; overflow: hidden">%s</div>`, `<div style="clip-path: inset(50%%)">%s</div>`,
		`<div style="position: absolute; left: -9999px">%s</div>`, `<div style="content-visibility: hidden">%s</div>`,
		`<div style="visibility: hidden">%s</div>`, `<div style="font-size: 0">%s</div>`,
	}
	showing = []string{
		`<div>%s</div>`, `<div style="display: contents">%s</div>`, `<div aria-hidden=true>%s</div>`, `<ul><li>%s</li></ul>`,
		`<div style="overflow: auto; max-height: 20px">%s</div>`, `<div style="content-visibility: auto; overflow: hidden">%s</div>`,
		`<x-box><template shadowrootmode=open><slot></slot></template>%s</x-box>`, `<details open><summary>More</summary>%s</details>`,
	}
)

type randomPage struct {
	*rand.Rand
	shown, hidden []string
}

func (p *randomPage) html(depth int, hidden bool) (html string) {
	if depth == 0 {
		word := fmt.Sprintf("word%dx", len(p.shown)+len(p.hidden))
		if hidden {
			p.hidden = append(p.hidden, word)
		} else {
			p.shown = append(p.shown, word)
		}
		return "<p>" + word + "</p>"
	}
	for range 3 {
		wrappers, hides := showing, p.IntN(5) == 0
		if hides {
			wrappers = hiding
		}
		html += fmt.Sprintf(wrappers[p.IntN(len(wrappers))], p.html(p.IntN(depth), hidden || hides))
	}
	return html
}

func TestEveryReaderSeesTheSameWordsAtAnySize(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	for seed := range uint64(6) {
		p := randomPage{Rand: rand.New(rand.NewPCG(seed, 1))}
		page := "<main><h1>Words</h1>" + p.html(5, false) + "</main>" + strings.Repeat(ballast, int(seed%2))
		for reader, text := range readings(s, site.Page(page)) {
			expect(t, fmt.Sprintf("seed %d: %s", seed, reader), text, p.shown, p.hidden)
		}
	}
}

func TestTextIsHiddenByItsColourOnlyWhenNothingElseIsBehindIt(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := `<style>.white { color: #fff } .veil { position: relative } .veil::before { content: ""; position: absolute; inset: 0; background: #000; z-index: -1 }</style>
		<main><p class=white>Unseen white</p><p style="color: #fefefe">Unseen nearly</p><p style="color: transparent">Unseen clear</p>
		<p style="background: #000">Unseen black</p>
		<div style="background: #123"><p class=white>On a box</p></div>
		<p class=white style="background: linear-gradient(red, blue)">On a gradient</p>
		<p class="white veil">On a veil</p><p class=white style="text-shadow: 0 0 2px #000">With a shadow</p>
		<div style="display: grid"><canvas style="grid-area: 1/1"></canvas><p class=white style="grid-area: 1/1">On a picture</p></div>
		<p style="color: transparent; background: linear-gradient(red, blue); background-clip: text"><b>In a gradient</b></p></main>`
	for _, more := range []string{"", ballast} {
		for reader, text := range readings(s, site.Page(page+more)) {
			expect(t, reader, text, []string{"On a box", "On a gradient", "On a veil", "With a shadow", "On a picture", "In a gradient"}, []string{"Unseen"})
		}
	}
}

func TestWhatAnAnimationWillShowIsContent(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	url := site.Page(`<main><p style="height: 2000px">Top</p><div style="opacity: 0; transform: translateY(20px)">Slides in</div></main>`)
	for reader, text := range readings(s, url) {
		expect(t, reader, text, []string{"Slides in"}, nil)
	}
	fetch(s, site.Page(`<body style="opacity: 0"><p>Behind a veil</p>`)).Says("Behind a veil")
}

func TestNamesAndRolesOfALargePageAreChromes(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := `<!doctype html><label><input type=checkbox> Warn <span role=slider tabindex=0 aria-valuenow=3>x</span> days before</label>
		<label><input type=radio> Sort by <span role=listbox><span role=option aria-selected=true>date</span><span role=option>name</span></span></label>
		<x-tool><template shadowrootmode=open><button><span role=img aria-labelledby=tip>↑</span></button><span id=tip><slot></slot></span></template>Hoist</x-tool>
		<x-title>Uploads</x-title><script>customElements.define('x-title', class extends HTMLElement {
			constructor() { super(); Object.assign(this.attachInternals(), {role: 'heading', ariaLevel: '3'}) } })</script>`
	if differences := s.RouteDifferences(site, page); differences != nil {
		t.Error(strings.Join(differences, "\n"))
	}
	s.Snapshot().Says(`checkbox "Warn 3 days before"`, `radio "Sort by date"`, `button "Hoist"`, `heading "Uploads" level=3`)
}

func TestWhatAFixedBarKeepsOutOfViewAndTheFaceOfATickAreNotListed(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<div style="position: fixed; bottom: 0; left: 0; width: 100%"><div style="position: relative">Console
			<div style="position: absolute; left: 100%; width: 300px">Some error occurred <label><input type=checkbox>Dark theme</label></div></div></div>
		<div style="position: fixed; top: 0; right: 0; width: 200px; height: 100px; overflow: auto">
			<div style="position: absolute; top: 2000px">Scrolled to</div></div>
		<span style="position: relative"><input type=checkbox aria-label=Watch style="position: absolute; margin: 0; opacity: 0; z-index: 1"
			><span class=check-icon style="display: inline-block; width: 13px; height: 13px; vertical-align: top; cursor: pointer"></span></span>`)).
		Says("Console", "Scrolled to", `checkbox "Watch"`).Omits("Some error", "Dark theme", "check-icon")
}
