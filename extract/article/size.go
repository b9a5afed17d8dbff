package article

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// size says how much of each kind of content a tree holds. Text is counted in bytes, less spaces.
type size struct {
	text, linked, code, cells, items int
	headings, images, elements       int
}

func (s size) prose() int { return s.text - s.linked }

func (s size) mostlyLinks() bool { return 2*s.linked > s.text }

func measure(n *html.Node) (s size) {
	s.include(n)
	return s
}

// include adds the size of n to s.
func (s *size) include(n *html.Node) {
	if n.Type == html.TextNode {
		s.text += inkIn(n.Data)
		return
	}
	switch n.DataAtom {
	case atom.A, atom.Pre, atom.Table, atom.Li, atom.Dl, atom.Head: // which count their own text as a kind
		var own size
		own.includeContent(n)
		s.add(own)
	default:
		s.includeContent(n)
	}
}

func (s *size) includeContent(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		s.include(child)
	}
	s.count(n)
}

func inkIn(text string) (count int) {
	for _, b := range []byte(text) {
		if b > ' ' {
			count++
		}
	}
	return count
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
		if dom.HasHeader(n) {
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
