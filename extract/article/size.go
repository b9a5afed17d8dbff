package article

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// size says how much of each kind of content a tree holds. Text is counted in bytes, less spaces.
type size struct {
	text, linked, code, cells, items int
	headings, images, elements       int
}

func (s size) prose() int { return s.text - s.linked }

func (s size) mostlyLinks() bool { return 2*s.linked > s.text }

func measure(n *html.Node) (s size) {
	if n.Type == html.TextNode {
		for _, b := range []byte(n.Data) {
			if b > ' ' {
				s.text++
			}
		}
		return s
	}
	for child := range n.ChildNodes() {
		s.add(measure(child))
	}
	s.count(n)
	return s
}

func (s *size) add(more size) {
	*s = size{
		s.text + more.text, s.linked + more.linked, s.code + more.code, s.cells + more.cells, s.items + more.items,
		s.headings + more.headings, s.images + more.images, s.elements + more.elements,
	}
}

// count turns the size of n's children into that of n.
func (s *size) count(n *html.Node) {
	s.elements++
	switch n.DataAtom {
	case atom.A:
		s.linked = s.text
	case atom.Pre:
		s.code = s.text
	case atom.Table:
		if isDataTable(n) {
			s.cells = s.text
		}
	case atom.Li, atom.Dl:
		s.items = s.text
	case atom.H2, atom.H3, atom.H4:
		s.headings++
	case atom.Img:
		s.images++
	case atom.Head:
		*s = size{}
	default:
	}
}

// isDataTable goes by a header cell in the first row.
func isDataTable(table *html.Node) bool {
	for n := range table.Descendants() {
		if is(n, atom.Th, atom.Td) {
			return n.DataAtom == atom.Th || n.Parent.Parent.DataAtom == atom.Thead
		}
	}
	return false
}
