package outline

import (
	"cmp"
	"slices"
	"strings"
)

// arrangeGrid puts the rows under n and their cells in the order that their indexes state, and joins the parts of a row.
// A grid recycles its nodes as it scrolls, and draws its pinned columns in a box of their own.
func arrangeGrid(n *Node, rows map[int32]*Node) {
	for _, child := range n.Children {
		switch first := rows[child.Index]; {
		case child.Kind != Row:
			if !isTable(child.Role) {
				arrangeGrid(child, rows)
			}
		case first != nil && areApart(first, child):
			// A pinned cell may be drawn over a hidden one that keeps its place.
			isCovered := func(cell *Node) bool { return isBlank(cell) && hasColumn(child, cell.Index) }
			first.Children = append(slices.DeleteFunc(first.Children, isCovered), child.Children...)
			sortByIndex(first.Children)
			*child = Node{Doc: child.Doc}
		case child.Index > 0:
			rows[child.Index] = child
			sortByIndex(child.Children)
		}
	}
	sortByIndex(n.Children)
}

// areApart reports whether two rows show different columns. Some pages count the head's rows and the body's each from 1.
func areApart(a, b *Node) bool {
	columns := make(map[int32]bool, len(a.Children))
	for _, cell := range a.Children {
		columns[cell.Index] = !isBlank(cell)
	}
	return areIndexed(a.Children) && areIndexed(b.Children) &&
		!slices.ContainsFunc(b.Children, func(cell *Node) bool { return cell.Index > 0 && columns[cell.Index] })
}

func hasColumn(row *Node, index int32) bool {
	return slices.ContainsFunc(row.Children, func(cell *Node) bool { return cell.Index == index })
}

func isBlank(cell *Node) bool { return cell.Role == "" && len(cell.Children) == 0 }

func sortByIndex(nodes []*Node) {
	if areIndexed(nodes) {
		slices.SortStableFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.Index, b.Index) })
	}
}

// areIndexed reports whether each of nodes has an index, or is only a gap.
func areIndexed(nodes []*Node) bool {
	return !slices.ContainsFunc(nodes, func(n *Node) bool {
		return n.Index == 0 && (n.Kind == Cell || n.Role != "" || len(n.Children) > 0 || strings.TrimSpace(n.Name) != "")
	})
}
