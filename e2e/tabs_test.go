package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTabsOpenSwitchAndClose(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Browser: harness.Full}), harness.NewSite(t)
	if tabs := s.Tabs(); len(tabs) != 0 {
		t.Fatalf("before any browser, tabs = %v", tabs)
	}
	s.MustFail(fault.NotFound, "browser_close_page", nil)

	s.Goto(site.Page(`<title>First</title><h1>One</h1>`))
	if opened := s.MustCall("browser_new_page", nil); opened.PageID != 2 || opened.Has("popups") {
		t.Fatalf("new_page = %s", opened)
	}
	s.Goto(site.Page(`<title>Second</title><h1>Two</h1>`))
	if tabs := s.Tabs(); len(tabs) != 2 || tabs[0].Title != "First" || tabs[0].Active || !tabs[1].Active {
		t.Fatalf("tabs = %+v", tabs)
	}
	s.MustCall("browser_list_pages", harness.Args{"maxPages": 1}).Says("Second", "Only 1 of 2").Omits("First")
	s.MustCall("browser_select_page", harness.Args{"pageId": 1}).Says(`heading "One"`)
	s.MustFail(fault.NotFound, "browser_select_page", harness.Args{"pageId": 9})

	s.MustCall("browser_close_page", nil).Says(`"closedPageId":1`, `"activePageId":2`)
	s.MustFail(fault.NotFound, "browser_select_page", harness.Args{"pageId": 1}).Says("closed")
	s.MustCall("browser_list_pages", harness.Args{"includeClosed": true}).Says(`"closed":true`, `"totalCount":2`)

	s.MustCall("browser_close_page", nil).Says(`"activePageId":null`)
	s.Goto(site.Page(`<h1>Three</h1>`)).Says(`heading "Three"`).Omits("recovered")
}

func TestPopupsAreLoggedFromTheirFirstRequest(t *testing.T) {
	for name, kind := range map[string]harness.Kind{"shell": harness.Shell, "full": harness.Full} {
		t.Run(name, func(t *testing.T) {
			s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
			site.PageAt("/popup", `<script>console.log('popup began'); fetch('/status?code=201')</script><h1>Popup</h1>`)
			s.Goto(site.Page(fmt.Sprintf(`
				<button onclick="window.open('/popup')">Script</button>
				<button onclick="window.open('%[1]s/popup')">Cross-site</button>
				<a href="%[1]s/popup" target="_blank" rel="noopener">No opener</a>`, site.OtherOrigin)))

			for i, control := range []string{"Script", "Cross-site", "No opener"} {
				clicked := s.Click(s.Find(control, ""))
				popups := harness.Field[[]news.Popup](clicked, "popups")
				if len(popups) != 1 || popups[0].ID != fmt.Sprint("pop-", i+1) || popups[0].Opener != 1 || clicked.PageID != 1 {
					t.Fatalf("%s: %s", control, clicked)
				}
				popup := harness.Args{"pageId": popups[0].PageID}
				harness.Eventually(t, "the popup's own request", func() bool {
					return strings.Contains(s.MustCall("browser_list_network_requests", popup).JSON, `"status":201`)
				})
				if first := listRequests(s, popup)[0]; !strings.HasSuffix(first.URL, "/popup") {
					t.Errorf("%s: the first request is %+v", control, first)
				}
				s.MustCall("browser_list_console_messages", popup).Says("popup began").Omits("popups")
			}
		})
	}
}

func TestADownloadIsNamedOnce(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := s.Goto(site.Page(`<a href="/download?name=receipt.txt&text=paid">Receipt</a>`))
	reply := s.Click(page.Find("Receipt", "link"))
	harness.Eventually(t, "the download", func() bool {
		if !reply.Has("downloads") {
			reply = s.MustCall("browser_list_pages", nil)
		}
		return reply.Has("downloads")
	})
	got := harness.Field[[]news.Download](reply, "downloads")
	if len(got) != 1 || got[0].SuggestedFilename != "receipt.txt" || got[0].PageID != page.PageID {
		t.Errorf("downloads = %+v", got)
	}
	s.MustCall("browser_list_pages", nil).Omits("downloads")
}
