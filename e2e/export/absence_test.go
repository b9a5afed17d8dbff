package export

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// scaffold exports the workspace's flows, and returns the project, ready to run.
func scaffold(t *testing.T, s *harness.Skiff, asked args) string {
	t.Helper()
	asked["outDir"] = "output/tests"
	project := harness.Field[string](s.MustCall("session_scaffold_tests", asked), "path")
	must(t, os.Symlink(harness.Path(t, "e2e/widgets/node_modules"), filepath.Join(project, "node_modules")))
	return project
}

func TestAnExportedCheckHoldsOnlyWhereItIsTrue(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	site.PageAt("/inner", `<button>Framed</button>`)
	site.PageAt("/app", `<iframe src="`+site.OtherOrigin+`/inner"></iframe><p id=host></p>
		<div><div class=card><h2>Kettle</h2></div><div class=card><h2>Teapot</h2><div><button>Remove</button></div></div></div>
		<script>host.attachShadow({mode: 'closed'}).innerHTML = '<button>Shadowed</button>'</script>`)
	site.PageAt("/declared", `<div><template shadowrootmode=closed><button>Declared</button></template></div>`)
	site.PageAt("/noisy", `<script>console.error("Feed is down")</script>`)
	site.PageAt("/quiet", `<img src="/absent.png"><script>console.warn("Slow")</script>`)
	s := harness.Start(t, harness.Options{Args: []string{"--tools", "suite"}})
	flows := map[string]string{
		"false-frame":    "goto: /app\n- assert: {role: button, name: Framed}\n  count: 0\n  timeoutMs: 3000",
		"false-shadow":   "goto: /app\n- wait: {text: shadowed}\n  state: hidden\n  timeoutMs: 3000",
		"false-declared": "goto: /declared\n- assert: {role: button}\n  count: 0",
		"false-errors":   "goto: /noisy\n- assert: page\n  noErrors: true",
		"true-errors":    "goto: /noisy\n- goto: /quiet\n- assert: page\n  noErrors: true",
		"true-counts":    "goto: /app\n- assert: {role: button}\n  count: 3\n- wait: {text: absent}\n  state: hidden",
		"true-cards": "goto: /app\n- assert: {role: button, name: Remove, row: Kettle}\n  count: 0\n" +
			"- assert: {role: button, name: Remove, row: Teapot}\n  count: 1",
	}
	for name, steps := range flows {
		s.WriteFile("flows/"+name+".yaml", fmt.Sprintf("version: 2\nbaseUrl: %s\nsteps:\n- %s\n", site.Origin, steps))
	}
	project := scaffold(t, s, args{})
	if out, passed := playwright(t, project, nil, "true-"); !passed || !strings.Contains(out, "3 passed") {
		t.Errorf("what is true must hold:\n%s", out)
	}
	if out, _ := playwright(t, project, nil, "false-"); !strings.Contains(out, "4 failed") || strings.Count(out, "Received: 1") < 2 {
		t.Errorf("what is false must fail:\n%s", out)
	}
}
