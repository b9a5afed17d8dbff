package article

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

const (
	// shortestEssay is the least prose that is an article even where the page does not say so.
	shortestEssay = 1000
	// few is how many prices or headings the trimmings of an article may have. A listing has more.
	few = 2
)

var (
	price = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Sc} ?\d|\d ?\p{Sc}`) })
	// date matches a day and a year in either order, with a month between or before them.
	date = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b[0-3]?\d([./-][0-3]?\d[./-]|\pL{0,2}[.,]? ([\pL.,]+ ){0,3})(19|20)\d\d\b|` +
			`\b(19|20)\d\d[./年-][01]?\d[./月-][0-3]?\d`)
	})
)

// standsForPage reports whether the story may replace its page. The more plainly
// a page is an article, the more it may lose, since the rest is then teasers.
func (s *story) standsForPage(g genre) bool {
	kept, lostPrices := s.tally()
	whole, near := measure(s.page), measure(s.underHeadline())
	isDatedText := s.isDated && kept.prose() >= shortestParagraph && kept.code >= near.code && kept.cells >= near.cells
	restIsTeasers := 5*(near.linked-kept.linked) >= near.prose()-kept.prose() || query(s.page).Find(bodyMarks).Length() == 1
	switch {
	case g != published && s.isOneOfSeveral():
		return false
	case isDatedText && g >= declared && 3*kept.prose() >= near.prose():
		return true
	case kept.prose() < shortestArticle, kept.code < whole.code, g != published && lostPrices > few:
		return false
	case g == published && s.followsHeadline() && restIsTeasers:
		return true // a short article, among teasers
	case isDatedText && 3*kept.text >= 2*near.text && 3*kept.prose() >= whole.prose():
		return true
	case s.isMarked && !s.isDated && 2*kept.text < near.text:
		return false // an introduction, over a list
	case s.isMarked:
		return 4*kept.prose() >= whole.prose() && 5*(whole.cells-kept.cells) <= kept.text
	case kept.cells < whole.cells:
		return false
	}
	losesLittle := 3*kept.text >= 2*whole.text && whole.headings-kept.headings <= few && whole.items-kept.items <= kept.text/10
	return losesLittle || isEssay(kept, whole) && s.gaps() <= few
}

func (s *story) tally() (kept size, lostPrices int) {
	for _, n := range s.blocks {
		if s.kept[n] || n == s.headline {
			kept.add(measure(n))
		} else {
			lostPrices += countPrices(n)
		}
	}
	return kept, lostPrices
}

// underHeadline returns the element around the headline and the body.
func (s *story) underHeadline() *html.Node {
	if s.headline == nil {
		return s.body()
	}
	return around(s.body(), s.headline)
}

func (s *story) followsHeadline() bool {
	return s.first >= 0 && s.first < s.start && proseBetween(s.page, s.headline, s.blocks[s.start]) < 2*shortestArticle
}

// isEssay reports whether part is one long run of text, with only a site's trimmings around it.
func isEssay(part, whole size) bool {
	isLongText := part.prose() >= shortestEssay && 2*part.items < part.text
	return isLongText && 5*part.prose() >= 3*whole.prose() && 3*part.text >= whole.text
}

// gaps counts the blocks that were left out from among the paragraphs, or from right beside the last.
// In a listing they are the titles.
func (s *story) gaps() (count int) {
	for i, n := range s.blocks {
		among := i >= s.start && (i < s.end || n.Parent == s.blocks[s.end-1].Parent)
		if size := measure(n); among && size.text > 0 && !s.kept[n] && (isHeading(n) || is(n, atom.Ul, atom.Ol)) {
			count += max(1, size.elements/10) // a long list counts for several
		}
	}
	return count
}

// hasDateline looks for a line with a date, from just above the headline to the start of the body.
func (s *story) hasDateline() bool {
	const reach = 3 // blocks
	if s.first < 0 || s.first > s.start {
		return false
	}
	return slices.ContainsFunc(s.blocks[max(0, s.first-reach):s.start], isDateline)
}

func isDateline(n *html.Node) bool {
	return measure(n).text < shortestParagraph && (query(n).Find("time").Length() > 0 || date().MatchString(textOf(n)))
}

// isOneOfSeveral reports whether the story starts in one of several like boxes, each with its own
// author, date or linked title: the posts of a thread, or of a blog's front page.
func (s *story) isOneOfSeveral() bool {
	for box := s.blocks[s.start].Parent; box.Parent != nil; box = box.Parent {
		label := labelOf(box)
		for other := range box.Parent.ChildNodes() {
			if label != "" && other != box && kindOf(other) == kindOf(box) && labelOf(other) == label {
				return true
			}
		}
	}
	return false
}

// kindOf goes by the tag and the first class, since the others tell odd rows from even ones.
func kindOf(n *html.Node) string {
	first, _, _ := strings.Cut(dom.Attr(n, "class"), " ")
	return n.Data + "." + letters(first)
}

// labelOf returns the path to the author, date or linked title of a post, or "" if box is none.
func labelOf(box *html.Node) (path string) {
	if size := measure(box); size.mostlyLinks() || size.prose() < shortestParagraph/2 {
		return ""
	}
	for n := range dom.Elements(box) {
		if n.DataAtom == atom.Time || isNamed(n, "author", "user", "username", "poster") || isHeading(n) && measure(n).mostlyLinks() {
			for ; n != box; n = n.Parent {
				path += kindOf(n) + "<"
			}
			return path
		}
	}
	return ""
}

func countPrices(n *html.Node) int { return len(price().FindAllStringIndex(textOf(n), -1)) }

// essayIn returns the element that holds the headline and all its text, if only links lie outside it. Otherwise it returns page.
func essayIn(page *html.Node, title string) *html.Node {
	headline, whole := headlineOf(page, title), measure(page)
	if headline == nil || page.DataAtom != atom.Body {
		return page
	}
	for n := range headline.Ancestors() {
		part := measure(n)
		if 20*part.prose() < 19*whole.prose() {
			continue
		}
		if isEssay(part, whole) && part.code == whole.code && part.cells == whole.cells && countPrices(page)-countPrices(n) <= few {
			return n
		}
		break
	}
	return page
}
