package outline

import (
	"slices"
	"strings"
)

// cutMark is the text that stands where a skimmed tree begins to leave things out. It mirrors CUT_MARK in skim.js.
const cutMark = "skiff-skims-from-here"

// Preview returns the first page of a skimmed tree's outline. It reports false unless that is also the first page of the whole.
func Preview(root *Node, maxBytes int) (Excerpt, bool) {
	s := Render(root)
	s.skimmed = true
	isCut := func(l Line) bool { return strings.Contains(l.Text, cutMark) }
	start, _ := s.mainStart()
	if slices.IndexFunc(s.Lines, isCut) <= start || modalIn(root) != nil {
		return Excerpt{}, false
	}
	lines := unfolded(s.mainFirst())
	cut := slices.IndexFunc(lines, isCut)
	if cut < 0 || sizeOf(lines[:cut]) <= maxBytes {
		return Excerpt{}, false
	}
	first := s.Show(View{MaxBytes: maxBytes})
	first.view = first.view[:first.NextOffset]
	// A frame's content, and word of the rows that a list has not drawn, come only with the whole.
	lacks := func(l Line) bool { return l.element && (l.node.Role == "iframe" || l.state().Rows != "") }
	return first, !slices.ContainsFunc(lines[:first.NextOffset], lacks)
}

// CompletedBy returns a preview with the later pages that the whole outline gives it.
// Should the two differ, those pages start at the first line that does, so that none is lost.
func (e Excerpt) CompletedBy(whole *Snapshot) Excerpt {
	lines := withoutNodes(unfolded(whole.mainFirst()))
	same := 0
	for same < min(len(e.view), len(lines)) && e.view[same] == lines[same] {
		same++
	}
	e.view = slices.Concat(e.view, lines[same:])
	e.Lines = len(e.view)
	return e
}

// AdoptAll gives uids to the elements of a skimmed tree. They keep them in the whole tree, which must be the next to be assigned.
func (r *Registry) AdoptAll(root *Node) {
	for n := range root.Elements() {
		n.UID = r.Adopt(n.Ref(), n.Role, n.Name).UID
	}
}
