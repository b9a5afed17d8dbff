package e2e

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestWebFetchSaysHowToGetAnArticlesComments(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	story := strings.Repeat(`<p>The ferry, delayed by fog, reached the island late, and its passengers made the best of a long morning.</p>`, 6)
	url := site.Page(`<nav><a href=/sport>Sport</a></nav><article><h1>Late ferry</h1>` + story + `</article>
		<div id=comments><p>It was always late, and nobody should be surprised.</p></div>`)

	s.MustCall("web_fetch", harness.Args{"url": url}).
		Says("long morning", `"omitted":[{"what":"Readers' comments"`, "fullPage:true").Omits("always late")
	s.MustCall("web_fetch", harness.Args{"url": url, "fullPage": true}).Says("long morning", "always late").Omits("omitted", "Sport")

	// A later page continues the text of its own kind.
	s.MustCall("web_fetch", harness.Args{"url": url, "maxChars": 200}).Says("nextOffset")
	s.MustCall("web_fetch", harness.Args{"url": url, "fullPage": true, "offset": 200}).Says("always late")
}
