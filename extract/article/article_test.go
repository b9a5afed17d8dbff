package article

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

const (
	top    = `<header><a href="/">Harbour Gazette</a></header><nav><a href="/sport">Sport</a></nav>`
	bottom = `<footer>All rights reserved</footer>`
)

// repeated fills pattern with each number below n.
func repeated(n int, pattern string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(pattern, "%d", fmt.Sprint(i)))
	}
	return all.String()
}

func prose(n int) string {
	return repeated(n, `<p>Paragraph %d tells how the ferry, delayed by fog, reached the island late, and what its passengers made of that.</p>`)
}

func extract(tb testing.TB, page string) Content {
	tb.Helper()
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		tb.Skip(err) // too deep
	}
	return Extract(doc, "https://gazette.example/news/")
}

func TestMarkdown(t *testing.T) {
	for name, c := range map[string]struct {
		body        string
		says, omits []string
	}{
		"article": {
			`<article><h1>Late ferry</h1><div class="share-bar">Share this</div>` + prose(8) + `<h2>Next</h2><p>See <a href="times">the times</a>.</p></article>` +
				`<div id="comments">` + repeated(9, `<p>Reader %d writes, at some length, that the ferry was always late, and that nobody should be surprised.</p>`) + `</div>`,
			[]string{"# Late ferry\n", "Paragraph 0", "Paragraph 7", "## Next", "[the times](https://gazette.example/news/times)"},
			[]string{"Share this", "Reader"},
		},
		"listing": {
			`<h1>Kettles</h1>` + prose(4) + repeated(12, `<div><h3><a href="/k/%d">Kettle %d</a></h3><span>£%d.50</span></div>`),
			[]string{"Paragraph 3", "[Kettle 11](https://gazette.example/k/11)", "£11.50"}, nil,
		},
		"teasers": {
			repeated(6, `<article><header><h2><a href="/%d">Story %d</a></h2></header>`+prose(1)+`</article>`),
			[]string{"[Story 0]", "[Story 5]"}, nil,
		},
		"thread": {
			`<h1>Why fog?</h1>` + prose(3) + repeated(8, `<div class="comment"><b>user%d</b><p>Answer %d is that warm air meets cold water, and the rest follows.</p></div>`),
			[]string{"Paragraph 0", "user7", "Answer 7"}, nil,
		},
		"manual": {
			`<main><h1>API</h1>` + prose(6) + `<div class="extra"><pre data-skiff-language="go"><code>a := <span class="comment">b</span></code></pre></div>` +
				`<ul><li>one<li>two</ul><table><tr><th>Name<th>Use<tr><td>x<td><ul><li>in<li>out</ul></table></main>`,
			[]string{"```go\na := b\n```", "- one\n- two", "| Name | Use |", "| x | in out |"}, nil,
		},
		"lead and split body": {
			`<article><header><h1>Late ferry</h1><p class="standfirst">The lead says in one sentence, set apart from the body, why the ferry was late and who was to blame for it.</p></header>` +
				`<section><div class="row"><div class="copy">` + prose(12) + `</div></div></section><section><div class="row"><div class="copy"><h2>After</h2><p>It sailed again.</p></div></div></section></article>`,
			[]string{"# Late ferry\n\nThe lead says", "made of that.\n\n## After\n\nIt sailed again."}, nil,
		},
		"undeclared essay": {
			`<div><h1>Late ferry</h1>` + prose(14) + `</div><div>` + repeated(6, `<div><h4>Box %d</h4><a href="/%d">An older story</a></div>`) + `</div>`,
			[]string{"# Late ferry", "Paragraph 13"}, []string{"older story"},
		},
		"listing under an essay": {
			`<div><h1>Kettles</h1>` + prose(14) + `</div><div>` + repeated(6, `<div><h4><a href="/k/%d">Kettle %d</a></h4>£%d.50</div>`) + `</div>`,
			[]string{"Paragraph 13", "[Kettle 5]", "£5.50"}, nil,
		},
		"index under an essay": {
			`<div><h1>Guide</h1>` + prose(14) + `<div><ul>` + repeated(20, `<li><a href="/c/%d">Chapter %d</a>`) + `</ul></div></div>`,
			[]string{"Paragraph 13", "[Chapter 19]"}, nil,
		},
		"excerpts": {
			`<div>` + repeated(14, `<div><div><h3><a href="/%d">Story %d</a></h3></div><p>Excerpt %d tells how the ferry, delayed by fog, reached the island late, and what its passengers made of that.</p></div>`) + `</div>`,
			[]string{"[Story 0]", "Excerpt 13", "[Story 13]"}, nil,
		},
		"overlay":      {`<p>Short</p><div data-skiff-overlay="consent">We use cookies, as this longer text says</div>`, []string{"Short"}, []string{"cookies"}},
		"script links": {`<a href="javascript:go()">Go</a><img alt="dot" src="data:,x">`, []string{"Go"}, []string{"javascript", "data:"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := extract(t, top+c.body+bottom).Markdown()
			for _, want := range c.says {
				if !strings.Contains(got, want) {
					t.Errorf("%q is missing from:\n%s", want, got)
				}
			}
			for _, unwanted := range append(c.omits, "Sport", "Harbour", "rights") {
				if strings.Contains(got, unwanted) {
					t.Errorf("%q is in:\n%s", unwanted, got)
				}
			}
		})
	}
}

func TestTextOfAnArticleIsItsBody(t *testing.T) {
	got := extract(t, `<title>Late ferry | Gazette</title><article><h1>Late ferry</h1><figure><figcaption>A boat</figcaption></figure>`+prose(6)+`</article>`).Text()
	if !strings.HasPrefix(got, "Paragraph 0") || strings.Count(got, "\n\n") != 5 {
		t.Errorf("got %q", got)
	}
}

func TestTextLeavesOutWhatMarkdownKeepsAroundTheBody(t *testing.T) {
	content := extract(t, `<title>Late ferry</title><article><h1>Late ferry</h1>`+prose(8)+
		`<p class="image-credit">By a passenger</p><p>Read also: <a href="/fog">Fog again</a></p><p>© 2026 The Gazette</p>`+
		`<p>Знак © стоит внизу.</p><p>From <a href="/quay">the quay</a>:</p><p>It left at <time>noon</time>, as <a href="/times">the timetable</a> said.</p><h2>More on this</h2></article>`)
	markdown := content.Markdown()
	if text := content.Text(); !strings.HasSuffix(text, "made of that.\n\nЗнак © стоит внизу.\n\nFrom the quay:\n\nIt left at noon, as the timetable said.") {
		t.Errorf("got %q", text)
	}
	if !strings.Contains(markdown, "By a passenger") || !strings.Contains(markdown, "[Fog again]") {
		t.Errorf("Markdown lost something:\n%s", markdown)
	}
}

func TestTheCaptionsOfAGalleryAreItsText(t *testing.T) {
	got := extract(t, `<article><h1>Boats</h1>`+prose(3)+repeated(9, `<figure><figcaption><p>Boat %d was built on the island, of larch on oak, and still sails.</p></figcaption></figure>`)+`</article>`).Text()
	if !strings.Contains(got, "Boat 8") {
		t.Errorf("got %q", got)
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(top + `<article><h1>x</h1>` + prose(4) + `<table><th><p>a</table>`)
	f.Add(`<frameset><frame src=x>`)
	f.Add(`<nav>only</nav>`)
	f.Fuzz(func(t *testing.T, page string) {
		content := extract(t, page)
		text := content.Text()
		if content.Markdown(); content.Text() != text {
			t.Error("Markdown changed the content")
		}
	})
}
