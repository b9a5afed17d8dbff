package e2e

import (
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/security"
)

func TestCookiesAreSetListedAndCleared(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	set := func(cookies ...harness.Args) harness.Args { return harness.Args{"cookies": cookies} }
	s.MustCall("browser_set_cookies", set(
		harness.Args{"name": "seen", "value": "yes", "url": site.Origin},
		harness.Args{"name": "hidden", "value": "", "url": site.Origin, "httpOnly": true, "sameSite": "Strict"},
		harness.Args{"name": "far", "value": "1", "domain": ".example.test", "path": "/shop", "secure": true, "expires": 253402300799},
	)).Says("cookies-set", `"count":3`)
	s.Goto(site.Page(`<script>report('cookie', document.cookie)</script>`))
	site.Expect("cookie", "seen=yes")

	s.MustCall("browser_get_cookies", nil).Says(`"count":3`, `"expires":-1,"httpOnly":true,"secure":false,"sameSite":"Strict"`)
	s.MustCall("browser_get_cookies", harness.Args{"urls": "https://www.example.test/shop/cart"}).Says(`"count":1`, "far").Omits(`"expires":-1`)
	s.MustFail(fault.InvalidArgument, "browser_set_cookies", set(harness.Args{"name": "a", "value": "b"})).Says("cookies[0]")
	s.MustFail(fault.InvalidArgument, "browser_set_cookies", set(harness.Args{"name": "lost", "value": "b", "domain": "example.test", "path": "/", "sameSite": "None"}))
	s.MustCall("browser_clear_cookies", harness.Args{"urls": []string{"http://example.test"}}).Says("cookies-cleared", `"before":3,"after":2`)
	s.MustCall("browser_clear_cookies", nil).Says(`"before":2,"after":0`)
	s.MustCall("browser_get_cookies", nil).Says(`"cookies":[]`)
}

func TestASessionComesBackInANewProcess(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, kind harness.Kind) {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		var rootLoads atomic.Int32
		site.Handle("/{$}", func(http.ResponseWriter, *http.Request) { rootLoads.Add(1) })
		s.MustFail(fault.NotFound, "browser_export_storage_state", harness.Args{"path": "output/s.json"})
		site.PageAt("/in", `<script>document.cookie = 'sid=7'; localStorage.token = location.hostname + '"\ud800'</script>`)
		s.Goto(site.Origin + "/in")
		s.Goto(site.OtherOrigin + "/in")
		s.Goto("about:blank")
		s.MustCall("browser_export_storage_state", harness.Args{"includeData": true}).Says(`"path":null`, `"storageState":{"cookies":[{"name":"sid"`)
		saved := s.MustCall("browser_export_storage_state", harness.Args{"filePath": "output/s.json"}).
			Says("storage-exported", `"cookies":2,"origins":2`).Omits("storageState", "popups", "warnings")
		if info, err := os.Stat(harness.Field[string](saved, "path")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("the file is %v (%v)", info, err)
		}
		s.MustCall("browser_list_pages", nil).Says(`"totalCount":1`)
		asNotepadSaves, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(s.ReadFile("output/s.json")), "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		s.Stop()

		s = harness.Start(t, harness.Options{Browser: kind})
		s.MustCall("browser_import_storage_state", harness.Args{"path": s.WriteFile("input/s.json", asNotepadSaves)}).
			Says("storage-imported", `"mode":"new-context"`, `"pages":1,"activePageId":1,"closedPrevious":true,"warning":null`).Omits("warnings", "popups")
		s.MustCall("browser_export_storage_state", nil).Says(`"cookies":2,"origins":2`, "Nothing was saved")
		site.PageAt("/who", `<script>report(location.origin, [document.cookie, localStorage.token === location.hostname + '"\ud800'])</script>
			<a href="/download?name=a.txt&text=mine">Get</a>`)
		for _, origin := range []string{site.Origin, site.OtherOrigin} {
			s.Goto(origin + "/who")
			site.Expect(origin, "sid=7,true")
		}
		s.MustCall("browser_expect_event", harness.Args{"eventType": "download", "afterAction": clickOn("Get")})
		s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-1", "path": "output/"})
		if rootLoads.Load() != 0 {
			t.Errorf("saving or loading asked the site %d times", rootLoads.Load())
		}
	})
}

func TestImportKeepsSettingsAndABadFileChangesNothing(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.MustCall("browser_set_capture_profile", harness.Args{"profile": "full"})
	s.MustCall("browser_launch", harness.Args{"headless": true, "stealth": true, "userAgent": "Fictional/1", "userDataDir": "kept", "viewport": harness.Args{"width": 700, "height": 500}})
	s.Goto(site.Page(`<h1>Draft</h1>`))
	for text, cause := range map[string]string{
		`{"cookies":[`: "line 1",
		`{"cookies":[{"name":"__Host-a","value":"b","domain":".example.test","path":"/"}]}`:                                         "invalid",
		`{"origins":[{"origin":"` + site.Origin + `","localStorage":[{"name":"a","value":"` + strings.Repeat("x", 6<<20) + `"}]}]}`: "larger than the browser allows",
		strings.Repeat(" ", 33<<20): "limit",
	} {
		s.MustFail(fault.InvalidArgument, "browser_import_storage_state", harness.Args{"path": s.WriteFile("input/bad.json", text)}).Says(cause)
	}
	s.MustFail(fault.NotFound, "browser_import_storage_state", harness.Args{"path": "input/none.json"})
	s.Snapshot().Says("Draft")

	playwrights, err := os.ReadFile(harness.Path(t, "browser/storage/testdata/playwright.json"))
	if err != nil {
		t.Fatal(err)
	}
	s.MustCall("browser_import_storage_state", harness.Args{"filePath": s.WriteFile("input/s.json", string(playwrights)), "closePreviousContext": true}).
		Says(`"closedPrevious":false`, "stays open").Omits("did not keep")
	s.MustCall("browser_export_storage_state", harness.Args{"includeData": true}).Says("fictional-token", "partitionKey", "山田")
	s.Goto(site.Page(`<script>report('as', [navigator.userAgent, innerWidth, innerHeight, !!navigator.webdriver])</script>`))
	site.Expect("as", "Fictional/1,700,500,false")
	s.MustCall("browser_get_capture_profile", nil).Says(`"profile":"full"`)
}

