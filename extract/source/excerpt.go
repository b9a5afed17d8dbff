package source

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// An excerpt keeps in one piece an element of fewer nodes than wholeNodes, or than soughtNodes if scripts are to be tried on it.
const wholeNodes, soughtNodes = 40, 1000

// Excerpt returns, as UTF-8, a short page with the scripts and styles of p. It has an element for each
// of the traits and for all that scripts take an interest in, with its ancestors and their neighbours.
func (p *Page) Excerpt(reading Reading, traits []string) []byte {
	e := excerpter{Page: p, wanted: map[*html.Node]bool{}, sought: map[*html.Node]bool{}}
	for _, trait := range traits {
		e.want(reading.StyleTraits[trait])
		e.sought[reading.ScriptTraits[trait]] = true
	}
	for _, n := range reading.ScriptTraits {
		e.want(n)
	}
	for _, n := range slices.Concat(p.assets, p.metadata, []*html.Node{p.body}) {
		e.want(n)
	}
	var text bytes.Buffer
	if html.Render(&text, e.copy(p.root.Parent, false)) != nil {
		return nil
	}
	return text.Bytes()
}

type excerpter struct {
	*Page
	wanted, sought map[*html.Node]bool
	nodes          dom.Slab
}

func (e *excerpter) want(n *html.Node) {
	for ; n != nil && !e.wanted[n]; n = n.Parent {
		e.wanted[n] = true
	}
}

func (e *excerpter) copy(n *html.Node, whole bool) *html.Node {
	copied := e.nodes.Copy(n)
	copied.Namespace = n.Namespace
	whole = whole || n.DataAtom == atom.Head || nodesLeft(n, wholeNodes) > 0 || e.sought[n] && nodesLeft(n, soughtNodes) > 0
	if attributes, isRoot := e.asWritten[n]; isRoot {
		copied.Attr = attributes
	}
	kept, isFirst, lacksText := true, true, hasText(n)
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		// Text goes with the element before it. Selectors often ask for a first child, or for one that follows
		// another. A box must keep some text to look the same, and its last child shows what a script moves past it.
		if child.Type == html.ElementNode {
			next := nextElement(child)
			kept = whole || isFirst || lacksText || e.wanted[child] || e.wanted[next] || next == nil && e.wanted[n]
			isFirst, lacksText = false, lacksText && !hasText(child)
		}
		if kept {
			copied.AppendChild(e.copy(child, whole))
		}
	}
	return copied
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

// nodesLeft counts the nodes below n down from limit, and stops at 0.
func nodesLeft(n *html.Node, limit int) int {
	for child := n.FirstChild; child != nil && limit > 0; child = child.NextSibling {
		limit = nodesLeft(child, limit-1)
	}
	return limit
}
