package article

import (
	"slices"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/address"
	"github.com/skiff/skiff/extract/internal/dom"
)

// tidy removes what nobody reads, and makes addresses absolute.
func tidy(page *goquery.Selection, base address.Base) {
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
		if target := resolve(base, a.AttrOr("href", "")); target != "" {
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
