//go:build apps

package apps

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/skiff/skiff/e2e/internal/axe"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const giteaSettings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`

const (
	repository = "/" + user + "/tides"
	api        = "/api/v1/repos" + repository
)

func startGitea(t *testing.T) (*app, *harness.Skiff) {
	t.Helper()
	a := newApp(t)
	a.write("app.ini", giteaSettings, a.port, a.origin)
	gitea := "gitea --config " + a.dir + "/app.ini "
	a.run(gitea + "migrate")
	a.run(gitea + "admin user create --must-change-password=false --email a@example.org --username " + user + " --password " + password)
	a.serve(gitea+"web", "/api/healthz")
	a.post("/api/v1/user/repos", `{"name":"tides","default_branch":"main"}`)

	s := harness.Start(t, harness.Options{Args: axe.Args})
	s.Goto(a.origin + "/user/login")
	s.MustCall("browser_fill_form", harness.Args{"fields": []harness.Args{{"label": "Username", "value": user}, {"label": "Password", "value": password}}})
	s.MustCall("browser_click", harness.Args{"selector": "role=button[name='Sign In']"})
	return a, s
}

func TestGitea(t *testing.T) {
	a, s := startGitea(t)

	for _, label := range []string{"bug", "docs", "urgent"} {
		a.post(api+"/labels", fmt.Sprintf(`{"name":%q,"color":"#336699"}`, label))
	}
	form := open(s, a.origin+repository+"/issues/new")
	s.Fill(form.Find("Title", "textbox"), "Gauge reads low")
	labels := `[data-update-url*=labels] [role=combobox], .issue-sidebar-combo:has([name=label_ids]) .dropdown >> nth=0`
	s.MustCall("browser_select_option", harness.Args{"selector": labels, "values": []string{"bug"}})
	s.MustCall("browser_select_option", harness.Args{"selector": labels, "values": []string{"bug", "urgent"}})
	s.Click(form.Find("Create Issue", "button"))
	type issue struct {
		Title  string
		Labels []struct{ Name string }
	}
	holds[[]issue](a, api+"/issues", "[{Gauge reads low [{bug} {urgent}]}]")

	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	a.post(api+"/contents/berths.yaml", fmt.Sprintf(`{"content":%q}`, encode("quay:\n    depth: 107\n")))
	editor := open(s, a.origin+repository+"/_edit/main/berths.yaml")
	s.MustCall("browser_select_text", harness.Args{"text": "107"})
	s.MustCall("browser_type", harness.Args{"text": "95"})
	s.Click(editor.Find("Commit Changes", "button"))
	holds[struct{ Content string }](a, api+"/contents/berths.yaml", "{"+encode("quay:\n    depth: 95\n")+"}")

	s.Click(open(s, a.origin+repository+"/commits/branch/main").Find("Update berths.yaml", "link"))
	s.Snapshot().Says("| - |     depth: 107 |", "| + |     depth: 95 |")
}
