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
func Classify(front read.Content) health.Verdict {
	page := health.Page{URL: front.URL, RequestedURL: front.RequestedURL, Status: front.Status, Header: front.Header, Text: front.Text}
	if front.HTML != "" {
		page.Doc, _ = html.Parse(strings.NewReader(front.HTML)) // without it, the text is judged alone
	}
	return health.Classify(page)
}

// HandOverFor is HandOverOn for a page, which may be nil.
func HandOverFor(front *read.Content) HandOver {
	if front == nil {
		return HandOver{}
	}
	return HandOverOn(Classify(*front))
}

// HandOverOn tells whether the verdict needs a person.
func HandOverOn(verdict health.Verdict) HandOver {
	kind := map[health.Health]string{health.LoginWall: "A sign-in wall", health.Blocked: "A bot challenge or block"}[verdict.Health]
	if kind == "" {
		return HandOver{}
	}
	return HandOver{true, kind + " (" + strings.Join(verdict.Reasons, "; ") + ")."}
}
