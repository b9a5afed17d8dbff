package outline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Many apps keep a list's nodes by position, so that deleting a record hands its
// node to the next. This file tells that from an edit of the same record.

// recordOf returns the table row or list item that n has to itself or, among
// lookalikes, the nearest box with a title. It is nil if there is neither.
func recordOf(n, before, after *Node) *Node {
	var box, untitled *Node
	for up := n; up != nil && !up.holdsEither(before, after); up = up.parent {
		switch titled := up != n && up.title != 0; {
		case up.isRecord() && (titled || up.Kind == Row):
			return up
		case up.isRecord(): // perhaps only an item of a row's toolbar
			untitled = up
		case titled && box == nil && (before != nil || after != nil):
			box = up
		}
	}
	return cmp.Or(box, untitled)
}

// shareCards gives a control without lookalikes the record of its neighbours on a card, as for the one "Unfollow" among many "Follow".
func shareCards(shown []shownElement) {
	cards := map[*Node]bool{}
	for _, s := range shown {
		if s.record != nil && s.record.Unit && !s.record.isRecord() && IsControl(s.Role) {
			cards[s.record] = true
		}
	}
	for i := 0; i < len(shown) && len(cards) > 0; i++ {
		s := &shown[i]
		for up := s.parent; up != nil && s.record == nil && !s.repeated; up = up.parent {
			if cards[up] {
				s.record = up
			}
		}
	}
}

func (n *Node) isRecord() bool { return n.Listed || n.Kind == Row }

// titleText returns n's own text if that could name a record. A bare number may be a mere position.
func titleText(n *Node) string {
	var text string
	switch {
	case n.Kind == Text || n.Role == "heading" || n.Role == "link":
		text = strings.TrimSpace(n.Name)
	case n.Role == "textbox":
		text = n.State().Value
	}
	if !hasLetters(text) {
		return ""
	}
	return text
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// recordTitle returns the title of the record that s acts on, or 0. A field or a link of its own name says itself what it is.
func (s *shownElement) recordTitle() uint64 {
	selfNamed := IsField(s.Role) && s.Role != "checkbox" || s.Role == "link" && !s.repeated
	if s.record == nil || selfNamed || !IsControl(s.Role) {
		return 0
	}
	return s.record.title
}

// outlastsAction reports whether the element that was acted on still means what id did. In doubt, it does not.
func (r *Registry) outlastsAction(id *Identity, now *shownElement) bool {
	at := slices.IndexFunc(r.shown, func(s shownElement) bool { return s.id == id })
	if at < 0 {
		return id.fits(now) || id.Adopted && id.Name == now.Name
	}
	was := r.shown[at]
	var peers []shownElement // whose place it may have taken
	for _, s := range r.shown {
		if s.id != id && s.Doc == was.Doc && s.Role == was.Role && (s.Name == was.Name || s.Name == now.Name) {
			peers = append(peers, s)
		}
	}
	if id.fits(now) {
		// Of rows that read the same, the last node goes, whichever record did.
		return !slices.ContainsFunc(peers, func(s shownElement) bool {
			return s.id.seen != r.generation && !s.id.Retired && s.id.row == id.row && s.id.title == id.title
		})
	}
	shifted := slices.ContainsFunc(peers, func(s shownElement) bool { return s.id.seen != r.generation })
	return wasEdited(was, *now, peers, shifted)
}

// wasEdited reports whether now is was with a new label or a changed row. If shifted, some peer has changed or gone too.
func wasEdited(was, now shownElement, peers []shownElement, shifted bool) bool {
	before, after := wordSet(was.rowWords()...), wordSet(now.rowWords()...)
	lost := func(word string) bool { return !after[word] }
	label, newLabel := wordsOf(was.Name), wordSet(wordsOf(now.Name))
	dropped := func(word string) bool { return !newLabel[word] }
	if slices.ContainsFunc(label, func(word string) bool { return dropped(word) && before[word] && lost(word) }) {
		return false // the label named its record, as "Delete Birch" does
	}
	if len(peers) == 0 && was.record == nil {
		return true
	}
	texts := was.ownWords(peers)
	own := slices.Concat(texts...)
	switch {
	case shifted:
		return slices.ContainsFunc(own, hasLetters) && !slices.ContainsFunc(own, lost)
	case len(own) > 0:
		return !slices.ContainsFunc(namingWords(texts, len(peers) > 0), lost)
	case was.record != nil && was.Name != now.Name: // the label is all there is, and only its verb may change
		return len(label) > 1 && !slices.ContainsFunc(label[1:], dropped)
	}
	return true
}

// namingWords returns the words of texts up to the end of the first that has letters. If that
// is known to set its row apart, numbers after it are counts, as in "Birch: 4".
func namingWords(texts [][]string, setApart bool) (words []string) {
	named := false
	for _, text := range texts {
		for _, word := range text {
			if hasLetters(word) || !named || !setApart {
				words = append(words, word)
			}
			named = named || hasLetters(word)
		}
		if named {
			break
		}
	}
	return words
}

// ownWords is rowWords without those that a peer's row has too.
func (s *shownElement) ownWords(peers []shownElement) [][]string {
	var others [][]string
	for _, peer := range peers {
		others = append(others, peer.rowWords()...)
	}
	common, texts := wordSet(others...), s.rowWords()
	for i, words := range texts {
		texts[i] = slices.DeleteFunc(words, func(word string) bool { return common[word] })
	}
	return texts
}

// rowWords returns the words of each text, name and value in s's row, but for s's own.
func (s *shownElement) rowWords() (texts [][]string) {
	var gather func(*Node)
	gather = func(n *Node) {
		if n == s.Node && n.Kind != Row {
			return
		}
		texts = append(texts, wordsOf(n.Name+" "+n.State().Value))
		for _, child := range n.Children {
			gather(child)
		}
	}
	gather(cmp.Or(s.record, s.around))
	return texts
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func wordSet(texts ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, word := range slices.Concat(texts...) {
		set[word] = true
	}
	return set
}
