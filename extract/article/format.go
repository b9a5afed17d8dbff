package article

import (
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (c Content) copy(withHeadline bool) *goquery.Selection {
	root := goquery.NewDocumentFromNode(c.root).Clone()
	if withHeadline && c.headline != "" {
		heading := &html.Node{Type: html.ElementNode, Data: "h1", DataAtom: atom.H1}
		heading.AppendChild(&html.Node{Type: html.TextNode, Data: c.headline})
		root.PrependNodes(heading)
	}
	return root
}
