// Package outline turns the tree collected from a page into the lines that a
// model reads: it prunes, gives uids, renders, pages, searches and compares.
// It is pure, and never touches a browser.
package outline

import (
	"iter"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// Kind says how a node takes part in the layout of lines.
type Kind uint8

// The kinds of node. All but Text mirror Kind in items.js.
const (
	Block Kind = iota // starts and ends a line
	Row
	Cell
	Span // groups its children within a line
	Text
)

// Node is a run of text, an element that gets a line, or a group that only
// gives structure. The short keys mirror OutlineNode in types.d.ts.
type Node struct {
	Kind     Kind    `json:"k"`
	Unit     bool    `json:"u"` // a list item, card or form
	Listed   bool    `json:"l"` // a list item or an article
	Indented bool    `json:"v"` // the value of a term
	Code     bool    `json:"p"` // whose indentation counts
	Echoed   bool    `json:"e"` // the name stands for text that was left out
	Doubtful bool    `json:"q"` // only Chrome can tell the role or name
	ColSpan  int32   `json:"w"`
	RowSpan  int32   `json:"d"`
	Index    int32   `json:"x"` // of a row in its table or a cell in its row, from 1, if the page states it
	ID       int     `json:"i"` // of the DOM node, within its document
	Role     string  `json:"r"` // empty for text and groups
	Name     string  `json:"n"` // for Text, the text
	Caption  string  `json:"t"` // its tooltip or label, if Name has no words; for a header, the name of its button
	Href     string  `json:"h"`
	States   *States `json:"s"`
	Children []*Node `json:"c"`

	Doc *Document `json:"-"`
	UID UID       `json:"-"`

	parent      *Node
	row         *Node  // the record that it stands for or acts on, if any
	alike       bool   // it is a control, and another looks the same
	layout      bool   // it is or holds a part of the page's frame, such as its navigation
	first, last int32  // the range of the subtree in document order
	from, to    int32  // the lines that it covers
	elements    int    // nodes with a role in the subtree
	size        int    // bytes of text, names and values in the subtree
	digest      uint64 // of those
}

// Document is the identity of one document in one frame.
type Document struct {
	BaseURL string
}

// Ref names one DOM node in one document.
type Ref struct {
	Doc *Document
	ID  int
}

// Decode parses the tree that the in-page collector sent for doc.
func Decode(tree string, doc *Document) (*Node, error) {
	root := new(Node)
	if err := jsonv2.Unmarshal([]byte(tree), root, jsonv2.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	for n := range root.All() {
		n.Doc = doc
	}
	return root, nil
}

// UnmarshalJSONFrom reads a bare string as a run of text.
func (n *Node) UnmarshalJSONFrom(in *jsonv2.Decoder) error {
	if in.PeekKind() == '"' {
		token, err := in.ReadToken()
		n.Kind, n.Name = Text, token.String()
		return err
	}
	type fields Node
	if err := jsonv2.UnmarshalDecode(in, (*fields)(n)); err != nil {
		return err
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child == nil })
	return nil
}

// Ref returns the DOM node that n stands for.
func (n *Node) Ref() Ref { return Ref{n.Doc, n.ID} }

// Parent returns the node around n in the latest snapshot.
func (n *Node) Parent() *Node { return n.parent }

// State returns n's states, which are all unset if it has none.
func (n *Node) State() States {
	if n.States == nil {
		return States{}
	}
	return *n.States
}

func (n *Node) value() string {
	if n.States == nil {
		return ""
	}
	return n.States.Value
}

// All yields n and everything below it, in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Elements yields the nodes of All that have a role.
func (n *Node) Elements() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		n.walk(func(m *Node) bool { return m.Role == "" || yield(m) })
	}
}

// At returns the element at or below n that stands for ref, or nil.
func (n *Node) At(ref Ref) *Node {
	for m := range n.Elements() {
		if m.Ref() == ref {
			return m
		}
	}
	return nil
}

// Inside reports whether n is outer or lies below it.
func (n *Node) Inside(outer *Node) bool { return outer.first <= n.first && n.first <= outer.last }

// PlainText returns the text and names in n's subtree on one line.
func (n *Node) PlainText() string {
	var text strings.Builder
	n.writePlain(&text)
	return squeeze(text.String())
}

func (n *Node) writePlain(text *strings.Builder) {
	apart := n.Kind != Text && n.Kind != Span && n.Role != "link"
	if apart {
		text.WriteByte(' ')
	}
	if n.Kind != Cell {
		text.WriteString(n.Name)
	}
	for _, child := range n.Children {
		child.writePlain(text)
	}
	if apart {
		text.WriteByte(' ')
	}
}

// Label returns how a message names n, such as `ax-7 button "Save"`.
func (n *Node) Label() string { return Label(n.UID, n.Role, n.Name) }

func textNode(text string, doc *Document) *Node { return &Node{Kind: Text, Name: text, Doc: doc} }

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
