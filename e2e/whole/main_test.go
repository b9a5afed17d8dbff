// Package whole checks that a reading is whole, or says what it lacks: across pages of a reply, in lists
// that draw as they scroll, in frames and in PDFs.
package whole

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// numbered returns format with each number from 1 to n.
func numbered(format string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(format, i+1)
	}
	return names
}

func expectEqual(t *testing.T, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			around := func(all []string) []string { return slices.Clip(all[min(max(i-1, 0), len(all)):min(i+3, len(all))]) }
			t.Fatalf("got %d, want %d; at %d, got %q, want %q", len(got), len(want), i, around(got), around(want))
		}
	}
}
