package source

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// This file follows js/world/read/code.js.

const (
	digits = "0123456789"
	// languageLevels is how far above a block of code its language may be named.
	languageLevels = 3
)

var (
	gutterClass   = lazyPattern(`(?i)line-?n(o|um|br)|gutter|\b(ln|lnt|rouge-gutter)\b`)
	languageClass = lazyPattern(`(?i)(?:^|\s)(?:(?:language|lang|highlight(?:-source|-text)?|source|src)-|brush: ?|sourceCode )` +
		`([a-z][\w+#.-]*)`)
	language   = lazyPattern(`^[\w+#.-]{1,30}$`)
	noLanguage = lazyPattern(`^(none|default|text|plain|plaintext|txt|nohighlight|auto|wrapper|container|code|block)$`)
)

// codeWriter holds the text of the block of code that is being read.
type codeWriter struct {
	text []byte
	// asWritten is set in a pre whose lines are those of its source, even if a style runs them together.
	asWritten bool
	languages map[string]string // by class
	gutter    *html.Node        // the last box whose line numbers were dropped
}

func (w *codeWriter) atLineStart() bool { return len(w.text) == 0 || w.text[len(w.text)-1] == '\n' }

// addCode adds to shown the lines of the block of code n, without their numbers.
func (r *reader) addCode(n *html.Node, l *look, shown *html.Node, in place) {
	breaks := func(inner *html.Node) bool {
		return inner.DataAtom == atom.Br || inner.DataAtom == atom.Div || inner.DataAtom == atom.P
	}
	r.code.text, r.code.asWritten = r.code.text[:0], n.DataAtom == atom.Pre && !dom.Contains(n, breaks)
	r.writeCode(n, l, in)
	text := string(r.code.text)
	if isBlank(text) {
		return
	}
	if n.DataAtom == atom.Pre && isNumbers(r.code.text) {
		if r.code.gutter = gutterAround(n, text); r.code.gutter != nil {
			return
		}
	}
	if !strings.Contains(strings.TrimRightFunc(text, isSpace), "\n") && isAmongItsLike(n) {
		r.StyleTraits["lines "+n.Data+"."+dom.Attr(n, "class")] = n // which the walk joins if no margin parts them
	}
	r.addFence(n, shown, text)
}

// isListing reports whether n holds nothing but lines of code, each a block of its own.
func (r *reader) isListing(n *html.Node, l *look, in place) bool {
	if !l.isBlock() || strings.HasPrefix(l.Display, "table") {
		return false
	}
	lines := 0
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if isUnread(child) {
			if child.Type == html.TextNode && hasText(child) {
				return false
			}
			continue
		}
		switch inner := r.lookOf(child, in); {
		case inner.Line && !strings.Contains(strings.TrimRightFunc(dom.Text(child), isSpace), "\n"):
			lines++
		case inner.Code, inner.Display != "" && hasText(child):
			return false
		}
	}
	return lines > 1
}

func (r *reader) addListing(n *html.Node, l *look, shown *html.Node, in place) {
	r.StyleTraits["listing "+n.Data+"."+dom.Attr(n, "class")] = n
	r.code.text, r.code.asWritten = r.code.text[:0], false
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		r.writeCodeElement(child, l, in)
	}
	if text := string(r.code.text); !isBlank(text) {
		r.addFence(n, shown, text)
	}
}

func (r *reader) addFence(n, shown *html.Node, text string) {
	pre, code := r.newElement(atom.Pre), r.newElement(atom.Code)
	if name := r.languageOf(n); name != "" {
		pre.Attr = []html.Attribute{{Key: "data-skiff-language", Val: name}}
	}
	r.addText(code, text)
	pre.AppendChild(code)
	shown.AppendChild(pre)
}

func (r *reader) writeCode(n *html.Node, l *look, in place) {
	// The blanks between the children of a flex box, a grid or a table are not drawn.
	spacesOut := l.arranges() || strings.Contains(l.Display, "table") && (l.Display != "table-cell" || l.Space == collapse)
	w := &r.code
	w.text = append(w.text, l.Before...)
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type != html.TextNode:
			r.writeCodeElement(child, l, in)
		case l.Veiled || spacesOut && isBlank(child.Data):
		case w.asWritten:
			w.text = append(w.text, drawn(child.Data, preserve)...)
		case l.Space == collapse:
			w.text = append(w.text, drawn(collapsed(child.Data, func(r rune) bool { return r <= ' ' }), preserve)...)
		default:
			w.text = append(w.text, drawn(child.Data, l.Space)...)
		}
	}
	w.text = append(w.text, l.After...)
}

