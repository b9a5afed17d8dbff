// Package flows saves flows as a model would, and replays them as CI would.
package flows

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
	"github.com/skiff/skiff/tools/flow/report"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

const password = "correct-horse-7"

// replay runs skiff test in a workspace, requires an exit status, and returns the output and the JSON report.
func replay(t *testing.T, workspace string, status int, env []string, flags ...string) (string, report.Report) {
	t.Helper()
	cmd := harness.Command(t, harness.Options{Args: append([]string{"test"}, flags...), Env: env, Workspace: workspace})
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("skiff test exited with %d, not %d:\n%s", cmd.ProcessState.ExitCode(), status, out)
	}
	t.Logf("%s", out)
	var result report.Report
	if err := json.Unmarshal(read(t, filepath.Join(workspace, "output/test/report.json")), &result); err != nil {
		t.Fatal(err)
	}
	return string(out), result
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAFlowDoesAgainWhatWasDone(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	site.PageAt("/help", `<h1>Help</h1><button>Thanks</button>`)
	site.PageAt("/pay", `<label>City <input oninput="top.eval('saw')('card')"></label>`)
	shop := site.PageAt("/shop", string(read(t, "testdata/shop.html")))
	s.WriteFile("input/photo.txt", "a photo")

	s.Goto(site.Origin + "/help")
	s.MustCall("flow_save", args{"discard": true}).Says(`"steps":1`)
	s.MustFail(fault.NotFound, "flow_save", args{"name": "empty"})

	page := s.Goto(shop).Outline()
	s.Click(page.All("Remove", "button")[1])
	s.Click(page.All("Add", "button")[1])
	s.Click(page.All("?", "button")[0])
	s.Fill(page.All("City", "textbox")[1], "Lima: #1")
	s.MustCall("browser_hover", args{"text": "More about tea"})
	s.Fill(page.All("City", "textbox")[2], "Cusco")
	s.Type(s.Find("Your password", ""), password)
	s.Type(s.Find("Note", "textbox"), "007x")
	s.Press("Backspace")
	s.MustCall("browser_select_option", s.Find("Country", "").Args(args{"values": "Peru"}))
	s.MustCall("browser_fill_form", args{"fields": []args{{"label": "Size", "value": "Large"}, {"label": "Gift wrap", "value": true}, {"label": "Speed", "value": "Fast"}}})
	s.MustCall("browser_set_input_files", args{"selector": "input[type=file]", "paths": "input/photo.txt"})
	s.MustCall("browser_drag", args{"text": "Lid", "toText": "Bin"})
	s.Click(s.Find("Rename", "button"))
	s.MustCall("browser_handle_dialog", args{"action": "accept", "promptText": "Ada"})
	s.Click(s.Find("Help", "link"))
	s.MustCall("browser_wait_for_popup", args{"select": true})
	s.Click(s.Await("Thanks", "button"))
	s.MustCall("browser_close_page", nil)
	s.MustCall("browser_scroll_to_uid", s.Find("Note", "textbox").Args(nil))
	s.MustCall("browser_execute", args{"code": `await page.getByRole('button', {name: 'Order'}).click()`})
	s.MustCall("browser_wait_for", args{"text": "order PLACED"})
	s.MustCall("browser_assert", args{"text": "Order placed", "url": site.Origin + "/done/*"})
	s.MustCall("browser_assert", args{"role": "button", "name": "Remove", "count": 1})
	s.MustCall("browser_assert", s.Find("Note", "textbox").Args(args{"value": "007"}))

	// What fails is not noted, and what cannot be named is told.
	s.MustFail(fault.Assertion, "browser_assert", args{"text": "Sold out", "timeoutMs": 100})
	s.MustFail(fault.Assertion, "browser_assert", args{"selector": "li", "count": 3, "timeoutMs": 100}).Says("is 2, not 3")
	s.MustFail(fault.Permission, "browser_assert", s.Find("Your password", "").Args(args{"value": "x"})).Omits(password)
	s.MustFail(fault.InvalidArgument, "browser_assert", args{"value": "x"})
	s.Click(s.Snapshot().Outline().All("?", "button")[1])

	s.MustFail(fault.InvalidArgument, "flow_save", args{"name": "../order"})
	s.WriteFile("flows/order.yaml", "mine")
	s.MustFail(fault.InvalidArgument, "flow_save", args{"name": "order"}).Says("overwrite")
	s.MustCall("flow_save", args{"name": "order", "overwrite": true}).Says("browser_scroll_to_uid", `button \"?\"`, "SKIFF_SECRET_YOUR_PASSWORD")
	s.MustFail(fault.Permission, "files_write_text", args{"path": "flows/other.yaml", "text": "x"})
	got := strings.ReplaceAll(string(s.ReadFile("flows/order.yaml")), site.Origin, "http://shop.example")
	got = regexp.MustCompile(` +timeoutMs: \d+000\n`).ReplaceAllString(got, "") // what was left of the script's time
	if want := string(read(t, "testdata/order.yaml")); got != want {
		t.Errorf("the flow is\n%s", got)
	}

	done := "Remove Toaster,Add Mug,left,hover,card,drop,Ada,billing=,delivery=Lima: #1,password=" + password +
		",note=007,country=Peru,size=Large,wrap=true,slow=false,fast=true,photo=photo.txt"
	site.Expect("recorded", done)
	out, _ := replay(t, s.Workspace, 0, []string{"SKIFF_SECRET_YOUR_PASSWORD=" + password}, "--base-url", site.OtherOrigin, "--timeout", "30s")
	site.Expect("replayed", done)
	if strings.Contains(out, password) {
		t.Errorf("the password shows in %s", out)
	}
}

