package outline

import (
	"hash/maphash"
	"slices"
	"strings"
)

// A surveyor finds the place and the row of each element in one reading.
type surveyor struct {
	seed     maphash.Seed
	nodes    []*Node // those with a role, in document order
	elements []element
	visited  int // how many of them have their row

	lastButton *Node // that was visited

	cards map[*Node]bool      // the boxes that lookalike controls mark as the records of one list
	alone map[*Node]*Node     // the box of a control whose lookalikes lie elsewhere
	flat  map[*Node][][]*Node // the rows of each list that has no such boxes
	lists map[*Node][]*row    // by the box around them
}

// survey returns the nodes under root that have a role, and what each stands for.
func survey(seed maphash.Seed, root *Node) ([]*Node, []element) {
	s := surveyor{seed: seed, cards: map[*Node]bool{}, alone: map[*Node]*Node{}, flat: map[*Node][][]*Node{}, lists: map[*Node][]*row{}}
	s.measure(root, nil, 0)
	s.elements = make([]element, len(s.nodes))
	for i, n := range s.nodes {
		s.elements[i] = elementOf(seed, n)
	}
	s.findCards(s.findLookalikes())
	s.visit(root, &setting{})
	for _, list := range s.lists {
		relate(seed, list)
	}
	s.shareCards()
	s.countTwins()
	s.countAlike()
	return s.nodes, s.elements
}

// measure fills in each node's parent, range, size and digest, and returns the next free position.
func (s *surveyor) measure(n, parent *Node, position int32) int32 {
	n.parent, n.first, n.row, n.alike = parent, position, nil, false
	n.size, n.digest, n.elements, n.layout = 0, 0, 0, isLayout(n.Role)
	if text := strings.TrimSpace(n.Name) + n.value(); HasWords(text) {
		n.size, n.digest = len(text), maphash.String(s.seed, text)
	}
	if n.Role != "" {
		s.nodes, n.elements = append(s.nodes, n), 1
	}
	position++
	for _, child := range n.Children {
		position = s.measure(child, n, position)
		n.layout = n.layout || child.layout
		if !isPassing(child.Role) {
			// A sum, so that a wrapper has its content's digest and a part can be taken out.
			n.size, n.digest = n.size+child.size, n.digest+child.digest
			n.elements += child.elements
		}
	}
	n.last = position - 1
	return position
}

// setting is what lies around and before a node.
type setting struct {
	landmarks uint64 // digest of those around
	popup     bool
	heading   *Node
	topic     uint64 // digest of that
	title     uint64 // digest of the page's main heading

	row   *row
	box   *Node     // of that row
	lead  [2]string // its first texts, which name it to the rows within
	texts int       // how many of those have come
}

// visit gives a place and a row to every element at and below n.
func (s *surveyor) visit(n *Node, at *setting) {
	if s.visited == len(s.nodes) {
		return
	}
	startsRow := (n.isRecord() || s.cards[n]) && n.holds(s.nodes[s.visited])
	if startsRow || n.Unit || isPlace(n.Role) {
		at = new(*at) // a heading counts only to the end of its card or landmark
	}
	// An item that holds only controls is a part of its row's toolbar.
	if startsRow && (at.row == nil || s.cards[n] || hasProse(n)) {
		s.enterRow(n, listAround(n), at)
	}
	if n.Role != "" {
		s.locate(&s.elements[s.visited], n, at)
		s.visited++
	}
	s.note(n, at)
	heading, topic := at.heading, at.topic
	s.visitChildren(n, at)
	// A box with a heading and buttons of its own is a card, whether or not it has a twin.
	if at.heading != heading && n.holds(s.lastButton) && at.heading.State().Level > 1 {
		at.heading, at.topic = heading, topic
	}
}

func (s *surveyor) visitChildren(n *Node, at *setting) {
	rest := n.Children
	for _, nodes := range s.flat[n] {
		start := slices.Index(rest, nodes[0])
		s.visitAll(rest[:start], at)
		inner := new(*at)
		s.enterRow(groupOf(nodes...), n, inner)
		s.visitAll(nodes, inner)
		rest = rest[start+len(nodes):]
	}
	s.visitAll(rest, at)
}

func (s *surveyor) visitAll(nodes []*Node, at *setting) {
	for _, n := range nodes {
		s.visit(n, at)
	}
}

func isPlace(role string) bool {
	return isLandmark(role) || isTable(role) || isPopup(role) || role == "tabpanel" || role == "group" || role == "iframe"
}

// note adds n to the setting of what follows it.
func (s *surveyor) note(n *Node, at *setting) {
	switch {
	case isPlace(n.Role):
		at.landmarks = mix(at.landmarks, maphash.String(s.seed, n.Role+topic(labelOf(n))))
		at.popup = at.popup || isPopup(n.Role)
	case n.Role == "button":
		s.lastButton = n
	case n.Role == "heading":
		at.heading, at.topic = n, maphash.String(s.seed, topic(n.PlainText()))
		if n.State().Level == 1 {
			at.title = at.topic
		}
	}
	if at.row != nil && at.texts < len(at.lead) && (n.Kind == Text || n.Role == "link" || n.Role == "heading") && HasWords(n.Name) {
		at.lead[at.texts] = n.Name
		at.texts++
	}
}

// enterRow adds the row that box shows to a list, and makes it that of what follows.
func (s *surveyor) enterRow(box, list *Node, at *setting) {
	within := at.title
	if at.row != nil {
		within = mix(within, at.row.within)
	}
	for _, text := range at.lead[:at.texts] {
		within = mix(within, maphash.String(s.seed, gist(strings.TrimSpace(text))))
	}
	at.row, at.box, at.texts = newRow(s.seed, within, box, nil), box, 0
	s.lists[list] = append(s.lists[list], at.row)
}

// locate gives e, which is n's, its place and its row.
func (s *surveyor) locate(e *element, n *Node, at *setting) {
	e.place, e.popup, e.lies = mix(at.landmarks, at.topic), at.popup, at.row
	if at.row != nil && s.belongsTo(at.box, e, n) {
		e.row, n.row = at.row, at.box
		return
	}
	if box, end := s.cardOf(e, n, at.heading); box != nil {
		e.row, n.row = newRow(s.seed, 0, box, end), box
		e.row.card = true
		relate(s.seed, []*row{e.row})
	}
}

// countTwins counts the rows that read the same.
func (s *surveyor) countTwins() {
	contents := map[uint64]int{}
	for _, list := range s.lists {
		for _, r := range list {
			contents[r.content]++
		}
	}
	for _, list := range s.lists {
		for _, r := range list {
			r.twins = contents[r.content] - 1
		}
	}
}

// countAlike numbers the elements that look the same within one row or place.
func (s *surveyor) countAlike() {
	groups := make([]uint64, len(s.elements))
	counts := make(map[uint64]int, len(s.elements))
	for i := range s.elements {
		e := &s.elements[i]
		if groups[i] = mix(e.look, e.place); e.inRecord() {
			groups[i] = mix(groups[i], maphash.Comparable(s.seed, e.row))
		}
		e.nth = counts[groups[i]]
		counts[groups[i]]++
	}
	for i, group := range groups {
		s.elements[i].alike = counts[group]
	}
}
