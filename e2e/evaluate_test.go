package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestEvaluateIsOffByDefault(t *testing.T) {
	s, site := harness.Shared(t), harness.NewSite(t)
	s.Goto(site.Page(``))
	s.MustFail(fault.Permission, "browser_evaluate", harness.Args{"expression": `report('ran', 1)`}).Says("--allow-evaluate")
	site.ExpectNo(s, "ran")
}

func TestEvaluate(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Env: []string{"MCP_ALLOW_EVALUATE=true"}}), harness.NewSite(t)
	s.Goto(site.Page(`<meta http-equiv=Content-Security-Policy content="script-src 'unsafe-inline'"><p>Old</p><script>let runs = 0; const own = 'page'</script>`))
	expect := func(expression, want string) {
		t.Helper()
		reply := s.MustCall("browser_evaluate", harness.Args{"expression": expression, "arg": harness.Args{"n": 2}})
		if got := harness.Field[json.RawMessage](reply, "result"); string(got) != want {
			t.Errorf("%s gave %s, want %s", expression, got, want)
		}
	}
	for expression, want := range map[string]string{
		`own // of the page`: `"page"`, `{a: 1}`: `{"a":1}`, `null`: `null`, `0/0`: `"NaN"`, `2n ** 64n`: `"18446744073709551616"`,
		`const own = 3; own * 2`: `6`, `const x = await 4; x`: `4`, `if (own) return [1]; return 2`: `[1]`,
		`({n}) => n + 1`: `3`, `async function (arg) { return arg; };`: `{"n":2}`, `new Promise((done) => setTimeout(done, 10, 'late'))`: `"late"`,
		`[new Set([1]), document.body]`: `[[1],"<body>"]`, `'\ud800'.length`: `1`,
	} {
		expect(expression, want)
	}
	s.MustCall("browser_evaluate", harness.Args{"expression": `'a\ud800'`}).Says(`"result":"a`)
	s.MustCall("browser_evaluate", harness.Args{"expression": `() => ['a\ud800']`}).Says(`"result":["a`)
	s.MustCall("browser_evaluate", harness.Args{"expression": `(arg) => arg === undefined`}).Says(`"result":true`)
	s.MustCall("browser_evaluate", harness.Args{"expression": `void ($('p').textContent = 'New')`}).Says(`"status":"evaluated"`, site.Origin, `"New"`).Omits(`"result"`)

	for expression, says := range map[string]string{
		`runs++, JSON.parse('{')`: "threw SyntaxError", `() => { runs++; throw 'no tea' }`: "no tea", `Promise.reject(new Error('no. ' + ++runs))`: "Error: no. ",
		`runs++; )`: "did not run", `const a = {}; a.a = a`: "no JSON form", `'é'.repeat(200)`: "maxOutputBytes", `Array(999).fill(0)`: "maxOutputBytes",
	} {
		s.MustFail(fault.InvalidArgument, "browser_evaluate", harness.Args{"expression": expression, "maxOutputBytes": 256}).Says(says)
	}
	expect(`runs`, `3`)

	for _, endless := range []string{`for (;;);`, `() => { for (;;); }`, `await new Promise((go) => setTimeout(go)); for (;;);`, `new Promise(() => {})`} {
		s.MustFail(fault.Timeout, "browser_evaluate", harness.Args{"expression": endless, "executionTimeoutMs": 200})
		expect(`own`, `"page"`)
	}

	s.MustCall("browser_evaluate", harness.Args{"expression": `report('sure', confirm('Sure?'))`}).Says(`"interrupted"`, "Sure?")
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"})
	site.Expect("sure", "true")

	s.MustCall("browser_evaluate", harness.Args{"expression": `(url) => { location.href = url }`, "arg": site.Page(`<h1>Next</h1>`)}).Find("Next", "heading")
	s.MustCall("browser_back", nil)
	expect(`own`, `"page"`)
}

func TestEvaluateKeepsToItsOrigins(t *testing.T) {
	site := harness.NewSite(t)
	s := harness.Start(t, harness.Options{Env: []string{"MCP_ALLOW_EVALUATE=true", "MCP_EVALUATE_ALLOW_ORIGINS=" + site.Origin + "/any/path;null"}})
	site.PageAt("/inner", `<p>Inner</p>`)
	s.Goto(site.Page(`<iframe id=same src=/inner></iframe><iframe id=inherits srcdoc=Text></iframe>
<iframe id=other src="` + site.OtherOrigin + `/inner"></iframe><iframe id=sandboxed sandbox=allow-scripts src=/inner></iframe>`))
	in := func(frame string) harness.Args {
		return harness.Args{"expression": `self.origin`, "frameSelector": frame}
	}
	for _, frame := range []string{"", "#same", "#inherits"} {
		s.MustCall("browser_evaluate", in(frame)).Says(`"origin":"`+site.Origin, `"result":"`+site.Origin)
	}
	s.MustFail(fault.Permission, "browser_evaluate", in("#other")).Says(site.OtherOrigin)
	s.MustFail(fault.Permission, "browser_evaluate", in("#sandboxed")).Says(`origin \"null\"`)

	s.Goto(site.Handle("/opaque", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox allow-scripts")
		_, _ = io.WriteString(w, "<p>Uploaded by a stranger</p>")
	}))
	s.MustFail(fault.Permission, "browser_evaluate", in(""))

	// The frame keeps changing sites, so some calls meet a navigation between the check and the run.
	// A second frame keeps the other site's process alive, or each bounce would start one.
	site.PageAt("/bounce", `<script>setTimeout(() => location.replace(otherOrigin + '/bounce'), 30)</script>`)
	s.Goto(site.Page(`<iframe src=/bounce></iframe><iframe src="` + site.OtherOrigin + `/inner"></iframe>`))
	for range 20 {
		s.Call("browser_evaluate", harness.Args{"expression": `location.hostname === 'localhost' && report('slipped', 1)`, "frameSelector": "iframe", "timeoutMs": 1000})
	}
	s.Goto(site.Page(`<script>fetch(otherOrigin + '/report?after=yes', {mode: 'no-cors'})</script>`))
	site.Expect("after", "yes")
	site.ExpectNoneSoFar("slipped")
}
