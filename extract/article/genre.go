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

// A genre is what kind of page the markup says that it is. It decides how much the page may lose.
type genre int

const (
	unknown   genre = iota
	reference       // a manual, a discussion or a product, all of which is content
	likely          // has a date, an author or the like, as a listing may too
	declared        // calls itself an article, as some sites do with every page
	published       // calls itself an article, and says when it came out
)

// bodyMarks selects the text of an article, as schema.org and hAtom mark it.
const bodyMarks = "[itemprop~=articleBody],.entry-content"

var (
	articleSchema = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`["/](\w*Article|\w*BlogPosting|Report)"`)
	})
	referenceSchema = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`["/](QAPage|DiscussionForumPosting|APIReference)"`)
	})
	referenceGenerator = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)doc(utils|book|fx|sy)|(java|rust|type|mk)doc|doxygen|sphinx|texinfo|makeinfo|antora|` +
			`(md|git)book|vitepress|starlight|mintlify|mediawiki|discourse|vbulletin`)
	})
)

// genreOf judges by the metadata of doc, and the structure of its page.
func genreOf(doc, page *html.Node) genre {
	meta, schemas := dom.MetaOf(doc), schemasOf(doc)
	hasSchema, kind := articleSchema().MatchString(schemas), strings.ToLower(meta.First("og:type"))
	isPost := func() bool { return query(page).Find(bodyMarks).Length() == 1 }
	switch {
	case referenceSchema().MatchString(schemas), slices.ContainsFunc(meta.All("generator"), referenceGenerator().MatchString):
		return reference
	case meta.First("article:published_time") != "", hasSchema && strings.Contains(schemas, "datePublished"):
		return published
	case strings.Contains(kind, "product"), dom.Contains(page, isAnswer), isInBook(doc), hasSections(page) && !isPost():
		return reference
	case hasSchema, kind == "article", isPost():
		return declared
	case meta.First("og:title", "author", "date", "dc.date") != "", dom.Contains(page, isPostMarkup):
		return likely
	}
	return unknown
}

// schemasOf returns the page's JSON-LD, and the names that its microdata uses, each in quotes.
func schemasOf(doc *html.Node) string {
	var all strings.Builder
	for n := range dom.Elements(doc) {
		if n.DataAtom == atom.Script {
			all.WriteString(dom.OwnText(n))
		}
		for _, attribute := range n.Attr {
			if attribute.Key == "itemtype" || attribute.Key == "itemprop" {
				all.WriteString(`"` + attribute.Val + `"`)
			}
		}
	}
	return all.String()
}

func isAnswer(n *html.Node) bool {
	return isNamed(n, "answer", "answers") && measure(n).prose() >= shortestParagraph/2 && closest(n, isForm) == nil
}

func isForm(n *html.Node) bool { return n.DataAtom == atom.Form }

// isInBook reports whether the page links to the chapter above it, or to an index, as part of one work.
func isInBook(doc *html.Node) bool {
	return query(doc).Find(`[rel=up],link[rel=index][href*=genindex]`).Length() > 0
}

// hasSections looks for what generators of manuals write: headings with addresses made of their words, or titled sections.
func hasSections(page *html.Node) bool {
	count := 0
	for n := range dom.Elements(page) {
		if isAnchoredHeading(n) || isHeading(n) && isTitledSection(n.Parent) {
			count++
		}
	}
	return count >= 2
}

func isTitledSection(n *html.Node) bool {
	return n.DataAtom == atom.Section && n.Parent != nil && is(n.Parent, atom.Article, atom.Section) && dom.Attr(n, "id") != ""
}

func isAnchoredHeading(n *html.Node) bool {
	if !isHeading(n) {
		return false
	}
	words := letters(textOf(n))
	for _, holder := range []*html.Node{n, n.Parent, n.FirstChild} {
		if holder != nil && words != "" && letters(dom.Attr(holder, "id")) == words {
			return true
		}
	}
	return false
}

func isPostMarkup(n *html.Node) bool {
	return is(n, atom.Article, atom.Time) || isNamed(n, "byline", "author", "date", "published", "article", "post", "story", "news", "blog")
}
