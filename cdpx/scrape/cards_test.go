package scrape

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// Whatever the cards' heights, likeness and order in the DOM, overlapping views join up to the list.
func TestATrailHasEachCardOnce(t *testing.T) {
	const viewport = 300
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		columns, kinds := 1+random.IntN(3), 1+random.IntN(20)
		var all []card
		var end float64
		for range 1 + random.IntN(80) {
			height := float64(10 + random.IntN(120))
			for x := range columns {
				all = append(all, card{Key: strconv.Itoa(random.IntN(kinds)), position: position{Top: end, Left: float64(100 * x), Height: height}})
			}
			end += height
		}
		l := list{trail: newTrail()}
		for top := 0.0; top < end; top = l.nextTop() {
			l.state.ScrollTop, l.state.ClientHeight = int(top), viewport
			view := slices.DeleteFunc(slices.Clone(all), func(c card) bool { return c.Top+c.Height <= top || c.Top >= top+viewport })
			random.Shuffle(len(view), func(i, j int) { view[i], view[j] = view[j], view[i] })
			l.trail.extend(view, top+viewport/2, l.drift())
		}
		if got := l.trail.all(); !slices.EqualFunc(got, all, func(a, b card) bool { return a.position == b.position }) {
			t.Fatalf("seed %d: got %d cards, want %d", seed, len(got), len(all))
		}
	}
}

func TestAddedTellsMoreCardsFromANewPage(t *testing.T) {
	// Each card is a node's number and a letter for its content.
	cards := func(list string) (all []card) {
		for pair := range slices.Chunk([]byte(list), 2) {
			all = append(all, card{ID: int(pair[0]), Key: string(pair[1])})
		}
		return all
	}
	for name, c := range map[string]struct{ now, want string }{
		"a new page with equal rows": {"4a5b6d", "4a5b6d"},
		"reused nodes":               {"1a2d3e", "1a2d3e"},
		"a time that ticked":         {"1a2b3x", ""},
		"more, equal to the others":  {"1a2b3c4a5a", "4a5a"},
		"more, and times ticked":     {"1x2y3c4d", "4d"},
		"redrawn with more":          {"4a5b6c7a", "7a"},
		"redrawn with more on top":   {"4d5a6b7c", "4d"},
		"more, less the oldest":      {"2b3c4a", "4a"},
	} {
		if got := added(cards("1a2b3c"), cards(c.now)); fingerprint(got) != fingerprint(cards(c.want)) {
			t.Errorf("%s: got %s, want %s", name, fingerprint(got), c.want)
		}
	}
}
