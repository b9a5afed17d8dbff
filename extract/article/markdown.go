package article

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Markdown returns the content with its headings, lists, tables, code and links.
func (c Content) Markdown() (string, error) {
	root := c.copy(true)
	markTerms(root)
	shapeTables(root)
	kept := setAside(root)
	writer := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---"),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip), commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
		),
		table.NewTablePlugin(
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithHeaderPromotion(true), table.WithSkipEmptyRows(true),
		),
	))
	writer.Register.Renderer(renderVerbatim, converter.PriorityEarly-1)
	markdown, err := writer.ConvertNode(root.Nodes[0])
	return strings.TrimSpace(kept.putBack(string(markdown))), err
}

// markTerms ends each term of a definition list with a colon, or it could not be told from its value.
func markTerms(root *goquery.Selection) {
	for _, term := range root.Find("dt").EachIter() {
		text := strings.TrimSpace(term.Text())
		if text != "" && !strings.ContainsAny(text[len(text)-1:], ":?") && term.Find("p,div,pre").Length() == 0 {
			term.AppendNodes(textNode(":"))
		}
	}
}

// shapeTables leaves only tables that Markdown can hold. The converter would run the cells of any other together.
func shapeTables(root *goquery.Selection) {
	for _, t := range root.Find("table").EachIter() {
		captions := t.ChildrenFiltered("caption") // which the converter would put below
		t.BeforeSelection(captions)
		rename(captions, atom.Div)
		rows := t.ChildrenFiltered("thead,tbody,tfoot").ChildrenFiltered("tr")
		cells := rows.ChildrenFiltered("td,th")
		if laysOut(t, rows, cells) {
			rename(t.AddSelection(t.Children()).AddSelection(rows).AddSelection(cells), atom.Div)
			continue
		}
		for _, n := range cells.Find("p,div,ul,ol,li,dl,dt,dd,h1,h2,h3,h4,h5,h6,blockquote,hr,section,figure,figcaption,details,summary").Nodes {
			n.Data, n.DataAtom = "span", atom.Span
			n.Parent.InsertBefore(textNode(" "), n)
			n.Parent.InsertBefore(textNode(" "), n.NextSibling)
		}
	}
}

// laysOut reports whether a table only arranges a page, so that its columns mean nothing.
func laysOut(t, rows, cells *goquery.Selection) bool {
	const fewRows = 3
	switch {
	case t.Find("table").Length() > 0:
		return true
	case isDataTable(t.Nodes[0]):
		return false
	case cells.Length() <= rows.Length(), t.Find("h1,h2,h3").Length() > 0:
		return true
	}
	listings := cells.Find("pre").FilterFunction(func(_ int, pre *goquery.Selection) bool { return len(codeLines(pre.Text())) > 1 })
	return rows.Length() < fewRows && listings.Length()+cells.Find("h4,h5,h6,hr,blockquote,ul,ol").Length() > 0
}

func rename(elements *goquery.Selection, tag atom.Atom) {
	for _, n := range elements.Nodes {
		n.Data, n.DataAtom = tag.String(), tag
	}
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }
