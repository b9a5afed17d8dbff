package outline

import (
	"hash/maphash"
	"strings"
)

// An element is what one reading shows of a node that has a uid: all that match goes by.
type element struct {
	Ref      Ref
	Role     string
	Name     string
	Repeated bool // another element of its document looks the same, or nearly

	look       uint64    // digest of its document, role and label
	verb       verb      // of a control that is pressed
	target     string    // of a link that leads to another page
	column     int       // of a cell, from 1
	place      uint64    // digest of the landmarks around it and the heading over it
	open       bool      // it shows what it controls, such as its list
	popup      bool      // it is in a dialog, a menu or a list of options
	row        *row      // the record that it stands for or acts on; nil if it belongs to the page as a whole
	lies       *row      // the record that it lies in, even if it says itself what it is
	sharesCard bool      // that is the card of a "Delete" beside it
	digest     uint64    // of its own text
	around     [4]uint64 // of the other text in each of the boxes around it
	nth, alike int       // its place among the elements of its row or place that look the same, and their number
	hidden     bool      // the latest reading lacked it
	final      bool      // no other node may take its place
}

func elementOf(seed maphash.Seed, n *Node) element {
	e := element{Ref: n.Ref(), Role: n.Role, Name: n.Name, look: lookOf(seed, n, labelOf(n)), digest: n.digest}
	e.open = n.States != nil && n.States.Expanded == "true"
	if !strings.HasPrefix(n.Href, "#") && !strings.HasPrefix(n.Href, "javascript:") {
		e.target = n.Href
	}
	if n.Kind == Cell && n.parent != nil {
		e.column = n.index() + 1
		e.look = mix(maphash.Comparable(seed, n.Doc), uint64(e.column)) // its text is only its value
	}
	if IsControl(n.Role) && !IsField(n.Role) || n.Kind == Cell && !strings.Contains(n.Name, " ") {
		e.verb = verbOf(labelOf(n))
	}
	found, last := 0, n.digest
	for up := n.parent; up != nil && found < len(e.around); up = up.parent {
		if up.digest != last {
			e.around[found], last = up.digest-n.digest, up.digest
			found++
		}
	}
	return e
}

// labelOf returns n's name, or what stands for it.
func labelOf(n *Node) string {
	switch {
	case n.Name != "":
		return n.Name
	case n.Role == "dialog" || n.Role == "alertdialog":
		return firstText(n)
	}
	return n.State().Hint
}

// holdsValue reports whether a person sets the text that e shows.
func (e *element) holdsValue() bool {
	return e.column > 0 && e.verb != removes || IsField(e.Role) && !isChoice(e.Role)
}

func isChoice(role string) bool { return role == "checkbox" || role == "radio" || role == "switch" }

// namesItsRow reports whether e is a link that leads to its record.
func (e *element) namesItsRow() bool {
	return e.target != "" && e.verb == unknownVerb && e.inRecord() && e.row.title == gist(e.Name)
}

// leadOfRow returns the first text of the record that e lies in, apart from e's own and less its times.
func (e *element) leadOfRow() string {
	for _, f := range e.lies.facts {
		if f.id != e.Ref.ID {
			return timeless(f.text)
		}
	}
	return ""
}

// inRecord reports whether e has a row that is more than the text before it.
func (e *element) inRecord() bool { return e.row != nil && !e.row.card }

// lookOf returns a digest of what makes two elements look the same.
func lookOf(seed maphash.Seed, n *Node, label string) uint64 {
	return mix(mix(maphash.Comparable(seed, n.Doc), maphash.String(seed, n.Role)), maphash.String(seed, label))
}
