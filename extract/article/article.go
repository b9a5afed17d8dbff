// Package article finds what a person came to read in a rendered page, and
// writes it as Markdown or plain text.
//
// Every page loses the site's furniture. Readability picks out an article well,
// but treats every page as one, so it sees only pages that show signs of being
// an article, and its choice is used only where it loses nothing that a listing
// is read for.
package article

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
	"github.com/skiff/skiff/extract/internal/markdown"
)

const (
	// shortestArticle is the least prose, in bytes less spaces, that is worth picking out.
	shortestArticle = 250
	// shortestParagraph is the least prose that is more than a label or a credit.
	shortestParagraph = 80
	// mostElements keeps Readability, whose time grows faster than the page, off the largest.
	mostElements = 15_000
)

// Content is the readable part of a page.
type Content struct {
	// Omitted names what the page has beside this content and its furniture, or is empty. FullPage keeps it.
	Omitted string

	root      *html.Node
	isArticle bool       // plainly so: its text may lose all but the body
	headline  *html.Node // of an article, if root lacks it
	titled    bool       // the page's title or citation holds the headline
}

// FullPage returns all of a page but the site's furniture. Links resolve against baseURL. It leaves doc as it was.
func FullPage(doc *html.Node, baseURL string) Content {
	body := bodyOf(tidied(doc, baseURL))
	if dropFurniture(body, dom.Title(doc)); !hasInk(body) {
		body = bodyOf(tidied(doc, baseURL))
	}
	return Content{root: body}
}

// Extract returns the article of FullPage or, if it is no article, its main content.
func Extract(doc *html.Node, baseURL string) Content {
	body := FullPage(doc, baseURL).root
	full := measure(body)
	main, kept := mainOf(body, full)
	c := choose(doc, main, kept)
	if c.root != main {
		kept = measure(c.root)
	}
	// Links, the headline, a byline or a credit are not worth a word.
	if lost := full.prose() - kept.prose(); c.Omitted == "" && lost >= shortestArticle {
		c.Omitted = "Text beside the main content, such as teasers"
	}
	return c
}

// choose returns as little of page, which has the size whole, as its genre allows.
func choose(doc, page *html.Node, whole size) Content {
	if whole.prose() < shortestArticle || whole.elements > mostElements {
		return Content{root: page}
	}
	title, g := dom.Title(doc), genreOf(doc, page)
	if g == reference {
		return Content{root: page}
	}
	if g == unknown {
		return Content{root: essayIn(page, title)}
	}
	s, ok := findStory(clone(page), title, g)
	if !ok {
		return Content{root: page}
	}
	c := Content{root: s.cut(), isArticle: s.isMarked || s.isDated}
	if s.headline != nil {
		c.headline = s.headline
		c.titled = c.isArticle && repeatsMost(title+dom.MetaOf(doc).First("og:title"), textOf(s.headline))
	}
	if s.hadComments {
		c.Omitted = "Readers' comments"
	}
	return c
}

// Markdown returns the content with its headings, lists, tables, code and links.
func (c Content) Markdown() string {
	if c.headline == nil {
		return markdown.Of(c.root)
	}
	return markdown.Of(c.heading(), c.root)
}

// heading returns the headline as the top heading.
func (c Content) heading() *html.Node {
	heading := clone(c.headline)
	heading.Data, heading.DataAtom = "h1", atom.H1
	for _, link := range query(heading).Find("a").Nodes {
		link.Data, link.DataAtom = "span", atom.Span // it leads to this page
	}
	return heading
}

// repeatsMost reports whether title has most words of headline. Sites reword one from the other.
func repeatsMost(title, headline string) bool {
	title = letters(title)
	words := strings.Fields(headline)
	missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(title, letters(word)) })
	return 2*len(missing) <= len(words)
}
