package batch

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestEveryOutputSaysThatCommentsAreOmitted(t *testing.T) {
	t.Parallel()
	const comment, next = "nobody should be surprised", "Fetch it with --full-page."
	story := strings.Repeat(`<p>The ferry, delayed by fog, reached the island late, and its passengers made the best of a long morning.</p>`, 6)
	url := harness.NewSite(t).Page(`<article><h1>Late ferry</h1>` + story + `</article><div id=comments><p>It is late, and ` + comment + `.</p></div>`)

	if text := skiff(t, "", "fetch", url).ends(0, next); strings.Contains(text, comment) {
		t.Errorf("got %q", text)
	}
	if line := skiff(t, "", "fetch", url, "--full-page", "--json").ends(0); !strings.Contains(line, comment) || strings.Contains(line, next) {
		t.Errorf("got %q", line)
	}
	for name, want := range map[string]string{
		"pages.jsonl": `"omitted":[{"what":"Readers' comments","next":"` + next + `"}]`,
		"pages.csv":   "Omitted: Readers' comments. " + next,
	} {
		out := filepath.Join(t.TempDir(), name)
		skiff(t, "", "fetch", url, "--out", out).ends(0)
		if !strings.Contains(read(out), want) {
			t.Errorf("%s holds %q", name, read(out))
		}
		// The file's record does not pass for a full page.
		skiff(t, "", "fetch", url, "--out", out, "--full-page").ends(2, "already has")
	}
}
