package outline

import (
	"slices"
	"sort"
)

// Op says what happened to a line.
type Op byte

// The ways in which a line can change.
const (
	Added   Op = '+'
	Removed Op = '-'
	Changed Op = '~'
	Moved   Op = 'm'
)

// Change is one line that differs between two snapshots.
type Change struct {
	Op   Op
	Line Line // as it is now; if removed, as it was
	Was  int  // its place in the earlier snapshot, or -1 if added
	At   int  // its place in the later one; if removed, where it would be
}

// lineKey is what makes two lines the same line: the uid, or else the text.
type lineKey struct {
	uid  UID
	text string
}

func keyOf(l Line) lineKey {
	if l.element {
		return lineKey{uid: l.uid}
	}
	return lineKey{text: l.Text}
}

// Diff returns the changes from before to after, in document order.
func Diff(before, after *Snapshot) []Change {
	if before == after {
		return nil
	}
	d := differ{a: before.Lines, b: after.Lines}
	d.compare(0, len(d.a), 0, len(d.b))
	return pairMoves(d.changes)
}

// differ is a patience diff: lines that occur once on each side anchor the rest.
type differ struct {
	a, b    []Line
	changes []Change
}

func (d *differ) compare(a0, a1, b0, b1 int) {
	for ; a0 < a1 && b0 < b1 && keyOf(d.a[a0]) == keyOf(d.b[b0]); a0, b0 = a0+1, b0+1 {
		d.keep(a0, b0)
	}
	tail := 0
	for a0 < a1-tail && b0 < b1-tail && keyOf(d.a[a1-tail-1]) == keyOf(d.b[b1-tail-1]) {
		tail++
	}
	a1, b1 = a1-tail, b1-tail

	if anchors := d.anchors(a0, a1, b0, b1); len(anchors) > 0 {
		for _, anchor := range anchors {
			d.compare(a0, anchor.a, b0, anchor.b)
			d.keep(anchor.a, anchor.b)
			a0, b0 = anchor.a+1, anchor.b+1
		}
		d.compare(a0, a1, b0, b1)
	} else {
		for i := a0; i < a1; i++ {
			d.changes = append(d.changes, Change{Removed, d.a[i], i, b0})
		}
		for i := b0; i < b1; i++ {
			d.changes = append(d.changes, Change{Added, d.b[i], -1, i})
		}
	}
	for i := range tail {
		d.keep(a1+i, b1+i)
	}
}

func (d *differ) keep(a, b int) {
	// A line shows only the start of a long value.
	if was, now := d.a[a], d.b[b]; was.Text != now.Text || now.element && was.states != now.states && was.state().Value != now.state().Value {
		d.changes = append(d.changes, Change{Changed, d.b[b], a, b})
	}
}

type linePair struct{ a, b int }

// anchors returns the longest sequence of unique lines that both ranges have in the same order.
func (d *differ) anchors(a0, a1, b0, b1 int) []linePair {
	if a0 == a1 || b0 == b1 {
		return nil
	}
	inA, inB := uniquePlaces(d.a, a0, a1), uniquePlaces(d.b, b0, b1)
	var pairs []linePair
	var previous, piles []int // for each pair the one before it; for each length the pair that ends it best
	for a := a0; a < a1; a++ {
		key := keyOf(d.a[a])
		b, shared := inB[key]
		if !shared || b < 0 || inA[key] < 0 {
			continue
		}
		pile := sort.Search(len(piles), func(i int) bool { return pairs[piles[i]].b > b })
		before := -1
		if pile > 0 {
			before = piles[pile-1]
		}
		if pile == len(piles) {
			piles = append(piles, 0)
		}
		piles[pile] = len(pairs)
		pairs, previous = append(pairs, linePair{a, b}), append(previous, before)
	}
	if len(piles) == 0 {
		return nil
	}
	var longest []linePair
	for i := piles[len(piles)-1]; i >= 0; i = previous[i] {
		longest = append(longest, pairs[i])
	}
	slices.Reverse(longest)
	return longest
}

// uniquePlaces maps each line to its place, or to -1 if it occurs more than once.
func uniquePlaces(lines []Line, from, to int) map[lineKey]int {
	places := make(map[lineKey]int, to-from)
	for i := from; i < to; i++ {
		key := keyOf(lines[i])
		if _, again := places[key]; again {
			places[key] = -1
		} else {
			places[key] = i
		}
	}
	return places
}

// pairMoves folds a removal and an addition of the same line into one move.
func pairMoves(changes []Change) []Change {
	removed := map[lineKey][]int{}
	for i, c := range changes {
		if c.Op == Removed {
			removed[keyOf(c.Line)] = append(removed[keyOf(c.Line)], i)
		}
	}
	for i, c := range changes {
		key := keyOf(c.Line)
		if from := removed[key]; c.Op == Added && len(from) > 0 {
			changes[i].Op, changes[i].Was = Moved, changes[from[0]].Was
			changes[from[0]].Op = 0
			removed[key] = from[1:]
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Op == 0 })
}
