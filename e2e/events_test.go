package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// inBothBuilds runs a test against the headless shell and against a whole browser.
func inBothBuilds(t *testing.T, test func(*testing.T, harness.Kind)) {
	t.Helper()
	t.Run("shell", func(t *testing.T) { test(t, harness.Shell) })
	t.Run("full", func(t *testing.T) { test(t, harness.Full) })
}

func clickOn(text string) harness.Args {
	return harness.Args{"toolName": "browser.click", "args": harness.Args{"text": text}}
}

func TestDownloadsQueueAndAreSaved(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, kind harness.Kind) {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		s.MustFail(fault.NotFound, "browser_wait_for_download", nil)
		site.Handle("/broken", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=half.bin")
			w.Header().Set("Content-Length", "100000")
			_, _ = w.Write(make([]byte, 5000))
		})
		s.Goto(site.Page(`<a href="/download?name=a.txt&text=one">First</a> <a href="/broken">Broken</a>
			<a href="/download?name=a.txt&text=two" target="_blank">Second</a>`))

		s.Click(s.Find("First", "link"))
		s.MustCall("browser_wait_for_download", harness.Args{"peek": true}).Says("dl-1", `"consumed":false`)
		s.MustFail(fault.Timeout, "browser_wait_for_download", harness.Args{"pageId": 7, "timeoutMs": 1})
		s.MustCall("browser_wait_for_download", harness.Args{"pageId": 1}).
			Says("download-ready", "dl-1", `"suggestedFilename":"a.txt"`, `"mimeType":null`, "payloadUrl", "createdAt", `"consumed":true`)
		s.MustCall("browser_expect_event", harness.Args{"eventType": "download", "pattern": "TEXT=two", "afterAction": clickOn("Second")}).Says("dl-2", "a.txt")
		s.MustFail(fault.Timeout, "browser_wait_for_download", harness.Args{"timeoutMs": 1})

		s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-1", "path": "output/new/"}).Says(`"saved"`)
		s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-2", "path": "output/new"}).Says("a (2).txt")
		s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-2", "filePath": "output/named.txt"})
		for name, want := range map[string]string{"new/a.txt": "one", "new/a (2).txt": "two", "named.txt": "two"} {
			if got := string(s.ReadFile("output/" + name)); got != want {
				t.Errorf("%s holds %q", name, got)
			}
		}
		s.MustFail(fault.Permission, "browser_save_download", harness.Args{"downloadId": "dl-1", "path": "input/a.txt"})
		s.MustFail(fault.NotFound, "browser_save_download", harness.Args{"downloadId": "dl-9", "path": "output/"})
		s.MustCall("browser_expect_event", harness.Args{"eventType": "download", "afterAction": clickOn("Broken")})
		s.MustFail(fault.Navigation, "browser_save_download", harness.Args{"downloadId": "dl-3", "path": "output/named.txt"})
	})
}

func TestTheUsersDownloadsStayTheirs(t *testing.T) {
	site, profile, folder := harness.NewSite(t), t.TempDir(), t.TempDir()
	preferences, _ := json.Marshal(harness.Args{"download": harness.Args{"default_directory": folder}})
	if err := os.Mkdir(filepath.Join(profile, "Default"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(profile, "Default", "Preferences"), preferences, 0o600); err != nil {
		t.Fatal(err)
	}
	attached := make(chan struct{})
	site.Handle("/theirs", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-attached:
			http.Redirect(w, r, "/download?name=theirs.txt&text=private", http.StatusFound)
		case <-r.Context().Done():
		}
	})
	chrome := harness.StartChromeIn(t, harness.Full, profile, site.Page(`<script>location = '/theirs'</script>`))
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CDP_PORT=" + chrome.Port}})
	s.Goto(site.Page(`<a href="/download?name=ours.txt&text=paid">Receipt</a>`))
	close(attached)
	harness.Eventually(t, "the user's download", func() bool {
		text, _ := os.ReadFile(filepath.Join(folder, "theirs.txt"))
		return string(text) == "private"
	})

	s.Click(s.Find("Receipt", "link")).Omits("theirs.txt")
	s.MustCall("browser_wait_for_download", nil).Says("dl-1", "ours.txt")
	s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-1", "path": "output"})
	if got := string(s.ReadFile("output/ours.txt")); got != "paid" {
		t.Errorf("the saved file holds %q", got)
	}
}

