package article

import (
	"regexp"
	"sync"

	"golang.org/x/net/html"
)

var price = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Sc} ?\d|\d ?\p{Sc}`) })

// standsForPage reports whether the picked part may replace the whole. A page that
// calls itself an article may lose more, since the rest is then teasers and comments.
func (a alignment) standsForPage(declared bool) bool {
	const fewHeadings = 2
	picked, whole := measure(a.picked), measure(a.page)
	switch {
	case picked.prose() < shortestArticle, picked.code < whole.code:
		return false
	case declared:
		return 4*picked.prose() >= whole.prose() && 5*(whole.cells-picked.cells) <= picked.text
	case picked.cells < whole.cells:
		return false
	}
	return 3*picked.text >= 2*whole.text && whole.headings-picked.headings <= fewHeadings && whole.items-picked.items <= picked.text/10 ||
		a.isEssay(picked, whole)
}

// isEssay reports whether the picked part is one long run of text, with only a site's trimmings around
// it. A listing or a manual loses more: as much prose again, prices, or the titles among its paragraphs.
func (a alignment) isEssay(picked, whole size) bool {
	const shortestEssay, few = 1000, 2
	isLongText := picked.prose() >= shortestEssay && 2*picked.items < picked.text
	isMostOfPage := 5*picked.prose() >= 3*whole.prose() && 3*picked.text >= whole.text
	return isLongText && isMostOfPage && a.gaps() <= few && countPrices(a.page)-countPrices(a.picked) <= few
}

func countPrices(n *html.Node) int { return len(price().FindAllStringIndex(textOf(n), -1)) }
