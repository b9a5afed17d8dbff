package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// bodyOf takes the body out of page. Without one, it returns page.
func bodyOf(page *html.Node) *html.Node {
	for n := range dom.Elements(page) {
		if n.DataAtom == atom.Body {
			n.Parent.RemoveChild(n)
			return n
		}
	}
	return page
}

// dropFurniture removes what every page of a site repeats.
func dropFurniture(body *html.Node, title string) {
	if body.DataAtom == atom.Body {
		prune(body, isFurniture)
		dropSiteName(body, title)
	}
}

// mainOf returns the main landmark and its size, if the page has one that holds the headline, most of the prose and all replies to it.
func mainOf(body *html.Node, whole size) (*html.Node, size) {
	var main *html.Node
	for n := range dom.Elements(body) {
		if isLandmark(n) {
			main = n
			break
		}
	}
	if main == nil {
		return body, whole
	}
	part := measure(main)
	if 2*part.prose() < whole.prose() || liesOutside(main, func(n *html.Node) bool { return isLandmark(n) || isReply(n) }) ||
		liesOutside(main, isH1) && !dom.Contains(main, isH1) {
		return body, whole
	}
	main.Parent.RemoveChild(main)
	return main, part
}

func isLandmark(n *html.Node) bool { return n.DataAtom == atom.Main || dom.Attr(n, "role") == "main" }

func isH1(n *html.Node) bool { return n.DataAtom == atom.H1 }

// liesOutside reports whether an element matches that is neither in part nor around it.
func liesOutside(part *html.Node, matches func(*html.Node) bool) bool {
	for ; part.Parent != nil; part = part.Parent {
		for other := range part.Parent.ChildNodes() {
			if other != part && other.Type == html.ElementNode && (matches(other) || dom.Contains(other, matches)) {
				return true
			}
		}
	}
	return false
}

func isReply(n *html.Node) bool {
	return isAnswer(n) || isNamed(n, commentNames...) && measure(n).prose() >= shortestParagraph/2 && !measure(n).mostlyLinks()
}

func isFurniture(n *html.Node, part, whole size, inContent bool) bool {
	if inContent {
		return false
	}
	role, mostlyLinks := dom.Attr(n, "role"), part.mostlyLinks()
	switch {
	case n.DataAtom == atom.Nav, role == "navigation":
		return true
	case 2*part.prose() > whole.prose() && part.prose() > shortestArticle:
		return false
	case n.DataAtom == atom.Footer, role == "contentinfo":
		isLarge := part.linked > 0 && part.elements > 10
		return !is(n.Parent, atom.Blockquote, atom.Li) && (n.Parent.DataAtom == atom.Body || role != "" || isLarge)
	case n.DataAtom == atom.Header, role == "banner":
		return mostlyLinks && part.headings == 0
	case n.DataAtom == atom.Aside, role == "complementary":
		return mostlyLinks && !isNote(n)
	case isHeading(n) || !holdsBlocks(n) && !standsAlone(n) || isSection(n):
		return false
	case mostlyLinks && part.headings < 2 && isNamed(n, "nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "skip"):
		return true
	case part.linked > 0 && part.text < shortestArticle && isNamed(n, "navheader", "navfooter"):
		return true // DocBook's, which name the neighbouring pages beside their links
	case dom.Attr(n, "id") == "top" && part.headings == 0 && query(n).ChildrenFiltered("#titlearea").Length() > 0:
		return true // Doxygen's
	}
	isFooter := dom.Attr(n, "id") == "footer" || dom.Attr(n, "class") == "footer" && n.Parent.DataAtom == atom.Body
	return 2*part.text < whole.text && (isFooter || mostlyLinks && isNamed(n, "sidebar"))
}

// isSection reports whether n is a heading or its section, with an id that is made of the heading's words.
// Such an id names a topic, and says nothing of the element's use.
func isSection(n *html.Node) bool {
	if dom.Attr(n, "id") == "" {
		return false
	}
	for child := range n.ChildNodes() {
		if isAnchoredHeading(child) {
			return true
		}
	}
	return isAnchoredHeading(n)
}

func isNote(n *html.Node) bool {
	role := dom.Attr(n, "role")
	return role == "note" || strings.HasPrefix(role, "doc-") && role != "doc-toc" ||
		isNamed(n, "footnote", "footnotes", "endnotes", "admonition")
}

// dropSiteName removes an h1 that names the site, just above the page's own.
func dropSiteName(body *html.Node, title string) {
	var headings []*html.Node
	for n := range dom.Elements(body) {
		if isH1(n) {
			headings = append(headings, n)
		}
	}
	if len(headings) < 2 {
		return
	}
	first, second := headings[0], headings[1]
	isLinked := func(h *html.Node) bool { return measure(h).mostlyLinks() || closest(h, isLink) != nil }
	inTitle := func(h *html.Node) bool { return strings.Contains(letters(title), letters(textOf(h))) }
	isName := isLinked(first) && !isLinked(second) || inTitle(first) && inTitle(second) && !holds(first.Parent, second)
	isContent := query(first).Closest("main,[role=main],article").Length() > 0
	if isName && !isContent && textOf(second) != "" && !holds(first, second) && proseBetween(body, first, second) < shortestArticle {
		first.Parent.RemoveChild(first)
	}
}

// proseBetween counts the text outside links from the start of one node to that of a later one.
func proseBetween(root, from, to *html.Node) (prose int) {
	started := false
	for n := range root.Descendants() {
		if n == to {
			break
		}
		started = started || n == from
		if started && n.Type == html.TextNode && closest(n, isLink) == nil {
			prose += measure(n).text
		}
	}
	return prose
}

// headlineOf returns the heading that the title repeats most of, or else the first h1, or nil.
func headlineOf(page *html.Node, title string) (headline *html.Node) {
	title = letters(title)
	longest := len(title) / 3
	for _, n := range query(page).Find("h1,h2,h3").Nodes {
		words := letters(textOf(n))
		isBetter := len(words) > longest || len(words) == longest && n.DataAtom == atom.H1
		switch {
		case words == "":
		case isBetter && strings.Contains(title, words):
			headline, longest = n, len(words)
		case headline == nil && n.DataAtom == atom.H1:
			headline = n
		}
	}
	return headline
}
