// Package dom holds the small readings of a parsed page that extractors share.
package dom

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Elements yields the elements under root in document order. A nil root has none.
func Elements(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := root; n != nil; n = following(n, root) {
			if n != root && n.Type == html.ElementNode && !yield(n) {
				return
			}
		}
	}
}

// Contains reports whether any of its Elements matches.
func Contains(root *html.Node, matches func(*html.Node) bool) bool {
	for n := range Elements(root) {
		if matches(n) {
			return true
		}
	}
	return false
}

// following returns the node under root that comes after n, or nil. It is several times faster than Node.Descendants.
func following(n, root *html.Node) *html.Node {
	if n.FirstChild != nil {
		return n.FirstChild
	}
	for n != root && n.NextSibling == nil {
		n = n.Parent
	}
	if n == root {
		return nil
	}
	return n.NextSibling
}

// Attr returns the value of an attribute, or "".
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// OwnText returns the text directly in n, which is all of a title or a script.
func OwnText(n *html.Node) string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

// Text returns all the text under root.
func Text(root *html.Node) string {
	for root.FirstChild != nil && root.FirstChild == root.LastChild {
		root = root.FirstChild
	}
	if root.Type == html.TextNode {
		return root.Data
	}
	var text strings.Builder
	for n := root; n != nil; n = following(n, root) {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

// Squeeze puts text on one line with single spaces.
func Squeeze(text string) string {
	if isSqueezed(text) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// isSqueezed answers only for ASCII.
func isSqueezed(text string) bool {
	previous := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c >= utf8.RuneSelf || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// HasHeader reports whether a table's first cell is a header, which shows that it holds data.
func HasHeader(table *html.Node) bool {
	for n := range Elements(table) {
		if n.DataAtom == atom.Th || n.DataAtom == atom.Td {
			return n.DataAtom == atom.Th || n.Parent.Parent.DataAtom == atom.Thead
		}
	}
	return false
}

// slabSize is how many nodes are allocated together.
const slabSize = 64

// Slab hands out nodes for less than the cost of allocating each. The zero value is ready.
type Slab struct{ spare []html.Node }

// New returns an empty node.
func (s *Slab) New() *html.Node {
	if len(s.spare) == 0 {
		s.spare = make([]html.Node, slabSize)
	}
	n := &s.spare[0]
	s.spare = s.spare[1:]
	return n
}

// Copy returns n without its children. The two share their attributes, so neither may change one in place.
func (s *Slab) Copy(n *html.Node) *html.Node {
	copied := s.New()
	copied.Type, copied.Data, copied.DataAtom, copied.Attr = n.Type, n.Data, n.DataAtom, slices.Clip(n.Attr)
	return copied
}

// Title returns the title of the document, which is not that of a drawing in it.
func Title(doc *html.Node) string {
	for n := range Elements(doc) {
		if n.Data == "title" && n.Namespace == "" {
			return Squeeze(OwnText(n))
		}
	}
	return ""
}

// Meta holds the contents of meta elements by their name or property, in lower case.
type Meta map[string][]string

// MetaOf reads the meta elements that have content.
func MetaOf(doc *html.Node) Meta {
	meta := Meta{}
	for n := range Elements(doc) {
		if n.Data != "meta" {
			continue
		}
		content := Squeeze(Attr(n, "content"))
		name, property := strings.ToLower(Attr(n, "name")), strings.ToLower(Attr(n, "property"))
		if content != "" && name != "" {
			meta[name] = append(meta[name], content)
		}
		if content != "" && property != "" && property != name {
			meta[property] = append(meta[property], content)
		}
	}
	return meta
}

// All returns the contents under the first of the names that has any.
func (m Meta) All(names ...string) []string {
	for _, name := range names {
		if contents := m[name]; len(contents) > 0 {
			return contents
		}
	}
	return nil
}

// First returns the first of All, or "".
func (m Meta) First(names ...string) string {
	if contents := m.All(names...); len(contents) > 0 {
		return contents[0]
	}
	return ""
}
