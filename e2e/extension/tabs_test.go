package extension

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTheUserDecidesWhichTabsAreInReach(t *testing.T) {
	t.Parallel()
	e, site := harness.NewExtension(t), harness.NewSite(t)
	mail := site.Page(`<button onclick="report('sent', 'yes')">Send</button>`)
	help := site.Page(`<h1>Help</h1>`)
	work := site.Page(`<a target="_blank" href="` + help + `">Help</a> <a href="/download?name=invoice.txt&text=paid">Invoice</a>`)
	u := newUser(t, e, mail)
	s := e.Skiff(t, "--tools", "all", "--tab-group", "Errands", "--tab-group-color", "Green")

	reach(t, s, work)
	s.Click(s.Find("Help", "link")).Says(`"popups"`, help)
	expectTabs(t, s, work, help)
	u.sees(work, "back Errands green ON")
	u.sees(help, "back Errands green ON")
	s.MustCall("browser_screenshot", nil)
	s.MustCall("browser_expect_event", harness.Args{"eventType": "download", "afterAction": harness.Args{"toolName": "browser_click", "args": harness.Args{"text": "Invoice"}}}).Says("invoice.txt")
	s.MustFail(fault.Unsupported, "browser_save_download", harness.Args{"downloadId": "dl-1", "path": "output/"})
	u.sees(mail, "front")

	other := e.Skiff(t)
	popup := u.openPopup(mail)
	popup.press("Share this tab")
	u.sees(mail, "front ON")
	popup.dismiss()
	expectTabs(t, other, mail)
	expectTabs(t, s, work, help, mail)
	s.MustCall("browser_select_page", harness.Args{"pageId": 3})
	s.Click(s.Find("Send", "button"))
	site.Expect("sent", "yes")
	expectTabs(t, other) // the first to use a tab has it

	popup = u.openPopup(mail)
	popup.press("Stop sharing this tab")
	u.sees(mail, "front")
	expectTabs(t, s, work, help)

	u.do("clickMenu", "disconnect")
	u.sees(work, "back Errands green off")
	harness.Eventually(t, "the connection to end", func() bool { return !s.Call("browser_list_pages", nil).OK })
	s.MustFail(fault.BrowserLost, "browser_goto", harness.Args{"url": work}).Says("not connected", "click the skiff icon", "skiff extension DIR --port "+e.Port)

	popup.press("Connect")
	wall := site.PageAt("/login", `<title>Sign in</title><h1>Sign in</h1><form><input name="user"><input type="password"><button>Sign in</button></form>`)
	reach(t, s, wall)
	expectTabs(t, s, wall)
	s.Call("browser_wait_for_human", harness.Args{"timeoutMs": 1000}) // nobody comes
	u.sees(wall, "front Errands green ON")
}

func TestEitherSideMayRestart(t *testing.T) {
	t.Parallel()
	e, site := harness.NewExtension(t), harness.NewSite(t)
	page := func() string { return site.Page(`<h1>A page</h1>`) }
	u := newUser(t, e, "about:blank")
	host, guest := e.Skiff(t), e.Skiff(t)
	hosts, first := page(), page()
	reach(t, host, hosts)
	reach(t, guest, first)
	expectTabs(t, host, hosts)
	expectTabs(t, guest, first)
	awaitLoss := func() {
		harness.Eventually(t, "the connection to end", func() bool { return !guest.Call("browser_list_pages", nil).OK })
	}

	host.Kill()
	awaitLoss()
	second := page()
	reach(t, guest, second)
	expectTabs(t, guest, first, second)
	u.sees(hosts, "back skiff blue")

	browser := dial(t, u.WebSocket)
	defer browser.close()
	browser.call("", "Target.closeTarget", harness.Args{"targetId": u.target("worker.js").ID})
	awaitLoss()
	browser.call("", "Target.createTarget", harness.Args{"url": page()}) // any event wakes the worker, as its alarm would
	third := page()
	reach(t, guest, third)
	expectTabs(t, guest, first, second, third)
	guest.MustCall("browser_select_page", harness.Args{"pageId": 1}).Says("A page")

	u.Kill()
	awaitLoss()
	newUser(t, e, "about:blank", "--extension-browser", "work")
	reach(t, guest, first)
	expectTabs(t, guest, first)

	newUser(t, e, "about:blank", "--extension-browser", "home")
	reach(t, e.Skiff(t, "--extension-browser", "Home"), second)
	e.Skiff(t).MustFail(fault.Ambiguous, "browser_goto", harness.Args{"url": third}).Says("work, home", "--extension-browser")
}

func TestOnlyTheCookiesOfTheAgentsSitesAreInReach(t *testing.T) {
	t.Parallel()
	e, site := harness.NewExtension(t), harness.NewSite(t)
	bank := site.Handle("/bank", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "bank", Value: "private"})
	})
	shop := site.Handle("/shop", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "basket", Value: "kettle", Path: "/checkout", HttpOnly: true})
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(`<script>localStorage.size = 'large'</script>`))
	})
	bank = strings.Replace(bank, site.Origin, site.OtherOrigin, 1)
	u := newUser(t, e, bank)
	s := e.Skiff(t)
	reach(t, s, shop)
	u.sees(bank, "front")

	s.MustCall("browser_set_cookies", harness.Args{"cookies": []harness.Args{{"name": "theme", "value": "dark", "url": site.Origin}}})
	s.MustCall("browser_get_cookies", nil).Says("kettle", "dark").Omits("private")
	s.MustCall("browser_export_storage_state", harness.Args{"path": "output/state.json"})
	if state := string(s.ReadFile("output/state.json")); !strings.Contains(state, "large") || strings.Contains(state, "private") {
		t.Errorf("the exported state is %s", state)
	}
	s.MustCall("browser_clear_cookies", nil)
	s.MustCall("browser_get_cookies", nil).Omits("kettle", "dark")
	s.MustFail(fault.Permission, "browser_goto", harness.Args{"url": "http://127.0.0.1:" + e.Port + "/"})

	s.Goto(site.OtherOrigin + "/status?code=200")
	s.MustCall("browser_get_cookies", nil).Says("private") // it outlived the clearing
}
