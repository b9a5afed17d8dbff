package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

// withProfiles starts a skiff whose config file names the profiles.
func withProfiles(t *testing.T, profiles harness.Args, options harness.Options) *harness.Skiff {
	t.Helper()
	content, err := json.Marshal(harness.Args{"profiles": profiles})
	file := filepath.Join(t.TempDir(), "config.json")
	if err != nil || os.WriteFile(file, content, 0o600) != nil {
		t.Fatal("cannot write the config file", err)
	}
	options.Args = append(options.Args, "--config", file)
	return harness.Start(t, options)
}

func expectTabs(t *testing.T, s *harness.Skiff, want ...string) {
	t.Helper()
	var got []string
	for _, tab := range s.Tabs() {
		label := fmt.Sprint(tab.PageID, ":", tab.Profile)
		if tab.Active {
			label += "*"
		}
		got = append(got, label)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the tabs are %q, want %q", got, want)
	}
}

func TestProfilesAreOpenSideBySide(t *testing.T) {
	s, site := withProfiles(t, harness.Args{"work": nil, "shop": nil}, harness.Options{}), harness.NewSite(t)
	page := site.Page(`<script>const who = location.search.slice(1); document.cookie = 'who=' + who</script>
		<button onclick="location = '/download?name=a.txt&text=' + who">Save</button>
		<button onclick="window.open('/status?code=200')">Pop</button>
		<button onclick="report('answer', who + confirm('Sure?'))">Ask</button>`)
	s.MustCall("browser_launch", harness.Args{"profile": "work", "url": page + "?work"}).Says(`"status":"launched"`, `"profile":"work"`, `button "Save"`)
	s.MustCall("browser_launch", harness.Args{"profile": "Shop", "url": page + "?shop", "visible": false})
	expectTabs(t, s, "1:work", "2:shop*")
	s.MustCall("browser_get_cookies", nil).Says(`"value":"shop"`).Omits(`"value":"work"`)
	s.MustCall("browser_get_cookies", harness.Args{"pageId": 1}).Says(`"value":"work"`)

	for i, who := range []string{"work", "shop"} {
		s.MustCall("browser_select_page", harness.Args{"pageId": i + 1})
		s.MustCall("browser_click", harness.Args{"text": "Save"})
		s.MustCall("browser_click", harness.Args{"text": "Pop"})
		s.MustCall("browser_wait_for_popup", harness.Args{"peek": true, "openerPageId": i + 1}).Says(fmt.Sprintf(`"popupId":"pop-%d"`, i+1))
		s.MustCall("browser_wait_for_download", harness.Args{"peek": true, "pageId": i + 1}).Says("text=" + who)
	}
	expectTabs(t, s, "1:work", "2:shop*", "3:work", "4:shop")
	s.MustCall("browser_save_download", harness.Args{"downloadId": "dl-1", "path": "output/a.txt"})
	if got := string(s.ReadFile("output/a.txt")); got != "work" {
		t.Errorf("dl-1 holds %q", got)
	}

	s.MustCall("browser_launch", harness.Args{"profile": "work", "userAgent": "Kettle"}).Says("already-open", "not applied")
	s.MustCall("browser_click", harness.Args{"text": "Ask"})
	s.MustCall("browser_select_page", harness.Args{"pageId": 2})
	s.MustCall("browser_handle_dialog", harness.Args{"action": "accept"})
	site.Expect("answer", "worktrue")

	s.MustCall("browser_launch", nil)
	s.MustCall("browser_close", harness.Args{"profile": "shop"})
	expectTabs(t, s, "1:work", "3:work", "5:*")
	s.MustFail(fault.NotFound, "browser_close", harness.Args{"profile": "shop"}).Says("not open")
	s.MustCall("browser_close", nil)
	expectTabs(t, s)
}

func TestAProfileAttachesFirstAndElseLaunches(t *testing.T) {
	chrome, site := harness.StartChrome(t, harness.Shell), harness.NewSite(t)
	noBrowser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer noBrowser.Close()
	s := withProfiles(t, harness.Args{
		"mine": harness.Args{"cdpUrl": noBrowser.URL, "cdpPort": chrome.Port},
		"away": harness.Args{"cdpUrl": noBrowser.URL},
		"typo": harness.Args{"executablePath": "no-such-browser"},
	}, harness.Options{})
	page := site.Page(`<h1>Hello</h1>`)

	s.MustCall("browser_launch", harness.Args{"profile": "away", "url": page}).Says(`"status":"launched"`, "cannot attach", "502")
	s.MustCall("browser_launch", harness.Args{"profile": "mine", "url": page}).Says(`"status":"attached"`, chrome.Endpoint).Omits("persistent")
	s.MustFail(fault.NotFound, "browser_launch", harness.Args{"profile": "typo"}).Says("correct executablePath")
	s.MustFail(fault.NotFound, "browser_launch", harness.Args{"profile": "other"}).Says("away, mine, typo")
	s.MustCall("browser_close", harness.Args{"profile": "mine"})
	expectTabs(t, s, "1:away*")
	if !slices.Contains(chrome.Tabs(), page) {
		t.Errorf("the attached browser has only %q", chrome.Tabs())
	}

	// With no tab of its own to lose, the caller would be given a new browser instead of an error.
	s.MustCall("browser_launch", harness.Args{"profile": "mine", "url": page})
	chrome.Kill()
	harness.Eventually(t, "the loss to be noticed", func() bool { return s.Call("browser_get_capture_profile", nil).PageID == 0 })
	s.MustFail(fault.BrowserLost, "browser_take_snapshot", nil)
	s.MustCall("browser_list_pages", nil).Says(`"crashed":true`)
	s.MustCall("browser_select_page", harness.Args{"pageId": 1}).Says("Hello")
}

func TestAWorkspacesProfilesNeedTrust(t *testing.T) {
	s := harness.Start(t, harness.Options{})
	s.WriteFile("config/browser-profiles.json", `{"profiles": {"repo": {}}}`)
	launch := harness.Args{"profile": "repo"}
	harness.Start(t, harness.Options{Workspace: s.Workspace}).MustFail(fault.Permission, "browser_launch", launch).Says("browser-profiles.json", "--trust-workspace")
	harness.Start(t, harness.Options{Workspace: s.Workspace, Args: []string{"--trust-workspace"}}).MustCall("browser_launch", launch)
}

func TestALockedProfileGivesAnIsolatedOne(t *testing.T) {
	dir, site := t.TempDir(), harness.NewSite(t)
	s := withProfiles(t, harness.Args{
		"first": harness.Args{"userDataDir": dir}, "second": harness.Args{"userDataDir": dir},
		"strict": harness.Args{"userDataDir": dir, "isolateOnLock": false},
	}, harness.Options{Args: []string{"--kill-chrome"}}) // which spares skiff's own browsers
	page := site.Page(`<script>report('had', document.cookie); document.cookie = 'who=ada'</script>`)
	s.MustCall("browser_launch", harness.Args{"profile": "first", "url": page}).Says(`"persistent":true`)
	s.MustFail(fault.BrowserLost, "browser_launch", harness.Args{"profile": "strict"}).Says("is locked")
	s.MustCall("browser_launch", harness.Args{"profile": "second"}).Says(`"persistent":false`, "isolated")
	s.MustCall("browser_get_cookies", nil).Says(`"count":0`)
	s.MustCall("browser_get_cookies", harness.Args{"pageId": 1}).Says("ada")

	other := harness.Start(t, harness.Options{Env: []string{"MCP_USER_DATA_DIR=" + dir, "BROWSER_ISOLATE_ON_LOCK=true"}})
	other.Goto(page).Says("isolated")
}
