package markdown

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

func parse(t *testing.T, page string) *html.Node {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Skip(err) // too deep
	}
	return doc
}

func expect(t *testing.T, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		if got := Of(parse(t, page)); got != strings.ReplaceAll(want, "´", "`") {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestBlocks(t *testing.T) {
	expect(t, map[string]string{
		"<h2> One <br>line </h2><h3></h3>text<hr><p>more":                   "## One line\n\ntext\n\n---\n\nmore",
		"<p>a <br> b<br><br>c<br></p><p><br>d":                              "a  \nb\n\nc\n\nd",
		"<ol start=9> <li><p>a<p>b <li></li> <li>c<ul><li>d</ul></ol>after": "9. a\n\n   b\n10. c\n\n    - d\n\nafter",
		"<ul><li>a</li><ul><li>stray</ul><li><ul><li>b<li>c</ul></ul>":      "- a\n\n  - stray\n- - b\n  - c",
		"a<blockquote><p>b<ul><li>c<pre>x\n\n y</pre></ul></blockquote>d":   "a\n\n> b\n>\n> - c\n>\n>   ´´´\n>   x\n>\n>    y\n>   ´´´\n\nd",
		"<dl><dt><b>Draught</b> <dd>2 m<dt>Why?<dd>Sand":                    "**Draught**:\n\n2 m\n\nWhy?\n\nSand",
		"<a href=/x><h2>Card</h2></a>":                                      "## [Card](/x)",
		"<p>a</p><a href=/x><h2>Card</h2><p>9 €</p></a>b":                   "a\n\n[**Card**  \n9 €](/x)\n\nb",
		"<a href=/x><pre data-skiff-language=go>f()</pre></a>":              "´´´go\nf()\n´´´",
	})
}

func TestInlineMarks(t *testing.T) {
	expect(t, map[string]string{
		"a<b> b </b>c <i></i><b>d</b><b>e</b> <b><strong>f</strong></b>": "a **b** c **de** **f**",
		"<b>a<br>b</b> <i><a href=/x> c </a></i><a href=/y></a>":         "**a**  \n**b** *[c](/x)*",
		"<a href=/x>a</a><a href=/x>b</a>!<a href='/y z'>[c]</a>":        `[a](/x)[b](/x)\![\[c\]](</y z>)`,
		"<code>a </code><kbd>*b</kbd><var>c</var>. <code>`d</code>":      "´a´ ´*bc´. ´´ ´d ´´",
		`<img src=/p alt="a [b]" title='c "d"'>`:                         `![a \[b\]](/p "c \"d\"")`,
		"2<data data-skiff=verbatim>_</data>n":                           "2_n",
	})
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"# a": `\# a`, "#a": "#a", "- a": `\- a`, "-1": "-1", "+ a": `\+ a`, "* a": `\* a`, "12. a": `12\. a`, "1.5": "1.5", "1) a": `1\) a`,
		"===": `\===`, "---": `\---`, "~~~": `\~~~`, "> a <b>": "&gt; a &lt;b&gt;", "a * b *c* _d_": `a * b \*c* \_d_`,
		"[a](b) [c": `\[a](b) [c`, "a\\`b": "a\\\\\\`b", "R&D; &amp; a & b": "R&amp;D; &amp;amp; a & b", "a | b - c. d!": "a | b - c. d!",
	} {
		expect(t, map[string]string{html.EscapeString(text): want})
	}
	expect(t, map[string]string{"<h1>C #</h1>": `# C \#`, "<i>a* b</i>": `*a\* b*`})
}

func TestTables(t *testing.T) {
	expect(t, map[string]string{
		"<table><caption>Fees</caption><tr><th>a<th align=right>b<tr><td><td><tr><td>c|d<td><code>e|f</code><tr><td>g</table>": "Fees\n\n" +
			"| a | b |\n|---|--:|\n| c\\|d | ´e\\|f´ |\n| g |  |",
		"<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g": "| a |  | b |\n|---|---|---|\n| c | d | e |\n|  | f | g |",
		"<table><tr><th><p>a<ul><li>b</ul>c<br>d<tr><td><pre>x\n y</pre>":            "| a b c<br>d |\n|---|\n| ´x´<br>´ y´ |",
		"<table><tr><td><h1>Menu</h1><td>Story</table>":                              "# Menu\n\nStory",
	})
}

func TestSpansAddOnlySoManyCells(t *testing.T) {
	page := "<table><tr>" + strings.Repeat("<th colspan=9999 rowspan=9999>a", 1000) + strings.Repeat("<tr><td>b", 1000)
	if got := len(Of(parse(t, page))); got > 4*widestSpan*2000 {
		t.Errorf("%d bytes of HTML gave %d of Markdown", len(page), got)
	}
}

// Whatever a block of code holds, it comes out line for line within the quotation, and cannot end its fence.
func FuzzCodeInAQuotation(f *testing.F) {
	for _, code := range []string{"a\n\n\n  b", "```\n# x", "> *a* | <b>"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		code = strings.ToValidUTF8(strings.NewReplacer("\x00", "", "\r", "").Replace(code), "")
		markdown := Of(parse(t, "<blockquote><pre><code>"+html.EscapeString(code)+"</code></pre></blockquote>"))
		lines, want := strings.Split(markdown, "\n"), codeLines(code)
		fence := strings.TrimPrefix(lines[0], "> ")
		if len(lines) != len(want)+2 || lines[len(lines)-1] != lines[0] || !strings.HasPrefix(fence, "```") || strings.Contains(code, fence) {
			t.Fatalf("%q became %q", code, markdown)
		}
		for i, line := range want {
			if lines[i+1] != strings.TrimRight("> "+line, " ") {
				t.Errorf("the line %q became %q", line, lines[i+1])
			}
		}
	})
}

func FuzzNoLetterIsLost(f *testing.F) {
	f.Add("<ul>a<li><b>b<h1>c<pre>d</pre></h1></b><a href=x>e<table><tr><th>f<td>g</table></a></ul>")
	f.Add("<dt><code>a<div>b</div></code><blockquote><ol><br><li>c<data data-skiff=verbatim> </data>")
	f.Fuzz(func(t *testing.T, page string) {
		doc := parse(t, page)
		for n := range dom.Elements(doc) {
			if n.Namespace != "" || slices.Contains(strings.Fields("title script style iframe noscript noframes textarea template caption"), n.Data) {
				t.Skip("not all of its text is written, or not in order")
			}
		}
		written := Of(doc)
		rest := written
		for _, r := range dom.Text(doc) {
			found := true
			if unicode.IsLetter(r) {
				_, rest, found = strings.Cut(rest, string(r))
			}
			if !found {
				t.Fatalf("%q lost %q, and became %q", page, r, written)
			}
		}
	})
}
