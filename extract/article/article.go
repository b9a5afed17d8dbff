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
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"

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
	isArticle bool
	headline  string // of an article, if root lacks it
	titled    bool   // the page's title or citation holds the headline
}

// FullPage returns all of a page but the site's furniture. Links resolve against baseURL. It leaves doc as it was.
func FullPage(doc *html.Node, baseURL string) Content {
	return Content{root: mainOf(withoutFurniture(tidied(doc, baseURL), dom.Title(doc)))}
}

// Extract returns the page's article or, if it is no article, what FullPage does.
func Extract(doc *html.Node, baseURL string) Content {
	title := dom.Squeeze(dom.Title(doc))
	body := withoutFurniture(tidied(doc, baseURL), title)
	page := mainOf(body)
	full := measure(page)
	if full.prose() < shortestArticle || full.elements > mostElements {
		return Content{root: page}
	}
	switch genre := genreOf(doc, page); genre {
	case reference:
		return Content{root: page}
	case unknown:
		essay := essayIn(page, title)
		return Content{root: essay, Omitted: describeOmitted(full, measure(essay), false)}
	default:
		found, ok := findStory(clone(page), title, genre)
		if !ok {
			return Content{root: page}
		}
		return found.content(title+dom.MetaOf(doc).First("og:title"), full)
	}
}

func (s *story) content(titles string, full size) Content {
	c := Content{root: s.cut(), isArticle: true}
	if s.headline != nil {
		c.headline = textOf(s.headline)
		c.titled = repeatsMost(titles, c.headline)
	}
	kept := measure(c.root)
	kept.text += len(c.headline)
	c.Omitted = describeOmitted(full, kept, s.hadComments)
	return c
}

// repeatsMost reports whether title has most words of headline. Sites reword one from the other.
func repeatsMost(title, headline string) bool {
	title = letters(title)
	words := strings.Fields(headline)
	missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(title, letters(word)) })
	return 2*len(missing) <= len(words)
}

// describeOmitted is silent about links, and about less prose than a paragraph.
func describeOmitted(full, kept size, hadComments bool) string {
	switch {
	case hadComments:
		return "Readers' comments, and whatever else is beside the article"
	case full.prose()-kept.prose() >= shortestArticle:
		return "Text beside the article, such as teasers or comments"
	}
	return ""
}

func tidied(doc *html.Node, baseURL string) *goquery.Selection {
	base, _ := whatwg.Parse(baseURL) // without one, relative links become text
	page := query(doc).Clone()
	markCaptions(page.Nodes[0])
	tidy(page, base)
	return page
}
