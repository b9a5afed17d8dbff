package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// launchDetached starts a browser on a free port, and kills it when the test ends.
func launchDetached(t *testing.T, s *harness.Skiff, args harness.Args) (reply *harness.Reply, group int) {
	t.Helper()
	args["port"] = 0
	reply = s.MustCall("browser_launch_chrome_cdp", args)
	group = s.BrowserGroup()
	t.Cleanup(func() {
		if len(harness.GroupMembers(group)) > 0 {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	})
	return reply, group
}

func awaitExit(t *testing.T, group int) {
	t.Helper()
	harness.Eventually(t, "the browser to exit", func() bool { return len(harness.GroupMembers(group)) == 0 })
}

func TestADetachedChromeOutlivesSkiff(t *testing.T) {
	s, site := harness.Start(t, harness.Options{Browser: harness.Full, Args: []string{"--compat"}}), harness.NewSite(t)
	launched, _ := launchDetached(t, s, harness.Args{"stealth": true, "args": []string{"--lang=fr"}})
	launched.Says(`"status":"launched"`, `"persistent":true`, "chromePath", "ChromeForMCP", "browserVersion", `"profileDirectory":null`, `"args":["--lang=fr"]`, `"warnings":[]`)
	page := site.Page(`<h1>Kept</h1><script>report('driver', typeof navigator.webdriver)</script>`)
	s.Goto(page)
	site.Expect("driver", "undefined")
	s.Stop()

	next := harness.Start(t, harness.Options{Browser: harness.Full, Home: s.Home})
	next.MustFail(fault.BrowserLost, "browser_launch_chrome_cdp", harness.Args{"port": 0}).Says("may be using the profile")
	next.MustCall("browser_connect_cdp", harness.Args{"endpoint": harness.Field[string](launched, "endpoint")})
	next.MustCall("browser_select_page", harness.Args{"pageId": 1}).Says("Kept")
	next.MustCall("browser_close", harness.Args{"terminateChrome": true}).Says("left running")
}

func TestADetachedChromeEndsWhenAsked(t *testing.T) {
	s := harness.Start(t, harness.Options{Env: []string{"MCP_FORCE_CDP=1", "MCP_CDP_ENDPOINT=" + harness.NewSite(t).Origin, "MCP_CDP_AUTO_CLOSE=1"}})
	launched, group := launchDetached(t, s, harness.Args{"autoClose": false})
	s.MustCall("browser_close", nil)
	s.MustCall("browser_connect_cdp", harness.Args{"endpoint": harness.Field[string](launched, "endpoint")})
	s.MustCall("browser_close", harness.Args{"terminateChrome": true}).Omits("left running")
	awaitExit(t, group)

	_, group = launchDetached(t, s, harness.Args{})
	s.MustCall("browser_close", nil)
	awaitExit(t, group)

	_, group = launchDetached(t, s, harness.Args{})
	s.Stop()
	awaitExit(t, group)
}

func TestAFailedDetachedLaunchLeavesNothing(t *testing.T) {
	script, site := filepath.Join(t.TempDir(), "chrome"), harness.NewSite(t)
	s := harness.Start(t, harness.Options{Env: []string{"MCP_CHROME_PATH=" + script, "MCP_CDP_WAIT_MS=300"}})
	s.Goto(site.Page(`<h1>Still here</h1>`))
	fails := func(code fault.Code, args harness.Args) *harness.Reply {
		if args["port"] == nil {
			args["port"] = 0
		}
		return s.MustFail(code, "browser_launch_chrome_cdp", args)
	}
	fails(fault.NotFound, harness.Args{}).Says("MCP_CHROME_PATH")
	if err := os.WriteFile(script, []byte("#!/bin/sh\nexec sleep 60\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	fails(fault.Permission, harness.Args{"chromePath": s.WriteFile("output/chrome", "")})
	fails(fault.Permission, harness.Args{"args": []string{"--remote-allow-origins=*"}})
	fails(fault.Permission, harness.Args{"userDataDir": t.TempDir()})
	fails(fault.InvalidArgument, harness.Args{"port": 70000})
	taken, _ := strconv.Atoi(site.Origin[strings.LastIndexByte(site.Origin, ':')+1:])
	fails(fault.InvalidArgument, harness.Args{"port": taken}).Says("in use")
	fails(fault.Timeout, harness.Args{}).Says("300 ms")

	s.Snapshot().Says("Still here")
	s.MustCall("browser_close", nil)
	for _, p := range harness.LiveProcesses() {
		if p.Parent == s.PID() {
			t.Errorf("process %d was left behind", p.PID)
		}
	}
}
