package markdown

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const (
	// widestSpan is the column beyond which no empty cells are added, so that a table's text grows only with its markup.
	widestSpan = 100
	// fewRows is how many a table has, at least, whose cells may hold lists and listings.
	fewRows = 3
)

// table writes one that Markdown can hold under its first row, and the cells of any other as blocks.
func (w *writer) table(n *html.Node) {
	rows := rowsOf(n)
	if laysOut(n, rows) {
		w.children(n)
		return
	}
	for _, caption := range childrenAmong(n, atom.Caption) {
		w.node(caption)
	}
	texts := slices.DeleteFunc(w.grid(rows), func(row []string) bool { return strings.Join(row, "") == "" })
	if len(texts) == 0 {
		return
	}
	width := len(slices.MaxFunc(texts, func(a, b []string) int { return len(a) - len(b) }))
	w.row(texts[0], width)
	w.verbatimLine(underline(rows[0], width))
	for _, row := range texts[1:] {
		w.row(row, min(width, widestSpan))
	}
}

func (w *writer) row(cells []string, width int) {
	w.verbatimLine("| " + strings.Join(cells, " | ") + " |" + strings.Repeat("  |", max(0, width-len(cells))))
}

func underline(header []*html.Node, width int) string {
	rules := slices.Repeat([]string{"---"}, width)
	for i, cell := range header[:min(len(header), width)] {
		switch dom.Attr(cell, "align") {
		case "left":
			rules[i] = ":--"
		case "center":
			rules[i] = ":-:"
		case "right":
			rules[i] = "--:"
		}
	}
	return "|" + strings.Join(rules, "|") + "|"
}

// grid returns the text of each cell in its own column. The places that a cell spans are empty.
func (w *writer) grid(rows [][]*html.Node) [][]string {
	texts := make([][]string, len(rows))
	var freeFrom [widestSpan]int // the first row in which no cell above covers each column
	inner := writer{confined: inCell, line: line{inCell: true}}
	for y, cells := range rows {
		for _, cell := range cells {
			for len(texts[y]) < widestSpan && freeFrom[len(texts[y])] > y {
				texts[y] = append(texts[y], "")
			}
			left := len(texts[y])
			texts[y] = append(texts[y], inner.cell(cell))
			for x := left; x < min(left+spanOf(cell, "colspan"), widestSpan); x++ {
				freeFrom[x] = y + spanOf(cell, "rowspan")
			}
		}
	}
	return texts
}

func (w *writer) cell(n *html.Node) string {
	w.out, w.gap = w.out[:0], noGap
	w.children(n)
	w.endLine()
	return string(w.out)
}

func spanOf(cell *html.Node, attribute string) int {
	written := dom.Attr(cell, attribute)
	if written == "" {
		return 1
	}
	span, _ := strconv.ParseInt(written, 10, 16) // what is no number counts as 1
	return max(int(span), 1)
}

// rowsOf returns the cells of each of a table's own rows.
func rowsOf(table *html.Node) (rows [][]*html.Node) {
	for _, group := range childrenAmong(table, atom.Thead, atom.Tbody, atom.Tfoot) {
		for _, row := range childrenAmong(group, atom.Tr) {
			rows = append(rows, childrenAmong(row, atom.Td, atom.Th))
		}
	}
	return rows
}

func childrenAmong(parent *html.Node, tags ...atom.Atom) (found []*html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if slices.Contains(tags, n.DataAtom) {
			found = append(found, n)
		}
	}
	return found
}

// laysOut reports whether a table only arranges a page, so that its columns mean nothing.
func laysOut(table *html.Node, rows [][]*html.Node) bool {
	switch {
	case len(rows) == 0, holds(table, atom.Table), dom.Attr(table, "role") == "presentation":
		return true
	case dom.HasHeader(table):
		return false
	case len(slices.Concat(rows...)) <= len(rows), holds(table, atom.H1, atom.H2, atom.H3):
		return true
	}
	return len(rows) < fewRows && (holdsListing(table) || holds(table, atom.H4, atom.H5, atom.H6, atom.Hr, atom.Blockquote, atom.Ul, atom.Ol))
}

func holdsListing(table *html.Node) bool {
	for n := range dom.Elements(table) {
		if n.DataAtom == atom.Pre && len(codeLines(dom.Text(n))) > 1 {
			return true
		}
	}
	return false
}
