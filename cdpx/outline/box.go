package outline

import (
	"cmp"
	"iter"
	"slices"
)

// This file finds the part of a measured tree that tells what a control acts on.

// longestRow bounds the text of a box that is taken for a card with no other sign. A larger
// region changes for reasons that have nothing to do with its controls.
const longestRow = 600

// mostCardElements bounds the elements of a box that is taken for a card with no other sign.
const mostCardElements = 16

// areCards reports whether two sibling boxes that have a control in common show records of one kind.
// Large ones must be built alike, since the panels of a page's layout have controls in common too.
func areCards(a, b *Node) bool {
	fewer, more := min(a.elements, b.elements), max(a.elements, b.elements)
	isSmall := more <= mostCardElements && !a.layout && !b.layout
	return a.isRecord() && b.isRecord() || isSmall || a.Unit && b.Unit && 4*fewer >= 3*more
}

func (n *Node) isRecord() bool { return n.Listed || n.Kind == Row }

func (n *Node) holds(other *Node) bool { return other != nil && other.Inside(n) }

func (n *Node) liesIn(role string) bool {
	return n.parent != nil && (n.parent.Role == role || n.parent.liesIn(role))
}

// index returns n's place among its parent's children.
func (n *Node) index() int {
	at, _ := slices.BinarySearchFunc(n.parent.Children, n.first, func(m *Node, first int32) int { return cmp.Compare(m.first, first) })
	return at
}

// groupOf returns a box around nodes that is no part of the tree.
func groupOf(nodes ...*Node) *Node {
	group := &Node{Children: nodes}
	for _, n := range nodes {
		group.size, group.digest = group.size+n.size, group.digest+n.digest
		group.elements += n.elements
	}
	return group
}

// listAround returns the nearest box that holds more than n.
func listAround(n *Node) *Node {
	for ; n.parent != nil; n = n.parent {
		isOther := func(m *Node) bool { return m != n && (m.size > 0 || m.Role != "" || len(m.Children) > 0) }
		if slices.ContainsFunc(n.parent.Children, isOther) {
			return n.parent
		}
	}
	return n
}

// hasProse reports whether n shows text that could name a record: any but that of buttons and lookalike controls.
func hasProse(n *Node) bool {
	if n.size == 0 || n.Role == "button" || n.alike && n.Role == "link" {
		return false
	}
	return !n.alike && HasWords(n.Name) || n.value() != "" || slices.ContainsFunc(n.Children, hasProse)
}

// ownBox returns the record around n, or else the largest box that holds neither of its nearest lookalikes.
func ownBox(n, before, after *Node) *Node {
	box := n
	for up := n.parent; up != nil && !up.holds(before) && !up.holds(after) && !isPagePart(up.Role); up = up.parent {
		if box = up; up.isRecord() && hasProse(up) {
			break
		}
	}
	return box
}

// isPagePart roles are never one card of a list.
func isPagePart(role string) bool {
	return isLandmark(role) && role != "region" && role != "form" || isPopup(role) || role == "iframe"
}

// isLayout roles mark the box around them as the page's layout, whose text changes for reasons of its own.
func isLayout(role string) bool {
	return role == "navigation" || role == "main" || role == "complementary" || role == "search" || role == "tree"
}

func isPopup(role string) bool {
	return role == "dialog" || role == "alertdialog" || role == "menu" || role == "listbox"
}

// flatRows splits the children of a list that has no box around each row. A row is some text and the controls
// that follow it, or that lead it if they start their lines. It returns the rows that hold one of controls.
func flatRows(children []*Node, controls map[*Node]bool) (rows [][]*Node) {
	leading := false
	for i, child := range children {
		leading = leading || controls[child] && startsLine(children, i)
	}
	from, hasControl, hasText := 0, false, false
	endRow := func(to int) {
		isPanel := func(n *Node) bool { return n.elements > mostCardElements || n.layout || isPagePart(n.Role) }
		row := children[from:to]
		if hasText && slices.ContainsFunc(row, func(n *Node) bool { return controls[n] }) && !slices.ContainsFunc(row, isPanel) {
			rows = append(rows, row)
		}
		from, hasControl, hasText = to, false, false
	}
	for i, child := range children {
		isControl := controls[child] || child.Role == "button"
		isText := !isControl && child.size > 0
		if leading && isControl && hasText || !leading && isText && hasControl {
			endRow(i)
		}
		hasControl, hasText = hasControl || isControl, hasText || isText
	}
	endRow(len(children))
	if len(rows) < 2 {
		return nil
	}
	// The page's own text may run into the row at either end.
	if first, last := rows[0], len(rows)-1; leading {
		rows[last] = rows[last][:min(len(rows[last]), len(rows[0]))]
	} else {
		rows[0] = first[max(len(first)-len(rows[1]), 0):]
	}
	return rows
}

// startsLine reports whether text follows siblings[at] on its line, and none comes before it.
func startsLine(siblings []*Node, at int) bool {
	const reach = 16
	before, after := siblings[max(at-reach, 0):at], siblings[at+1:min(at+reach, len(siblings))]
	return !startsWithText(slices.Backward(before)) && startsWithText(slices.All(after))
}

// startsWithText reports whether, past any buttons, nodes go on with words on the same line.
func startsWithText(nodes iter.Seq2[int, *Node]) bool {
	for _, n := range nodes {
		inline := n.Kind == Text || n.Role == "link"
		if inline && n.size > 0 {
			return true
		}
		if !inline && n.Role != "button" {
			return false
		}
	}
	return false
}

// loneBox returns the nearest box around n that holds heading, or else the largest that could be a card,
// less the page's layout beside it. With anySize, it goes beyond longestRow for one that has any text.
func loneBox(n, heading *Node, anySize bool) *Node {
	const mostNodes = 300
	box := n
	for up := n.parent; up != nil && up.last-up.first <= mostNodes && !box.holds(heading) && !isPagePart(box.Role); up = up.parent {
		wider := up
		if up.layout && !isPagePart(up.Role) {
			pane := runAround(box, func(m *Node) bool { return !m.layout })
			wider = groupOf(pane...)
			wider.first, wider.last = pane[0].first, pane[len(pane)-1].last
		}
		if wider.size > longestRow && (!anySize || hasProse(box)) {
			break
		}
		if wider != up && hasProse(wider) {
			return wider
		}
		box = up
	}
	return box
}

// runAround returns n and the siblings next to it that pass test.
func runAround(n *Node, test func(*Node) bool) []*Node {
	const reach = 32
	if n.parent == nil {
		return []*Node{n}
	}
	siblings, at := n.parent.Children, n.index()
	from, to := at, at+1
	for from > max(at-reach, 0) && test(siblings[from-1]) {
		from--
	}
	for to < min(at+reach, len(siblings)) && test(siblings[to]) {
		to++
	}
	return siblings[from:to]
}

// hasTextBefore reports whether box shows words before n, other than those of buttons.
func hasTextBefore(box, n *Node) bool {
	for m := range box.All() {
		if m == n || m.Role != "button" && hasLetters(m.Name) {
			return m != n
		}
	}
	return false
}

// firstText returns the first words that n shows.
func firstText(n *Node) string {
	for m := range n.All() {
		if HasWords(m.Name) {
			return m.Name
		}
	}
	return ""
}
