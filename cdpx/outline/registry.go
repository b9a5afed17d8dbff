package outline

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
)

const (
	// longestRow bounds the text that tells one "Delete" from another. A larger
	// region changes for reasons that have nothing to do with the control.
	longestRow = 600
	// spareIdentities is how many elements that are not on show stay known, so
	// that a menu which closes and reopens keeps its uids.
	spareIdentities = 5000
)

// Identity is what a uid stood for when it was last seen.
type Identity struct {
	UID      UID
	Ref      Ref
	Role     string
	Name     string
	Repeated bool // another element of its document had the same role and name
	Retired  bool // its node now means something else
	Adopted  bool // it has no line of its own

	row   uint64 // digest of the row, card or text around it
	title uint64 // of its record, if it has one
	seen  int    // the last generation that showed it
}

// Label returns how a message names the element.
func (id *Identity) Label() string { return Label(id.UID, id.Role, id.Name) }

// Registry gives one tab's elements their uids, and remembers what each meant.
type Registry struct {
	next       func() UID
	seed       maphash.Seed
	byRef      map[Ref]*Identity
	byUID      map[UID]*Identity
	generation int
	shown      []shownElement // in the last generation
}

// NewRegistry returns a registry that draws fresh uids from next.
func NewRegistry(next func() UID) *Registry {
	return &Registry{next: next, seed: maphash.MakeSeed(), byRef: map[Ref]*Identity{}, byUID: map[UID]*Identity{}}
}

// Lookup returns what uid stands or stood for, or nil if it is unknown.
func (r *Registry) Lookup(uid UID) *Identity { return r.byUID[uid] }

// Adopt gives a uid to a node that has no line, so that a message can offer it.
func (r *Registry) Adopt(ref Ref, role, name string) *Identity {
	if known := r.byRef[ref]; known != nil && (!known.Adopted || known.Name == name) {
		return known
	}
	id := r.issue(ref)
	id.Role, id.Name, id.Adopted, id.Repeated, id.seen = role, name, true, true, r.generation
	return id
}

// Forget drops every uid of a document that is gone, but for a recent few that
// an error can still explain.
func (r *Registry) Forget(gone func(*Document) bool) {
	maps.DeleteFunc(r.byRef, func(ref Ref, _ *Identity) bool { return gone(ref.Doc) })
	maps.DeleteFunc(r.byUID, func(_ UID, id *Identity) bool { return gone(id.Ref.Doc) && id.seen < r.generation })
}

func (r *Registry) issue(ref Ref) *Identity {
	if old := r.byRef[ref]; old != nil {
		old.Retired = true
	}
	id := &Identity{UID: r.next(), Ref: ref}
	r.byRef[ref], r.byUID[id.UID] = id, id
	return id
}

// likeness is what makes two elements look the same.
type likeness struct {
	doc        *Document
	role, name string
}

// A shownElement is an element in its surroundings, as one generation shows it.
type shownElement struct {
	*Node
	id       *Identity
	repeated bool  // another element of its document has the same role and name
	around   *Node // the row, card or text that tells it from those
	record   *Node // what it stands for or acts on; nil if it belongs to the page as a whole
}

// Assign gives every element under root its uid. A node keeps its uid while it means
// the same. That of actedOn also outlasts what the action did to its label or its row.
func (r *Registry) Assign(root *Node, actedOn Ref) {
	r.generation++
	r.measure(root, nil, 0)
	shown := shownElementsIn(root)
	acted := slices.IndexFunc(shown, func(s shownElement) bool { return s.Ref() == actedOn })
	for i := range shown {
		if i != acted {
			r.identify(&shown[i], (*Identity).fits)
		}
	}
	if acted >= 0 {
		r.identify(&shown[acted], r.outlastsAction) // last, since it asks what became of the others
	}
	r.shown = shown
	r.trim(len(shown))
}

func shownElementsIn(root *Node) []shownElement {
	elements := slices.Collect(root.Elements())
	// For each element, its nearest lookalike on either side.
	before, after := make([]*Node, len(elements)), make([]*Node, len(elements))
	latest := make(map[likeness]int, len(elements))
	for i, n := range elements {
		like := likeness{n.Doc, n.Role, n.Name}
		if j, ok := latest[like]; ok {
			before[i], after[j] = elements[j], n
		}
		latest[like] = i
	}
	shown := make([]shownElement, len(elements))
	for i, n := range elements {
		shown[i] = shownElement{
			Node: n, repeated: before[i] != nil || after[i] != nil,
			around: rowOf(n, before[i], after[i]), record: recordOf(n, before[i], after[i]),
		}
	}
	shareCards(shown)
	return shown
}

