package debugger

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestRepliesAreBoundedAndMasked(t *testing.T) {
	t.Parallel()
	const secret = "tulip-marmalade-9471"
	s, site := start(t, "--allow-evaluate", "--evaluate-timeout-ms=1500")
	s.WriteFile(".env", "PASS_KEY="+secret+"\n")
	bind := harness.Command(t, harness.Options{Args: []string{"secret", "bind", "PASS_KEY", site.Origin}, Home: s.Home, Workspace: s.Workspace})
	if out, err := bind.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	filler := strings.Repeat(`void "😀";`, 10_000)
	serve(site, "/bundle.js", filler+`class Box{#hidden=7};function run(){const key="`+secret+`",nested={long:"x".repeat(40)+key+"y".repeat(500)},`+
		`huge=Array.from({length:5e5},(_,i)=>i),text="z".repeat(1e5),map=new Map([["a",{b:1}]]),box=new Box,`+
		`watched=new Proxy({plain:1,get lazy(){report("ran",1)}},{ownKeys(){report("ran",1)}});needle(key,nested,huge,text,map,box,watched)}function needle(){};`+filler)
	run := s.Goto(site.Page(`<script src="/bundle.js"></script><button onclick="run()">Run</button>`)).Find("Run", "")
	call := func(tool string, with args) *harness.Reply {
		t.Helper()
		reply := s.MustCall(tool, with).Omits("tulip", "9471")
		if size := len(reply.String()); size > 20_000 {
			t.Errorf("%s %v took %d bytes", tool, with, size)
		}
		return reply
	}
	call("debugger_read_source", args{"source": "bundle.js"}).Says(`"continueAt":{"line":1,`)
	call("debugger_search_sources", args{"query": "void", "url": "bundle"}).Says(`"nextOffset":20`)
	call("debugger_search_sources", args{"query": `class \w+`, "regex": true, "url": "bundle"}).Says("1:100001| ", "<secret:PASS_KEY>")
	call("debugger_search_sources", args{"query": "marmalade"}).Says(`"count":0`)
	call("debugger_search_sources", args{"query": "unrelatedToAction"}).Says(`"count":0`)
	s.MustFail(fault.NotFound, "debugger_set_breakpoint", args{"source": "bundle.js", "text": "marmalade"})
	s.MustFail(fault.Ambiguous, "debugger_set_breakpoint", args{"source": "bundle.js", "text": "needle("})

	call("debugger_set_breakpoint", args{"source": "bundle.js", "text": "needle(key"}).Says("▶needle(key")
	call("browser_click", run.Args()).Says("<secret:PASS_KEY>", "Array(500000)", "length=100000", "▶needle(key")
	for path, want := range map[string]string{
		"": "this = Window", "huge": `"nextOffset":50`, "huge[499999]": "499999", "text": `"nextOffset":4000`, "nested.long": "<secret:PASS_KEY>",
		"map[0][1]": "b = 1", "box": "#hidden = 7", "watched": "lazy = (getter)",
	} {
		call("debugger_get_variables", args{"path": path}).Says(want)
	}
	call("debugger_get_variables", args{"path": "huge", "offset": 499_990}).Says("499999 = 499999").Omits("nextOffset")
	call("debugger_evaluate", args{"expression": "[huge, nested, window]"})
	s.MustFail(fault.Timeout, "debugger_evaluate", args{"expression": "for (;;);"})
	call("debugger_resume", nil).Says(`"running"`)
	site.ExpectNo(s, "ran")
}
