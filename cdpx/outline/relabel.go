package outline

import "slices"

// sameLabel reports whether one node's name still names the same thing. Its role is free to change.
func (m *matcher) sameLabel(was, now *element) bool {
	pressed := was == m.pressed || m.edited[was.Ref]
	switch {
	case was.Name == now.Name:
		return true
	case was.column > 0:
		return was.column == now.column
	case was.Role == "checkbox" || was.Role == "radio":
		return gist(was.Name) == gist(now.Name) && !m.hasPeers(was, now)
	case was.holdsValue():
		// A label may take in a message, a tooltip may name a field for a while, and a custom select is named by its value.
		grew := was.Name == "" || now.Name == "" || runsOn(was.Name, now.Name)
		return pressed || grew || was.Role == "combobox" && was.around == now.around
	case was.open && !now.open && m.pressed != nil && (m.pressed.Name == now.Name || runsOn(m.pressed.Name, now.Name)):
		return true // a button shows what was chosen from its list
	case !IsControl(was.Role) && was.Role != "heading" && runsOn(was.Name, now.Name):
		return true
	case was.verb == removes && now.verb == removes:
		return false
	case was.inRecord() && now.inRecord():
		return pressed || gist(was.Name) == gist(now.Name)
	case m.hasPeers(was, now):
		return pressed && afterVerb(was.Name) != "" && afterVerb(was.Name) == afterVerb(now.Name)
	case was.target != "" && was.target == now.target:
		return pressed || runsOn(was.Name, now.Name) || slices.Equal(wordsOf(was.Name), wordsOf(now.Name))
	}
	return pressed || gist(was.Name) == gist(now.Name)
}

// labelKind is the first word of the labels of some elements.
type labelKind struct {
	doc        *Document
	role, word string
}

// hasPeers reports whether another element's label began as was's did or now's does, as "Open Ann" and "Open Bob" do.
func (m *matcher) hasPeers(was, now *element) bool {
	kindOf := func(e *element) labelKind {
		kind := labelKind{doc: e.Ref.Doc, role: e.Role}
		if words := wordsOf(e.Name); len(words) > 0 {
			kind.word = words[0]
		}
		return kind
	}
	if m.kinds == nil {
		m.kinds = map[labelKind]int{}
		for _, e := range m.before {
			if !e.hidden {
				m.kinds[kindOf(e)]++
			}
		}
	}
	return m.kinds[kindOf(was)] > 1 || kindOf(now) != kindOf(was) && m.kinds[kindOf(now)] > 0
}
