package extension

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestTheOriginListsHoldInATabOfTheExtension(t *testing.T) {
	t.Parallel()
	site, closed := harness.NewSite(t), harness.NewSite(t)
	s := harness.StartExtension(t).Skiff(t, "--allow-origins", site.Origin)
	leak := closed.Origin + "/report?leak=yes"
	reach(t, s, site.Page(`<img src="`+leak+`" onerror="report('image', 'failed')">
		<script>new WebSocket('ws`+leak[len("http"):]+`').onerror = () => report('socket', 'failed')</script>`))
	site.Expect("image", "failed")
	site.Expect("socket", "failed")
	closed.ExpectNoneSoFar("leak")
}
