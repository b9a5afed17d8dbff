package debugger

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestBreakpointsAndSteps(t *testing.T) {
	t.Parallel()
	s, site := start(t, "--allow-evaluate")
	pay := s.Goto(site.Page(shop)).Find("Pay", "button")
	s.MustFail(fault.NotFound, "debugger_step", nil)
	s.MustFail(fault.InvalidArgument, "debugger_set_breakpoint", args{"source": "cart.js", "line": 99})
	s.MustCall("debugger_set_breakpoint", args{"source": "cart.js", "line": 7}).Says("bp-1", "▶total += priceOf")

	s.Click(pay).Says(`"reason":"breakpoint"`, "cart.js:7:5", `#0 "checkOut"`, `name: "Kettle"`, "total = 0")
	s.MustFail(fault.Paused, "browser_take_snapshot", nil).Says("cart.js:7:5", "debugger_resume")
	s.MustFail(fault.Paused, "browser_click", pay.Args())
	s.MustFail(fault.Paused, "browser_screenshot", nil)
	s.MustCall("debugger_step", args{"direction": "into"}).Says(`"reason":"step"`, `#0 "priceOf"`)
	s.MustCall("debugger_get_stack", nil).Says(`#1 "checkOut"`, `#2 "onclick"`)
	s.MustCall("debugger_get_variables", args{"frame": 1, "path": "items[1]"}).Says(`name = "Cup"`)
	s.MustFail(fault.NotFound, "debugger_get_variables", args{"path": "items"})
	s.MustFail(fault.NotFound, "debugger_get_variables", args{"frame": 9})
	s.MustCall("debugger_evaluate", args{"expression": "item.price = 30"}).Says("30")
	s.MustFail(fault.InvalidArgument, "debugger_evaluate", args{"expression": "nothing"}).Says("ReferenceError")
	s.MustCall("debugger_step", args{"direction": "out"}).Says(`#0 "checkOut"`)
	s.MustCall("debugger_resume", nil).Says(`"status":"paused"`, `name: "Cup"`)
	s.MustCall("debugger_resume", nil).Says(`"status":"running"`, "Total 42")
	site.Expect("total", "42")

	s.MustFail(fault.InvalidArgument, "debugger_set_breakpoint", args{"source": "cart.js", "line": 7, "condition": "1) || (2"})
	s.MustCall("debugger_set_breakpoint", args{"source": "cart.js", "line": 7, "condition": "item.count > 1"})
	s.MustCall("browser_evaluate", args{"expression": "() => checkOut([{price: 1, count: 1}, {price: 2, count: 2}])"}).Says(`"interrupted"`, "total = 1")
	s.MustCall("debugger_get_stack", nil).Says("#1").Omits("#2")
	s.MustCall("debugger_list_breakpoints", nil).Says("bp-2", `"hits":1`).Omits("bp-1")
	s.MustCall("debugger_remove_breakpoint", args{"breakpointId": "bp-2"})
	s.MustFail(fault.NotFound, "debugger_remove_breakpoint", args{"breakpointId": "bp-2"})
	stepToTheEnd(t, s)
	site.Expect("total", "5")
	s.Click(pay).Says("Total 32").Omits("paused")

	// While loading, in a script that was not there when the breakpoint was set.
	boot := serve(site, "/boot.js", "let stage = 'early';\nstage = 'late';\nsetTimeout(function later() {\n  report('stage', stage);\n});")
	s.MustCall("debugger_set_breakpoint", args{"source": boot, "line": 2}).Says(`"pending":true`)
	s.Goto(site.Page(`<script src="/boot.js"></script><h1>Booted</h1>`)).Says("boot.js:2:1")
	s.MustCall("browser_reload", nil).Says("resumed first", "boot.js:2:1")
	s.MustCall("debugger_resume", nil).Find("Booted", "heading")

	// The wrapper that skiff puts around timers is neither shown nor stepped into.
	s.MustCall("debugger_remove_breakpoint", args{"breakpointId": "all"})
	s.MustCall("debugger_set_breakpoint", args{"source": "boot.js", "text": "report('stage'"})
	pausing(t, s, "browser_reload", nil).Says(`#0 "later"`).Omits("#1")
	stepToTheEnd(t, s)
	s.Snapshot().Says("Booted")

	// Input that a pause cuts short leaves no key or button down.
	form := s.Goto(site.Page(`<input aria-label=Code onkeydown="if (event.key === 'b') { debugger }" oninput="report('code', value)">
		<button onmousedown="if (!window.once) { once = 1; debugger }" onclick="report('clicked', 1)">Hold</button>`))
	code, hold := form.Find("Code", ""), form.Find("Hold", "")
	s.Type(code, "abc").Says("debugger statement", "dropped")
	s.MustCall("debugger_resume", nil)
	s.Fill(code, "xyz")
	site.Expect("code", "xyz")
	s.Click(hold).Says("debugger statement", "dropped")
	s.MustCall("debugger_resume", nil)
	s.Click(hold)
	site.Expect("clicked", "1")
}

