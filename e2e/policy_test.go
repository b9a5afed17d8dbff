package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func serveScript(site *harness.Site, path, source string) {
	site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, source)
	})
}

// launchedAndAttached runs a test in both, since one is filtered whole and the other tab by tab.
func launchedAndAttached(t *testing.T, test func(t *testing.T, start func(args ...string) *harness.Skiff)) {
	t.Helper()
	t.Run("launched", func(t *testing.T) {
		test(t, func(args ...string) *harness.Skiff { return harness.Start(t, harness.Options{Args: args}) })
	})
	t.Run("attached", func(t *testing.T) {
		test(t, func(args ...string) *harness.Skiff {
			return harness.Start(t, harness.Options{Args: append(args, "--cdp-port", harness.StartChrome(t, harness.Full).Port)})
		})
	})
}

func TestAnOriginListHoldsOnEveryRoute(t *testing.T) {
	launchedAndAttached(t, func(t *testing.T, start func(...string) *harness.Skiff) {
		site, closed := harness.NewSite(t), harness.NewSite(t)
		s := start("--allow-origins", site.Origin+","+site.OtherOrigin)
		leak := func(route string) string { return closed.Origin + "/report?leak=" + route }
		// Each context tries the closed site, and then says so to the open one.
		attempt := func(route string) string {
			return fmt.Sprintf(`Promise.all([
				fetch(%q, {mode: 'no-cors'}).then(() => 'sent', () => 'failed'),
				new Promise(done => { new WebSocket(%q).onerror = done }),
			]).then(([outcome]) => fetch('/report?%s=' + outcome))`, leak(route), "ws"+leak(route + "-socket")[4:], route)
		}
		serveScript(site, "/worker.js", attempt("worker"))
		serveScript(site, "/service.js", attempt("service"))
		site.PageAt("/inner", "<script>"+attempt("frame")+"</script>")

		s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": leak("goto")}).Says("--allow-origins")
		s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": site.Origin + "/delay?to=" + leak("redirect")})
		page := s.Goto(site.Page(`<h1>Open</h1><a href="` + leak("link") + `">Link</a><a href="` + leak("popup") + `" target="_blank">Popup</a>
			<button onclick="window.open('` + leak("open") + `')">Window</button>
			<img src="` + leak("image") + `"><img src="/delay?to=` + leak("moved-image") + `"><iframe src="` + leak("iframe") + `"></iframe>
			<iframe src="` + site.OtherOrigin + `/inner"></iframe>
			<script>new Worker('/worker.js'); navigator.serviceWorker.register('/service.js'); new WebSocket('/report?socket=opened'); navigator.sendBeacon('` + leak("beacon") + `');` + attempt("page") + `</script>`))
		site.Expect("socket", "opened")
		for _, route := range []string{"page", "frame", "worker", "service"} {
			site.Expect(route, "failed")
		}
		for _, route := range []string{"page", "frame", "worker", "image"} {
			if request := endedRequest(t, s, leak(route)); !strings.Contains(request.ErrorText, "BLOCKED_BY_CLIENT") {
				t.Errorf("the log has %+v", request)
			}
		}
		s.Click(page.Find("Popup", "link"))
		s.Click(page.Find("Window", "button"))
		s.MustFail(fault.Permission, "browser_click", page.Find("Link", "link").Args())
		s.MustCall("browser_back", nil).Says(`heading "Open"`)
		s.Goto(site.Page(`<script>report('after', 'yes')</script>`))
		site.Expect("after", "yes")
		closed.ExpectNoneSoFar("leak")
	})
}

func TestABlockedOriginBeatsAnAllowedOne(t *testing.T) {
	site := harness.NewSite(t)
	s := harness.Start(t, harness.Options{Env: []string{"SKIFF_ALLOW_ORIGINS=*", "SKIFF_BLOCK_ORIGINS=localhost"}})
	s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": site.OtherOrigin}).Says("--block-origins")
	s.Goto(site.Page(`<script>
		new WebSocket('ws' + otherOrigin.slice(4) + '/report?leak=socket').onerror = () => report('blocked', 'yes');
		new WebSocket('/report?socket=opened');
		report('online', navigator.onLine)</script>`))
	site.Expect("socket", "opened")
	site.Expect("online", "true")
	site.Expect("blocked", "yes")
	site.ExpectNoneSoFar("leak")
}

