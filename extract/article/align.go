package article

import (
	"slices"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const (
	// shortestParagraph is the least prose that is more than a label or a credit.
	shortestParagraph = 80
	// longestLead bounds the paragraphs between a headline and its body. More are something else.
	longestLead = 3
)

// An alignment lays what Readability picked beside the page that it came from.
type alignment struct {
	page, picked *html.Node

	blocks        []*html.Node          // of the page
	kept          map[string]*html.Node // the picked blocks, by their text
	start, end    int                   // the blocks from the first picked paragraph to the last
	bodyTemplates map[string]bool       // of the containers of those paragraphs
}

func align(page, picked *html.Node) alignment {
	a := alignment{page: page, picked: picked, blocks: blocksOf(page), kept: map[string]*html.Node{}, bodyTemplates: map[string]bool{}}
	for _, n := range blocksOf(picked) {
		a.kept[textOf(n)] = n
	}
	a.start = len(a.blocks)
	for i, n := range a.blocks {
		if isParagraph(n) && a.kept[textOf(n)] != nil {
			a.bodyTemplates[templateOf(n.Parent)], a.start, a.end = true, min(a.start, i), i+1
		}
	}
	delete(a.bodyTemplates, "")
	return a
}

// restore puts back what Readability, which takes one container, leaves out: the
// lead under the headline, and parts of the body in other containers of the same template.
func (a alignment) restore() {
	headline := slices.IndexFunc(a.blocks, func(n *html.Node) bool { return n.DataAtom == atom.H1 })
	var lead []*html.Node
	if headline >= 0 && headline < a.start {
		lead = slices.DeleteFunc(slices.Clone(a.blocks[headline+1:a.start]), func(n *html.Node) bool { return !isParagraph(n) })
	}
	if len(lead) > longestLead {
		lead = nil
	}
	parent, before := a.picked, a.picked.FirstChild
	for i, n := range a.blocks {
		text := textOf(n)
		switch same := a.kept[text]; {
		case text == "":
		case same != nil && i >= a.start:
			parent, before = same.Parent, same.NextSibling
		case same == nil && i > headline && (slices.Contains(lead, n) || a.fitsBody(n)):
			a.kept[text] = goquery.NewDocumentFromNode(n).Clone().Nodes[0]
			parent.InsertBefore(a.kept[text], before)
		}
	}
}

func (a alignment) fitsBody(n *html.Node) bool {
	return a.bodyTemplates[templateOf(n.Parent)] && !measure(n).mostlyLinks()
}

// gaps counts the blocks that were left out from among the picked paragraphs, or from right beside the last.
func (a alignment) gaps() (count int) {
	for i, n := range a.blocks {
		among := i >= a.start && (i < a.end || n.Parent == a.blocks[a.end-1].Parent)
		if text := textOf(n); among && text != "" && a.kept[text] == nil {
			count += max(1, measure(n).elements/10) // a long list counts for several
		}
	}
	return count
}

// blocksOf returns the outermost paragraphs, headings and lists under root that are not set aside.
func blocksOf(root *html.Node) (blocks []*html.Node) {
	for n := range root.ChildNodes() {
		switch n.DataAtom {
		case atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.Ul, atom.Ol, atom.Blockquote:
			blocks = append(blocks, n)
		case atom.Aside, atom.Figure, atom.Figcaption, atom.Nav, atom.Footer:
		default:
			if !isNamed(n, captionNames...) {
				blocks = append(blocks, blocksOf(n)...)
			}
		}
	}
	return blocks
}

func isParagraph(n *html.Node) bool {
	size := measure(n)
	return is(n, atom.P, atom.H2) && size.prose() >= shortestParagraph && !size.mostlyLinks() &&
		!isLinked(n) && !isNamed(n, captionNames...)
}

// isLinked reports whether n lies in a link, as the whole of a teaser may.
func isLinked(n *html.Node) bool {
	for above := range n.Ancestors() {
		if above.DataAtom == atom.A {
			return true
		}
	}
	return false
}

// templateOf tells apart the containers that a site's templates wrote. It is empty for one with no class.
func templateOf(n *html.Node) string {
	if n.Parent == nil || dom.Attr(n, "class") == "" {
		return ""
	}
	return dom.Attr(n, "class") + "<" + dom.Attr(n.Parent, "class")
}

func textOf(n *html.Node) string { return dom.Squeeze(goquery.NewDocumentFromNode(n).Text()) }
