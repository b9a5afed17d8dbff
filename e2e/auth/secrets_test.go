package auth

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const reportsInput = `<script>addEventListener('input', (e) => report(e.target.id, e.target.value + (e.isTrusted ? '' : ' (forged)')))</script>`

func TestASecretGoesOnlyWhereItIsBound(t *testing.T) {
	t.Parallel()
	s, site := start(t, harness.Options{}), harness.NewSite(t)
	site.PageAt("/other", `<input id=foreign aria-label=Foreign>`+reportsInput+`<script>onfocus = () => foreign.focus()</script>`)
	s.Goto(site.Page(`<input id=own type=password aria-label=Own><input id=name aria-label=Name><div contenteditable aria-label=Notes>x</div>
		<input id=fickle aria-label=Fickle onfocus="setTimeout(() => frames[0].focus())"><input id=shy aria-label=Shy onfocus="name_.focus()"><input id=name_>
		<iframe src="` + site.OtherOrigin + `/other"></iframe>` + reportsInput))
	fill := func(name string) args { return s.Await(name, "textbox").Args(args{"secret": "PASS_KEY"}) }

	s.MustFail(fault.Permission, "browser_fill", fill("Own")).Says("skiff secret bind PASS_KEY")
	secretCommand(t, s, "bind", "PASS_KEY", site.Origin)
	secretCommand(t, s, "bind", "USER_KEY", site.Origin+"/login")
	if listed := secretCommand(t, s, "list"); !strings.Contains(listed, "PASS_KEY may be entered on "+site.Origin) || strings.Contains(listed, "tulip") {
		t.Errorf("list printed %s", listed)
	}
	s.MustCall("browser_fill", fill("Own")).Omits("Length", "altered")
	site.Expect("own", password)

	s.MustFail(fault.Permission, "browser_fill", fill("Foreign")).Says(site.OtherOrigin)
	s.MustFail(fault.NotActionable, "browser_fill", fill("Notes"))
	s.MustFail(fault.NotActionable, "browser_fill", fill("Shy"))
	s.Call("browser_fill", fill("Fickle")) // a race: it goes into that field, or nowhere
	s.MustCall("browser_fill_form", args{"fields": []args{{"label": "Name", "secret": "USER_KEY"}, {"label": "Foreign", "secret": "USER_KEY"}}}).
		Says(`"failed":1`, "PERMISSION").Omits(account)
	site.Expect("name", account)
	site.ExpectNo(s, "foreign", "name_")

	s.MustFail(fault.InvalidArgument, "browser_fill", s.Find("Own", "").Args(args{"secret": "PASS_KEY", "text": "x"}))
	s.MustFail(fault.InvalidArgument, "browser_fill", s.Find("Own", "").Args())
	secretCommand(t, s, "bind", "PASS_KEY", site.OtherOrigin)
	s.MustCall("browser_fill", fill("Foreign"))
	site.Expect("foreign", password)
	secretCommand(t, s, "unbind", "PASS_KEY")
	s.MustFail(fault.Permission, "browser_fill", fill("Own"))
}

func TestASecretThatAPageEchoesIsMasked(t *testing.T) {
	t.Parallel()
	s, site := start(t, harness.Options{}), harness.NewSite(t)
	secretCommand(t, s, "bind", "PASS_KEY", site.Origin)
	plain := site.Handle("/plain", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "is "+password) })
	s.Goto(site.Page(`<input aria-label=Token><p id=echo></p><p id=coded></p><script>oninput = ({target: {value}}) => {
		document.title = echo.textContent = echo.title = value;
		coded.textContent = btoa(String.fromCharCode(...new TextEncoder().encode('u:' + value)));
		history.replaceState(0, '', '?' + new URLSearchParams({value}));
		console.log(JSON.stringify({value}));
		fetch('/plain?' + encodeURIComponent(value), {method: 'POST', body: JSON.stringify({value})}).then((r) => r.text());
		throw new Error(value);
	}</script>`))
	s.WriteFile("input/notes.txt", "is "+password)
	hidden := func(r *harness.Reply) *harness.Reply {
		return r.Says("secret:PASS_KEY").Omits("Zq7", "tulip", "Xw9", base64.StdEncoding.EncodeToString([]byte("u:" + password))[4:16])
	}
	hidden(s.MustCall("browser_fill", s.Find("Token", "").Args(args{"secret": "PASS_KEY"})))
	hidden(s.Snapshot()).Omits(`value="`)
	for _, tool := range []string{"browser_snapshot", "browser_list_console_messages", "browser_list_network_requests", "browser_list_pages"} {
		hidden(s.MustCall(tool, nil))
	}
	hidden(s.MustCall("browser_extract_html", args{"selector": "body"}))
	hidden(s.MustFail(fault.NotFound, "files_read_text", args{"path": "input/" + password}))

	search := func(query string) string {
		return strings.ReplaceAll(s.MustCall("browser_take_snapshot", args{"query": query}).Text, query, "")
	}
	if right, wrong := search("tulip"), search("daisy"); right != wrong {
		t.Errorf("a query tells a right guess from a wrong one: %q and %q", right, wrong)
	}
	for tool, call := range map[string]args{"browser_extract_text": {"selector": "#echo"}, "files_read_text": {"path": "input/notes.txt"}, "web_fetch": {"url": plain}} {
		for call["maxChars"], call["offset"] = 7, 0; ; {
			reply := s.MustCall(tool, call).Omits("Zq7", "tul", "Xw9")
			if call["offset"] = reply.NextOffset; reply.NextOffset == 0 {
				break
			}
		}
	}
	if strings.Contains(s.Stderr(), "tulip") {
		t.Error("the log holds the secret")
	}
}

func TestAScreenshotShowsAPlainFieldAsDots(t *testing.T) {
	t.Parallel()
	s, site := start(t, harness.Options{}), harness.NewSite(t)
	s.WriteFile(".env", "ONE=iiiiii\nTWO=WWWWWW")
	page := site.Page(`<input aria-label=Token style="caret-color:transparent">`)
	shot := func(key string) []byte {
		secretCommand(t, s, "bind", key, site.Origin)
		s.MustCall("browser_fill", s.Goto(page).Find("Token", "").Args(args{"secret": key}))
		return s.MustCall("browser_screenshot", nil).Images[0].Data
	}
	if !bytes.Equal(shot("ONE"), shot("TWO")) {
		t.Error("two secrets of one length look different")
	}
}