func TestAFlowScrollsToWhatLoadsLate(t *testing.T) {
	t.Parallel()
	s, site := harness.Start(t, harness.Options{}), harness.NewSite(t)
	s.Goto(site.Page(`<div id=terms style="height:50px;overflow:auto" onscroll="accept.disabled = scrollTop < 400"><p style="height:500px">Terms</div>
		<button id=accept disabled>Accept</button><div style="height:3000px"></div>
		<script>onscroll = () => {
			if (scrollY > 2000 && !window.more) document.body.insertAdjacentHTML('beforeend', '<button id=more>More</button>');
			if (window.more && scrollY === 0) document.body.append('Back at the top');
		};
		onclick = ({ target }) => report(location.hostname + ' ' + target.id, 'yes')</script>`))
	s.MustCall("browser_scroll_container", args{"selector": "#terms", "dy": 600.4})
	s.Click(s.Find("Accept", "button"))
	s.MustCall("browser_scroll_by", args{"dy": 1e12})
	s.Click(s.Await("More", "button"))
	s.MustCall("browser_scroll_to", nil)
	s.MustCall("browser_assert", args{"text": "Back at the top"})
	s.MustCall("flow_save", args{"name": "late"}).Omits("notNoted")

	replay(t, s.Workspace, 0, nil, "--base-url", site.OtherOrigin, "--timeout", "30s")
	site.Expect("localhost accept", "yes")
	site.Expect("localhost more", "yes")
}

