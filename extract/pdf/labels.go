package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// How far a label may be from its field, in points.
const (
	nearLabel  = 72 // any further to the left, and one above is likelier
	labelAbove = 14
	tickLabel  = 30
	aligned    = 8 // left edges that look level
)

// A box is a rectangle on a page, whose y grows upwards.
type box struct{ left, bottom, right, top float64 }

// A char is one character of a page's text.
type char struct {
	box
	space bool
}

// A field is what a person sees in one widget of a form.
type field struct {
	box
	name, tooltip string
	value         string // empty for a box that is not ticked
	tick          bool   // a check box or radio button
}

// An insertion is text that goes before the character with that index.
type insertion struct {
	at   int
	text string
}

// besideLabels puts each field beside the printed text that labels it, in the text's order.
// The rest are returned as lines that carry their own names.
func besideLabels(chars []char, fields []field) (placed []insertion, rest []string) {
	slices.SortStableFunc(fields, func(a, b field) int {
		return cmp.Or(cmp.Compare(math.Round(b.top/aligned), math.Round(a.top/aligned)), cmp.Compare(a.left, b.left))
	})
	for _, f := range fields {
		place := f.placeValue
		if f.tick {
			place = f.placeTick
		}
		if in, ok := place(chars); ok {
			placed = append(placed, in)
		} else if f.value != "" {
			rest = append(rest, strings.TrimPrefix(cmp.Or(f.tooltip, f.name)+": "+f.value, ": "))
		}
	}
	slices.SortStableFunc(placed, func(a, b insertion) int { return a.at - b.at })
	return placed, rest
}

func (f field) placeValue(chars []char) (insertion, bool) {
	left, distance := nearest(chars, f.gapOnLeft)
	if distance <= nearLabel {
		return insertion{endOfWord(chars, left), " [" + f.value + "]"}, true
	}
	text := " [" + strings.TrimPrefix(f.tooltip+": "+f.value, ": ") + "]" // the label is less certain
	if above, distance := nearest(chars, f.gapAbove); distance <= labelAbove+aligned {
		return insertion{endOfLabel(chars, above, f.right), text}, true
	}
	if left >= 0 {
		return insertion{endOfWord(chars, left), text}, true
	}
	return insertion{}, false
}

func (f field) placeTick(chars []char) (insertion, bool) {
	mark := "[x]"
	if f.value == "" {
		mark = "[ ]"
	}
	left, toLeft := nearest(chars, f.gapOnLeft)
	if right, toRight := nearest(chars, f.gapOnRight); toRight <= min(toLeft, tickLabel) {
		return insertion{right, " " + mark + " "}, true
	}
	if toLeft <= nearLabel {
		return insertion{endOfWord(chars, left), " " + mark}, true
	}
	return insertion{}, false // in a grid of boxes, only its name says which column it is in
}

// nearest returns the index of the character with the least gap, or -1 if every gap is infinite.
func nearest(chars []char, gap func(box) float64) (index int, least float64) {
	index, least = -1, math.Inf(1)
	for i, c := range chars {
		if g := gap(c.box); !c.space && g < least {
			index, least = i, g
		}
	}
	return index, least
}

func (b box) isLevelWith(c box) bool {
	middle := (c.bottom + c.top) / 2
	return b.bottom <= middle && middle <= b.top
}

func (b box) gapOnLeft(c box) float64 {
	if !b.isLevelWith(c) || c.left >= b.left {
		return math.Inf(1)
	}
	return b.left - c.right
}

func (b box) gapOnRight(c box) float64 {
	if !b.isLevelWith(c) || c.right <= b.right {
		return math.Inf(1)
	}
	return c.left - b.right
}

// gapAbove is finite only for what stands over b's left edge.
func (b box) gapAbove(c box) float64 {
	if math.Abs(c.left-b.left) > aligned || c.top <= b.top {
		return math.Inf(1)
	}
	return c.bottom - b.top + math.Abs(c.left-b.left)
}

func endOfWord(chars []char, i int) int {
	for i < len(chars) && !chars[i].space {
		i++
	}
	return i
}

// endOfLabel follows the words from i for as long as they stay on their line, and start left of right.
func endOfLabel(chars []char, i int, right float64) int {
	end := endOfWord(chars, i)
	for end+1 < len(chars) {
		next := chars[end+1]
		if next.space || next.left >= right || next.left < chars[end-1].left {
			break
		}
		end = endOfWord(chars, end+1)
	}
	return end
}
