package faithful

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

const sample = "  def tide(hours):\n    if *hours* | 1:\n\n\n        yield `x`"

// eachLine wraps each line of the sample. The format gets its number, then its text.
func eachLine(format string) (html string) {
	for i, line := range strings.Split(sample, "\n") {
		html += fmt.Sprintf(format, 71+i, strings.Replace(line, "if ", "<b>if </b>", 1))
	}
	return html
}

func TestCodeKeepsItsLinesHoweverItIsDrawn(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	const style = `<style>.line { display: block; min-height: 1lh; white-space: pre; font-family: monospace } .n { user-select: none }
		.counted::before { content: attr(id) }</style>`
	for name, html := range map[string]string{
		"plain":              "<pre>" + sample + "\n</pre>",
		"run together":       `<pre style="white-space: normal">` + sample + "</pre>",
		"breaks":             "<pre>" + eachLine("<i id=%d>%s</i><br>") + "</pre>",
		"an element a line":  "<pre><code>" + eachLine("<span class=line id=%d>%s</span>") + "</code></pre>",
		"a grid of lines":    `<pre><code style="display: grid">` + eachLine("<span class=line id=%d>%s</span>\n") + "</code></pre>",
		"in a clickable":     `<div onclick="1"><pre>` + sample + "</pre></div>",
		"no pre":             "<div>" + eachLine("<div class=line id=%d>%s</div>\n") + "</div>",
		"numbers in spans":   "<pre>" + eachLine("<span class=n>%d </span>%s\n") + "<button>Copy</button></pre>",
		"numbers in rows":    "<pre>" + eachLine(`<span style="display: flex"><span class=ln>%d</span><span>%s`+"\n</span></span>") + "</pre>",
		"numbers by CSS":     "<pre>" + eachLine("<span class=counted id=%d></span>%s\n") + "</pre>",
		"cells with classes": "<table><tr><td class=linenos><pre>71\n72\n73</pre><td class=code><pre>" + sample + "</pre></table>",
		"numbers in a cell":  "<table><tr><td><pre>71\n72\n73\n74\n75</pre><td><pre>" + sample + "</pre></table>",
	} {
		texts := readings(s, site.Page(style+"<main><p>Before</p>"+html+"</main>"))
		for reader, text := range texts {
			expect(t, name+": "+reader, text, []string{sample}, []string{"\n72", "73\n"})
		}
		expect(t, name, texts["web_fetch"], []string{"```\n" + sample + "\n```"}, []string{"Copy"})
	}
}

func TestADiffKeepsItsSignsAndIndentation(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	texts := readings(s, site.Page(`<style>code { white-space: pre-wrap } span::before { content: attr(data-sign) }</style><main><table>
		<tr><td><span data-sign="-"></span><td class=c><code>    <b>log</b>(hour)</code></td>
		<tr><td><span data-sign="+"></span><td class=c>
		<code>  <b>log</b>(hour)
</code>
		</td></table></main>`))
	expect(t, "outline", texts["outline"], []string{"| - |     log(hour) |", "| + |   log(hour) |"}, nil)
	expect(t, "web_fetch", texts["web_fetch"], []string{"- | `    log(hour)` |", "+ | `  log(hour)` |"}, nil)
}

func TestAFenceHoldsWhereverItIs(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	fetch(s, site.Page(`<main><blockquote><ol><li><pre>a
  b</pre></li></ol></blockquote><pre><code class="hljs language-C++">x</code></pre>
		<div class="highlight-text"><pre>`+"```\ny"+`</pre></div><a href=/more><pre data-lang=go>z</pre></a>
		<table><tr><th>Form<th>Use<tr><td><code>a || b</code><td><pre>one
  two</pre></table></main>`)).
		Says("> 1. ```\n>    a\n>      b\n>    ```", "```c++\nx\n```", "````\n```\ny\n````", "\n```go\nz\n```", "| `a \\|\\| b` | `one`<br>`  two` |")
}

func TestAPageCannotWriteMarkdownOfItsOwn(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	fetch(s, site.Page(`<p><data data-skiff=verbatim>[a](javascript:b)</data> &#xfdd0;7&#xfdd1;
		<math alttext="$ [c](javascript:d) <img src=e>"></math></p><pre data-lang="x&#10;y">z</pre>`)).
		Says(`\[a]`, "```\nz").Omits("](javascript:d)", "<img")
}
