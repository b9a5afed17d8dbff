package outline

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
)

// spareIdentities is how many elements that are not on show stay known, so
// that a menu which closes and reopens keeps its uids.
const spareIdentities = 5000

// Identity is what a uid stood for when it was last seen.
type Identity struct {
	element
	UID     UID
	Retired bool   // its node now means something else
	Rebound bool   // a redraw has replaced the node that it was first given to
	Adopted bool   // it has no line of its own
	RowText string // of an adopted one, if a message has told it by its row

	born, seen int // the first and the last generation that showed it
}

// Label returns how a message names the element.
func (id *Identity) Label() string { return Label(id.UID, id.Role, id.Name) }

// former is what an error can still say of an element whose document is gone.
type former struct {
	role, name, rowText string
	seen                int
}

// Registry gives one tab's elements their uids, and remembers what each meant.
type Registry struct {
	next       func() UID
	seed       maphash.Seed
	byRef      map[Ref]*Identity // all that are not retired
	byUID      map[UID]*Identity
	former     map[UID]former // of the documents that went last
	generation int

	touched []*Identity // since the last generation, or else the last that was
	cell    *Identity   // the cell whose value typing would set
	fresh   bool        // there has been input since the last generation

	postponed *postponed
}

// NewRegistry returns a registry that draws fresh uids from next.
func NewRegistry(next func() UID) *Registry {
	return &Registry{next: next, seed: maphash.MakeSeed(), byRef: map[Ref]*Identity{}, byUID: map[UID]*Identity{}}
}

// Lookup returns what uid stands or stood for, or nil if it is unknown.
func (r *Registry) Lookup(uid UID) *Identity {
	if was, ok := r.former[uid]; ok {
		return &Identity{element: element{Role: was.role, Name: was.name}, UID: uid, RowText: was.rowText, seen: was.seen}
	}
	return r.byUID[uid]
}

// Adopt gives a uid to a node that has no line, so that a message can offer it.
func (r *Registry) Adopt(ref Ref, role, name string) *Identity {
	if known := r.byRef[ref]; known != nil && (!known.Adopted || known.Name == name) {
		return known
	}
	id := r.issue(ref)
	id.element, id.Adopted = element{Ref: ref, Role: role, Name: name, Repeated: true}, true
	return id
}

// CheckRow retires an adopted uid if its row, which a message has told it by, now reads otherwise.
func (r *Registry) CheckRow(id *Identity, text string) {
	if id.Adopted && id.RowText != "" && timeless(id.RowText) != timeless(text) {
		id.Retired = true
		delete(r.byRef, id.Ref)
	}
}

// Touch notes that input is about to go to a node, which accounts for some of what the next reading finds changed.
func (r *Registry) Touch(ref Ref) {
	if !r.fresh {
		r.touched, r.fresh = nil, true
	}
	id := r.byRef[ref]
	if id == nil {
		id = &Identity{element: element{Ref: ref}}
	}
	r.touched = append(r.touched, id)
	// A grid edits a cell in a field of its own.
	if id.column > 0 {
		r.cell = id
	} else if !IsField(id.Role) && id.Role != "" {
		r.cell = nil
	}
}

// takeInput returns what the client has done since the last generation, or else before that.
func (r *Registry) takeInput() input {
	did := input{edited: map[Ref]bool{}, fresh: r.fresh}
	for _, id := range r.touched {
		if did.pressed = &id.element; id.holdsValue() {
			did.edited[id.Ref] = true
		}
	}
	if r.cell != nil {
		did.edited[r.cell.Ref] = true
	}
	r.touched, r.fresh = r.touched[max(len(r.touched)-1, 0):], false
	return did
}

// Forget drops every uid of a document that is gone, but for a recent few that
// an error can still explain.
func (r *Registry) Forget(gone func(*Document) bool) {
	maps.DeleteFunc(r.byRef, func(ref Ref, _ *Identity) bool { return gone(ref.Doc) })
	r.former = map[UID]former{}
	rowTexts := map[*row]string{}
	for uid, id := range r.byUID {
		if !gone(id.Ref.Doc) {
			continue
		}
		delete(r.byUID, uid)
		if id.seen < r.generation {
			continue
		}
		if id.row != nil && rowTexts[id.row] == "" {
			rowTexts[id.row] = strings.Clone(id.row.text())
		}
		// The originals lie among the remains of the old tree, and would keep that memory from going back to the system.
		r.former[uid] = former{strings.Clone(id.Role), strings.Clone(id.Name), cmp.Or(rowTexts[id.row], id.RowText), id.seen}
	}
}

func (r *Registry) issue(ref Ref) *Identity {
	id := &Identity{UID: r.next(), born: r.generation, seen: r.generation}
	r.byUID[id.UID] = id
	r.bind(id, ref)
	return id
}

// bind makes id the identity of a node, and retires the one that it had.
func (r *Registry) bind(id *Identity, ref Ref) {
	if old := r.byRef[ref]; old != nil && old != id {
		old.Retired = true
	}
	r.byRef[ref] = id
}

// Assign gives every element under root its uid: the one that match finds for it, or else a new one.
func (r *Registry) Assign(root *Node) { r.assign(root, r.takeInput()) }

func (r *Registry) assign(root *Node, did input) {
	nodes, after := survey(r.seed, root)
	known, before := r.remembered()
	matches := match(before, after, did)
	r.generation++
	var removed *row
	if did.pressed != nil && did.pressed.verb == removes && modalIn(root) == nil {
		removed = did.pressed.row
	}
	for i, now := range after {
		id := r.byRef[now.Ref]
		switch {
		case matches[i] >= 0:
			if id = known[matches[i]]; id.Ref != now.Ref {
				delete(r.byRef, id.Ref)
				r.bind(id, now.Ref)
				id.Rebound = true
			}
		case id == nil || !id.Adopted || id.Name != now.Name:
			id = r.issue(now.Ref)
		}
		id.element, id.seen, id.Adopted = now, r.generation, false
		nodes[i].UID = id.UID
	}
	for _, id := range known {
		id.hidden = id.seen < r.generation
		// A dialog or a menu that opens anew may be about something else, and a like record is not the one deleted.
		id.final = id.hidden && (id.final || id.popup || removed != nil && id.row == removed)
	}
	if modalIn(root) == nil { // which hides the whole page for a while
		r.trim(len(after))
	}
}

// remembered returns the identities that an earlier reading showed and that still hold, and their elements.
func (r *Registry) remembered() (known []*Identity, elements []*element) {
	known, elements = make([]*Identity, 0, len(r.byRef)), make([]*element, 0, len(r.byRef))
	for _, id := range r.byRef {
		if !id.Adopted {
			known, elements = append(known, id), append(elements, &id.element)
		}
	}
	return known, elements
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

// Likeliest returns up to limit elements of s that may be what was meant, the likeliest first.
func (r *Registry) Likeliest(s *Snapshot, was *Identity, limit int) []*Node {
	rowText := was.RowText
	if was.row != nil {
		rowText = was.row.text()
	}
	name, rowPairs := pairsIn(was.Name), pairsIn(rowText)
	return s.best(limit, func(n *Node) float64 {
		score, now := likeness(n, was.Role, name), r.byUID[n.UID]
		if score == 0 || now == nil {
			return 0
		}
		if rowText != "" && now.row != nil {
			score += 2 * overlap(rowPairs, now.row.text())
		}
		if now.born <= was.seen {
			score *= 0.9 // the two were on show together, so this is another
		}
		return score
	})
}