func TestFailuresKeepTheirEvidence(t *testing.T) {
	t.Parallel()
	site, workspace := harness.NewSite(t), t.TempDir()
	site.PageAt("/cart", `<p>Kettle</p><table><tr><th>Item<th><tr><td>Toaster<td><button>Remove</button></table>
		<button>Save draft</button><button>Copy</button><button>Copy</button><label>Key <input type=password></label>
		<script>watch(...$$('button')); console.error('no stock');
		fetch('/status?code=503').then(() => document.body.append(localStorage.used ? 'Used' : 'Clean', localStorage.used = '.'))</script>`)
	for name, step := range map[string]string{
		"a-renamed": "click: {role: button, name: Save}",
		"b-twice":   "click: {role: button, name: Copy}",
		"c-row":     "click: {role: button, name: Remove, row: Kettle}",
		"d-text":    "{assert: {role: table}, text: Kettle}",
		"e-secret":  "goto: " + site.OtherOrigin + "/cart\n  - {fill: {label: Key}, secret: KEY}",
		"f-passes":  "{assert: {label: Key}, count: 1}",
	} {
		write(t, filepath.Join(workspace, "flows", name+".yaml"),
			fmt.Sprintf("version: 1\nbaseUrl: %s\nsteps:\n  - goto: /cart\n  - {wait: {text: Clean}, timeoutMs: 60000}\n  - %s\n", site.Origin, step))
	}
	_, result := replay(t, workspace, 1, []string{"SKIFF_SECRET_KEY=" + password}, "--timeout", "1s", "--parallel", "3", "--junit", "junit.xml")
	site.ExpectNoneSoFar("clicked") // the browser has ended

	for i, want := range []struct {
		code      fault.Code
		candidate string
	}{{fault.NotFound, `button "Save draft"`}, {fault.Ambiguous, `button "Copy"`}, {fault.NotFound, `button "Remove"`}, {fault.Assertion, ""}} {
		f := result.Flows[i].Failure
		if f == nil || f.Code != string(want.code) || f.Line != 6 || f.Number != 3 || !strings.Contains(strings.Join(f.Candidates, "\n"), want.candidate) ||
			!strings.Contains(f.Outline, "Toaster") || !slices.Contains(f.ConsoleErrors, "no stock") ||
			!slices.ContainsFunc(f.FailedRequests, func(r report.Request) bool { return r.Status == http.StatusServiceUnavailable }) {
			t.Fatalf("%s: %+v", result.Flows[i].Name, f)
		}
		if _, err := png.DecodeConfig(strings.NewReader(string(read(t, f.Screenshot)))); err != nil {
			t.Error(err)
		}
	}
	if f := result.Flows[4].Failure; f == nil || f.Code != string(fault.Permission) || result.Flows[5].Status != report.Passed {
		t.Errorf("a secret off the base gave %+v, and the sound flow %+v", f, result.Flows[5])
	}
	var junit struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal(read(t, filepath.Join(workspace, "junit.xml")), &junit); err != nil || len(junit.Failures) != 5 {
		t.Errorf("JUnit has %d failures, %v", len(junit.Failures), err)
	}
}

func TestSessionsAreCheckedFirst(t *testing.T) {
	t.Parallel()
	site, workspace := harness.NewSite(t), t.TempDir()
	site.PageAt("/login", `<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password><button>Sign in</button></form>`)
	site.Handle("/account", func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("id"); err != nil || cookie.Value != "fresh" {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, `<html><h1>Your orders</h1><p>One kettle</p><a href=/login target=_blank>More</a> <a href=/out>Sign out</a>`)
	})
	state := func(value string) []string {
		path := filepath.Join(t.TempDir(), "state.json")
		write(t, path, fmt.Sprintf(`{"login":{"checkUrl":"%s/account"},"cookies":[{"name":"id","value":%q,"domain":"127.0.0.1","path":"/","expires":-1}]}`, site.Origin, value))
		return []string{"STORAGE_STATE=" + path}
	}
	write(t, filepath.Join(workspace, "flows/account.yaml"), "version: 1\nsession: nowhere\nbaseUrl: "+site.Origin+`
steps:
  - goto: /account
  - click: {role: link, name: More}
  - switch: 2
  - {assert: page, url: /login}
  - switch: 1
  - {assert: page, text: One kettle}
`)
	replay(t, workspace, 0, state("fresh"), "--timeout", "30s")
	if out, result := replay(t, workspace, 3, state("stale")); !strings.Contains(out, "expired") || len(result.Flows[0].Steps) > 0 {
		t.Errorf("a stale session gave %s", out)
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	workspace := t.TempDir()
	write(t, filepath.Join(workspace, "bad.yml"), "version: 1\nsteps:\n  - goto: /\n  - click: {role: button, nmae: Save}\n")
	if out, result := replay(t, workspace, 2, nil, "bad.yml"); !strings.Contains(out, "bad.yml: line 4") || result.Flows[0].Failure.Line != 4 {
		t.Error(out)
	}
}
