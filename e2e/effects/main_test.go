// Package effects checks that a reply waits for what an action started and tells what came of it,
// and the input that needs more than a click: drags, the wheel, folders and the clipboard.
package effects

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// pause is a script that gives a page pause(ms).
const pause = `<script>const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))</script>`

func open(t *testing.T, html string) (*harness.Skiff, *harness.Site, *harness.Reply) {
	t.Helper()
	t.Parallel()
	s, site := harness.Shared(t), harness.NewSite(t)
	return s, site, s.Goto(site.Page(pause + html))
}

// atRest returns the reply, or on a slow machine the one after waiting out what it left pending.
func atRest(s *harness.Skiff, reply *harness.Reply) *harness.Reply {
	if reply.Has("pending") {
		return s.MustCall("browser_wait_for", args{"settled": true})
	}
	return reply
}