func stepToTheEnd(t *testing.T, s *harness.Skiff) {
	t.Helper()
	for range 20 {
		if reply := s.MustCall("debugger_step", nil).Omits("CHANNEL", "skiff["); !reply.Has("paused") {
			return
		}
	}
	t.Fatal("stepping never left the page's code")
}

func TestStatementsExceptionsFramesAndPopups(t *testing.T) {
	t.Parallel()
	s, site := start(t)
	site.PageAt("/shop", shop)
	page := s.Goto(site.Page(`<button onclick="debugger; report('passed', ++passed)">Statement</button><script>let passed = 0</script>
		<button onclick="try { JSON.parse('{') } catch {} null.field">Throw</button><button onclick="window.open('/shop')">Open</button>
		<iframe src="` + site.OtherOrigin + `/shop"></iframe>`))
	statement, throw := page.Find("Statement", ""), page.Find("Throw", "")
	pay := s.Await("Pay", "button")
	s.Click(statement).Omits("paused")
	s.MustCall("debugger_list_sources", nil).Says(site.OtherOrigin + "/cart.js").Omits("no address")
	s.Click(statement).Omits("paused")
	site.Expect("passed", "2")

	s.MustCall("debugger_pause_on", args{"exceptions": "uncaught"})
	s.Click(statement).Says(`"reason":"debugger statement"`)
	s.MustFail(fault.Permission, "debugger_evaluate", args{"expression": "1"}).Says("--allow-evaluate")
	s.MustFail(fault.Permission, "debugger_set_breakpoint", args{"source": "cart.js", "line": 2, "condition": "true"})
	s.MustFail(fault.Permission, "debugger_edit_source", args{"source": "cart.js", "old": "= 0", "new": "= 1"})
	s.MustCall("debugger_resume", nil)
	s.Click(throw).Says(`"reason":"exception"`, "thrown: TypeError")
	s.MustCall("debugger_resume", nil)
	s.MustCall("debugger_pause_on", args{"exceptions": "all", "debuggerStatements": false})
	s.Click(statement).Omits("paused")
	s.Click(throw).Says("thrown: SyntaxError")
	s.MustCall("debugger_stop", nil).Says(`"resumed":true`)
	s.Click(throw).Omits("paused")

	// A frame in another process, now and when it is loaded again.
	s.MustCall("debugger_set_breakpoint", args{"source": "cart.js", "line": 9})
	s.Click(pay).Says(site.OtherOrigin+"/cart.js:9:3", "total = 32")
	s.MustCall("debugger_step", nil).Says("cart.js:10:3")
	s.MustCall("browser_reload", nil)
	s.Click(s.Await("Pay", "button")).Says("cart.js:9:3")
	s.MustCall("debugger_resume", nil).Says("Total 32")

	// A popup stops its opener with it, and closing it lets the opener go on.
	s.Click(s.Find("Open", "button"))
	harness.Eventually(t, "the popup", func() bool { return len(s.Tabs()) == 2 })
	s.MustCall("browser_select_page", args{"pageId": 2})
	pay = s.Await("Pay", "button")
	s.MustCall("debugger_set_breakpoint", args{"source": "cart.js", "line": 2})
	s.Click(pay).Says("cart.js:2")
	harness.Eventually(t, "the opener to be held", func() bool {
		return strings.Contains(s.Call("browser_take_snapshot", args{"pageId": 1}).JSON, "tab 2 is paused")
	})
	s.MustCall("browser_close_page", args{"pageId": 2})
	harness.Eventually(t, "the opener to run", func() bool { return s.Call("browser_take_snapshot", nil).OK })
	s.Click(s.Find("Throw", "")).Says("TypeError")
}

func TestLeavingResumesAUsersTab(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	serve(site, "/cart.js", cart)
	chrome := harness.StartChrome(t, harness.Shell, site.Page(shop+`<script>report('theirs', 'open')</script>`))
	site.Expect("theirs", "open")
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CDP_PORT=" + chrome.Port}, Args: []string{"--tools", "default,debug"}})
	s.MustCall("browser_select_page", harness.Args{"pageId": 1})
	s.MustCall("debugger_set_breakpoint", args{"source": "cart.js", "line": 2})
	s.Click(s.Find("Pay", "button")).Says("cart.js:2")
	s.MustCall("browser_close", nil)
	site.Expect("total", "32")
}
