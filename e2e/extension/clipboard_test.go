package extension

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTheClipboardIsReachedThroughTheExtension(t *testing.T) {
	t.Parallel()
	e, site := harness.NewExtension(t), harness.NewSite(t)
	newUser(t, e, "about:blank")
	s := e.Skiff(t, "--allow-clipboard")
	work := site.Page(`<input aria-label="Paste" oninput="report('pasted', value)">`)
	reach(t, s, work)
	s.MustCall("browser_clipboard", harness.Args{"text": "two cups"})
	s.MustCall("browser_press", s.Find("Paste", "").Args(harness.Args{"key": "ControlOrMeta+v"}))
	site.Expect("pasted", "two cups")
	expectTabs(t, s, work)
}