func TestAPopupIsInTheReplyOfItsAction(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, kind harness.Kind) {
		s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
		landing := site.PageAt("/landing", `<h1>Landed</h1>`)
		s.Goto(site.Page(`<button onclick="window.open('/delay?ms=50&to=/landing')">Redirected</button> <a href="/landing">Plain</a>`))
		for _, click := range []harness.Args{{"text": "Redirected"}, {"text": "Plain", "button": "middle"}} {
			reply := s.MustCall("browser_click", click)
			if popups := harness.Field[[]news.Popup](reply, "popups"); len(popups) != 1 || popups[0].URL != landing {
				t.Errorf("%v: %s", click, reply)
			}
		}
		s.MustCall("browser_wait_for_popup", harness.Args{"peek": true}).Says("pop-1", `"consumed":false`, `"selected":false`)
		s.MustFail(fault.Timeout, "browser_wait_for_popup", harness.Args{"openerPageId": 2, "timeoutMs": 1})
		s.MustCall("browser_wait_for_popup", harness.Args{"openerPageId": 1}).
			Says("popup-ready", "pop-1", `"openerPageId":1`, `"payloadPageId":2`, `"payloadUrl":"`+landing, "createdAt")
		s.MustCall("browser_wait_for_popup", harness.Args{"select": true}).Says("pop-2", `"pageId":3`, `"selected":true`, `heading "Landed"`)

		s.MustCall("browser_select_page", harness.Args{"pageId": 1})
		s.MustCall("browser_expect_event", harness.Args{"eventType": "popup", "pattern": "/landing$", "regex": true, "selectPopup": true, "afterAction": clickOn("Redirected")}).
			Says("pop-3", `"pageId":4`, `"selected":true`, "Landed").Omits(`"popups"`)
		s.MustFail(fault.Timeout, "browser_wait_for_popup", harness.Args{"timeoutMs": 1})
	})
}

func TestExpectEventMatchesWhatItsActionCaused(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	page := site.Page(`
		<button onclick="fetch('/status?code=200'); fetch('/status?code=404', {method: 'POST'}); this.after('Sent')">Send</button>
		<button onclick="report('sure', confirm('Really delete?'))">Delete</button>
		<button onclick="history.pushState(0, '', '/step-2')">Next</button>`)
	expect := func(event string, args harness.Args) *harness.Reply {
		t.Helper()
		args["eventType"] = event
		return s.MustCall("browser_expect_event", args).Says("event-matched", `"eventType":"`+event)
	}
	expect("navigation", harness.Args{"afterAction": harness.Args{"toolName": "browser_goto", "args": harness.Args{"url": page}}}).
		Says(`"responseStatus":200`, `button "Send"`, `"executed":true`, `"frameId":"main"`)
	expect("response", harness.Args{"status": 404, "afterAction": clickOn("Send")}).
		Says(`"statusCode":404`, `"payloadOk":false`, `"method":"POST"`, "payloadRequestId", "Sent")
	expect("response", harness.Args{"pattern": `code=(?!404)\d+`, "regex": true, "afterAction": harness.Args{"toolName": "browser.press"}}).
		Says(`"statusCode":200`, `"payloadOk":true`)
	expect("request", harness.Args{"method": "post", "afterAction": clickOn("Send")}).Says(`"resourceType":"fetch"`, "code=404").Omits("statusCode")
	expect("navigation", harness.Args{"pattern": "STEP-2", "afterAction": clickOn("Next")}).Says(`"responseStatus":null`)
	expect("dialog", harness.Args{"pattern": "delete", "afterAction": clickOn("Delete")}).Says("dialogId", "Really delete?")
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"})
	site.Expect("sure", "true")

	fail := func(code fault.Code, args harness.Args) *harness.Reply {
		t.Helper()
		args["eventType"] = "request"
		return s.MustFail(code, "browser_expect_event", args)
	}
	fail(fault.Permission, harness.Args{"afterAction": harness.Args{"toolName": "browser.close"}})
	fail(fault.InvalidArgument, harness.Args{"pattern": "(", "regex": true})
	fail(fault.InvalidArgument, harness.Args{"pattern": `^(.+)+(.+)+!$`, "regex": true, "afterAction": clickOn("Send")}).Says("too long")
	fail(fault.StaleRef, harness.Args{"pattern": "never", "afterAction": harness.Args{"toolName": "browser_click", "args": harness.Args{"uid": "ax-999999"}}})
	fail(fault.Timeout, harness.Args{"pattern": "never", "timeoutMs": 1, "afterAction": harness.Args{"toolName": "browser_goto", "args": harness.Args{"url": site.Origin + "/hang"}}}).
		Says("had not finished")
	s.Snapshot().Says("Send")
}

func TestExpectEventDoesNotQueueBehindTheTab(t *testing.T) {
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.Goto(site.Page(`<script>setInterval(() => fetch('/tick'), 50)</script>
		<button onclick="report('holding', 'yes'); location = '/hang'">Leave</button>`))
	go func() { _, _ = s.Try(t.Context(), "browser_click", harness.Args{"text": "Leave", "timeoutMs": 120000}) }() // ends with the test
	site.Expect("holding", "yes")
	s.MustCall("browser_expect_event", harness.Args{"eventType": "request", "pattern": "/tick"}).Says(`"afterAction":{"executed":false}`)
}