func TestOnlyReadableFilesOpen(t *testing.T) {
	launchedAndAttached(t, func(t *testing.T, start func(...string) *harness.Skiff) {
		s, site := start(), harness.NewSite(t)
		outside := s.WriteFile("private.txt", "hush")
		input := filepath.Dir(s.WriteFile("input/.env", "hush"))
		if err := os.Symlink(outside, filepath.Join(input, "link.txt")); err != nil {
			t.Fatal(err)
		}
		s.WriteFile("private.js", `document.write('hush')`)
		s.WriteFile("input/part.html", "<p>A readable frame</p>")
		page := "file://" + s.WriteFile("input/a page.html", `<h1>Mine</h1><a href="../private.txt">Out</a><script src="../private.js"></script>
			<iframe src="part.html"></iframe><iframe src="link.txt"></iframe><iframe src=".env"></iframe><iframe src="./"></iframe>`)

		s.MustCall("browser_goto", harness.Args{"url": page, "waitUntil": "load"}).Says("Mine", "A readable frame").Omits("hush", "part.html")
		s.MustFail(fault.Permission, "browser_click", s.Find("Out", "link").Args()).Omits("hush")
		for _, path := range []string{outside, input + "/link.txt", input + "/.env", input + "/%2e%2e/private.txt", s.Home + "/config.json"} {
			s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": "file://" + path})
		}
		s.MustFail(fault.InvalidArgument, "browser_goto", harness.Args{"url": "file://" + input}).Says("folder")
		s.MustFail(fault.NotFound, "browser_goto", harness.Args{"url": "file://" + input + "/missing.html"})
		s.Call("browser_goto", harness.Args{"url": site.Origin + "/delay?to=file://" + outside}).Says(`"ok":false`).Omits("hush")
		s.Call("browser_goto", harness.Args{"url": "file://" + s.WriteFile("input/moved.html", `<script>location = '../private.txt'</script>`)}).Omits("hush")
		s.Call("browser_take_snapshot", nil).Omits("hush")
	})
}

func TestPagesCannotReachTheDebuggingPort(t *testing.T) {
	chrome, site := harness.StartChrome(t, harness.Shell), harness.NewSite(t)
	s := harness.Start(t, harness.Options{})
	s.MustCall("browser_connect_cdp", harness.Args{"endpoint": chrome.Endpoint})
	for _, host := range []string{"127.0.0.1", "localhost", "127.1", "0x7f000001"} {
		address := "http://" + host + ":" + chrome.Port + "/json/list"
		s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": address})
		s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": site.Origin + "/delay?to=" + address})
	}
	fetcher := func(key string) string {
		return site.Page(`<script>fetch('` + chrome.Endpoint + `/json/list', {mode: 'no-cors'}).then(() => 'sent', () => 'failed').then(o => report('` + key + `', o))</script>`)
	}
	s.Goto(fetcher("attached"))
	site.Expect("attached", "failed")
	s.MustCall("browser_launch", nil)
	s.Goto(fetcher("launched"))
	site.Expect("launched", "failed")
}

func TestTheUsersForbiddenTabIsNeitherReadNorFiltered(t *testing.T) {
	theirs, ours := harness.NewSite(t), harness.NewSite(t)
	chrome := harness.StartChrome(t, harness.Full, theirs.Page(`<p>hush</p><script>
		setInterval(() => fetch('/next').then(r => r.text()).then(text => report('saw', text)), 50)</script>`))
	theirs.Expect("saw", "404 page not found\n")
	s := harness.Start(t, harness.Options{Args: []string{"--cdp-port", chrome.Port, "--block-origins", theirs.Origin}})

	s.MustFail(fault.NotFound, "browser_take_snapshot", nil).Omits("hush")
	s.MustFail(fault.Permission, "browser_take_snapshot", harness.Args{"pageId": 1}).Omits("hush")
	s.MustFail(fault.Permission, "browser_select_page", harness.Args{"pageId": 1}).Omits("hush")
	s.Goto(ours.Page(`<h1>Ours</h1>`)).Says("Ours")
	theirs.Handle("/next", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "more") })
	theirs.Expect("saw", "more")
}

func TestCredentialsInHeadersAreMasked(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	site.Handle("/account", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Auth-Token", "hush-answer") })
	s.Goto(site.Page(`<script>fetch('/account', {headers: {authorization: 'Bearer hush-question'}}).then(r => r.text())</script>`))
	id := endedRequest(t, s, "/account").ID
	s.MustCall("browser_get_network_request", harness.Args{"requestId": id}).Says("[masked]").Omits("hush")
	s.MustCall("browser_get_network_request", harness.Args{"requestId": id, "showSecrets": true}).Says("hush-question", "hush-answer")
}

func TestReadOnlyRefusesEveryWrite(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Args: []string{"--read-only"}}), harness.NewSite(t)
	button := s.Goto(site.Page(`<button onclick="report('hit', 'yes')">Go</button>`)).Find("Go", "button")
	s.MustFail(fault.Permission, "browser_click", button.Args())
	s.MustFail(fault.Permission, "browser_screenshot", harness.Args{"path": "output/a.png"})
	s.MustFail(fault.Permission, "browser_get_network_request", harness.Args{"requestId": "net-1", "saveBodyPath": "output/a.html"})
	s.MustCall("browser_screenshot", nil)
	site.ExpectNo(s, "hit")
	if _, err := os.Stat(filepath.Join(s.Workspace, "output")); err == nil {
		t.Error("something was written")
	}
}
