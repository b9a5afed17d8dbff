package rank

import (
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	items := []Item{
		{"Arriving", "Call the office on channel nine, and ask there about diesel."},
		{"Diesel pump", "It opens at six."},
		{"The café", "What is on the menu is what the boats bring."},
		{"燃料", "軽油は六時から買えます。"},
		{},
	}
	for query, want := range map[string][]int{
		"When does the diesel pump open?": {1},
		"diesel":                          {1, 0},
		"PUMPING":                         {1},
		"cafe":                            {2},
		"what is":                         {2},
		"軽油":                              {3},
		"helicopter":                      nil,
		"?":                               nil,
	} {
		if got := Best(query, items); !slices.Equal(got, want) {
			t.Errorf("%q gave %v, want %v", query, got, want)
		}
	}
}
