// Package markdown writes a page's reading as CommonMark with tables, in one pass that leaves the tree as it was.
package markdown

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// A gap is what parts the next content from the last. Of several, the widest counts.
type gap int

const (
	noGap     gap = iota
	space         // within a line
	lineBreak     // within a paragraph
	newItem
	newBlock
)

// A confinement is an element that Markdown lets hold no blocks.
type confinement int

const (
	unconfined confinement = iota
	inLink
	inHeading
	inCell
)

type writer struct {
	out      []byte
	line     line
	gap      gap
	confined confinement

	// margin starts each line inside quotations and list items. The first line of an item has its marker instead.
	margin, firstMargin []byte
	// shared is how much of the margin has lasted since the last line. A blank line gets that much.
	shared int
}

// Of returns the Markdown of roots. Their addresses must be absolute.
func Of(roots ...*html.Node) string {
	var w writer
	for _, root := range roots {
		w.node(root)
	}
	w.endLine()
	return string(w.out)
}

func (w *writer) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		w.node(n)
	}
}

func (w *writer) node(n *html.Node) {
	if n.Type == html.TextNode {
		w.text(n.Data)
		return
	}
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Iframe, atom.Noscript, atom.Textarea:
	case atom.A:
		w.link(n)
	case atom.B, atom.Strong:
		w.emphasis(n, "**")
	case atom.I, atom.Em:
		w.emphasis(n, "*")
	case atom.Code, atom.Var, atom.Samp, atom.Kbd, atom.Tt:
		w.codeSpan(n)
	case atom.Img:
		w.image(n)
	case atom.Data:
		w.data(n)
	case atom.Br:
		w.lineBreak()
	default:
		w.block(n)
	}
}

func (w *writer) block(n *html.Node) {
	if !isBlock(n) {
		w.children(n)
		return
	}
	w.partBlocks()
	switch {
	case n.DataAtom == atom.Pre:
		w.codeBlock(n)
	case n.DataAtom == atom.Dt:
		w.term(n)
	case levelOf(n) > 0:
		w.heading(n)
	case w.confined != unconfined:
		w.children(n)
	case n.DataAtom == atom.Ul, n.DataAtom == atom.Ol:
		w.list(n)
	case n.DataAtom == atom.Blockquote:
		w.indented("> ", "> ", func() { w.children(n) })
	case n.DataAtom == atom.Table:
		w.table(n)
	case n.DataAtom == atom.Hr:
		w.verbatimLine("---")
	default:
		w.children(n)
	}
	w.partBlocks()
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd, atom.Details, atom.Dialog,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header, atom.Hgroup, atom.Hr,
		atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td,
		atom.Th, atom.Tr, atom.Ul:
		return true
	default:
		return levelOf(n) > 0
	}
}

// levelOf returns the level of a heading, and 0 for any other node.
func levelOf(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

// partBlocks asks for the widest gap that may stand here.
func (w *writer) partBlocks() {
	switch {
	case w.confined == inLink && w.line.isInLink():
		w.gap = max(w.gap, lineBreak)
	case w.confined == inHeading, w.confined == inCell:
		w.gap = max(w.gap, space)
	case !w.startsItem():
		w.gap = newBlock
	}
}

// startsItem reports whether the next content is the first of an item that follows another.
func (w *writer) startsItem() bool { return w.gap == newItem }

func (w *writer) lineBreak() {
	if w.gap == lineBreak && w.confined == unconfined {
		w.gap = newBlock // two leave a blank line
	}
	w.gap = max(w.gap, lineBreak)
}

// closeGap writes what stands between the last content and the next, short of a space.
func (w *writer) closeGap() (spaced bool) {
	gap := w.gap
	w.gap = noGap
	switch {
	case gap == space, gap == lineBreak && w.confined == inHeading && !w.line.isEmpty():
		return true
	case gap == noGap:
	case w.confined == inCell:
		w.line.breakInCell()
	case gap == lineBreak && !w.line.isEmpty():
		w.line.closeToLink()
		w.flush()
		w.out = append(w.out, "  "...)
	default:
		w.endLine()
		if gap == newBlock && len(w.out) > 0 {
			w.out = append(append(w.out, '\n'), bytes.TrimRight(w.margin[:w.shared], " ")...)
		}
	}
	return false
}

// endLine writes out the content so far, with its marks closed.
func (w *writer) endLine() {
	w.line.closeFrom(0)
	w.flush()
}

func (w *writer) flush() {
	if !w.line.isEmpty() {
		w.startLine()
		w.out = w.line.moveTo(w.out)
	}
}

func (w *writer) startLine() {
	if len(w.out) > 0 {
		w.out = append(w.out, '\n')
	}
	w.out = append(w.out, w.firstMargin...)
	w.firstMargin, w.shared = append(w.firstMargin[:0], w.margin...), len(w.margin)
}

// verbatimLine writes a line of a block that has no inline content.
func (w *writer) verbatimLine(text string) {
	w.closeGap()
	w.startLine()
	w.out = bytes.TrimRight(append(w.out, text...), " ")
}

// indented has write's lines start with margin, but the first with first, which is as long.
func (w *writer) indented(first, margin string, write func()) {
	w.endLine()
	outer := len(w.margin)
	w.margin, w.firstMargin = append(w.margin, margin...), append(w.firstMargin, first...)
	write()
	w.endLine()
	w.margin, w.firstMargin, w.shared = w.margin[:outer], w.firstMargin[:outer], min(w.shared, outer)
}

// list counts with an item whatever strays after it. An empty item gets no marker and no number.
func (w *writer) list(n *html.Node) {
	number, err := strconv.Atoi(dom.Attr(n, "start"))
	if err != nil || number < 0 {
		number = 1
	}
	w.endLine()
	start := len(w.out)
	for next := n.FirstChild; next != nil; {
		marker, before := "- ", len(w.out)
		if n.DataAtom == atom.Ol {
			marker = strconv.Itoa(number) + ". "
		}
		if before > start {
			w.gap = newItem
		}
		w.indented(marker, strings.Repeat(" ", len(marker)), func() {
			for first := next; next != nil && (next == first || next.DataAtom != atom.Li); next = next.NextSibling {
				w.node(next)
			}
		})
		if len(w.out) > before {
			number++
		}
	}
	if len(w.out) > start {
		w.gap = newBlock
	}
}

func (w *writer) heading(n *html.Node) {
	switch {
	case w.confined == inLink:
		w.emphasis(n, "**")
	case w.confined != unconfined, holds(n, atom.Pre):
		w.children(n)
	default:
		w.endLine()
		w.line.level, w.confined = levelOf(n), inHeading
		w.children(n)
		w.endLine()
		w.line.level, w.confined = 0, unconfined
	}
}

// term ends one of a definition list with a colon, or it could not be told from its value.
func (w *writer) term(n *html.Node) {
	w.line.last = 0
	w.children(n)
	if last := w.line.last; last != 0 && last != ':' && last != '?' && !w.line.isEmpty() && !holds(n, atom.P, atom.Div, atom.Pre) {
		w.gap = noGap
		w.text(":")
	}
}

// holds reports whether an element below root has one of the tags.
func holds(root *html.Node, tags ...atom.Atom) bool {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		if n.Type == html.ElementNode && (slices.Contains(tags, n.DataAtom) || holds(n, tags...)) {
			return true
		}
	}
	return false
}
