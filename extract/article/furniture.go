package article

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// withoutFurniture returns the body less what every page of a site repeats.
func withoutFurniture(page *goquery.Selection, title string) *html.Node {
	body := page.Find("body").First()
	if body.Length() == 0 {
		return page.Nodes[0]
	}
	rest := clone(body.Nodes[0])
	prune(rest, isFurniture)
	dropSiteName(rest, title)
	if measure(rest).text == 0 {
		return body.Remove().Nodes[0]
	}
	return rest
}

// mainOf returns the main landmark, if the page has one that holds the headline, most of the prose and all replies to it.
func mainOf(body *html.Node) *html.Node {
	const landmark = "main,[role=main]"
	main := query(body).Find(landmark).First()
	if main.Length() == 0 || main.Find(landmark).Length()+1 < query(body).Find(landmark).Length() {
		return body
	}
	lacksHeadline := main.Find("h1").Length() == 0 && query(body).Find("h1").Length() > 0
	if lacksHeadline || 2*measure(main.Nodes[0]).prose() < measure(body).prose() {
		return body
	}
	for n := range dom.Elements(body) {
		if isReply(n) && !holds(main.Nodes[0], n) && !holds(n, main.Nodes[0]) {
			return body
		}
	}
	return main.Remove().Nodes[0]
}

func isReply(n *html.Node) bool {
	return isAnswer(n) || isNamed(n, commentNames...) && measure(n).prose() >= shortestParagraph/2 && !measure(n).mostlyLinks()
}

func isFurniture(n *html.Node, part, whole size, inContent bool) bool {
	role := dom.Attr(n, "role")
	mostlyLinks := part.mostlyLinks()
	switch {
	case inContent:
		return false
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
	case isSection(n) || isHeading(n) || !holdsBlocks(n) && !standsAlone(n):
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
	headings := query(body).Find("h1").Nodes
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
