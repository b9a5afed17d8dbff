package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const blanks = " \t\r\n"

// text writes a page's own words, with each run of blanks as one space.
func (w *writer) text(text string) {
	w.spaced(text, func(words string) {
		w.line.begin(w.closeGap())
		w.line.addText(words)
	})
}

// spaced hands write what text has between its outer blanks, and keeps those as gaps.
func (w *writer) spaced(text string, write func(words string)) {
	start, end := 0, len(text)
	for start < end && isBlank(text[start]) {
		start++
	}
	for end > start && isBlank(text[end-1]) {
		end--
	}
	if start > 0 {
		w.gap = max(w.gap, space)
	}
	if start < end {
		write(text[start:end])
	}
	if end < len(text) {
		w.gap = max(w.gap, space)
	}
}

func isBlank(c byte) bool { return c <= ' ' && strings.IndexByte(blanks, c) >= 0 }

// marked writes the children of a mark's element inside it, unless they already are inside its like.
func (w *writer) marked(m mark) {
	outer := w.line.wanted
	if !slices.ContainsFunc(outer, func(other mark) bool { return other.opening == m.opening }) {
		w.line.wanted = append(w.line.wanted, m)
	}
	w.children(m.element)
	w.line.wanted = w.line.wanted[:len(outer)]
}

func (w *writer) emphasis(n *html.Node, stars string) { w.marked(mark{element: n, opening: stars}) }

// link keeps its content in one paragraph, or the address would be repeated in each. Code and a lone heading keep their shape.
func (w *writer) link(n *html.Node) {
	address := dom.Attr(n, "href")
	if address == "" || w.confined != inCell && holds(n, atom.Pre) {
		w.children(n)
		return
	}
	outer := w.confined
	if outer == unconfined && !holdsOnlyHeading(n) {
		w.confined = inLink
	}
	w.marked(mark{element: n, opening: linkOpening, address: address})
	if w.confined == inLink && w.gap == lineBreak && endsWithBlock(n) {
		w.gap = newBlock
	}
	w.confined = outer
}

func holdsOnlyHeading(n *html.Node) (found bool) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case levelOf(child) > 0 && !found:
			found = true
		case !isBlankText(child):
			return false
		}
	}
	return found
}

func endsWithBlock(n *html.Node) bool {
	last := n.LastChild
	for last != nil && isBlankText(last) {
		last = last.PrevSibling
	}
	return last != nil && (isBlock(last) || endsWithBlock(last))
}

func isBlankText(n *html.Node) bool {
	return n.Type == html.TextNode && strings.Trim(n.Data, blanks) == ""
}

var (
	// A bar would end a table's cell.
	addressEscaper = strings.NewReplacer(`\`, `\\`, "<", `\<`, ">", `\>`, "|", `\|`)
	labelEscaper   = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, `"`, `\"`, "|", `\|`, "<", "&lt;", "`", "\\`")
)

func (w *writer) image(n *html.Node) {
	source := dom.Attr(n, "src")
	if source == "" {
		return
	}
	title := dom.Squeeze(dom.Attr(n, "title"))
	if title != "" {
		title = ` "` + labelEscaper.Replace(title) + `"`
	}
	w.line.begin(w.closeGap())
	w.line.addMarkup("![" + labelEscaper.Replace(dom.Squeeze(dom.Attr(n, "alt"))) + "](" + destination(source) + title + ")")
}

// destination writes an address so that CommonMark reads it back unchanged.
func destination(address string) string {
	if !strings.ContainsAny(address, `\<>| ()`) {
		return address
	}
	address = addressEscaper.Replace(address)
	if strings.Contains(address, " ") || !isBalanced(address) {
		return "<" + address + ">"
	}
	return address
}

func isBalanced(address string) bool {
	open := 0
	for _, r := range address {
		switch r {
		case '(':
			open++
		case ')':
			open--
		}
		if open < 0 {
			return false
		}
	}
	return open == 0
}

// data writes a mark of the reading's own, such as the ^ of a power, as it is.
func (w *writer) data(n *html.Node) {
	if dom.Attr(n, "data-skiff") != "verbatim" {
		w.children(n)
		return
	}
	w.spaced(dom.Text(n), func(words string) {
		w.line.begin(w.closeGap())
		w.line.addMarkup(w.line.guardBars(strings.ReplaceAll(words, "\n", " ")))
	})
}
