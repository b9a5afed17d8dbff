package outline

import (
	"maps"
	"slices"
)

// Typing changes one line. This file spares a large page the work of giving out uids and lines anew for that.

// Typed holds the states of a text field whose value has changed. It mirrors Typed in types.d.ts.
type Typed struct {
	ID     int     `json:"i"`
	States *States `json:"s"`
}

// Enter gives a field of a pruned tree its new states.
func (n *Node) Enter(states *States) {
	n.States = states
	dropPlaceholder(n)
}

// Retyped returns s with the lines of fields written anew. They must be all that has changed in its tree.
func (s *Snapshot) Retyped(fields []*Node) *Snapshot {
	lines := slices.Clone(s.Lines)
	for _, n := range fields {
		lines[n.from].Text, lines[n.from].states = new(renderer).elementLine(n, n.Name), n.States
	}
	return &Snapshot{Root: s.Root, Lines: lines, byUID: s.byUID}
}

// A postponed reading is one that Assign has yet to see.
type postponed struct {
	root *Node
	did  input
}

// Postpone takes the place of Assign for the last tree, if only the client's own typing has changed it, and in no
// record's row. It reports whether that is so. No uid can be affected then, though later matches go by the new values.
func (r *Registry) Postpone(root *Node, fields []*Node) bool {
	isTouched := func(n *Node) bool { return slices.Contains(r.touched, r.byRef[n.Ref()]) }
	if slices.ContainsFunc(r.touched, func(id *Identity) bool { return !id.holdsValue() }) ||
		slices.ContainsFunc(fields, func(n *Node) bool { return n.row != nil || !isTouched(n) }) {
		return false
	}
	did := r.takeInput()
	if r.postponed != nil {
		maps.Copy(did.edited, r.postponed.did.edited)
	}
	r.postponed = &postponed{root, did}
	return true
}

// CatchUp does what Postpone left undone. It comes before any other change to that tree, and next is the one to follow.
func (r *Registry) CatchUp(next *Node) {
	if last := r.postponed; last != nil && last.root.Doc == next.Doc {
		r.assign(last.root, last.did)
	}
	r.postponed = nil
}
