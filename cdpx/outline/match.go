package outline

import (
	"cmp"
	"slices"
	"strings"
)

// input is what a client did before a reading, told by the elements of the reading before.
type input struct {
	pressed *element     // the last that was acted on, if it is known
	edited  map[Ref]bool // the fields and cells whose values it may have set
	fresh   bool         // no other reading has come since
}

// match returns, for each element of after, the index of the one in before that a person would call the
// same thing, or -1. It is pure. A wrong match acts on another record, so in doubt there is none.
func match(before []*element, after []element, did input) []int {
	m := matcher{input: did, before: before, after: after, matches: make([]int, len(after)), editedRows: map[*row]bool{}}
	if did.pressed != nil {
		m.verb = did.pressed.verb
	}
	for _, e := range before {
		if r := cmp.Or(e.row, e.lies); r != nil && did.edited[e.Ref] {
			m.editedRows[r] = true
		}
	}
	gone := m.matchNodes()
	// What the last reading showed has the first claim.
	for _, hidden := range []bool{false, true} {
		olds := slices.DeleteFunc(slices.Clone(gone), func(old int) bool { return before[old].hidden != hidden })
		for _, keyOf := range []func(*element) uint64{byContent, byUnranked, byPosition, bySurroundings} {
			olds = m.matchHeirs(olds, keyOf)
		}
	}
	return m.matches
}

type matcher struct {
	input
	verb       verb // of the pressed element
	editedRows map[*row]bool
	before     []*element
	after      []element
	matches    []int
	kinds      map[labelKind]int // how many of before start their labels with each word; made when first needed
}

// matchNodes matches the nodes that both readings have and that mean the same. It returns those that are gone.
func (m *matcher) matchNodes() (gone []int) {
	byRef := make(map[Ref]int, len(m.before))
	for old, was := range m.before {
		byRef[was.Ref] = old
	}
	shown := make([]bool, len(m.before))
	for i := range m.after {
		now := &m.after[i]
		m.matches[i] = -1
		if old, known := byRef[now.Ref]; known && !shown[old] {
			shown[old] = true
			if was := m.before[old]; m.sameLabel(was, now) && m.sameRecord(was, now) {
				m.matches[i] = old
			}
		}
	}
	for old, was := range m.before {
		if !shown[old] && !was.final {
			gone = append(gone, old)
		}
	}
	return gone
}

// Each of these keys is what a redrawn node must share with one old node and no other. Zero matches nothing.

func (e *element) keyIn(row uint64) uint64 {
	return mix(mix(mix(mix(e.look, e.place), uint64(e.nth)), uint64(e.alike)), row)
}

func byContent(e *element) uint64 {
	if !e.inRecord() {
		return e.keyIn(0)
	}
	return e.keyIn(e.row.content)
}

func byUnranked(e *element) uint64 {
	if !e.inRecord() || !e.row.isRanked() {
		return 0
	}
	return e.keyIn(e.row.unranked)
}

func byPosition(e *element) uint64 {
	if !e.inRecord() {
		return 0
	}
	return e.keyIn(mix(e.row.within, uint64(e.row.index)))
}

// bySurroundings follows a card that has gained or lost its lookalikes.
func bySurroundings(e *element) uint64 { return mix(mix(e.look, e.place), e.around[0]) }

// matchHeirs matches unmatched elements to the olds that they replace, and returns the olds that are left.
func (m *matcher) matchHeirs(olds []int, keyOf func(*element) uint64) []int {
	if len(olds) == 0 || !slices.Contains(m.matches, -1) {
		return nil
	}
	type claim struct{ olds, heirs, heir int }
	claims := make(map[uint64]claim, len(olds))
	for _, old := range olds {
		key := keyOf(m.before[old])
		claims[key] = claim{olds: claims[key].olds + 1}
	}
	delete(claims, 0)
	for i := range m.after {
		if m.matches[i] >= 0 {
			continue
		}
		key := keyOf(&m.after[i])
		if c, wanted := claims[key]; wanted {
			claims[key] = claim{c.olds, c.heirs + 1, i}
		}
	}
	return slices.DeleteFunc(olds, func(old int) bool {
		c := claims[keyOf(m.before[old])]
		if c.olds != 1 || c.heirs != 1 || !m.inherits(m.before[old], &m.after[c.heir]) {
			return false
		}
		m.matches[c.heir] = old
		return true
	})
}

// inherits reports whether now, which is another node, was drawn in place of was.
func (m *matcher) inherits(was, now *element) bool {
	switch {
	case was.row != nil && m.fresh && m.verb == removes && m.pressedIn(was.row) && was.row.isLast():
		return false // a record that reads the same may have refilled the row
	case was.verb != turnsPage && withoutQuery(was.target) != withoutQuery(now.target):
		return false // the "Help" of another section
	case was.row == nil && IsField(was.Role) && was.lies != nil && now.lies != nil && was.leadOfRow() != now.leadOfRow():
		return false // a grid's editor has moved on to another row
	case !was.inRecord() && !now.inRecord() && IsControl(was.Role) && (was.alike > 1 || now.alike > 1):
		return was.around == now.around && m.sameRecord(was, now)
	}
	return m.sameRecord(was, now)
}

// withoutQuery leaves out the part of an address in which a redraw may renew a token.
func withoutQuery(target string) string {
	page, _, _ := strings.Cut(target, "?")
	return page
}

// sameRecord reports whether two elements stand for or act on the same record, or both on none.
func (m *matcher) sameRecord(was, now *element) bool {
	switch {
	case was.inRecord() && now.inRecord():
		return m.sameRow(was, now) || was.target == now.target && was.Name == now.Name && was.namesItsRow()
	case was.inRecord():
		return now.isIn(was) || !was.row.isListed() && was.verb != removes
	case now.inRecord():
		return was.isIn(now) || !now.row.isListed() && was.verb != removes
	case m.fresh && m.pressed != nil && was.look == m.pressed.look && now.alike < was.alike:
		return false // with no text to go by, any of the lookalikes may be the one that left
	case was.sharesCard && (m.typed() || m.pressedIn(was.row) && m.verb != removes):
		return true // the text is likelier a status than a record
	case was.row != nil && now.row != nil:
		return m.sameRow(was, now)
	}
	return true
}

// isIn reports whether a box around e reads as other's row does. Which box counts as a row shifts as lookalikes come and go.
func (e *element) isIn(other *element) bool {
	rest := other.row.exact - other.digest
	if rest == 0 { // the element is all of its row
		return e.digest != 0 && e.digest == other.digest
	}
	return slices.Contains(e.around[:], rest)
}
