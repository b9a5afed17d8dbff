package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const shortestFence = 3

func (w *writer) codeSpan(n *html.Node) {
	if holds(n, atom.Pre) {
		w.children(n)
		return
	}
	w.spaced(codeIn(n), func(code string) { w.line.addCode(dom.Squeeze(code), w.closeGap()) })
}

// codeIn returns the text of n, with a newline wherever a line ends.
func codeIn(n *html.Node) string {
	if !holds(n, atom.Br, atom.Div) {
		return dom.Text(n)
	}
	var code strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			code.WriteString(inner.Data)
		} else if inner.DataAtom == atom.Br || inner.DataAtom == atom.Div {
			code.WriteByte('\n')
		}
	}
	return code.String()
}

func (w *writer) codeBlock(n *html.Node) {
	code := dom.Text(n)
	if w.confined == inCell {
		w.codeInCell(codeLines(code))
		return
	}
	fence := strings.Repeat("`", max(shortestFence, longestBacktickRun(code)+1))
	w.verbatimLine(fence + dom.Attr(n, "data-skiff-language"))
	for _, line := range codeLines(code) {
		w.verbatimLine(line)
	}
	w.verbatimLine(fence)
}

func codeLines(code string) []string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(code, "\r", ""), blanks), "\n")
	for len(lines) > 1 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	return lines
}

// codeInCell writes a span for each line, as a table's cell cannot hold a fence.
func (w *writer) codeInCell(lines []string) {
	for i, line := range lines {
		if i > 0 {
			w.line.breakInCell()
		}
		if line = strings.TrimRight(line, blanks); line != "" {
			w.line.addCode(line, w.closeGap())
		}
	}
}

func longestBacktickRun(text string) (longest int) {
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return longest
		}
		rest := strings.TrimLeft(text[start:], "`")
		longest, text = max(longest, len(text)-start-len(rest)), rest
	}
}
