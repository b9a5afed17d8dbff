package page

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/extract/health"
)

// HandOver is embedded in the results that show a page. It is empty unless a wall is up.
type HandOver struct {
	RequiresHumanAction bool   `json:"requiresHumanAction,omitempty"`
	Reason              string `json:"humanActionReason,omitempty"`
}

// Classify judges whether a page is a wall.
func Classify(content read.Content) health.Verdict {
	page := health.Page{
		URL: content.URL, RequestedURL: content.RequestedURL, Status: content.Status, Header: content.Header, Text: content.Text,
	}
	if content.HTML != "" {
		page.Doc, _ = html.Parse(strings.NewReader(content.HTML)) // without it, the text is judged alone
	}
	return health.Classify(page)
}

// HandOverFor is HandOverOn for a page, which may be nil.
func HandOverFor(content *read.Content) HandOver {
	if content == nil {
		return HandOver{}
	}
	return HandOverOn(Classify(*content))
}

// HandOverOn tells whether the verdict needs a person.
func HandOverOn(verdict health.Verdict) HandOver {
	kind := map[health.Health]string{health.LoginWall: "A sign-in wall", health.Blocked: "A bot challenge or block"}[verdict.Health]
	if kind == "" {
		return HandOver{}
	}
	return HandOver{true, kind + " (" + strings.Join(verdict.Reasons, "; ") + ")."}
}
