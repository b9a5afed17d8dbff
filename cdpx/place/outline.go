package place

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/skiff/skiff/cdpx/outline"
)

const (
	// longestText bounds a name or a row's text. A longer one is content, which changes.
	longestText = 200
	// mostRowTexts is how many of a row's texts are tried.
	mostRowTexts = 12
	// mostScopes is how many of the elements around one are tried. Each costs a walk of the outline.
	mostScopes = 6
	frameRole  = "iframe"
)

// HasRole reports whether n has that role and, unless it is empty, that name.
func HasRole(n *outline.Node, role, name string) bool {
	return n.Role == role && (name == "" || n.Name == name)
}

// ByRole returns the elements below scope for which HasRole holds.
func ByRole(scope *outline.Node, role, name string) (fits []*outline.Node) {
	for n := range scope.Elements() {
		if n != scope && HasRole(n, role, name) {
			fits = append(fits, n)
		}
	}
	return fits
}

// InRow returns those of alike, which are in document order, whose row holds text.
func InRow(alike []*outline.Node, text string) (fits []*outline.Node) {
	for i, n := range alike {
		if rowHolds(alike, i, text) {
			fits = append(fits, n)
		}
	}
	return fits
}

// Of returns a place that fits n and nothing else under root, or nil if the outline offers none.
func Of(root, n *outline.Node) *Place {
	var frame *Place
	if owner := frameAround(n); owner != nil {
		if frame = Of(root, owner); frame != nil {
			root = owner
		}
	}
	if l := among(root, n, frame); l != nil {
		return l
	}
	tried := 0
	for up := n.Parent(); up != nil && up != root && tried < mostScopes; up = up.Parent() {
		if up.Role == "" {
			continue
		}
		tried++
		if l := among(up, n, nil); l != nil {
			if l.In = among(root, up, frame); l.In != nil {
				return l
			}
		}
	}
	return nil
}

// frameAround returns the iframe that n is in, if any.
func frameAround(n *outline.Node) *outline.Node {
	up := n.Parent()
	for up != nil && up.Role != frameRole {
		up = up.Parent()
	}
	return up
}

// among tells n from all else under scope, which in names, by its role, its name and its row.
func among(scope, n *outline.Node, in *Place) *Place {
	l := &Place{Role: n.Role, Name: n.Name, In: in}
	if len(n.Name) > longestText {
		return nil
	}
	alike := ByRole(scope, l.Role, l.Name)
	if len(alike) == 1 {
		return l
	}
	own := slices.Index(alike, n)
	if own < 0 {
		return nil
	}
	var texts []string
	for text := range rowTexts(alike, own) {
		if texts = append(texts, text); len(texts) == mostRowTexts {
			break
		}
	}
	// A text without letters is often a rank, a price or a date, which another row may have tomorrow.
	wordy := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.ContainsFunc(text, unicode.IsLetter) })
	for _, text := range append(wordy, texts...) {
		if standsOnce(scope, text) || !inOtherRow(alike, own, text) {
			l.Row = text
			return l
		}
	}
	return nil
}

// standsOnce reports whether only one node has text, which is much quicker to learn than whose row has it.
func standsOnce(scope *outline.Node, text string) bool {
	count := 0
	for n := range scope.All() {
		if len(n.Name) >= len(text) && strings.TrimSpace(n.Name) == text {
			if count++; count > 1 {
				return false
			}
		}
	}
	return true
}

func inOtherRow(alike []*outline.Node, own int, text string) bool {
	for i := range alike {
		if i != own && rowHolds(alike, i, text) {
			return true
		}
	}
	return false
}

func rowHolds(alike []*outline.Node, i int, text string) bool {
	for held := range rowTexts(alike, i) {
		if held == text {
			return true
		}
	}
	return false
}

// rowTexts yields the texts and names in the row of alike[i], but for its own.
func rowTexts(alike []*outline.Node, i int) iter.Seq[string] {
	return func(yield func(string) bool) {
		row := rowAround(alike, i)
		if row == nil {
			return
		}
		for n := range row.All() {
			text := strings.TrimSpace(n.Name)
			if n != alike[i] && n.Role != "button" && len(text) <= longestText && outline.HasWords(text) && !yield(text) {
				return
			}
		}
	}
}

// rowAround returns the table row, list item or card that alike[i] has to itself, or nil.
// It never reaches further, or a message elsewhere that names a deleted row could stand in for it.
func rowAround(alike []*outline.Node, i int) *outline.Node {
	var unit, box *outline.Node
	for up := alike[i]; up.Parent() != nil && up.Doc == alike[i].Doc; up = up.Parent() {
		if i > 0 && alike[i-1].Inside(up) || i+1 < len(alike) && alike[i+1].Inside(up) {
			break
		}
		switch {
		case up.Kind == outline.Row:
			return up
		case up.Kind == outline.Cell:
		case up.Unit && hasProse(up):
			return up
		case up.Unit: // controls alone: a row of links, or only a row's toolbar
			unit = up
		case box == nil && up.Role == "" && hasProse(up):
			box = up
		}
	}
	return cmp.Or(unit, box)
}

// hasProse reports whether n shows words that are not a control's.
func hasProse(n *outline.Node) bool {
	if outline.IsControl(n.Role) {
		return false
	}
	return outline.HasWords(n.Name) || slices.ContainsFunc(n.Children, hasProse)
}
