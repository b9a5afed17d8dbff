package article

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// blocksOf parts root into its paragraphs, headings, items and data tables. It
// wraps each run of text that lies bare among them, so that all text is in a block.
func blocksOf(root *html.Node) (blocks []*html.Node) {
	var run *html.Node
	for _, n := range slices.Collect(root.ChildNodes()) {
		switch {
		case isBlock(n):
			blocks, run = append(blocks, n), nil
		case holdsBlocks(n) || hasBlocks(n):
			blocks, run = append(blocks, blocksOf(n)...), nil
		case run == nil && n.Type == html.TextNode && !isLeaf(n):
		default:
			if run == nil {
				run = &html.Node{Type: html.ElementNode, Data: "p", DataAtom: atom.P}
				root.InsertBefore(run, n)
				blocks = append(blocks, run)
			}
			root.RemoveChild(n)
			run.AppendChild(n)
		}
	}
	return blocks
}

func isBlock(n *html.Node) bool {
	return isHeading(n) || is(n, atom.P, atom.Pre, atom.Hr, atom.Dt, atom.Figcaption, atom.Summary) ||
		is(n, atom.Ul, atom.Ol) && !hasBlocks(n) || n.DataAtom == atom.Table && dom.HasHeader(n)
}

func holdsBlocks(n *html.Node) bool {
	return is(n, atom.Div, atom.Section, atom.Article, atom.Main, atom.Aside, atom.Header, atom.Footer, atom.Nav, atom.Figure,
		atom.Blockquote, atom.Form, atom.Center, atom.Details, atom.Address, atom.Fieldset, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dd,
		atom.Table, atom.Caption, atom.Colgroup, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th)
}

func hasBlocks(n *html.Node) bool {
	return dom.Contains(n, func(inner *html.Node) bool {
		return isHeading(inner) || is(inner, atom.P, atom.Div, atom.Pre, atom.Table)
	})
}
