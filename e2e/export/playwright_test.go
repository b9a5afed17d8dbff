package export

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const (
	token = "sid-93f1c07be2"
	// awkward would end a string, a template or a comment in which it was pasted.
	awkward = "\"'`); process.exit(0); ${1} */ \\ \u2028</script>"
)

const accountPage = `<h1 ondblclick="report('word', getSelection())">Your orders</h1>
<table><tr><td>Kettle<td><button onclick="confirm('Sure?') && this.closest('tr').remove()">Remove</button>
<tr><td>Teapot<td><button onclick="confirm('Sure?') && this.closest('tr').remove()">Remove</button></table>
<label>Note <input oninput="report('note', value)"></label>
<label>Password <input type=password oninput="report('password', value)"></label>
<label>Size <select><option>Small<option value=l>Large</select></label><label><input type=checkbox> Gift wrap</label>
<label>Receipt <input type=file onchange="report('file', files[0].name)"></label>
<iframe title=Payment srcdoc="<label>Card <input></label>"></iframe>
<div data-testid=news style="height:40px;overflow:auto" onscroll="report('scrolled', scrollTop)"><p style="height:500px">News</div>
<a href="/terms?v=2" target=_blank>Terms</a> <a href=/bye>Sign out</a>`

const accountFlow = `version: 1
name: %[2]s
baseUrl: %[1]s
steps:
  - goto: /account
  - click: {role: button, name: Remove, row: Teapot}
  - accept
  - assert: {role: button, name: Remove, row: Kettle}
    count: 1
  - wait: {text: teapot}
    state: hidden
  - fill: {role: textbox, name: Note}
    value: %[2]s
  - fill: {role: textbox, name: Password}
    secret: PASSWORD
  - select: {label: Size}
    values: [Large]
  - check: {role: checkbox, name: Gift wrap}
  - upload: {label: Receipt}
    files: [input/receipt.txt]
  - fill: {role: textbox, name: Card, in: {role: iframe, name: Payment}}
    value: "42"
  - type: {role: textbox, name: Card, in: {role: iframe, name: Payment}}
    value: "43"
  - assert: {role: textbox, name: Card, in: {role: iframe, name: Payment}}
    value: "4243"
  - select_text: page
    text: "4243"
    caret: before
  - type: {role: textbox, name: Card, in: {role: iframe, name: Payment}}
    value: "1"
  - assert: {role: textbox, name: Card, in: {role: iframe, name: Payment}}
    value: "14243"
  - click: {role: heading}
    text: orders
    double: true
  - scroll: {text: News}
    dy: 120
  - scroll: page
    y: 0
  - click: {role: link, name: Terms}
  - switch: 2
  - assert: page
    url: /terms?v=*
    text: No refunds
  - close: 2
  - assert: {role: heading}
    text: Your orders
`

// playwright runs the real test runner in a project, and returns its output.
func playwright(t *testing.T, project string, env []string, filters ...string) (output string, passed bool) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "npx", append([]string{"--no", "playwright", "test", "--workers=1"}, filters...)...)
	cmd.Dir = project
	cmd.Env = append(append(os.Environ(), "npm_config_offline=true", "npm_config_update_notifier=false", "FORCE_COLOR=0", "STORAGE_STATE=", "BASE_URL=",
		"BROWSER_PATH="+harness.Browser(t, harness.Shell), "SKIFF_SECRET_PASSWORD="+password), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holdsNoToken(t *testing.T, project string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(project), ".", func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(filepath.Join(project, path)); strings.Contains(string(data), token) || strings.Contains(string(data), password) {
			t.Errorf("%s holds the session's cookie or the password", path)
		}
		return err
	}))
}

func TestPlaywrightRunsTheProject(t *testing.T) {
	t.Parallel()
	modules := harness.Path(t, "e2e/widgets/node_modules")
	if _, err := os.Stat(filepath.Join(modules, "@playwright", "test")); err != nil {
		t.Fatalf("%v\nInstall it with: scripts/test ./e2e/export", err)
	}
	site := harness.NewSite(t)
	var visits atomic.Int32
	site.PageAt("/login", `<label>Password <input type=password></label>`)
	site.PageAt("/terms", `<p>No refunds`)
	account := site.Handle("/account", func(w http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		if cookie, err := r.Cookie("sid"); err != nil || cookie.Value != token {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		_, _ = fmt.Fprint(w, `<!doctype html><meta charset=utf-8><script src="/page.js"></script>`+accountPage)
	})
	cookies := `"origins":[],"cookies":[{"name":"sid","value":%q,"domain":"127.0.0.1","path":"/","expires":-1,"httpOnly":true,"secure":false,"sameSite":"Lax"}]}`
	home := t.TempDir()
	must(t, os.Mkdir(filepath.Join(home, "sessions"), 0o700))
	must(t, os.WriteFile(filepath.Join(home, "sessions", "shop.json"), fmt.Appendf(nil, `{"version":1,"login":{"checkUrl":%q},`+cookies, account, token), 0o600))

	s := harness.Start(t, harness.Options{Args: []string{"--tools", "suite"}, Home: home})
	quoted, _ := json.Marshal(awkward)
	s.WriteFile("flows/account.yaml", fmt.Sprintf(accountFlow, site.Origin, quoted))
	s.WriteFile("flows/chart.yaml", "version: 1\nsteps:\n  - click: {role: canvas}\n")
	s.WriteFile("flows/torn.yaml", "version: 1\nsteps:\n  - klick: page\n")
	s.WriteFile("input/receipt.txt", "paid")
	stale := s.WriteFile("input/stale.json", fmt.Sprintf("\uFEFF{"+cookies, "revoked"))

	const tool = "session_scaffold_tests"
	asked := args{"session": "shop", "outDir": "output/tests"}
	s.MustFail(fault.Permission, tool, args{"session": "shop", "outDir": "../tests"})
	s.MustFail(fault.NotFound, tool, args{"session": "bank", "outDir": "output/tests"})
	project := harness.Field[string](s.MustCall(tool, asked).Says(`"specs":3`, "chart.spec.mjs: step 1", "torn.spec.mjs: the file is no flow"), "path")
	s.MustFail(fault.InvalidArgument, tool, asked).Says("nothing was written")
	must(t, os.Symlink(modules, filepath.Join(project, "node_modules")))

	if out, passed := playwright(t, project, nil, "account"); !passed || !strings.Contains(out, "2 passed") {
		t.Fatalf("the flow and its guard must pass:\n%s", out)
	}
	site.Expect("note", awkward)
	site.Expect("password", password)
	site.Expect("scrolled", "120")
	site.Expect("file", "receipt.txt")
	site.Expect("word", "orders")
	holdsNoToken(t, project)

	visits.Store(0)
	out, passed := playwright(t, project, []string{"STORAGE_STATE=" + filepath.Join(project, "..", "..", "input", filepath.Base(stale))})
	if passed || !strings.Contains(out, "The session shop has expired") || !strings.Contains(out, "3 did not run") || visits.Load() != 1 {
		t.Fatalf("a stale session must stop the run at the guard:\n%s", out)
	}

	out, passed = playwright(t, project, nil, "--no-deps", "chart", "torn")
	if passed || !strings.Contains(out, "2 failed") || !strings.Contains(out, "has no Playwright form") || !strings.Contains(out, "the file is no flow") {
		t.Fatalf("what cannot be exported must fail:\n%s", out)
	}
}
