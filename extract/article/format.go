package article

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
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

// Markdown returns the content with its headings, lists, tables, code and links.
func (c Content) Markdown() (string, error) {
	root := c.copy(true)
	flattenCells(root)
	writer := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---"),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip), commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithHeaderPromotion(true), table.WithSkipEmptyRows(true),
		),
	))
	writer.Register.Renderer(renderVerbatim, converter.PriorityEarly-1)
	markdown, err := writer.ConvertNode(root.Nodes[0])
	return strings.TrimSpace(string(markdown)), err
}

// flattenCells makes the blocks in a data table's cells run on, or the converter would give the table up.
func flattenCells(root *goquery.Selection) {
	root.Find("table").Each(func(_ int, t *goquery.Selection) {
		if !isDataTable(t.Nodes[0]) || t.Find("table").Length() > 0 {
			return
		}
		for _, n := range t.Find("p,div,ul,ol,li,dl,dt,dd,h1,h2,h3,h4,h5,h6,blockquote,hr").Nodes {
			n.Data, n.DataAtom = "span", atom.Span
			n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, n)
			n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, n.NextSibling)
		}
	})
}
