package auth

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// repeatsInput is a page that passes what is typed to everything that skiff reads or logs.
const repeatsInput = `<p id=echo></p><script>addEventListener('input', (e) => {
	const {value} = e.composedPath()[0];
	report('typed', value);
	document.title = echo.textContent = 'got ' + value;
	history.replaceState(0, '', '?' + new URLSearchParams({j: value}));
	console.log('trying marit', value);
	fetch('/status?code=200', {method: 'POST', body: JSON.stringify({who: 'marit', j: value})});
	throw new Error('no meter for ' + value);
}, true)</script>`

// everythingTold returns what the tools and files of a skiff with every toolset say of its tab.
func everythingTold(t *testing.T, s *harness.Skiff) string {
	t.Helper()
	var told []string
	hear := func(r *harness.Reply) *harness.Reply {
		told = append(told, r.JSON, r.Text)
		return r
	}
	for _, tool := range []string{"browser_take_snapshot", "browser_snapshot", "browser_list_console_messages", "browser_list_pages"} {
		hear(s.MustCall(tool, nil))
	}
	listed := hear(s.MustCall("browser_list_network_requests", args{"limit": 6}))
	for _, request := range harness.Field[[]struct{ RequestID string }](listed, "requests") {
		hear(s.MustCall("browser_get_network_request", args{"requestId": request.RequestID, "showSecrets": true}))
	}
	hear(s.MustCall("browser_export_har", args{"path": "output/all.har"}))
	hear(s.MustCall("flow_save", args{"name": "all", "overwrite": true}))
	return strings.Join(append(told, string(s.ReadFile("output/all.har")), string(s.ReadFile("flows/all.yaml"))), "\n")
}

func TestWhatIsTypedIntoASecretFieldIsToldNowhere(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Args: []string{"--tools", "all", "--cdp-log"}}), harness.NewSite(t)
	cases := []struct{ field, value, how, kind string }{
		{`<input type=password aria-label=F>`, "Heron-Quay-7741", "browser_fill", "password"},
		{`<input type=password aria-label=F>`, "Gannet+Reef+20", "browser_type", "password"},
		{`<input type=password aria-label=F>`, "sunshine", "browser_fill", "password"},
		{`<input aria-label=F style="-webkit-text-security:disc">`, "Tern-Sound-5520", "browser_fill", "password"},
		{`<input aria-label=F autocomplete=cc-number>`, "4000056655665556", "browser_type", "card"},
		{`<input aria-label=F autocomplete=one-time-code>`, "804417395", "browser_fill", "code"}, // any six digits turn up in the log's times
		{`<input aria-label=F name="settings[apiKey]">`, "hq7Lm2Vx9Tz4Rb8N", "browser_fill", "key"},
		{`<table><tr><td>Pre-shared key:<td><input title=F name=f3></table>`, "kelp-and-cable-88", "browser_fill", "key"},
		{`<textarea aria-label=F placeholder="Private key (never shared)"></textarea>`, "MC4CAQAwBQYDK2Vw", "browser_fill", "key"},
		{`<div><template shadowrootmode=open><input type=password aria-label=F></template></div>`, "Skua-Ledge-3", "browser_fill", "password"},
	}
	for _, c := range cases {
		entered := s.MustCall(c.how, s.Goto(site.Page(c.field+repeatsInput)).Find("F", "textbox").Args(args{"text": c.value}))
		site.Expect("typed", c.value)
		entered.Says("<typed:" + c.kind + ">").Omits(c.value)
		if told := everythingTold(t, s); strings.Contains(told, c.value) || !strings.Contains(told, "trying marit") {
			t.Errorf("%s with %s:\n%s", c.field, c.how, told)
		}
	}
	s.Stop()
	logged, err := os.ReadFile(filepath.Join(s.Home, "logs", "cdp.jsonl"))
	for _, c := range cases {
		if !strings.Contains(string(logged), "no meter for <typed:"+c.kind) || strings.Contains(string(logged), c.value) {
			t.Errorf("the protocol log (%v) holds %s, or lacks the page's error", err, c.value)
		}
	}
}

func TestAnOrdinaryFieldIsNotTakenForASecretOne(t *testing.T) {
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	labels := []string{"Promo code", "ZIP code", "PIN code", "Token name", "Name on credit card", "Password hint", "Secret name", "Keyword", "Passenger"}
	var fields strings.Builder
	for _, label := range labels {
		fmt.Fprintf(&fields, "<p><label>%s <input></label>", label)
	}
	s.Goto(site.Page(fields.String()))
	for i, label := range labels {
		value := fmt.Sprint("Ordinary-", i)
		s.Fill(s.Find(label, "textbox"), value)
		s.Snapshot().Says(fmt.Sprintf("%q value=%q", label, value))
	}
}

func TestAPasswordThatThePageShowsAnywayLeavesItsTextAlone(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	site.PageAt("/admin/", `<h1>Welcome, admin</h1><a href="/admin/users">admin area</a>`)
	s.Goto(site.Page(`<form action=/admin/><input name=who aria-label=Name><input name=pw type=password aria-label=Word><button>Enter</button></form>`))
	s.Fill(s.Find("Name", "textbox"), "admin")
	s.Fill(s.Find("Word", "textbox"), "admin")
	s.Click(s.Find("Enter", "button")).Says("Welcome, admin", "admin area", "/admin/?who=", "pw=<typed:password>")
}

