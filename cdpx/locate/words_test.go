package locate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestHoldsWholeWords(t *testing.T) {
	for _, test := range []struct {
		text, wanted string
		holds        bool
	}{
		{"Undelete everything", "Delete", false},
		{"Undelete or delete", "Delete", true},
		{"Row 12", "Row 1", false},
		{"total_cost", "total", false},
		{"Café", "Caf", false},
		{"notes.txt", ".txt", true},
		{"下書きを削除する", "削除", true},
	} {
		if holds(test.text, test.wanted, wholeWords) != test.holds || !holds(test.text, test.wanted, anyPart) {
			t.Errorf("%q in %q: want %v as whole words, and true as a part", test.wanted, test.text, test.holds)
		}
	}
}

func TestHoldsAgreesWithSplitting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		return strings.Repeat("é", random.IntN(3)) + strings.Repeat("a", 1+random.IntN(2)) + strings.Repeat("7", random.IntN(2))
	}
	for range 2000 {
		words, wanted := []string{word(), word(), word()}, word()
		if text := strings.Join(words, ", "); holds(text, wanted, wholeWords) != slices.Contains(words, wanted) {
			t.Fatalf("wrong about %q in %q", wanted, text)
		}
	}
}
