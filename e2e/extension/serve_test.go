package extension

import (
	"net/http"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestHTTPCallersReachOnlyTheirOwnTabsAndSharedOnes(t *testing.T) {
	t.Parallel()
	e, site := harness.NewExtension(t), harness.NewSite(t)
	mail := site.Page(`<title>Mail &lt;b></title><button onclick="report('sent', 'yes')">Send</button>`)
	alders, birches := site.Page(`<title>Alder</title><h1>Alder</h1>`), site.Page(`<title>Birch</title><h1>Birch</h1>`)
	server := harness.Serve(t, e.Options("--extension", "--http-max-tabs=1"))
	u := newUser(t, e, mail)
	alder, birch := server.Connect(t, "2025-11-25"), server.Connect(t, "2025-11-25")

	response, err := http.Post(server.URL, "application/json", strings.NewReader("{}"))
	must(t, err)
	must(t, response.Body.Close())
	if response.StatusCode != http.StatusUnauthorized {
		t.Errorf("a caller without the token got status %d", response.StatusCode)
	}
	reach(t, alder, alders)
	reach(t, birch, birches)
	expectTabs(t, alder, alders)
	expectTabs(t, birch, birches)
	alder.MustFail(fault.Permission, "browser_new_page", nil).Says("limit of 1")
	alder.MustFail(fault.Permission, "browser_connect_cdp", harness.Args{"endpoint": u.Endpoint})

	popup := u.openPopup(mail)
	popup.reads("2 agents")
	popup.press("Share this tab") // past the limit, which must not close it
	popup.reads("Mail <b>")
	popup.dismiss()
	expectTabs(t, birch, birches, mail)
	expectTabs(t, alder, alders, mail)
	alder.MustCall("browser_select_page", harness.Args{"pageId": 2})
	alder.Click(alder.Find("Send", "button"))
	site.Expect("sent", "yes")
	popup = u.openPopup(mail)
	popup.reads("In use")
	expectTabs(t, birch, birches)

	alder.MustCall("browser_close", nil)
	expectTabs(t, birch, birches, mail)
	popup.reads("One agent")
	popup.press("Stop sharing Birch")
	expectTabs(t, birch, mail)

	popup.press("Disconnect all agents")
	popup.reads("Disconnected")
	popup.reads("None.")
	harness.Eventually(t, "the connection to end", func() bool { return !birch.Call("browser_list_pages", nil).OK })
	u.sees(mail, "front off")

	popup.press("Connect")
	popup.reads("No agent is using")
	birch.MustCall("browser_launch", harness.Args{"url": birches + "?again"}).Says("owner's browser")
	expectTabs(t, birch, birches+"?again")
	expectTabs(t, alder)

	must(t, server.Stop())
	popup.reads("Waiting for skiff")
}

func TestAPublicConnectorRefusesTheExtension(t *testing.T) {
	t.Parallel()
	options := harness.NewExtension(t).Options("serve", "--extension", "--public-url=https://skiff.example.org")
	if said, err := harness.Command(t, options).CombinedOutput(); err == nil || !strings.Contains(string(said), "--extension does not go with") {
		t.Errorf("skiff serve ended with %v: %s", err, said)
	}
}
