package effects

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAFolderIsUploadedUnderThePathPolicy(t *testing.T) {
	s, site, page := open(t, `<input aria-label="Album" type="file" webkitdirectory><input aria-label="Plain" type="file"><button>Pick</button>
		<p id="out"></p><script>
		const show = ({ target }) => { out.textContent = target.id + [...target.files].map((file) => file.webkitRelativePath).sort(); };
		$('input').onchange = (event) => { show(event); report('sent', 'yes'); };
		$('button').onclick = () => Object.assign(document.createElement('input'), { id: 'picked:', type: 'file', webkitdirectory: true, onchange: show }).click();
		</script>`)
	upload := func(name, path string) args { return page.Find(name, "").Args(args{"paths": []string{path}}) }
	file := s.WriteFile("input/trip/index.txt", "coast")
	s.WriteFile("input/trip/day två/notes.txt", "rain")
	s.WriteFile("input/project/deep/.env", "KEY=value")
	linked := filepath.Dir(s.WriteFile("input/linked/a.txt", "a"))
	outside := filepath.Join(t.TempDir(), "private.txt")
	if err := os.WriteFile(outside, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(linked, "b.txt")); err != nil {
		t.Fatal(err)
	}
	s.MustFail(fault.Permission, "browser_set_input_files", upload("Album", "input/project")).Says(".env")
	s.MustFail(fault.Permission, "browser_set_input_files", upload("Album", linked)).Says("b.txt")
	s.MustFail(fault.InvalidArgument, "browser_set_input_files", upload("Album", file)).Says("takes a folder")
	s.MustFail(fault.InvalidArgument, "browser_set_input_files", upload("Plain", "input/trip")).Says("takes files")
	site.ExpectNo(s, "sent")

	const both = "trip/day två/notes.txt,trip/index.txt"
	s.MustCall("browser_set_input_files", upload("Album", "input/trip")).Says(`"count":2`, both)
	s.MustCall("browser_set_input_files", upload("Album", "input/trip"))
	s.MustCall("browser_set_input_files", upload("Pick", "input/trip")).Says("picked:" + both)
}

func TestTheClipboardWorksBothWays(t *testing.T) {
	for name, kind := range map[string]harness.Kind{"shell": harness.Shell, "full": harness.Full} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, site := harness.Start(t, harness.Options{Browser: kind}), harness.NewSite(t)
			page := s.Goto(site.Page(`<button onclick="navigator.clipboard.writeText('link ' + 6 * 7).then(() => report('copied', 'yes'))">Copy</button>
				<textarea aria-label="Paste" oninput="report('pasted', value)"></textarea><input aria-label="Pin" type="password">`))
			s.MustCall("browser_clipboard", nil).Says("no-text")
			s.Click(page.Find("Copy", ""))
			site.Expect("copied", "yes")
			s.MustCall("browser_clipboard", nil).Says("link 42")

			const text = "två\n<b>\"koppar\"</b>"
			s.MustCall("browser_clipboard", args{"text": text})
			s.MustCall("browser_press", page.Find("Paste", "").Args(args{"key": "ControlOrMeta+v"}))
			site.Expect("pasted", text)

			const password = "otter-9-Kettle"
			s.Fill(page.Find("Pin", ""), password)
			s.MustCall("browser_clipboard", args{"text": strings.Repeat("x ", 3997) + password + " end"})
			first := s.MustCall("browser_clipboard", nil).Omits("otter")
			s.MustCall("browser_clipboard", args{"offset": harness.Field[int](first, "nextOffset")}).Says(" end").Omits("Kettle")
			if tabs := s.Tabs(); len(tabs) != 1 {
				t.Errorf("tabs = %v", tabs)
			}
		})
	}
}

func TestTheUsersClipboardIsReachedWithTheFlag(t *testing.T) {
	t.Parallel()
	port := harness.StartChrome(t, harness.Shell).Port
	s := harness.Start(t, harness.Options{Args: []string{"--allow-clipboard"}, Env: []string{"MCP_CDP_PORT=" + port}})
	s.Goto(harness.NewSite(t).Page(""))
	s.MustCall("browser_clipboard", args{"text": "two cups"})
	s.MustCall("browser_clipboard", nil).Says("two cups")
}
