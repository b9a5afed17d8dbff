package e2e

import (
	"fmt"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// tabAt returns the id that s has for the tab at url.
func tabAt(t *testing.T, s *harness.Skiff, url string) int {
	t.Helper()
	for _, tab := range s.Tabs() {
		if tab.URL == url {
			return tab.PageID
		}
	}
	t.Fatalf("no tab is at %s", url)
	return 0
}

func TestTwoClientsOfOneBrowserKeepToTheirTabs(t *testing.T) {
	chrome, site := harness.StartChrome(t, harness.Shell), harness.NewSite(t)
	attached := harness.Options{Env: []string{"MCP_CDP_PORT=" + chrome.Port}}
	first, second := harness.Start(t, attached), harness.Start(t, attached)
	theirs, send := site.Page(`<button onclick="report('first', 'sent')">Send</button>`), harness.Args{"text": "Send"}
	first.Goto(theirs)

	second.MustFail(fault.NotFound, "browser_click", send).Says("no tab is selected")
	second.Goto(site.Page(`<button onclick="report('second', 'sent')">Send</button>`))
	second.MustCall("browser_click", send)
	second.MustCall("browser_close_page", nil).Says(`"activePageId":null`)
	refusal := second.MustFail(fault.NotFound, "browser_click", send)
	second.MustFail(fault.NotFound, "browser_close_page", nil)
	site.Expect("second", "sent")
	site.ExpectNo(first, "first")

	id := tabAt(t, second, theirs)
	refusal.Says(fmt.Sprintf(`browser_select_page {\"pageId\":%d}`, id))
	second.MustCall("browser_select_page", harness.Args{"pageId": id})
	second.MustCall("browser_click", send)
	site.Expect("first", "sent")
}
