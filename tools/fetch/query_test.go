package fetch

import (
	"strings"
	"testing"
)

func TestAQueryKeepsMatchingSectionsUnderTheirHeadings(t *testing.T) {
	const page = "# Harbour\n\nSee [the chart](https://a.example/diesel).\n\n## Fuel\n\n### Petrol\n\nNone.\n\n### Diesel\n\nFrom six.\n\n" +
		"```sh\n# not a heading\npay\n```\n\n## Arriving\n\nAsk on channel nine about berths, fees and diesel."
	d := Document{Text: page}
	d.narrow("diesel")
	want := "## Fuel\n\n### Diesel\n\nFrom six.\n\n```sh\n# not a heading\npay\n```\n\n## Arriving\n\nAsk on channel nine about berths, fees and diesel."
	if d.Text != want || len(d.Omitted) != 1 || !strings.HasPrefix(d.Omitted[0].What, "2 of 4 sections") {
		t.Errorf("got %q, and omitted %v", d.Text, d.Omitted)
	}
	d = Document{Text: page}
	if d.narrow("helicopter"); d.Text != "No section matches the query." {
		t.Errorf("got %q", d.Text)
	}
}

func TestAQueryFindsItsPlaceInTextWithoutHeadings(t *testing.T) {
	filler := strings.Repeat("Leave room for your neighbour.\n\n", 1000)
	d := Document{Text: filler + "Diesel is sold from six.\n\n" + filler}
	if d.narrow("diesel"); !strings.Contains(d.Text, "from six") || len(d.Text) > 2*longestPassage {
		t.Errorf("got %d bytes: %.100q", len(d.Text), d.Text)
	}
}

func FuzzPassagesHoldEveryLineButHeadings(f *testing.F) {
	f.Add("a\n# b\n## c\n> ```\n# d\n> ```\ne\n####### f")
	f.Fuzz(func(t *testing.T, markdown string) {
		var all strings.Builder
		for _, p := range passagesOf(markdown) {
			all.WriteString(p.String())
		}
		for line := range strings.Lines(markdown) {
			if line[0] != '#' && !strings.Contains(all.String(), strings.TrimSpace(line)) {
				t.Errorf("%q is lost", line)
			}
		}
	})
}
