package article

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// Whatever a block of code holds, it comes out line for line within the quotation, and cannot end its fence.
func FuzzCodeInAQuotation(f *testing.F) {
	for _, code := range []string{"a\n\n\n  b", "```\n# x", "> *a* | <b>", tokenStart + "9" + tokenEnd + "x"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		code = strings.ToValidUTF8(strings.NewReplacer("\x00", "", "\r", "").Replace(code), "")
		doc, _ := html.Parse(strings.NewReader("<blockquote><pre><code>" + html.EscapeString(code) + "</code></pre></blockquote>"))
		markdown, err := Content{root: doc}.Markdown()
		if err != nil {
			t.Fatal(err)
		}
		lines, want := strings.Split(markdown, "\n"), codeLines(withoutTokens(code))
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
