package article

import (
	"slices"
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// tidy removes what nobody reads, and makes addresses absolute.
func tidy(page *goquery.Selection, base *whatwg.Url) {
	page.Find("script,style,noscript,template,svg,select,textarea,input").Remove()
	// A consent notice stays only if it is all that there is, and another dialog if it is most.
	if notices := page.Find("[data-skiff-overlay=consent]"); notices.Length() > 0 && textIn(notices) < textIn(page) {
		notices.Remove()
	}
	if dialogs := page.Find("[data-skiff-overlay]"); dialogs.Length() > 0 && 2*textIn(dialogs) < textIn(page) {
		dialogs.Remove()
	}
	page.Find("[data-skiff-overlay]").RemoveAttr("role") // or Readability drops it
	page.Find("img").Each(func(_ int, img *goquery.Selection) {
		alt, source := dom.Squeeze(img.AttrOr("alt", "")), resolve(base, img.AttrOr("src", ""))
		switch link := img.Closest("a"); {
		case alt != "" && link.Length() > 0 && dom.Squeeze(link.Text()) == "":
			img.ReplaceWithNodes(&html.Node{Type: html.TextNode, Data: alt})
		case alt == "" || source == "" || link.Length() > 0:
			img.Remove()
		default:
			img.SetAttr("src", source)
		}
	})
	page.Find("a").Each(func(_ int, a *goquery.Selection) {
		href := a.AttrOr("href", "")
		if strings.HasPrefix(href, "#") && slices.Contains([]string{"#", "¶", "§", "🔗"}, dom.Squeeze(a.Text())) {
			a.Remove() // a heading's permalink
		} else if target := resolve(base, href); target != "" {
			a.SetAttr("href", target).RemoveAttr("title")
		} else {
			a.Nodes[0].Data, a.Nodes[0].DataAtom = "span", atom.Span
		}
	})
}

// textIn counts the text in part once, even where its elements nest.
func textIn(part *goquery.Selection) (total int) {
	counted := map[*html.Node]bool{}
	for _, n := range part.Nodes {
		if !slices.ContainsFunc(slices.Collect(n.Ancestors()), func(above *html.Node) bool { return counted[above] }) {
			total += measure(n).text
			counted[n] = true
		}
	}
	return total
}

// withoutFurniture returns a copy of the main content, or of the body less what every page of a site repeats.
func withoutFurniture(page *goquery.Selection) *goquery.Selection {
	body := page.Find("body").First()
	if body.Length() == 0 {
		return page.Clone()
	}
	whole := body.Clone()
	prune(whole.Nodes[0], isFurniture)
	remaining := measure(whole.Nodes[0]).text
	if remaining == 0 {
		return body.Clone()
	}
	main := whole.Find("main,[role=main]")
	keepsHeadline := main.Find("h1").Length() > 0 || whole.Find("h1").Length() == 0
	if main.Length() == 1 && 2*measure(main.Nodes[0]).text >= remaining && keepsHeadline {
		return main.Remove()
	}
	return whole
}

// A verdict says whether to remove n, which holds part of a page of the size whole.
type verdict func(n *html.Node, part, whole size, inContent bool) bool

// prune removes the elements that unwanted names, in time linear in the tree.
func prune(root *html.Node, unwanted verdict) {
	whole := measure(root)
	var visit func(n *html.Node, inContent bool) size
	visit = func(n *html.Node, inContent bool) (part size) {
		if n.Type == html.TextNode || is(n, atom.Pre, atom.Code) {
			return measure(n) // a highlighter's classes are not the page's
		}
		inside := inContent || is(n, atom.Main, atom.Article, atom.Section) || dom.Attr(n, "role") == "main"
		for _, child := range slices.Collect(n.ChildNodes()) {
			part.add(visit(child, inside))
		}
		part.count(n)
		if n != root && n.Type == html.ElementNode && unwanted(n, part, whole, inContent) {
			n.Parent.RemoveChild(n)
		}
		return part
	}
	visit(root, false)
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
		return !is(n.Parent, atom.Blockquote, atom.Li) && (n.Parent.DataAtom == atom.Body || role != "" || part.linked > 0 && part.elements > 10)
	case n.DataAtom == atom.Header, role == "banner":
		return mostlyLinks && part.headings == 0
	case n.DataAtom == atom.Aside, role == "complementary":
		return mostlyLinks
	}
	return mostlyLinks && part.headings < 2 && isNamed(n, "nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "skip") ||
		2*part.text < whole.text && (dom.Attr(n, "id") == "footer" || mostlyLinks && isNamed(n, "sidebar"))
}

// dropAsides removes what interrupts or trails an article.
func dropAsides(page *goquery.Selection) {
	prune(page.Nodes[0], func(n *html.Node, part, whole size, _ bool) bool {
		switch {
		case is(n, atom.Body, atom.Html, atom.Main, atom.Article) || part.headings == 1 && part.elements < 3:
			return false
		case isNamed(n, "comments", "commentlist", "disqus"):
			return whole.prose()-part.prose() > 2*shortestArticle && goquery.NewDocumentFromNode(n).Find("h1").Length() == 0
		case 4*part.prose() > whole.prose() || part.code > 0 || is(n, atom.A, atom.Span):
			return false
		}
		return is(n, atom.Button, atom.Nav) || isNamed(n,
			"share", "sharing", "sharedaddy", "related", "relatedposts", "recommended", "newsletter", "subscribe", "signup",
			"promo", "advert", "advertisement", "ad", "outbrain", "taboola", "breadcrumb", "breadcrumbs", "byline", "bio", "tags")
	})
}

// isNamed reports whether one of words is a whole word of n's class or id.
func isNamed(n *html.Node, words ...string) bool {
	for _, name := range []string{dom.Attr(n, "class"), dom.Attr(n, "id")} {
		for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) }) {
				return true
			}
		}
	}
	return false
}

func is(n *html.Node, tags ...atom.Atom) bool { return slices.Contains(tags, n.DataAtom) }
