package scrape

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/records"
)

type card struct {
	ID    int            `json:"id"`  // of its node; 0 in a list that recycles them
	Key   string         `json:"key"` // a hash of its content
	Cells records.Record `json:"cells"`
	position
}

// position is where a card lies in the content of the box that scrolls it.
type position struct {
	Top    float64 `json:"top"`
	Left   float64 `json:"left"`
	Height float64 `json:"height"`
	Pinned bool    `json:"pinned"` // it stays put while the others scroll
}

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(math.Round(p.Top), math.Round(q.Top)), cmp.Compare(p.Left, q.Left))
}

// levelWith reports whether p and q are in one row.
func (p position) levelWith(q position) bool { return math.Abs(p.Top-q.Top) <= p.Height/2 }

func sameKey(a, b card) bool  { return a.Key == b.Key }
func sameNode(a, b card) bool { return a.ID != 0 && a.ID == b.ID }

// fingerprint is equal for lists of equal cards.
func fingerprint(cards []card) string {
	var keys strings.Builder
	for _, c := range cards {
		keys.WriteString(c.Key + ";")
	}
	return keys.String()
}

// mostMatch reports whether over half of old match the card at their place in now, which is no shorter.
func mostMatch(old, now []card, match func(a, b card) bool) bool {
	matches := 0
	for i := range old {
		if match(old[i], now[i]) {
			matches++
		}
	}
	return 2*matches > len(old)
}

// added returns the cards of now that a click on the next control brought, where old were on show before it.
// Equal content alone does not make a card an old one: a statement may have the same fare on two pages.
func added(old, now []card) []card {
	if len(now) >= len(old) && slices.EqualFunc(old, now[:len(old)], sameNode) {
		// The old nodes stay, although a time in them may tick. If most say something else, they were reused for a new page.
		if mostMatch(old, now, sameKey) || len(now) > len(old) && !slices.EqualFunc(old, now[:len(old)], differ) {
			return now[len(old):]
		}
	}
	if rest, moved := withoutMoved(old, now); moved {
		return rest
	}
	if rest, grew := beyond(old, now); grew {
		return rest
	}
	if len(now) > len(old) && mostMatch(old, now, sameKey) { // redrawn, with more at the end
		return now[len(old):]
	}
	return now
}

func differ(a, b card) bool { return a.Key != b.Key }

// beyond returns the other cards of now, if it has all of old and more. Otherwise it returns now.
func beyond(old, now []card) (rest []card, grew bool) {
	left := map[string]int{}
	for _, c := range old {
		left[c.Key]++
	}
	rest = slices.DeleteFunc(slices.Clone(now), func(c card) bool {
		left[c.Key]--
		return left[c.Key] >= 0
	})
	if len(rest) == 0 || len(rest) != len(now)-len(old) {
		return now, false
	}
	return rest, true
}

// withoutMoved returns now less the unchanged nodes of old, and whether any of them has another place,
// as in a list that drops its oldest cards. A node that is reused for a new page keeps its place.
func withoutMoved(old, now []card) (rest []card, moved bool) {
	places := map[int]int{}
	for i, c := range old {
		places[c.ID] = i
	}
	for i, c := range now {
		if was, known := places[c.ID]; known && sameNode(old[was], c) && sameKey(old[was], c) {
			moved = moved || was != i
		} else {
			rest = append(rest, c)
		}
	}
	return rest, moved
}

// startsWith reports whether now still has each of old, in its place. Of a card's node, content and
// position, one may change: the page redraws it, a time ticks, or a picture above it loads.
func startsWith(now, old []card) bool {
	return len(now) >= len(old) && slices.EqualFunc(old, now[:len(old)], func(a, b card) bool {
		return sameNode(a, b) && sameKey(a, b) || a.levelWith(b.position) && (sameNode(a, b) || sameKey(a, b))
	})
}

// A trail joins the overlapping views of a list that draws only the cards near its viewport.
type trail struct {
	cards  []card
	last   card            // the lowest so far that is not pinned, or zero
	pinned map[string]bool // by key
	footer []card          // those pinned below the others
}

func newTrail() *trail { return &trail{pinned: map[string]bool{}} }

// below returns the cards of a view that come after the trail, in order. In a list that measures
// its cards as it draws them, the last one may have moved by as much as drift.
func (t *trail) below(view []card, drift float64) []card {
	view = slices.DeleteFunc(slices.Clone(view), func(c card) bool { return c.Pinned })
	slices.SortStableFunc(view, func(a, b card) int { return a.compare(b.position) })
	if t.last.Key == "" {
		return view
	}
	nearest, least := -1, max(drift, t.last.Height/2)
	for i, c := range view {
		if distance := math.Abs(c.Top-t.last.Top) + math.Abs(c.Left-t.last.Left); sameKey(c, t.last) && distance <= least {
			nearest, least = i, distance
		}
	}
	if nearest >= 0 {
		return view[nearest+1:]
	}
	return slices.DeleteFunc(view, func(c card) bool {
		if t.last.levelWith(c.position) {
			return c.Left <= t.last.Left+1
		}
		return c.Top < t.last.Top
	})
}

// extend adds what is new in a view, whose middle is at that position.
func (t *trail) extend(view []card, middle, drift float64) {
	for _, c := range view {
		if !c.Pinned || t.pinned[c.Key] {
			continue
		}
		if t.pinned[c.Key] = true; c.Top > middle {
			t.footer = append(t.footer, c)
		} else {
			t.cards = append(t.cards, c)
		}
	}
	for _, c := range t.below(view, drift) {
		t.cards, t.last = append(t.cards, c), c
	}
}

// all returns the cards so far. Their nodes are recycled, and so tell nothing.
func (t *trail) all() []card {
	all := slices.Concat(t.cards, t.footer)
	for i := range all {
		all[i].ID = 0
	}
	return all
}
