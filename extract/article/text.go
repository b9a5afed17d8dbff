package article

import (
	"strings"

	"codeberg.org/readeck/go-readability/v2/render"
)

// Text returns the content with no markup. A blank line parts paragraphs, and a tab cells.
// Of an article it is the body alone, without captions, bylines or a headline that the title holds.
func (c Content) Text() string {
	root := query(c.root).Clone()
	if c.headline != nil && !c.titled {
		root.PrependNodes(c.heading())
	}
	if c.isArticle {
		// Where that would take most of it, as in a gallery, the captions are the article.
		if body := root.Clone(); 2*trimToBody(body.Nodes[0]).text > measure(root.Nodes[0]).text {
			root = body
		}
	}
	return strings.TrimSpace(render.InnerText(root.Nodes[0]))
}