func TestInTheUsersBrowserOnlyChosenSitesAreInReach(t *testing.T) {
	site := harness.NewSite(t)
	site.PageAt("/in", `<script>document.cookie = 'at=' + location.hostname; localStorage.at = location.hostname; report(location.origin, 'in')</script>`)
	chrome := harness.StartChrome(t, harness.Full, site.OtherOrigin+"/in")
	site.Expect(site.OtherOrigin, "in")
	attach := []string{"MCP_CDP_PORT=" + chrome.Port}
	s := harness.Start(t, harness.Options{Env: attach})
	s.MustCall("browser_take_snapshot", harness.Args{"pageId": s.Tabs()[0].PageID}) // reading the user's tab does not choose it
	s.MustCall("browser_get_cookies", nil).Says(`"count":0`, "user's browser")
	s.Goto(site.Origin + "/in")
	s.MustCall("browser_export_storage_state", nil).Says(`"cookies":1,"origins":1`)
	s.MustFail(fault.Permission, "browser_get_cookies", harness.Args{"urls": site.OtherOrigin})
	s.MustFail(fault.Permission, "browser_clear_cookies", harness.Args{"urls": site.OtherOrigin})
	s.MustFail(fault.Permission, "browser_set_cookies", harness.Args{"cookies": harness.Args{"name": "at", "value": "x", "url": site.OtherOrigin}})
	s.MustCall("browser_clear_cookies", nil).Says(`"before":1,"after":0`)

	trusted := harness.Start(t, harness.Options{Env: attach, Args: []string{"--allow-all-cookies"}})
	trusted.MustCall("browser_export_storage_state", nil).Says(`"cookies":1,"origins":2`).Omits("user's browser")
	trusted.Stop()
	s.MustCall("browser_select_page", harness.Args{"pageId": 1})
	s.MustCall("browser_get_cookies", harness.Args{"urls": site.OtherOrigin}).Says(`"count":1`)

	// Each import ends the one before, and leaving ends the last.
	empty := s.WriteFile("input/empty.json", `{"cookies":[],"origins":[]}`)
	for _, closed := range []string{"false", "true", "true"} {
		s.MustCall("browser_import_storage_state", harness.Args{"path": empty}).Says(`"closedPrevious":` + closed)
	}
	harness.Eventually(t, "two tabs and the imported one", func() bool { return len(chrome.Tabs()) == 3 })
	s.Stop()
	harness.Eventually(t, "the user's two tabs alone", func() bool { return len(chrome.Tabs()) == 2 })
}

func TestIsolatedClientsShareOnlyTheBrowser(t *testing.T) {
	ctx, site := t.Context(), harness.NewSite(t)
	policy, err := security.New(security.Config{Workspace: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	host := browser.NewClient(browser.Config{Policy: policy, Launch: launch.Config{Options: launch.Options{Headless: true, Executable: harness.Browser(t, harness.Shell)}}})
	defer host.Close()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := func(c *browser.Client, html string) {
		t.Helper()
		tab, err := c.TabToNavigate(ctx, 0)
		check(err)
		_, err = action.Navigate(ctx, tab.Reader, site.Page(html), action.NavigateOptions{})
		check(err)
	}
	busy, err := host.Isolated(ctx)
	check(err)
	defer busy.Close()
	idle, err := host.Isolated(ctx)
	check(err)
	defer idle.Close()

	open(busy, `<script>document.cookie = 'who=busy'; window.open('/status?code=200'); onload = () => { location = '/download?name=a.txt&text=a' }</script>`)
	_, err = busy.News().WaitForPopup(ctx, news.Wanted{})
	check(err)
	_, err = busy.News().WaitForDownload(ctx, news.Wanted{})
	check(err)
	for name, c := range map[string]*browser.Client{"host": host, "idle": idle} {
		open(c, `<script>report('`+name+`', 'sees:' + document.cookie)</script>`)
		site.Expect(name, "sees:")
		tabs, err := c.Tabs(ctx)
		if news := c.News().Take(); err != nil || len(tabs) != 1 || len(news.Popups)+len(news.Downloads) > 0 || c.Running() != busy.Running() {
			t.Errorf("%s has tabs %+v and news %+v (%v)", name, tabs, news, err)
		}
	}

	busy.Close()
	open(idle, `<script>report('idle', 'still here')</script>`)
	site.Expect("idle", "still here")
	host.Close()
	open(idle, `<script>report('idle', 'back')</script>`)
	site.Expect("idle", "back")
	if idle.Running() != host.Running() {
		t.Error("after a loss, the isolated client has a browser of its own")
	}
}
