//go:build apps

package apps

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/axe"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestAuditAgreesWithAxeOnGitea(t *testing.T) {
	a, s := startGitea(t)
	a.post(api+"/issues", `{"title":"Gauge reads low","body":"See [the log](/log) for each of the readings."}`)
	a.post(api+"/contents/levels.py", `{"content":"ZGVwdGggPSA0MTcgIyBjbQo="}`)
	var tally axe.Tally
	for _, path := range []string{
		"/", "/explore/repos", "/repo/create", "/user/settings", "/" + user, repository, repository + "/issues", repository + "/issues/1",
		repository + "/issues/new", repository + "/commits/branch/main", repository + "/src/branch/main/levels.py", repository + "/settings",
	} {
		open(s, a.origin+path)
		tally.Compare(t, s, path)
	}
	tally.Check(t)
}

func TestAuditAgreesWithAxeOnNodeRED(t *testing.T) {
	a, s := startNodeRED(t)
	var tally axe.Tally
	open(s, a.origin)
	tally.Compare(t, s, "the editor")
	s.MustCall("browser_click", s.Find("Scratch", "link").Args(harness.Args{"double": true}))
	s.Await("Name", "textbox")
	tally.Compare(t, s, "a flow's settings")
	tally.Check(t)
}
