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

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/address"
	"github.com/skiff/skiff/extract/internal/dom"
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
	page := query(doc).Clone()
	markCaptions(page.Nodes[0])
	tidy(page, address.NewBase(baseURL))
	return Content{root: withoutFurniture(page, dom.Title(doc))}
}

// Extract returns the article of FullPage or, if it is no article, its main content.
func Extract(doc *html.Node, baseURL string) Content {
	body := FullPage(doc, baseURL).root
	full := measure(body)
	c := choose(doc, mainOf(body))
	// Links, the headline, a byline or a credit are not worth a word.
	if lost := full.prose() - measure(c.root).prose(); c.Omitted == "" && lost >= shortestArticle {
		c.Omitted = "Text beside the main content, such as teasers"
	}
	return c
}

// choose returns as little of page as its genre allows.
func choose(doc, page *html.Node) Content {
	if size := measure(page); size.prose() < shortestArticle || size.elements > mostElements {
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

// copy returns a tree for a writer to change.
func (c Content) copy(withHeadline bool) *goquery.Selection {
	root := query(c.root).Clone()
	if !withHeadline || c.headline == nil {
		return root
	}
	heading := clone(c.headline)
	heading.Data, heading.DataAtom = "h1", atom.H1
	for _, link := range query(heading).Find("a").Nodes {
		link.Data, link.DataAtom = "span", atom.Span // it leads to this page
	}
	return root.PrependNodes(heading)
}

// repeatsMost reports whether title has most words of headline. Sites reword one from the other.
func repeatsMost(title, headline string) bool {
	title = letters(title)
	words := strings.Fields(headline)
	missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(title, letters(word)) })
	return 2*len(missing) <= len(words)
}
