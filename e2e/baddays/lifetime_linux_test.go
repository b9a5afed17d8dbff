package baddays

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// privateTemp returns a temporary folder with a path short enough for the browser's socket.
func privateTemp(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "t") // TempDir's path holds the test's name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func leftIn(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	return paths
}

func TestNothingOutlivesSkiff(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, kind harness.Kind) {
		temp, site := privateTemp(t), harness.NewSite(t)
		options := harness.Options{Browser: kind, Env: []string{"TMPDIR=" + temp}}
		page := site.Page(`<h1>Here</h1><script>onbeforeunload = e => e.preventDefault()</script>`)
		survivor, killed := harness.Start(t, options), harness.Start(t, options)
		survivor.Goto(page)
		survivors := leftIn(temp)
		killed.Click(killed.Goto(site.Page(`<button onclick="onbeforeunload = e => e.preventDefault()">Edit</button>`)).Find("Edit", "button"))

		group := killed.BrowserGroup()
		killed.Kill()
		harness.Eventually(t, "the orphaned browser to exit", func() bool { return len(harness.GroupMembers(group)) == 0 })
		harness.Start(t, options)
		harness.Eventually(t, "the next start to sweep one profile and spare the other", func() bool { return len(leftIn(temp)) == len(survivors) })
		survivor.Snapshot().Says("Here")

		group = survivor.BrowserGroup()
		survivor.Stop()
		harness.Eventually(t, "the browser to exit", func() bool { return len(harness.GroupMembers(group)) == 0 })
		if left := leftIn(temp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestTwoSkiffsShareAFolder(t *testing.T) {
	t.Parallel()
	site, options := harness.NewSite(t), harness.Options{Workspace: t.TempDir(), Home: t.TempDir()}
	first, second := harness.Start(t, options), harness.Start(t, options)
	one := first.Goto(site.Page(`<button onclick="report('one', 'clicked')">One</button>`))
	two := second.Goto(site.Page(`<button onclick="report('two', 'clicked')">Two</button>`))
	first.Click(one.Find("One", "button"))
	site.Expect("one", "clicked")
	first.Stop()
	second.Click(two.Find("Two", "button"))
	site.Expect("two", "clicked")
}
