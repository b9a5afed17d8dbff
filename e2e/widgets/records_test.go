package widgets

import (
	"fmt"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestExtractGivesEveryRowOfAVirtualGrid(t *testing.T) {
	v := open(t, "grid")
	v.Await("Part 1", "")
	// The limit keeps a busy machine from pausing the run.
	reply := v.MustCall("browser_extract", harness.Args{"selector": "[role=grid]", "limit": 1000, "timeoutMs": 60_000}).Says(`"total":500`).Omits("omitted")
	for i, row := range harness.Field[[]struct{ Part, Stock, Note string }](reply, "records") {
		if got, want := fmt.Sprint(row), fmt.Sprintf("{Part %d %d Note %[1]d}", i+1, 1000+i*7%500); got != want {
			t.Fatalf("row %d is %s, want %s", i+1, got, want)
		}
	}
}
