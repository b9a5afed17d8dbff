package outline

import "slices"

// Many apps keep a list's nodes by position, so that deleting a record hands its
// node to the next. This file tells that from an edit of the same record.

// sameRow reports whether the rows of two elements show the same record.
func (m *matcher) sameRow(was, now *element) bool {
	old, r := was.row, now.row
	switch {
	case old.within != r.within:
		return false
	case m.verb == removes && m.pressedIn(old) && old.isLast() && isReplaced(old, r, func(text string) string { return text }):
		return false
	case old.content != r.content:
		renumbered := old.isRanked() && r.isRanked() && old.unranked == r.unranked && old.isTitledAfterRank() && r.isTitledAfterRank()
		return renumbered || m.wasEdited(was.Ref.Doc, old, r)
	case old.twins > 0 || r.twins > 0:
		return m.sameTwin(old, r)
	}
	return true
}

func (m *matcher) pressedIn(r *row) bool { return m.pressed != nil && m.pressed.row == r }

// isReplaced reports whether r has both lost and gained a text since it was old. A hint that comes or goes does only one.
func isReplaced(old, r *row, form func(string) string) bool {
	return len(old.lost(r, form)) > 0 && len(r.lost(old, form)) > 0
}

// sameTwin is sameRow for rows that read the same as others, so that only their place in the list tells them apart.
func (m *matcher) sameTwin(old, r *row) bool {
	switch {
	case old.exact != r.exact:
		return false // their times may be all that differs
	case m.fresh && m.verb == removes && m.pressed.row != nil && m.pressed.row.content == old.content && old.twins > 0:
		return false
	case m.typed() && len(m.editedRows) > 0 && old.index == r.index && old.length <= r.length:
		return true // blank rows are being filled in
	}
	return old.twins <= r.twins && old.above == r.above && (old.next.is(r.next) || old.isLast())
}

// typed reports whether the last input went to a field or a cell.
func (m *matcher) typed() bool { return m.pressed != nil && m.pressed.holdsValue() }

// wasEdited reports whether r is old with some of its facts changed: it is where it was, and has what named it.
func (m *matcher) wasEdited(doc *Document, old, r *row) bool {
	typedIn := m.editedRows[old]
	if !m.isInPlace(old, r, typedIn) {
		return false
	}
	wasSet := func(f fact) bool { return f.value && m.edited[Ref{doc, f.id}] || m.isToggle(f, old, r) }
	lost := slices.DeleteFunc(old.lost(r, timeless), wasSet)
	if slices.ContainsFunc(lost, func(f fact) bool { return f.key && !m.stillNames(f, old, r) }) {
		return false
	}
	if typedIn || m.pressedIn(old) && (m.verb == adjusts || old.controls != r.controls) || len(r.lost(old, timeless)) == 0 {
		return true
	}
	return !slices.ContainsFunc(lost, func(f fact) bool { return m.mayName(f, old, r) })
}

// isInPlace reports whether a row still has its neighbours.
func (m *matcher) isInPlace(old, r *row, typedIn bool) bool {
	if typedIn && len(m.editedRows) > 1 && old.index == r.index && old.length <= r.length {
		return true // they may have new names too
	}
	return old.previous.is(r.previous) && (old.next.is(r.next) || typedIn && old.isLast())
}

// isToggle reports whether f was the label of the pressed control, and gave way to that of its other state.
func (m *matcher) isToggle(f fact, old, r *row) bool {
	if !m.pressedIn(old) || f.id != m.pressed.Ref.ID || m.verb == removes {
		return false
	}
	if object := afterVerb(f.text); f.label && object != "" && r.shows(func(text string) bool { return afterVerb(text) == object }) {
		return true
	}
	return !f.title || f.label && afterVerb(f.text) == "" && !old.isLast()
}

// stillNames reports whether f, a key fact that r lacks, has changed only in what does not name its record.
func (m *matcher) stillNames(f fact, old, r *row) bool {
	switch {
	case !f.title:
		return m.verb == adjusts && m.pressedIn(old) && !isSerial(f.text) && !hasLetters(f.text)
	case old.title == r.title:
		return true
	case old.name != r.name || old.name == "":
		return false
	// Text on one line is one fact, so a title may run on into a hint or a status.
	case runsOn(old.title, r.title):
		return old.isListed() || m.pressedIn(old)
	case f.label || hasDigits(lastWord(old.title)) || dropLastWord(old.title) != dropLastWord(r.title):
		return false
	}
	return old.commonEnd || r.commonEnd || m.pressedIn(old) && m.verb != removes && old.controls != r.controls
}

// mayName reports whether f, which no input in its row accounts for, may be all that told the record from the one now there.
func (m *matcher) mayName(f fact, old, r *row) bool {
	// Any other row is refilled from the one below it, which shows. The last is refilled from out of sight.
	mayBeRefilled := m.pressedIn(old) && !old.card || m.fresh && (m.verb == removes || m.verb == confirms)
	switch {
	case m.verb != removes && r.shows(func(text string) bool { return runsOn(text, f.text) }):
		return false
	case old.isLast() && mayBeRefilled:
		return true
	case f.label || m.pressedIn(old) && old.isListed() || r.shows(func(text string) bool { return gist(text) == gist(f.text) }):
		return false
	case isSerial(f.text):
		return f.naming && m.fresh && m.verb != adjusts && !m.typed()
	}
	// With no list to compare it with, any of its words may be its name.
	return !old.isListed() && hasLetters(gist(f.text))
}
