package article

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

const (
	asArticle   = `<meta property="og:type" content="article">`
	asPublished = asArticle + `<meta property="article:published_time" content="2026-03-01">`
	ferryTitle  = `<title>Late ferry | Gazette</title>`
)

var (
	readers = `<div id="comments">` +
		repeated(30, `<div class="comment"><p>Reader %d writes, at some length, that the ferry was always late, and that nobody should be surprised.</p></div>`) + `</div>`
	teasers = `<div class="more">` +
		repeated(20, `<div><h3><a href="/%d">Older story %d</a></h3><p>Teaser %d says enough of an older story, with commas, and clauses, to pass for a paragraph of it.</p></div>`) + `</div>`
)

func expect(t *testing.T, got string, says, omits []string) {
	t.Helper()
	for _, want := range says {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
	for _, unwanted := range omits {
		if strings.Contains(got, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, got)
		}
	}
}

func TestWhatIsNoArticleStaysWhole(t *testing.T) {
	warning := `<div class="deprecated"><p>Use <a href="/f">harbour.lines.make_fast()</a></p></div>`
	for name, c := range map[string]struct {
		page string
		says []string
	}{
		"linked warning and footnote": {
			`<div role="main"><h1>Mooring</h1>` + prose(6) + warning + prose(2) + `<aside class="footnote"><p>Not on a drying berth.</p></aside></div>`,
			[]string{"make_fast", "drying berth"},
		},
		"linked warning in an article element": {`<article><h1>Mooring</h1>` + prose(6) + warning + prose(1) + `</article>`, []string{"make_fast"}},
		"numbered sections": {
			asArticle + `<article><h1>Editor</h1>` + prose(12) + `<section id="s1" class="related"><h2>Charts</h2><p>A chart owns soundings.</p></section>` +
				`<section id="s2" class="comments"><h2>Remarks</h2><p>Two dashes start one.</p></section></article>`,
			[]string{"owns soundings", "Two dashes"},
		},
		"section of links": {
			`<h1>Editor</h1>` + prose(6) + `<div id="navigation"><h2>Navigation</h2><a href="/a">Moving between charts</a></div>`,
			[]string{"Moving between"},
		},
		"link named like a menu": {`<p>See <a class="nav-link" href="/gas">radon</a> first.</p>`, []string{"radon"}},
		"answers": {
			asArticle + `<article><h1>Bilge pump</h1>` + prose(5) + `</article><div class="comments"><div class="comment answer">` +
				`<p>The float switch is stuck. Lift it out and rinse off the silt.</p></div></div>`,
			[]string{"float switch"},
		},
		"answers outside main": {
			`<main><h1>Bilge pump</h1>` + prose(9) + `</main><div id="answers"><p>The float switch is stuck. Lift it out and rinse off the silt.</p></div>`,
			[]string{"float switch"},
		},
		"forum": {
			asArticle + `<h1>Fog</h1><div class="post odd"><b class="author">Ines</b><div>` + prose(12) + `</div></div>` +
				`<div class="post even"><b class="author">Olek</b><div>Warm air meets cold water, and all the rest follows from that.</div></div>`,
			[]string{"Ines", "Olek", "Warm air"},
		},
		"shop that calls itself an article": {
			asArticle + `<div><h1>Kettles</h1>` + prose(14) + `</div><div>` + repeated(6, `<div><a href="/k/%d">Kettle %d</a> £%d.50</div>`) + `</div>`,
			[]string{"Kettle 5", "£5.50"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			content := extract(t, c.page)
			markdown := content.Markdown()
			if content.Omitted != "" {
				t.Errorf("omitted %q", content.Omitted)
			}
			expect(t, strings.ReplaceAll(markdown, `\`, ""), c.says, nil)
			expect(t, content.Text(), c.says, nil)
		})
	}
}

func TestNoSectionIsLostForItsName(t *testing.T) {
	words := append(append([]string{"menu", "footer", "sidebar", "extra", "nav", "header", "meta", "date"}, asideNames...), commentNames[1:]...)
	random := rand.New(rand.NewPCG(1, 5))
	for range 200 {
		var sections strings.Builder
		var says []string
		for i := range 1 + random.IntN(4) {
			word, tag := words[random.IntN(len(words))], []string{"section", "div"}[random.IntN(2)]
			says = append(says, fmt.Sprintf("Section %d has one line.", i))
			fmt.Fprintf(&sections, `<%s id="%s-options"><h2>%[2]s options</h2><p>%s</p></%[1]s>`, tag, word, says[i])
		}
		head := []string{"", asArticle, asPublished}[random.IntN(3)]
		page := head + `<article><h1>Editor</h1>` + prose(3+random.IntN(12)) + sections.String() + `</article>`
		if expect(t, extract(t, page).Text(), says, nil); t.Failed() {
			t.Fatal(page)
		}
	}
}

func TestThePagesHeadlineComesFirst(t *testing.T) {
	for _, name := range []string{`<a href="/">Capstan manual</a>`, "Capstan manual"} {
		got := extract(t, `<title>Faults - Capstan manual</title><div><h1>`+name+`</h1></div><div><h1>Faults</h1>`+prose(6)+`</div>`).Markdown()
		if !strings.HasPrefix(got, "# Faults\n") {
			t.Errorf("got %.60q", got)
		}
	}
}

func TestAManualLosesItsGeneratorsFurniture(t *testing.T) {
	for _, page := range []string{
		`<div class="navheader"><table><tr><th>Part II<td><a href="/1">Prev</a></table></div>` + prose(1),
		`<div id="top"><div id="titlearea">Capstan 4</div></div>` + prose(1) + `<address class="footer">Generated today</address>`,
	} {
		if got, want := extract(t, page).Text(), extract(t, prose(1)).Text(); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestAnArticleSaysWhatItLost(t *testing.T) {
	for name, c := range map[string]struct{ page, omitted, lost string }{
		"long thread":           {`<article><h1>Late ferry</h1>` + prose(2) + `</article>` + readers, "comments", "Reader 29"},
		"comments outside main": {`<main><h1>Late ferry</h1>` + prose(40) + `</main>` + readers, "comments", "Reader 29"},
		"teasers beside it":     {`<div><h1>Late ferry</h1></div><div class="entry-content">` + prose(3) + `</div>` + teasers, "teasers", "Teaser 19"},
		"many teasers":          {`<article><h1>Late ferry</h1>` + prose(3) + `</article>` + teasers, "teasers", "Teaser 19"},
	} {
		t.Run(name, func(t *testing.T) {
			page := ferryTitle + asPublished + top + c.page + bottom
			content := extract(t, page)
			expect(t, content.Text(), []string{"Paragraph 0", "Paragraph 1"}, []string{"Reader", "Teaser"})
			expect(t, content.Omitted, []string{c.omitted}, nil)

			doc, _ := html.Parse(strings.NewReader(page)) // extract has parsed it
			expect(t, FullPage(doc, "").Text(), []string{"Late ferry", "Paragraph 1", c.lost}, []string{"Sport", "rights"})
		})
	}
}

func TestTextIsTheBodyAlone(t *testing.T) {
	const sentence = "The master, Ann Lee, said that the fog had come down faster than any that she had seen before."
	card := `<span><a href="/lee">Ann Lee</a><span class="rollover-block"><a href="/1">Lee to retire after forty years</a></span></span>`
	for name, extra := range map[string]string{
		"caption":      `<div><img src="/boat.jpg"><div>The boat at the quay, last winter.</div></div>`,
		"advert label": `<p>Story continues below advertisement</p>`,
		"subscription": `<p>Like this story? <a href="/join">Sign up</a> for more of them, every morning.</p>`,
		"teaser":       `<div><h3><a href="/fog">Fog again</a></h3><p>Why the strait has more of it than it had, and what the pilots would like to have done about it.</p></div>`,
		"embed":        `<iframe></iframe><div data-skiff="frame"><p>Cheap flights to the islands, all summer long.</p></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			got := extract(t, ferryTitle+asPublished+`<article><h1>Late ferry</h1><div><p>March 1, 2026, 9:40</p>`+prose(4)+extra+
				`<p>`+strings.Replace(sentence, "Ann Lee", card, 1)+`</p></div></article>`).Text()
			if want := extract(t, prose(4)).Text() + "\n\n" + sentence; got != want {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}
