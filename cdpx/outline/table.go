package outline

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// longestRowText is the most text that still reads as a row. A larger one is page layout.
	longestRowText = 2000
	// seeBelow holds the place of a control in a row with no text.
	seeBelow = "↓"
	// widestSpan bounds the blank cells that one spanning cell adds.
	widestSpan = 50
)

// spans holds, for each column, how many more rows a cell above still covers.
type spans []int32

// table renders the rows under n, through the groups around them.
func (r *renderer) table(n *Node, depth int, covered *spans) {
	loose := 0 // the first child since the last row
	for i, child := range n.Children {
		if child.Kind != Row && (child.Role != "" || !holdsRow(child)) {
			continue
		}
		r.loose(n, n.Children[loose:i], depth)
		loose = i + 1
		child.from = r.here()
		if child.Kind == Row {
			r.row(child, depth, covered)
		} else {
			r.table(child, depth, covered)
		}
		child.to = r.here()
	}
	r.loose(n, n.Children[loose:], depth)
}

// loose renders some of n's children as ordinary content.
func (r *renderer) loose(n *Node, children []*Node, depth int) {
	if len(children) == 0 {
		return
	}
	all := n.Children
	n.Children = children
	r.flow(n, depth)
	n.Children = all
}

func holdsRow(n *Node) bool {
	for _, child := range n.Children {
		if child.Kind == Row || child.Role == "" && holdsRow(child) {
			return true
		}
	}
	return false
}

// row renders `| a | b |`, and below it whatever in its cells needs a line of its own.
func (r *renderer) row(n *Node, depth int, covered *spans) {
	if n.Role != "" {
		r.emit(n, depth, r.elementLine(n, n.Name), true)
		depth++
	}
	if covered == nil {
		covered = new(spans)
	}
	w := rowWriter{renderer: r, covered: covered, at: r.here(), bare: !hasOwnText(n)}
	w.cells(n)
	for i, rows := range *covered {
		(*covered)[i] = max(rows-1, 0)
	}
	if w.layout || w.size > longestRowText {
		r.flow(n, depth)
		return
	}
	if w.plain || w.filled > 1 {
		r.emit(n, depth, w.line.String()+"|", false)
		depth++
	}
	for _, apart := range w.apart {
		r.block(apart, depth)
	}
}

type rowWriter struct {
	*renderer
	covered *spans
	at      int32 // the row's line
	line    strings.Builder
	cell    strings.Builder
	column  int
	blanks  int     // cells to write before the next one
	size    int     // bytes of page text so far
	apart   []*Node // what needs its own line
	plain   bool    // some cell has text that no such line repeats
	filled  int     // cells with any text
	bare    bool    // the row has only controls, so their places are marked
	layout  bool    // some cell holds what no row could show
}

// hasOwnText reports whether a row or a part of one shows text besides that of its controls.
func hasOwnText(n *Node) bool {
	return slices.ContainsFunc(n.Children, func(child *Node) bool {
		if child.Kind == Text {
			return strings.TrimSpace(child.Name) != ""
		}
		return isInline(child) || (child.Role == "" || child.Kind == Cell) && hasOwnText(child)
	})
}

func (w *rowWriter) cells(n *Node) {
	for _, child := range n.Children {
		switch {
		case child.Kind == Cell || child.Kind == Text && strings.TrimSpace(child.Name) != "":
			w.write(child)
		case child.Role != "":
			w.apart = append(w.apart, child)
		default:
			child.from, child.to = w.at, w.at+1
			w.cells(child)
		}
	}
}

func (w *rowWriter) write(cell *Node) {
	for w.column < len(*w.covered) && (*w.covered)[w.column] > 0 {
		w.column++
		w.blanks++
	}
	w.line.WriteString(strings.Repeat("| ", w.blanks+1))
	w.cell.Reset()
	linked := isPlainCell(cell)
	switch {
	case cell.Role == "":
		w.inline(cell)
	case linked:
		cell.from, cell.to = w.at, w.at+1
		w.size += len(cell.Name)
		w.cell.WriteString(w.inlineLink(cell))
	default:
		w.apart = append(w.apart, cell)
		w.cell.WriteString(escape(cell.Name))
	}
	if text := cmp.Or(squeeze(w.cell.String()), escape(cell.Caption)); text != "" {
		if cell.Code {
			text = strings.TrimRight(w.cell.String(), " ")
		}
		w.line.WriteString(text)
		w.line.WriteByte(' ')
		w.filled++
		w.plain = w.plain || cell.Role == "" && !w.bare || linked
	}
	width := int(min(max(cell.ColSpan, 1), widestSpan))
	for i := w.column; cell.RowSpan > 1 && i < w.column+width; i++ {
		for len(*w.covered) <= i {
			*w.covered = append(*w.covered, 0)
		}
		(*w.covered)[i] = cell.RowSpan
	}
	w.column, w.blanks = w.column+width, width-1
}

// isPlainCell reports whether a cell with a uid can be written in its row as [text](uid).
func isPlainCell(cell *Node) bool {
	return cell.Role != "" && cell.Role != "columnheader" && isPlainText(cell) && cell.State().String() == "" &&
		repeats(cell.Name, contentText(cell))
}

func (w *rowWriter) inline(n *Node) {
	n.from, n.to = w.at, w.at+1
	switch {
	case n.Kind == Text:
		w.size += len(n.Name)
		w.cell.WriteString(escape(n.Name))
	case isInline(n):
		w.size += len(n.Name) + len("[](ax-0000)")
		w.cell.WriteString(w.inlineLink(n))
	case n.Role != "" || n.Kind == Row:
		w.layout = w.layout || n.Kind == Row || isTable(n.Role) || isLandmark(n.Role) || n.Role == "heading"
		w.apart = append(w.apart, n)
		w.cell.WriteByte(' ')
		if w.bare {
			w.cell.WriteString(seeBelow)
		}
	case n.Code && holdsNewline(n): // a row is one line
		w.apart = append(w.apart, n)
	default:
		gap := " "
		if n.Kind == Span || n.Code {
			gap = ""
		}
		w.cell.WriteString(gap)
		for _, child := range n.Children {
			w.inline(child)
		}
		w.cell.WriteString(gap)
	}
}

func holdsNewline(n *Node) bool {
	for m := range n.All() {
		if m.Kind == Text && strings.Contains(strings.TrimSpace(m.Name), "\n") {
			return true
		}
	}
	return false
}