func (r *reader) writeCodeElement(n *html.Node, parent *look, in place) {
	if isUnread(n) {
		return
	}
	l, w := r.lookOf(n, in), &r.code
	if l.Display == "" || n.DataAtom == atom.Button {
		return
	}
	r.noteDoubts(n, in)
	if n.DataAtom == atom.Br {
		w.text = append(w.text, '\n')
		return
	}
	isLine, outside := l.isBlock() && !parent.Across && l.Display != "table-cell" && !l.Floats, len(w.text)
	if isLine && !w.atLineStart() {
		w.text = append(w.text, '\n')
	}
	start := len(w.text)
	if !isOpaque(n) {
		r.writeCode(n, &l, in.inside(n, &l))
	}
	own := w.text[start:]
	switch {
	case len(n.Attr) > 0 && isNumbers(own) && (l.Unselectable || gutterClass().MatchString(dom.Attr(n, "class"))):
		w.text = w.text[:outside]
		return
	case n.DataAtom == atom.Sup || n.DataAtom == atom.Sub:
		opening, closing := scriptMarks(n, &l, string(own))
		w.enclose(start, opening, closing)
	case l.Struck && !in.struck, isLine && len(own) == 0, n.DataAtom == atom.A && isPermalink(n, n):
		r.Doubtful = true
	}
	if isLine && !w.atLineStart() {
		w.text = append(w.text, '\n')
	}
}

// enclose puts marks tightly around what has been written since start.
func (w *codeWriter) enclose(start int, opening, closing string) {
	own := string(w.text[start:])
	trimmed := strings.TrimFunc(own, isSpace)
	w.text = append(w.text[:start], strings.Replace(own, trimmed, opening+trimmed+closing, 1)...)
}

func isNumbers(text []byte) bool {
	return len(bytes.TrimLeft(text, digits+" \t\n")) == 0 && bytes.ContainsAny(text, digits)
}

// gutterAround returns the box of a pre that holds only numbers, if it is named or placed as that of another's lines.
func gutterAround(pre *html.Node, numbers string) *html.Node {
	box := pre.Parent
	for outer := range pre.Ancestors() {
		if outer.DataAtom == atom.Td {
			box = outer
			break
		}
	}
	beside := nextElement(box)
	placed := box.DataAtom == atom.Td && isFirstElement(box) && beside != nil && countsUp(strings.Fields(numbers)) &&
		dom.Contains(beside, func(n *html.Node) bool { return n.DataAtom == atom.Pre })
	if placed || gutterClass().MatchString(dom.Attr(pre, "class")) || gutterClass().MatchString(dom.Attr(box, "class")) {
		return box
	}
	return nil
}

func isFirstElement(n *html.Node) bool {
	first := n.Parent.FirstChild
	return first == n || first.Type != html.ElementNode && nextElement(first) == n
}

func countsUp(numbers []string) bool {
	first, _ := strconv.Atoi(numbers[0])
	for i, text := range numbers {
		if number, err := strconv.Atoi(text); err != nil || number != first+i {
			return false
		}
	}
	return len(numbers) > 1
}

// isAmongItsLike reports whether n follows another element with its tag, and no text.
func isAmongItsLike(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type != html.ElementNode && !hasText(before) {
		before = before.PrevSibling
	}
	return before != nil && before.Type == html.ElementNode && before.Data == n.Data
}

// languageOf returns the language that a page names for a block of code, or "".
func (r *reader) languageOf(block *html.Node) string {
	var named []*html.Node
	for inner := range dom.Elements(block) {
		if inner.DataAtom == atom.Code {
			named = append(named, inner)
			break
		}
	}
	for n, level := block, 0; n != nil && level <= languageLevels; n, level = n.Parent, level+1 {
		named = append(named, n)
	}
	for _, n := range named {
		name := cmp.Or(dom.Attr(n, "data-language"), dom.Attr(n, "data-lang"), r.code.languageIn(dom.Attr(n, "class")))
		switch name = strings.ToLower(name); {
		case name == "" || !language().MatchString(name):
		case noLanguage().MatchString(name):
			return ""
		default:
			return name
		}
	}
	return ""
}

func (w *codeWriter) languageIn(class string) string {
	name, known := w.languages[class]
	if !known {
		if match := languageClass().FindStringSubmatch(class); match != nil {
			name = match[1]
		}
		w.languages[class] = name
	}
	return name
}
