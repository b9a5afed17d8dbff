package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAttachingLeavesTheUsersTabsAlone(t *testing.T) {
	site := harness.NewSite(t)
	theirs := site.Page(`<h1>Their draft</h1><script>report('theirs', 'open')</script>`)
	chrome := harness.StartChrome(t, harness.Full, theirs)
	site.Expect("theirs", "open")
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CDP_PORT=" + chrome.Port}})

	s.MustFail(fault.NotFound, "browser_take_snapshot", nil).Says(theirs, "browser_select_page")
	s.MustCall("browser_take_snapshot", harness.Args{"pageId": 1}).Says("Their draft")
	s.MustFail(fault.NotFound, "browser_close_page", nil)
	ours := site.Page(`<a href="/status?code=200" target="_blank">More</a>`)
	if opened := s.Goto(ours); opened.PageID != 2 || opened.Has("popups") {
		t.Fatalf("goto did not open a tab of its own: %s", opened)
	}
	s.Click(s.Find("More", "link")).Says("pop-1")

	// A tab that the user opens meanwhile runs, and is no popup.
	later := site.Page(`<script>report('later', 'running')</script>`)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPut, chrome.Endpoint+"/json/new?"+later, http.NoBody)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	site.Expect("later", "running")
	s.MustCall("browser_list_pages", nil).Says(later).Omits("popups")

	s.MustCall("browser_close", harness.Args{"terminateChrome": true}).Says("left running")
	s.MustCall("browser_list_pages", nil).Says(theirs)
	s.Stop()
	if left := chrome.Tabs(); !slices.Contains(left, theirs) || !slices.Contains(left, later) {
		t.Errorf("after leaving, the tabs are %v", left)
	}
}

func TestASelectedTabOfTheUsersMayBeNavigated(t *testing.T) {
	chrome, site := harness.StartChrome(t, harness.Shell), harness.NewSite(t)
	s := harness.Start(t, harness.Options{})
	s.MustCall("browser_connect_cdp", harness.Args{"endpoint": chrome.WebSocket}).Says(`"pages":1`)
	s.MustCall("browser_select_page", harness.Args{"pageId": 1})
	page := site.Page(`<h1>Here</h1>`)
	s.Goto(page)
	if tabs := chrome.Tabs(); !slices.Equal(tabs, []string{page}) {
		t.Errorf("tabs = %v", tabs)
	}

	chrome.Kill()
	harness.Eventually(t, "the loss to be noticed", func() bool { return s.Call("browser_get_capture_profile", nil).PageID == 0 })
	s.MustFail(fault.BrowserLost, "browser_take_snapshot", nil).Says(page)
	s.MustFail(fault.BrowserLost, "browser_goto", harness.Args{"url": page}).Says("cannot attach")
}

func TestAUsersTabBehindADialogFailsInTime(t *testing.T) {
	site := harness.NewSite(t)
	chrome := harness.StartChrome(t, harness.Full, site.Page(
		`<script>const x = new XMLHttpRequest(); x.open('GET', '/report?asking=yes', false); x.send(); alert('Sure?')</script>`))
	site.Expect("asking", "yes")
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CDP_ENDPOINT=" + chrome.Endpoint}})
	s.MustFail(fault.DialogOpen, "browser_select_page", harness.Args{"pageId": 1})
	s.Goto(site.Page(`<h1>Beside it</h1>`)).Says("Beside it")
}

// The switch in chrome://inspect cannot be set from a test, so a proxy that
// hides /json stands in for it, in front of a real browser.
func TestAttachingByTheActivePortFile(t *testing.T) {
	chrome, site := harness.StartChrome(t, harness.Shell), harness.NewSite(t)
	mux := http.NewServeMux()
	mux.Handle("/devtools/", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + chrome.Port}))
	proxy := httptest.NewServer(mux)
	defer proxy.Close()
	profile := t.TempDir()
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CDP_ENDPOINT=" + proxy.URL, "MCP_USER_DATA_DIR=" + profile}})
	s.MustFail(fault.BrowserLost, "browser_connect_cdp", nil).Says("DevToolsActivePort")

	_, path, _ := strings.Cut(chrome.WebSocket, chrome.Port)
	content := strings.TrimPrefix(proxy.URL, "http://127.0.0.1:") + "\r\n" + path
	if err := os.WriteFile(filepath.Join(profile, "DevToolsActivePort"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	page := site.Page(`<h1>Found</h1>`)
	s.Goto(page)
	if tabs := chrome.Tabs(); !slices.Contains(tabs, page) {
		t.Errorf("tabs = %v", tabs)
	}
}

func TestABadEndpointCostsNothing(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(`<h1>Still here</h1>`))
	dead := httptest.NewServer(http.NotFoundHandler())
	dead.Close()
	site.Handle("/json/version", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) })

	s.MustFail(fault.BrowserLost, "browser_connect_cdp", harness.Args{"endpoint": dead.URL + "?token=hush"}).Omits("hush")
	s.MustFail(fault.BrowserLost, "browser_connect_cdp", harness.Args{"endpoint": site.Origin}).Says("not a browser")
	s.MustFail(fault.InvalidArgument, "browser_connect_cdp", harness.Args{"endpoint": "ftp://" + dead.Listener.Addr().String()})
	s.Snapshot().Says("Still here")
}
