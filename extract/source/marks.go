package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// This file follows js/world/read/marks.js.

const (
	longestScript = 24
	strike        = "~~"
)

var (
	plainWhenRaised = lazyPattern(`^([\[(].*|st|nd|rd|th|er|re|ère|ème|TM|SM)$`)
	oneTerm         = lazyPattern(`^[-−]?[\pL\pN]+[+−-]?$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// addMeaning puts into shown what the look of n says. It reports false if n is no part of the text.
func (r *reader) addMeaning(n *html.Node, l *look, shown *html.Node, in place) bool {
	switch n.DataAtom {
	case atom.A:
		if isPermalink(n, shown) {
			return false
		}
	case atom.Input:
		r.sayTick(n, shown)
	default:
		r.Doubtful = r.Doubtful || isCell(n) && !hasText(shown) && (hasText(n) && n != r.code.gutter || dom.Contains(n, isLabelled))
		if isScript(n, l) {
			opening, closing := scriptMarks(n, l, dom.Text(shown))
			r.Doubtful = r.Doubtful || opening != "" && dom.Contains(n, isNotInline)
			r.enclose(shown, opening, closing)
		}
		r.noteCents(n, l)
	}
	if l.Struck && !in.struck && hasText(shown) {
		r.Doubtful = r.Doubtful || dom.Contains(n, isNotInline)
		r.enclose(shown, strike, strike)
	}
	return true
}

func isPermalink(link, shown *html.Node) bool {
	if shown.FirstChild == nil || !strings.Contains(dom.Attr(link, "href"), "#") {
		return false
	}
	const signs = "#¶§⚓🔗∞\u200b\ufe0f"
	for n := range shown.Descendants() {
		if n.Type == html.TextNode && strings.TrimLeft(n.Data, signs+" ") != "" {
			return false
		}
	}
	return hasText(shown)
}

// sayTick makes of a checkbox in a list the mark of a task.
func (r *reader) sayTick(input, shown *html.Node) {
	mark := "[ ]"
	switch {
	case !strings.EqualFold(dom.Attr(input, "type"), "checkbox"):
		return
	case has(input, "checked") && isIn(input, atom.Li, atom.Td, atom.Label):
		mark = "[x]"
	case !isIn(input, atom.Li):
		return
	}
	shown.Data, shown.DataAtom, shown.Attr = "skiff-tick", 0, nil
	shown.AppendChild(r.newMark(mark))
	r.addText(shown, " ")
}

func isCell(n *html.Node) bool {
	role := dom.Attr(n, "role")
	return n.DataAtom == atom.Td || n.DataAtom == atom.Th || strings.Contains(role, "cell") || strings.HasSuffix(role, "header")
}

// isLabelled reports whether n could be an icon that stands for its cell. A picture stands for itself.
func isLabelled(n *html.Node) bool {
	return n.DataAtom != atom.Img && (has(n, "aria-label") || has(n, "title") || has(n, "alt"))
}

func isNotInline(n *html.Node) bool { return displays()[n.Data] != "inline" || n.DataAtom == atom.Br }

// isScript reports whether n is raised or lowered.
func isScript(n *html.Node, l *look) bool {
	return n.DataAtom == atom.Sup || n.DataAtom == atom.Sub || l.Raised != "" && !l.isBlock() && len(n.Attr) > 0 && hasOnlyText(n)
}

func hasOnlyText(n *html.Node) bool {
	return n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
}

// scriptMarks returns what goes around raised or lowered text, so that 2^31 does not read as 231.
func scriptMarks(n *html.Node, l *look, text string) (opening, closing string) {
	mark := "^"
	if n.DataAtom == atom.Sub || n.DataAtom != atom.Sup && l.Raised == "sub" {
		mark = "_"
	}
	text = dom.Squeeze(text)
	hasWords := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	switch {
	case !hasWords || utf8.RuneCountInString(text) > longestScript || text[0] == '^' || text[0] == '_':
		return "", ""
	case mark == "^" && plainWhenRaised().MatchString(text):
		return "", ""
	case oneTerm().MatchString(text):
		return mark, ""
	}
	return mark + "(", ")"
}

// noteCents notes two digits straight after others, which the walk raises if they are set smaller.
func (r *reader) noteCents(n *html.Node, l *look) {
	if !hasOnlyText(n) || len(n.FirstChild.Data) != 2 || len(n.Attr) == 0 || n.PrevSibling == nil || l.isBlock() {
		return
	}
	before := n.PrevSibling.Data
	if n.PrevSibling.Type == html.ElementNode {
		before = dom.Text(n.PrevSibling)
	}
	if strings.Trim(n.FirstChild.Data, digits) == "" && strings.TrimRight(before, digits) != before {
		r.StyleTraits["cents "+n.Data+"."+dom.Attr(n, "class")] = n
	}
}

// enclose puts marks tightly around the text of shown, with its blanks outside them.
func (r *reader) enclose(shown *html.Node, opening, closing string) {
	if opening == "" {
		return
	}
	texts := slices.DeleteFunc(slices.Collect(shown.Descendants()), func(n *html.Node) bool { return n.Type != html.TextNode })
	var before, after string
	for _, n := range texts {
		trimmed := strings.TrimLeftFunc(n.Data, isSpace)
		if before, n.Data = before+strings.TrimSuffix(n.Data, trimmed), trimmed; trimmed != "" {
			break
		}
	}
	for _, n := range slices.Backward(texts) {
		trimmed := strings.TrimRightFunc(n.Data, isSpace)
		if after, n.Data = after+strings.TrimPrefix(n.Data, trimmed), trimmed; trimmed != "" {
			break
		}
	}
	shown.InsertBefore(r.newMark(opening), shown.FirstChild)
	if before != "" {
		shown.InsertBefore(r.newText(before), shown.FirstChild)
	}
	if closing != "" {
		shown.AppendChild(r.newMark(closing))
	}
	r.addText(shown, after)
}

// newMark returns text that Markdown takes as it is.
func (r *reader) newMark(text string) *html.Node {
	mark := r.newElement(atom.Data)
	mark.Attr = []html.Attribute{{Key: "data-skiff", Val: "verbatim"}}
	r.addText(mark, text)
	return mark
}
