package outline

import "strings"

// This file decides which record, if any, each control of a survey acts on.

// findLookalikes returns each element's nearest lookalike on either side. "Delete Ann" and "Delete Bob" count as such.
func (s *surveyor) findLookalikes() (before, after []*Node) {
	before, after = make([]*Node, len(s.nodes)), make([]*Node, len(s.nodes))
	latest := make(map[uint64]int, len(s.nodes))
	for i, n := range s.nodes {
		e := &s.elements[i]
		look := e.look
		if first, _, more := strings.Cut(e.Name, " "); more && e.verb == removes {
			look = lookOf(s.seed, n, first)
		}
		j, seen := latest[look]
		// Two links to one page are the same thing twice.
		if seen && (e.target == "" || e.target != s.elements[j].target || e.verb == removes) {
			before[i], after[j] = s.nodes[j], n
			e.Repeated, s.elements[j].Repeated = true, true
			n.alike, s.nodes[j].alike = IsControl(n.Role), IsControl(n.Role)
		}
		latest[look] = i
	}
	return before, after
}

// findCards finds what tells each control from its lookalikes.
func (s *surveyor) findCards(before, after []*Node) {
	lastBoxes := map[*Node]*Node{} // by list
	bare := map[*Node]bool{}       // boxes that hold controls and no text
	for i, n := range s.nodes {
		if !n.alike || n.Kind == Cell || n.Kind == Row || s.elements[i].verb == turnsPage {
			continue
		}
		box := ownBox(n, before[i], after[i])
		if box.Kind != Cell && box.parent != nil && (box == n || !hasProse(box)) {
			bare[box] = true
			s.flat[box.parent] = nil
		}
		if box.size == 0 || box.digest == n.digest || (box.size > longestRow || box.layout) && !box.Unit && !box.isRecord() {
			continue
		}
		s.alone[n] = box
		list := listAround(box)
		if last := lastBoxes[list]; last != nil && last != box && areCards(last, box) {
			s.cards[last], s.cards[box] = true, true
		}
		lastBoxes[list] = box
	}
	for list := range s.flat {
		s.flat[list] = flatRows(list.Children, bare)
		for _, nodes := range s.flat[list] {
			for _, n := range nodes {
				delete(s.cards, n) // it is only the row's toolbar
			}
		}
	}
}

// belongsTo reports whether e stands or falls with the record in box. A field with a name of its own says
// itself what it is, and a large record may be only the page's layout.
func (s *surveyor) belongsTo(box *Node, e *element, n *Node) bool {
	if e.Repeated || n.Kind == Cell || n.Kind == Row {
		return true
	}
	selfNamed := !IsControl(n.Role) || IsField(n.Role) && n.Role != "checkbox" && n.Role != "switch"
	return !selfNamed && (box.size <= longestRow || s.cards[box])
}

// cardOf returns the text, up to the node end, that says what a control in no list acts on.
// Most such controls act on the page as a whole, and have none.
func (s *surveyor) cardOf(e *element, n, heading *Node) (card, end *Node) {
	if box := s.alone[n]; box != nil {
		return box, nil
	}
	switch {
	case !IsControl(n.Role) || e.verb == turnsPage:
	case e.target != "" && e.verb == removes && n.liesIn("navigation"): // a folder called Trash deletes nothing
	case e.Repeated && n.Name == "" && n.size > 0 && !IsField(n.Role) && verbOf(firstText(n)) != removes:
		card = n // it only wraps the control that names it
	case e.verb == removes || e.Repeated:
		if card = loneBox(n, heading, true); holdsTwinField(card, n) {
			return nil, nil // the two ends of a range, or the boxes of a code, say what they are as one field would
		}
		if hasTextBefore(card, n) {
			end = n // what follows is likelier a message than the record
		}
		if heading != nil && !card.holds(heading) {
			card = groupOf(heading, card)
		}
	case n.Role == "button" && e.verb != adjusts && loneBox(n, heading, false).holds(heading) && heading.State().Level > 1:
		card = heading
	}
	return card, end
}

// holdsTwinField reports whether n is a named text field, and box holds another of that name.
func holdsTwinField(box, n *Node) bool {
	if !IsField(n.Role) || isChoice(n.Role) || n.Name == "" {
		return false
	}
	for other := range box.Elements() {
		if other != n && other.Role == n.Role && other.Name == n.Name {
			return true
		}
	}
	return false
}

// shareCards gives the buttons beside a lone "Delete" its card, since they act on the same record.
func (s *surveyor) shareCards() {
	inBar := func(n *Node) bool { return n.size == 0 || IsControl(n.Role) && !IsField(n.Role) }
	owners := map[*Node]int{} // by neighbour
	for i := range s.elements {
		if e := &s.elements[i]; e.verb == removes && e.row != nil && e.row.card {
			for _, n := range runAround(s.nodes[i], inBar) {
				owners[n] = i
			}
		}
	}
	for i, n := range s.nodes {
		e := &s.elements[i]
		owner, found := owners[n]
		if found && n.Role == "button" && !e.inRecord() && e.verb != turnsPage && e.verb != removes {
			e.row, e.sharesCard, n.row = s.elements[owner].row, true, s.nodes[owner].row
		}
	}
}