func TestDataKeepsAWordThatIsAlsoASecret(t *testing.T) {
	t.Parallel()
	const prose = "Ask the admin about badminton"
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.WriteFile(".env", "ROUTER=admin")
	secretCommand(t, s, "bind", "ROUTER", site.Origin)
	page := site.Page(`<div class=club><h2>` + prose + `</h2></div>`)
	s.Goto(page).Says("Ask the <secret:ROUTER> about badminton")
	s.MustCall("browser_extract", args{"selector": ".club", "fields": "name=h2", "path": "output/clubs.csv"}).Says(prose)
	s.MustCall("files_read_text", args{"path": "output/clubs.csv"}).Says(prose)
	s.MustCall("web_fetch", args{"url": page}).Says(prose)
	s.WriteFile("input/router.txt", "password: admin")
	s.MustCall("files_read_text", args{"path": "input/router.txt"}).Says("password: <secret:ROUTER>")
}

func TestACheckoutReplaysWithoutItsCardOrCodesInTheFlow(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	page := site.Page(`<form onsubmit="report('paid', [...new FormData(this).values()].join('')); return false">
		<input name=a aria-label=Boat><input name=b aria-label="Card number" oninput="value = value.replace(/(\d{4})(?=\d)/g, '$1 ')">
		<input name=c aria-label=CVC><div oninput="event.target.nextElementSibling?.focus()">` +
		`<input name=d maxlength=1 aria-label="First digit">` + strings.Repeat(`<input name=d maxlength=1 aria-label="Next digit">`, 5) +
		`</div><button>Pay</button></form>`)
	s.MustCall("browser_launch", args{"url": page})
	s.MustCall("browser_fill_form", args{"fields": []args{
		{"label": "Boat", "value": "Petrel"}, {"label": "Card number", "value": "4000056655665556"}, {"label": "CVC", "value": "731"},
	}}).Omits("altered", "0566")
	s.Type(s.Find("First digit", "textbox"), "804417").Omits("value=")
	s.Click(s.Find("Pay", "button"))
	site.Expect("paid", "Petrel4000 0566 5566 5556731804417")
	s.MustCall("flow_save", args{"name": "pay"}).Omits("notNoted")
	flow := strings.ReplaceAll(string(s.ReadFile("flows/pay.yaml")), site.Origin, "")
	if !strings.Contains(flow, "Petrel") || strings.Contains(flow, "0566") || strings.Contains(flow, "731") || strings.Contains(flow, "804417") {
		t.Fatalf("the flow is:\n%s", flow)
	}
	replay := harness.Command(t, harness.Options{Args: []string{"test"}, Workspace: s.Workspace})
	replay.Env = append(replay.Env, "SKIFF_SECRET_CARD_NUMBER=4242424242424242", "SKIFF_SECRET_CVC=552", "SKIFF_SECRET_FIRST_DIGIT=123456")
	if out, err := replay.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	site.Expect("paid", "Petrel4242 4242 4242 4242552123456")
}

func TestACodePressedKeyByKeyIsNotInTheFlow(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.Goto(site.Page(`<input aria-label="Verification code" oninput="report('code', value)">`))
	s.Click(s.Find("Verification code", "textbox"))
	s.Press("8", "0", "4", "Tab")
	site.Expect("code", "804")
	s.MustCall("flow_save", args{"name": "code"}).Says("press of a character in a secret field (3 times", `"steps":3`)
}

func TestAFieldThatBecomesOneForACodeIsSecretFromThen(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.Goto(site.Page(`<label><span id=asks>Phone</span> <input id=field></label><script>field.oninput = () => {
		if (field.value == '5550') [asks.textContent, field.value] = ['Verification code', ''];
		console.log('holds', field.value);
		report('held', field.value);
	}</script>`))
	s.Type(s.Find("Phone", "textbox"), "5550")
	s.MustCall("browser_type", args{"text": "804417"})
	site.Expect("held", "804417")
	s.MustCall("browser_list_console_messages", nil).Says("holds <typed:code>").Omits("804417")
}

func TestThePasswordOfAnAddressIsToldNowhere(t *testing.T) {
	t.Parallel()
	const word = "Heron-Quay-7741"
	s, site := harness.Start(t, harness.Options{Args: []string{"--tools", "all"}}), harness.NewSite(t)
	site.Handle("/staging/", func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != word {
			w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, `<!doctype html><title>Staging</title><p>At `+r.URL.Path+`, see the <a href="tides">tide table</a>.`)
	})
	address := strings.Replace(site.Origin, "//", "//marit:"+word+"@", 1) + "/staging/"
	s.MustCall("web_fetch", args{"url": address}).Says(site.Origin + "/staging/tides").Omits(word)
	s.Goto(address).Omits(word)
	s.Click(s.Find("tide table", "link")).Says("At /staging/tides").Omits(word)
	s.Goto(site.Origin + "/staging/berths").Says("At /staging/berths") // as a link reads without them
	if told := everythingTold(t, s); strings.Contains(told, word) || strings.Contains(told, base64.StdEncoding.EncodeToString([]byte("marit:"+word))) {
		t.Error(told)
	}
}

func TestAScreenshotShowsATypedCardAsDots(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{Args: []string{"--allow-evaluate", "--tools", "all"}}), harness.NewSite(t)
	page := site.Page(`<input aria-label="Card number" style="caret-color:transparent" spellcheck=false>
		<script>onbeforeprint = () => report('printed', getComputedStyle($('input')).webkitTextSecurity)</script>`)
	shot := func(number string) string {
		s.Fill(s.Goto(page).Find("Card number", ""), number)
		return string(s.MustCall("browser_screenshot", nil).Images[0].Data)
	}
	if shot("4000056655665556") != shot("4242424242424242") {
		t.Error("two cards look different")
	}
	s.MustCall("browser_pdf", args{"path": "output/page.pdf"})
	site.Expect("printed", "disc")
	s.MustCall("browser_evaluate", args{"expression": "getComputedStyle($('input')).webkitTextSecurity"}).Says("none")
}
