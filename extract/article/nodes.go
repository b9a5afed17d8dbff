package article

import (
	"slices"
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// A verdict says whether to remove n, which holds part of a page of the size whole.
type verdict func(n *html.Node, part, whole size, inContent bool) bool

// prune removes the elements that unwanted names, in time linear in the tree.
func prune(root *html.Node, unwanted verdict) {
	whole := measure(root)
	var visit func(n *html.Node, inContent bool) size
	visit = func(n *html.Node, inContent bool) (part size) {
		if n.Type == html.TextNode || is(n, atom.Pre, atom.Code) {
			return measure(n) // a highlighter's classes are not the page's
		}
		inside := inContent || is(n, atom.Main, atom.Article, atom.Section) || dom.Attr(n, "role") == "main"
		for child := n.FirstChild; child != nil; {
			next := child.NextSibling // before it is removed
			part.add(visit(child, inside))
			child = next
		}
		part.count(n)
		if n != root && n.Type == html.ElementNode && unwanted(n, part, whole, inContent) {
			n.Parent.RemoveChild(n)
		}
		return part
	}
	visit(root, false)
}

// isNamed reports whether one of words is a whole word of n's class, id or itemprop.
func isNamed(n *html.Node, words ...string) bool {
	for _, attribute := range []string{"class", "id", "itemprop"} {
		for name := dom.Attr(n, attribute); name != ""; {
			var word string
			word, name = cutWord(name)
			if slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) }) {
				return true
			}
		}
	}
	return false
}

// cutWord takes the first word off a name such as "share-bar" or "shareBar".
func cutWord(name string) (word, rest string) {
	name = strings.TrimLeftFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	afterLower := false
	for i, r := range name {
		if !unicode.IsLetter(r) || afterLower && unicode.IsUpper(r) {
			return name[:i], name[i:]
		}
		afterLower = unicode.IsLower(r)
	}
	return name, ""
}

// templateOf tells apart the containers that a site's templates wrote. It is empty for one with no class.
func templateOf(n *html.Node) string {
	if n.Parent == nil || dom.Attr(n, "class") == "" {
		return ""
	}
	return dom.Attr(n, "class") + "<" + dom.Attr(n.Parent, "class")
}

// closest returns the first of n and its ancestors that matches, or nil.
func closest(n *html.Node, matches func(*html.Node) bool) *html.Node {
	for n != nil && !matches(n) {
		n = n.Parent
	}
	return n
}

func holds(outer, inner *html.Node) bool {
	return closest(inner, func(n *html.Node) bool { return n == outer }) != nil
}

// around returns the innermost node that holds both a and b.
func around(a, b *html.Node) *html.Node {
	return closest(a, func(n *html.Node) bool { return holds(n, b) })
}

func is(n *html.Node, tags ...atom.Atom) bool { return slices.Contains(tags, n.DataAtom) }

func isHeading(n *html.Node) bool { return is(n, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6) }

func isLink(n *html.Node) bool { return n.DataAtom == atom.A }

func query(n *html.Node) *goquery.Selection { return goquery.NewDocumentFromNode(n).Selection }

func clone(n *html.Node) *html.Node { return query(n).Clone().Nodes[0] }

func textOf(n *html.Node) string { return dom.Squeeze(dom.Text(n)) }

func hasInk(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if hasInk(child) {
			return true
		}
	}
	return n.Type == html.TextNode && inkIn(n.Data) > 0
}

// letters returns text in the form that a title, a heading and the heading's id have in common.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
