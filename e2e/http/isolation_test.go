package http

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestServe(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, harness.Options{Args: []string{"--tools=all", "--http-max-tabs=2"}})
	for name, test := range map[string]func(*testing.T, *harness.Server){
		"sessions share nothing": sessionsShareNothing, "tabs are limited": tabsAreLimited, "command line": commandLine,
		"no cross-talk": func(t *testing.T, server *harness.Server) { crowd(t, server, 3, 6) },
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func sessionsShareNothing(t *testing.T, server *harness.Server) {
	site := harness.NewSite(t)
	ada, bo := server.Connect(t, stateful), server.Connect(t, stateless)
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=ada.txt")
		_, _ = io.WriteString(w, "private")
	})
	shown := site.PageAt("/shown", `<script>document.write("has " + (document.cookie + (localStorage.who ?? "") || "nothing"))</script>`)
	blocked := site.PageAt("/blocked", `reached`)
	bo.Goto(shown).Says("has nothing")

	page := ada.Goto(site.PageAt("/adas", `<script>document.cookie = "who=ada"; localStorage.who = "ada"; console.log("ada was here")</script><a href="/file">Get</a>`))
	ada.Click(page.Find("Get", "link"))
	download := harness.Field[string](ada.MustCall("browser_wait_for_download", nil), "downloadId")
	ada.MustCall("browser_list_console_messages", nil).Says("ada was here")
	ada.MustCall("browser_add_network_rule", args{"pattern": "/blocked", "action": "mock", "body": "mocked"})
	ada.MustCall("browser_new_page", nil)
	ada.Goto(blocked).Says("mocked")

	bo.MustCall("browser_list_console_messages", nil).Omits("ada was here")
	bo.MustCall("browser_list_network_requests", nil).Omits("/adas")
	bo.MustCall("browser_get_cookies", nil).Omits("ada")
	bo.MustCall("browser_list_pages", nil).Omits("/adas", "/blocked")
	bo.MustFail(fault.NotFound, "browser_close_page", args{"pageId": 2})
	bo.MustFail(fault.NotFound, "browser_save_download", args{"downloadId": download, "path": "output/taken.txt"})
	bo.Goto(blocked).Says("reached")
	bo.Goto(shown).Says("has nothing")
	bo.MustFail(fault.Permission, "browser_goto", args{"url": server.URL})

	bo.MustFail(fault.Permission, "browser_connect_cdp", args{"endpoint": site.Origin})
	bo.MustFail(fault.Permission, "browser_launch_chrome_cdp", args{"port": site.Origin[strings.LastIndex(site.Origin, ":")+1:]})
	bo.MustFail(fault.Permission, "browser_launch", args{"profile": "work"})
	bo.MustFail(fault.Permission, "browser_cdp", args{"method": "Target.getTargets"})
	bo.MustCall("browser_launch", args{"userDataDir": "mine"}).Says("no launch option applies")
	bo.MustCall("browser_close", args{"terminateChrome": true})
	ada.Goto(shown).Says("has who=adaada")
	ada.MustCall("browser_save_download", args{"downloadId": download, "path": "output/ada.txt"})

	// A page's open request shows that the end of a session closes its tabs.
	opened, closed := make(chan struct{}), make(chan struct{})
	site.Handle("/hold", func(_ http.ResponseWriter, r *http.Request) {
		close(opened)
		select {
		case <-r.Context().Done():
			close(closed)
		case <-t.Context().Done():
		}
	})
	ada.Goto(site.Page(`<script>fetch("/hold")</script>`))
	<-opened
	_ = ada.Client.Close()
	harness.Eventually(t, "the session's tab to close", func() bool {
		select {
		case <-closed:
			return true
		default:
			return false
		}
	})
}

func tabsAreLimited(t *testing.T, server *harness.Server) {
	s, site := server.Connect(t, stateful), harness.NewSite(t)
	s.MustCall("browser_new_page", nil)
	s.MustCall("browser_new_page", nil)
	s.MustFail(fault.Permission, "browser_new_page", nil).Says("limit of 2 tabs")
	s.MustFail(fault.Permission, "browser_new_page", harness.Args{"context": "other"}).Says("limit of 2 tabs")
	said := s.Click(s.Goto(site.Page(`<button onclick="window.open(); report('went', 'on')">More</button>`)).Find("More", "button")).JSON
	site.Expect("went", "on")
	harness.Eventually(t, "word of the closed popup", func() bool {
		said += s.MustCall("browser_list_pages", nil).JSON
		return strings.Contains(said, "A popup was closed")
	})
	if tabs := s.Tabs(); len(tabs) != 2 {
		t.Errorf("the tabs are %+v", tabs)
	}
	s.MustCall("browser_close_page", nil)
	s.MustCall("browser_new_page", nil)
}

func commandLine(t *testing.T, server *harness.Server) {
	here := t.TempDir()
	run := func(token string, succeeds bool, want string, args ...string) {
		t.Helper()
		env := []string{"SKIFF_HOST=" + strings.TrimSuffix(strings.TrimPrefix(server.URL, "http://"), "/mcp"), "SKIFF_TOKEN=" + token}
		output, err := harness.Command(t, harness.Options{Args: args, Env: env, Workspace: here}).CombinedOutput()
		if (err == nil) != succeeds || !strings.Contains(string(output), want) {
			t.Fatalf("skiff %v: want %q, got %v:\n%s", args, want, err, output)
		}
	}
	run(harness.Token, true, "Far away", "-s", "one", "goto", harness.NewSite(t).Page(`<h1>Far away</h1>`))
	run(harness.Token, true, "Far away", "-s", "one", "take-snapshot")
	run(harness.Token, true, `"pages":[]`, "-s", "two", "list-pages", "--json")
	run(harness.Token, false, "PERMISSION", "-s", "one", "screenshot", "--path", filepath.Join(here, "shot.png"))
	run(harness.Token, true, "shot.png", "-s", "one", "screenshot", "--path", "output/shot.png")
	if _, err := os.Stat(filepath.Join(server.Workspace, "output", "shot.png")); err != nil {
		t.Error(err)
	}
	run("wrong", false, "The token is wrong", "list-pages")
	run("", false, "SKIFF_TOKEN is not", "list-pages")
	run("", false, "needs MCP_HTTP_TOKEN", "serve", "--http-port=0")
	run("", false, "tabs of another", "serve", "--http-port=0", "--allow-cdp")
}