// identify gives s the uid that its node had if that still holds, and else a new one.
func (r *Registry) identify(s *shownElement, holds func(*Identity, *shownElement) bool) {
	id := r.byRef[s.Ref()]
	if id == nil || id.seen == r.generation && !id.Adopted || !holds(id, s) {
		id = r.issue(s.Ref())
	}
	id.Role, id.Name, id.Repeated, id.Adopted = s.Role, s.Name, s.repeated, false
	id.row, id.seen = s.around.digest, r.generation
	id.title = cmp.Or(s.recordTitle(), id.title) // a row may be blank between two records
	s.id, s.UID, s.row = id, id.UID, nil
	if s.repeated {
		s.row = s.around
	}
}

// SameRecord reports whether nothing shows that two uids belong to different records.
func (id *Identity) SameRecord(other *Identity) bool { return mayMatch(id.title, other.title) }

func mayMatch(title, other uint64) bool { return title == other || title == 0 || other == 0 }

// fits reports whether s still means what id did.
func (id *Identity) fits(s *shownElement) bool {
	if id.Role != s.Role || id.Name != s.Name || !mayMatch(id.title, s.recordTitle()) {
		return false
	}
	if !s.repeated && !id.Repeated || s.around.digest == id.row || !IsControl(s.Role) && s.Kind != Row && s.Kind != Cell {
		return true
	}
	// Which box counts as the row shifts as lookalikes come and go.
	for up := s.Node; up != nil; up = up.parent {
		if up.digest == id.row {
			return true
		}
	}
	return false
}

// measure fills in each node's parent, range, size and digest, and returns the next free position.
func (r *Registry) measure(n, parent *Node, position int32) int32 {
	n.parent, n.first = parent, position
	name := n.Name
	if n.Kind == Text {
		name = strings.TrimSpace(name)
	}
	n.size, n.digest = int32(min(len(name), longestRow+1)), 0
	if name != "" {
		n.digest = maphash.String(r.seed, name)
	}
	n.title = 0
	if text := titleText(n); text != "" {
		n.title = maphash.String(r.seed, text)
	}
	position++
	for _, child := range n.Children {
		position = r.measure(child, n, position)
		// An error message or an open menu within a row does not make it another row.
		if !isLive(child.Role) && child.Role != "menu" && child.Role != "listbox" && child.Role != "tooltip" {
			n.size, n.digest = min(n.size+child.size, longestRow+1), mix(n.digest, child.digest)
			n.title = cmp.Or(n.title, child.title)
		}
	}
	n.last = position - 1
	return position
}

// mix appends one digest to another. Nothing added changes nothing, so a wrapper has its content's digest.
func mix(digest, more uint64) uint64 {
	const prime = 1099511628211
	if more == 0 {
		return digest
	}
	return digest*prime + more
}

func (n *Node) isRow() bool { return n.Unit || n.Kind == Row }

func (n *Node) holdsEither(a, b *Node) bool {
	return a != nil && a.Inside(n) || b != nil && b.Inside(n)
}

// rowOf returns the row, card or text that tells n from its lookalikes on either side.
func rowOf(n, before, after *Node) *Node {
	row := n
	for up := n.parent; up != nil && n.Kind != Row; up = up.parent {
		telling := row.size > n.size
		// Without a lookalike to mark its end, a row ends at the first box that has other text.
		enough := telling && (row.isRow() || before == nil && after == nil && !up.isRow() && up.Kind != Cell)
		if up.holdsEither(before, after) || enough || up.size > longestRow && !up.isRow() {
			break
		}
		row = up
	}
	if row.size > n.size || row.parent == nil || n.Kind == Row {
		return row
	}
	// A flat list has no box around each row: take the text that leads up to the control.
	const mostNeighbours = 4
	siblings := row.parent.Children
	at, _ := slices.BinarySearchFunc(siblings, row.first, func(m *Node, first int32) int { return cmp.Compare(m.first, first) })
	lead := &Node{digest: row.digest}
	for i := at - 1; i >= max(0, at-mostNeighbours) && (before == nil || !before.Inside(siblings[i])); i-- {
		lead.digest, lead.Children = mix(lead.digest, siblings[i].digest), siblings[i:at]
	}
	return lead
}

// trim forgets the elements that have been out of sight longest.
func (r *Registry) trim(shown int) {
	if len(r.byUID) <= 2*(shown+spareIdentities) {
		return
	}
	all := slices.SortedFunc(maps.Values(r.byUID), func(a, b *Identity) int { return cmp.Compare(b.seen, a.seen) })
	for _, id := range all[shown+spareIdentities:] {
		delete(r.byUID, id.UID)
		if r.byRef[id.Ref] == id {
			delete(r.byRef, id.Ref)
		}
	}
}
