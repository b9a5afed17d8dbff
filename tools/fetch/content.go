package fetch

import (
	"golang.org/x/net/html"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/extract/article"
)

// AskForFullPage is the next step for what was left out beside an article.
const AskForFullPage = "Call web_fetch with fullPage:true."

// contentOf returns the part of a page that key asks for, and what it leaves out.
func contentOf(doc *html.Node, baseURL string, key Key) (article.Content, []fault.Omission) {
	if key.FullPage {
		return article.FullPage(doc, baseURL), nil
	}
	content := article.Extract(doc, baseURL)
	if content.Omitted == "" {
		return content, nil
	}
	return content, []fault.Omission{{What: content.Omitted, Next: AskForFullPage}}
}
