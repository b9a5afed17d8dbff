package outline

import (
	"hash/maphash"
	"slices"
)

// relate tells each row of one list its place, and which of its facts name it.
func relate(seed maphash.Seed, list []*row) {
	for i, r := range list {
		r.index, r.length = i, len(list)
	}
	markNaming(list)
	giveNames(list)
	var above uint64
	for i, r := range list {
		if r.above = above; r.name == "" {
			above = mix(above, r.content)
		} else {
			above = mix(above, maphash.String(seed, r.name))
		}
		if i > 0 {
			previous := list[i-1]
			r.previous, previous.next = neighbour{previous.name, previous.content}, neighbour{r.name, r.content}
		}
	}
}

// giveNames gives each row its title, and as its name the fewest first words of that which no other row starts with.
func giveNames(list []*row) {
	const mostWords = 8
	titles := make([]string, len(list))
	gists, ends := make(map[string]int, len(list)), make(map[string]int, len(list))
	for i, r := range list {
		titles[i] = r.markKey()
		r.title = gist(titles[i])
		gists[r.title]++
		ends[lastWord(r.title)]++
	}
	for i, r := range list {
		r.commonEnd = ends[lastWord(r.title)] > 1
		if gists[r.title] > 1 || r.title == "" { // its numbers are no counts
			r.title = timeless(titles[i])
		}
	}
	unnamed := slices.Clone(list)
	for words := 1; words <= mostWords && len(unnamed) > 0; words++ {
		names := make(map[string]int, len(unnamed))
		for _, r := range unnamed {
			r.name = firstWords(r.title, words)
			names[r.name]++
		}
		unnamed = slices.DeleteFunc(unnamed, func(r *row) bool { return names[r.name] == 1 || r.name == r.title })
	}
	for _, r := range unnamed {
		r.name = r.title
	}
}

// markNaming marks the facts that only one row has, in the columns where most rows have their own.
// The one "Closed" among many "Open" names nothing.
func markNaming(list []*row) {
	type cell struct {
		column int
		text   string
	}
	counts := make(map[cell]int, 2*len(list))
	for _, r := range list {
		for column, f := range r.facts {
			counts[cell{column, f.text}]++
		}
	}
	var own, filled [mostFacts + 1]int
	for c, count := range counts {
		if filled[c.column] += count; count == 1 {
			own[c.column]++
		}
	}
	for _, r := range list {
		for column, f := range r.facts {
			mostlyOwn := 2*own[column] > filled[column] && 2*filled[column] > len(list)
			r.facts[column].naming = mostlyOwn && counts[cell{column, f.text}] == 1 && timeless(f.text) != ""
		}
	}
}

// markKey marks the naming facts up to the row's title, and returns that. A row without one is known only by all that it says.
func (r *row) markKey() (title string) {
	at := slices.IndexFunc(r.facts, func(f fact) bool { return f.naming && !f.label && hasLetters(timeless(f.text)) })
	worded := at >= 0
	for i := 0; at < 0 && i < len(r.facts); i++ {
		if r.facts[i].naming && (i > 0 || !r.isRanked()) {
			at = i
		}
	}
	for i, f := range r.facts {
		switch {
		case at < 0:
			r.facts[i].key = true
		case f.label:
			r.facts[i].key = f.naming && !worded
		default:
			r.facts[i].key = f.naming && i <= at
		}
	}
	if at < 0 {
		return ""
	}
	r.facts[at].title = true
	return r.facts[at].text
}
