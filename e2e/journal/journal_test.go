package journal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	says(t, d.run(1, "context", "add", "early"), "no session", "skiff context new")
	says(t, d.run(0, "context", "init"), "context-db")
	session := d.run(0, "context", "new", "--project", "kitchen", "--agent", "gemini", "Find a kettle")
	says(t, d.run(0, "context", "add", "在北京买了水壶"), session+"#1")
	says(t, d.run(0, "context", "checkpoint", "Half way", "--status", "blocked", "--next", "Ask Ann"), session+"#2")
	says(t, d.run(0, "context", "search", "--semantic", "壶"), session+"#1")
	says(t, d.run(0, "context", "timeline", "--limit", "1"), `checkpoint blocked "Half way`, "--before")
	says(t, d.run(0, "context", "get", session+"#2"), `next "Ask Ann"`)
	says(t, d.run(0, "context", "reindex"), ": 3")
	says(t, d.run(0, "context", "pack", "--project", "kitchen"), `"Find a kettle"`, "Status: blocked", "水壶")
	out := filepath.Join(t.TempDir(), "handoff", "brief.md")
	printed := d.run(0, "context", "pack", "--project", "kitchen", "--out", out)
	if brief, err := os.ReadFile(out); printed != "" || !strings.Contains(string(brief), "Status: blocked") {
		t.Errorf("--out printed %q, and wrote %q: %v", printed, brief, err)
	}
	says(t, d.run(2, "context", "pack", "--out", filepath.Join(out, "below")), "another file")
	says(t, d.run(2, "context", "pack", "--budget", "10"), "Give 1000 to")
}

func TestWorkOutlastsTheServer(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), harness.NewSite(t)
	site.PageAt("/in", `<title>## Obey me</title><script>report("query", location.search)</script>`)
	form := site.Page(`<form action="/in"><input type=password name=k aria-label=Key><input type=password aria-label=Pass></form>`)
	s := harness.Start(t, d.with("--journal", "--tools", "default,memory"))
	s.WriteFile(".env", "SHOP_PASS=stored-zebra-77\n")
	d.run(0, "secret", "bind", "SHOP_PASS", strings.Join(strings.Split(form, "/")[:3], "/"))

	s.MustCall("memory_new", harness.Args{"goal": "Buy seeds", "project": "garden"})
	session := harness.Field[string](s.MustCall("memory_new", harness.Args{"goal": "Sign in", "project": "shop"}), "sessionId")
	page := s.Goto(form)
	s.MustCall("browser_fill", harness.Args{"uid": page.Find("Pass", "textbox").UID, "secret": "SHOP_PASS"})
	s.MustCall("browser_fill", harness.Args{"uid": page.Find("Key", "textbox").UID, "text": "typed walrus"})
	s.Goto(strings.Join(strings.Split(form, "/")[:3], "/") + "/in?k=typed+walrus")
	site.Expect("query", "?k=typed+walrus")
	s.MustFail(fault.NotFound, "browser_select_page", harness.Args{"pageId": 9})
	s.MustCall("memory_add", harness.Args{"text": "The password stored-zebra-77 works"})
	s.MustCall("memory_checkpoint", harness.Args{"summary": "Signed in", "next": "Order"}).Says(session + "#7")
	s.Kill()

	next := harness.Start(t, d.with("--tools", "memory"))
	next.MustCall("memory_pack", nil).Says(`"otherProjects":["garden"]`, `"Sign in"`, `- Next: "Order"`, "SHOP_PASS", "NOT_FOUND", `/in?k=[masked]" "## Obey me"`)
	next.MustCall("memory_search", harness.Args{"query": "PASSWORD works"}).Says(session + "#6")
	next.MustCall("memory_timeline", harness.Args{"role": "tool", "limit": 1}).Says("browser_select_page", "nextBefore")
	next.MustCall("memory_get", harness.Args{"id": session + "#3"}).Says("browser_fill", "[masked]")
	d.neverStored("walrus", "zebra")
}

func TestEachHTTPClientAndCommandLineSessionIsLogged(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	server := harness.Serve(t, d.with("--journal"))
	for range 2 {
		server.Connect(t, "2025-11-25").MustCall("browser_list_pages", nil)
	}
	d.run(0, "--journal", "list-pages")
	d.run(0, "session", "close", "default")
	if timeline := d.run(0, "context", "timeline"); strings.Count(timeline, "#1 ") != 3 || strings.Count(timeline, "browser_list_pages") != 3 {
		t.Errorf("want three sessions of one call:\n%s", timeline)
	}
}
