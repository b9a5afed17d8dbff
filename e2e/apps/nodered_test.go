//go:build apps

package apps

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/axe"
	"github.com/skiff/skiff/e2e/internal/harness"
)

const nodeREDSettings = `module.exports = {
	uiHost: '127.0.0.1', uiPort: %d, flowFile: 'flows.json', credentialSecret: false,
	telemetry: { enabled: false, updateNotification: false }, editorTheme: { tours: false, palette: { catalogues: [] } },
};`

func startNodeRED(t *testing.T) (*app, *harness.Skiff) {
	t.Helper()
	a, s := newApp(t), harness.Start(t, harness.Options{Args: axe.Args})
	a.write("settings.js", nodeREDSettings, a.port)
	a.write("flows.json", `[{"id":"scratch","type":"tab","label":"Scratch"}]`)
	a.serve("node-red --userDir "+a.dir+" --settings "+a.dir+"/settings.js", "/flows")
	return a, s
}

func TestNodeRED(t *testing.T) {
	a, s := startNodeRED(t)
	editor := open(s, a.origin)
	dropped := s.MustCall("browser_drag", editor.Find("inject", "clickable").Args(harness.Args{"toX": 350, "toY": 250}))
	s.MustCall("browser_click", dropped.Find("timestamp", "clickable").Args(harness.Args{"double": true})) // the sidebar has that text too
	s.Fill(s.Await("Name", "textbox"), "Ring bell")
	s.Click(s.Find("Done", "button"))
	s.MustCall("browser_click", harness.Args{"text": "Deploy"})
	holds[[]struct{ Type, Name string }](a, "/flows", "[{tab } {inject Ring bell}]")
}
