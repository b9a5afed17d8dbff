// Package article finds what a person came to read in a rendered page, and
// writes it as Markdown or plain text.
//
// Readability picks out an article well, but treats every page as one. So its
// choice is compared with the page less the site's furniture, and is used only
// where it loses nothing that a listing or a manual is read for.
package article

import (
	"log/slog"
	"regexp"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/PuerkitoBio/goquery"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const (
	// shortestArticle is the least prose, in bytes less spaces, that is worth picking out.
	shortestArticle = 250
	// mostElements keeps Readability, whose time grows faster than the page, off the largest.
	mostElements = 15_000
)

// Content is the readable part of a page.
type Content struct {
	root      *html.Node
	isArticle bool
	headline  string // of an article, if root lacks it
	titled    bool   // the page's title holds the headline
}

// Extract returns the page's article or, if it is no article, all but the site's
// furniture. Links resolve against baseURL. It leaves doc as it was.
func Extract(doc *html.Node, baseURL string) Content {
	base, _ := whatwg.Parse(baseURL) // without one, relative links become text
	page := goquery.NewDocumentFromNode(doc).Clone()
	declared := declaresArticle(page)
	tidy(page, base)
	whole := withoutFurniture(page)
	if size := measure(whole.Nodes[0]); size.prose() < shortestArticle || size.elements > mostElements {
		return Content{root: whole.Nodes[0]}
	}
	headline := dom.Squeeze(whole.Find("h1").First().Text())
	title := dom.Squeeze(page.Find("title").First().Text())
	reference := whole
	if declared {
		reference = whole.Clone()
		dropAsides(reference)
		dropAsides(page)
	}
	prune(page.Nodes[0], isFurniture)

	parser := readability.NewParser()
	parser.KeepClasses, parser.DisableJSONLD, parser.Logger = true, true, slog.New(slog.DiscardHandler)
	found, err := parser.ParseAndMutate(page.Nodes[0], nil)
	if err != nil || found.Node == nil {
		return Content{root: whole.Nodes[0]}
	}
	for n := range found.Node.Descendants() {
		if n.Type == html.ElementNode {
			n.DataAtom = atom.Lookup([]byte(n.Data)) // Readability renames elements by Data alone
		}
	}
	compared := align(reference.Nodes[0], found.Node)
	if !compared.standsForPage(declared) {
		return Content{root: whole.Nodes[0]}
	}
	compared.restore()
	picked := goquery.NewDocumentFromNode(found.Node).Selection
	picked.Find("h1,h2").FilterFunction(func(_ int, h *goquery.Selection) bool { return dom.Squeeze(h.Text()) == headline }).First().Remove()
	return Content{root: found.Node, isArticle: true, headline: headline, titled: strings.Contains(title, headline)}
}

var articleType = regexp.MustCompile(`"(\w*Article|BlogPosting|Report)"`)

func declaresArticle(page *goquery.Selection) bool {
	marks := page.Find(`meta[property="og:type"][content="article" i],[itemprop~=articleBody],.entry-content`)
	return marks.Length() > 0 && page.Find(".entry-content").Length() < 2 ||
		page.Find("article").Length() == 1 || articleType.MatchString(page.Find("script").Text())
}

// size says how much of each kind of content a tree holds. Text is counted in bytes, less spaces.
type size struct {
	text, linked, code, cells, items int
	headings, elements               int
}

func (s size) prose() int { return s.text - s.linked }

func (s size) mostlyLinks() bool { return 2*s.linked > s.text }

func measure(n *html.Node) (s size) {
	if n.Type == html.TextNode {
		for _, b := range []byte(n.Data) {
			if b > ' ' {
				s.text++
			}
		}
		return s
	}
	for child := range n.ChildNodes() {
		s.add(measure(child))
	}
	s.count(n)
	return s
}

func (s *size) add(more size) {
	*s = size{
		s.text + more.text, s.linked + more.linked, s.code + more.code, s.cells + more.cells, s.items + more.items,
		s.headings + more.headings, s.elements + more.elements,
	}
}

// count turns the size of n's children into that of n.
func (s *size) count(n *html.Node) {
	s.elements++
	switch n.DataAtom {
	case atom.A:
		s.linked = s.text
	case atom.Pre:
		s.code = s.text
	case atom.Table:
		if isDataTable(n) {
			s.cells = s.text
		}
	case atom.Li, atom.Dl:
		s.items = s.text
	case atom.H2, atom.H3, atom.H4:
		s.headings++
	case atom.Head:
		*s = size{}
	default:
	}
}

// isDataTable goes by a header cell in the first row.
func isDataTable(table *html.Node) bool {
	for n := range table.Descendants() {
		if is(n, atom.Th, atom.Td) {
			return n.DataAtom == atom.Th || n.Parent.Parent.DataAtom == atom.Thead
		}
	}
	return false
}
