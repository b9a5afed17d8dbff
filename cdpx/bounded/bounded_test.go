package bounded

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRingHoldsTheNewestItems(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		limit := 1 + random.IntN(8)
		ring := NewRing[int](limit)
		var all []int
		for item := range random.IntN(30) {
			if oldest, displaced := ring.Push(item); displaced != (item >= limit) || displaced && oldest != item-limit {
				t.Fatalf("limit %d: Push(%d) = %d, %v", limit, item, oldest, displaced)
			}
			all = append(all, item)
		}
		mark, dropped := random.IntN(len(all)+1), max(0, len(all)-limit)
		if got, want := ring.Since(mark), all[max(mark, dropped):]; !slices.Equal(got, want) || ring.Dropped() != dropped {
			t.Fatalf("limit %d: Since(%d) = %v with %d dropped, want %v with %d", limit, mark, got, ring.Dropped(), want, dropped)
		}
	}
}

func TestTextCountsCharacters(t *testing.T) {
	for in, want := range map[string]string{"": "", "abcde": "abcde", "abcdef": "ab...", "日本語です": "日本語です", "日本語ですね": "日本..."} {
		if got := Text(in, 5); got != want {
			t.Errorf("Text(%q, 5) = %q, want %q", in, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	all := []string{"a", "b", "c"}
	if got := Names(all, 2, "%d more"); !slices.Equal(got, []string{"a", "b", "1 more"}) || all[2] != "c" {
		t.Errorf("got %q, and left %q", got, all)
	}
	if got := Names(all, 3, "%d more"); !slices.Equal(got, all) {
		t.Errorf("got %q", got)
	}
}
