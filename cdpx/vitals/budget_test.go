package vitals

import (
	"testing"

	"github.com/skiff/skiff/cdpx/read"
)

func TestOnlyAKnownFigureIsWithinItsBudget(t *testing.T) {
	report := Report{
		CLS: Shift{Score: 0.2, Moved: read.Mention{Text: "main"}}, TTFB: &Delay{Ms: 80},
		INP: &Interaction{Delay: Delay{Ms: 24}, UnderMs: 104}, overflowed: []string{"layout-shift"},
	}
	for _, c := range []struct {
		name  string
		limit float64
		want  string
	}{
		{"ttfb", 80, ""},
		{"inp", 200, ""},
		{"inp", 50, "inp is known only to be under 104"},
		{"lcp", 2500, "the page has no lcp yet"},
		{"cls", 0.1, "cls is 0.2, over 0.1, moved: main"},
		{"cls", 0.25, "cls is not known, since the page made more layout-shift entries than the browser keeps"},
	} {
		if got := report.Exceeds(c.name, c.limit); got != c.want {
			t.Errorf("%s within %v: got %q, want %q", c.name, c.limit, got, c.want)
		}
	}
}
