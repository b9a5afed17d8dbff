package article

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

var (
	captionNames = []string{"caption", "captions", "credit", "credits", "copyright", "legend"}
	detailNames  = []string{
		"meta", "date", "dateline", "published", "timestamp", "author", "authors", "byline",
		"category", "categories", "tag", "rating", "ratings", "print", "toc", "cta", "teasers",
	}

	// notice matches the lines that name a picture's owner or mark an advertisement.
	notice = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^\pL\pN]*(©|copyright\s*(©|\d{4})|(photos?|image|picture|foto|bild|cr[eé]dito?)( credit)?\s*:|` +
			`(advertisement|sponsored|anzeige|werbung|publicité|publicidade?|pubblicità|reklama)[^\pL\pN]*$)`)
	})
)

// trimToBody removes what stands in an article but is not its running text:
// captions, dates and bylines, and pointers to other pages.
func trimToBody(root *html.Node) (left size) {
	prune(root, func(n *html.Node, part, whole size, _ bool) bool {
		switch {
		case n.DataAtom == atom.Figcaption:
			return true
		case 4*part.text > whole.text || part.code > 0 || part.cells > 0 || !standsAlone(n):
			return false
		case n.DataAtom == atom.Figure:
			return part.text < shortestArticle && goquery.NewDocumentFromNode(n).Find("blockquote,table").Length() == 0
		case n.DataAtom == atom.Ul && 8*part.text < whole.text && 10*part.linked > 9*part.text:
			return true
		}
		return is(n, atom.Time, atom.Nav) || isNamed(n, captionNames...) || isNamed(n, detailNames...) && 8*part.text < whole.text ||
			part.text < shortestArticle && is(n, atom.P, atom.Div) && (isPointer(n, part) || notice().MatchString(textOf(n)))
	})
	trimEnd(root)
	return measure(root)
}

// standsAlone reports whether n is no part of a sentence, a list or a table.
func standsAlone(n *html.Node) bool {
	switch n.DataAtom {
	case atom.P, atom.Div, atom.Section, atom.Header, atom.Footer, atom.Ul, atom.Figure:
		return !is(n.Parent, atom.Li, atom.Td, atom.Th)
	case atom.Td, atom.Th, atom.Li:
		return false
	default:
	}
	for _, beside := range []*html.Node{n.PrevSibling, n.NextSibling} {
		if beside != nil && beside.Type == html.TextNode && strings.TrimSpace(beside.Data) != "" {
			return false
		}
	}
	return n.Parent.DataAtom != atom.P || n.Parent.FirstChild == n.Parent.LastChild
}

// isPointer reports whether n is a link and no more, or one after a label such as "Read also:".
func isPointer(n *html.Node, s size) bool {
	const longestLabel = 25
	if s.linked == 0 || s.prose() > longestLabel || s.headings > 0 || s.items > 0 {
		return false
	}
	text := textOf(n)
	_, rest, labelled := strings.Cut(text, ":")
	onlyLabel := labelled && rest != "" && strings.TrimSpace(rest) == dom.Squeeze(goquery.NewDocumentFromNode(n).Find("a").Text())
	return !strings.Contains(text, "://") && (s.prose() <= 2 || onlyLabel)
}

// trimEnd removes, from the end, lists of links and the headings and labels of what is no longer there.
func trimEnd(parent *html.Node) (emptied bool) {
	for _, n := range slices.Backward(slices.Collect(parent.ChildNodes())) {
		switch n.DataAtom {
		case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		case atom.Div, atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer:
			if !trimEnd(n) {
				return false
			}
		default:
			size := measure(n)
			links := is(n, atom.Ul, atom.Ol) && 5*size.linked > 4*size.text
			if size.text > 0 && !links && (size.text >= shortestParagraph || !strings.HasSuffix(textOf(n), ":")) {
				return false
			}
		}
		parent.RemoveChild(n)
	}
	return true
}
