package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

var (
	commentNames = []string{"comments", "comment", "commentlist", "disqus", "kommentare", "commentaires", "comentarios", "respond"}
	asideNames   = []string{
		"share", "sharing", "sharedaddy", "related", "relatedposts", "recommended", "newsletter", "subscribe", "signup",
		"promo", "advert", "advertisement", "ad", "outbrain", "taboola", "breadcrumb", "breadcrumbs", "byline", "bio", "tags",
	}
)

// dropComments removes what is named as comments and comes after an article's worth of prose. It reports whether any had text.
func dropComments(page, headline *html.Node) (hadText bool) {
	var found []*html.Node
	prose := 0 // in the paragraphs so far
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		switch {
		case holdsBlocks(n) && prose >= 2*shortestParagraph && isNamed(n, commentNames...) && !holds(n, headline) && !isBody(n):
			found = append(found, n)
		case slices.Contains(strings.Fields(dom.Attr(n, "class")), "comment") && !holds(n, headline):
			// A thread starts with a comment, which makes no article of the page.
		case n == headline:
			prose = 0
		case n.Type == html.TextNode:
			prose += measure(n).text
		case !is(n, atom.A, atom.Pre, atom.Code):
			for child := range n.ChildNodes() {
				visit(child)
			}
		}
	}
	visit(page)
	for _, n := range found {
		n.Parent.RemoveChild(n)
		query(n).Find("form,h2,h3,h4").Remove()
		hadText = hadText || n.DataAtom != atom.Form && measure(n).prose() >= shortestParagraph/4
	}
	return hadText
}

// isBody reports whether n is marked as part of an article's text.
func isBody(n *html.Node) bool {
	return query(n).Is(bodyMarks) || query(n).Find(bodyMarks).Length() > 0 || isSection(n) && !isNamed(n, "comments")
}

// dropAsides removes what interrupts or trails an article.
func dropAsides(page, headline *html.Node) {
	prune(page, func(n *html.Node, part, whole size, _ bool) bool {
		switch {
		case is(n, atom.Main, atom.Article, atom.A, atom.Span) || isHeading(n) || !holdsBlocks(n) && !standsAlone(n):
			return false
		case 4*part.prose() > whole.prose() || part.code > 0:
			return false
		}
		return (is(n, atom.Button, atom.Nav) || isNamed(n, asideNames...)) && !holds(n, headline) && !isBody(n)
	})
}
