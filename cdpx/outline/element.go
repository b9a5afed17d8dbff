package outline

import (
	"cmp"
	"strings"
)

// An element is what one reading shows of a node that has a uid: all that match goes by.
type element struct {
	Ref      Ref
	Role     string
	Name     string
	Repeated bool // another element of its document looks the same, or nearly

	hint       string    // which stands for the name if there is none
	verb       verb      // of a control that is pressed
	target     string    // of a link that leads to another page
	column     int       // of a cell, from 1
	place      uint64    // digest of the landmarks around it and the heading over it
	popup      bool      // it is in a dialog, a menu or a list of options
	row        *row      // the record that it stands for or acts on; nil if it belongs to the page as a whole
	digest     uint64    // of its own text
	around     [4]uint64 // of the other text in each of the boxes around it
	nth, alike int       // its place among the elements of its row or place that look the same, and their number
	hidden     bool      // the latest reading lacked it
	final      bool      // no other node may take its place
}

func elementOf(n *Node) element {
	e := element{Ref: n.Ref(), Role: n.Role, Name: n.Name, hint: hintOf(n), digest: n.digest}
	if !strings.HasPrefix(n.Href, "#") && !strings.HasPrefix(n.Href, "javascript:") {
		e.target = n.Href
	}
	if n.Kind == Cell && n.parent != nil {
		e.column = n.index() + 1
	}
	if IsControl(n.Role) && !e.holdsValue() {
		e.verb = verbOf(e.label())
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

// hintOf returns what stands for n's name if it has none.
func hintOf(n *Node) string {
	if n.Role == "dialog" || n.Role == "alertdialog" {
		return firstText(n)
	}
	return n.State().Hint
}

func (e *element) label() string { return cmp.Or(e.Name, e.hint) }

// holdsValue reports whether a person sets what e shows.
func (e *element) holdsValue() bool { return e.column > 0 || IsField(e.Role) }

// inRecord reports whether e has a row that is more than the text before it.
func (e *element) inRecord() bool { return e.row != nil && !e.row.card }

// look is what makes two elements look the same. A cell's text is only its value.
type look struct {
	doc         *Document
	role, label string
	column      int
}

func (e *element) look() look {
	if e.column > 0 {
		return look{doc: e.Ref.Doc, column: e.column}
	}
	return look{doc: e.Ref.Doc, role: e.Role, label: e.label()}
}
