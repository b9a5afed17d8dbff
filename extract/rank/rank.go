// Package rank orders texts by how well they answer a query, with BM25.
package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// The usual constants of BM25: how soon repeats of a word stop counting, and how much length weighs.
	saturation   = 1.2
	lengthWeight = 0.75
	// titleWeight is how many words of the text one in the title counts for.
	titleWeight = 3
	// weakest is the least share of the best score that is still a match.
	weakest = 0.2
)

// commonWords say nothing of a question's subject.
const commonWords = " a an and are at be by can do does for from how i in is it my of on or the to what when where which who why with "

// Item is a text to be ranked.
type Item struct{ Title, Text string }

// Best returns the indexes of the items that match query, best first.
func Best(query string, items []Item) []int {
	terms := termsOf(query)
	counts, lengths := make([]map[string]float64, len(items)), make([]float64, len(items))
	holders, total := map[string]float64{}, 0.0
	for i, item := range items {
		counts[i] = map[string]float64{}
		lengths[i] = count(counts[i], terms, item.Title, titleWeight) + count(counts[i], terms, item.Text, 1)
		total += lengths[i]
		for term := range counts[i] {
			holders[term]++
		}
	}
	size, scores, best := float64(len(items)), make([]float64, len(items)), 0.0
	for i := range items {
		for _, term := range terms {
			if found := counts[i][term]; found > 0 {
				rarity := math.Log(1 + (size-holders[term]+0.5)/(holders[term]+0.5))
				scores[i] += rarity * found / (found + saturation*(1-lengthWeight+lengthWeight*lengths[i]*size/total))
			}
		}
		best = max(best, scores[i])
	}
	var order []int
	for i, score := range scores {
		if score > weakest*best {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// count adds to counts the terms that text has, and returns how many words it has.
func count(counts map[string]float64, terms []string, text string, weight float64) (length float64) {
	for _, word := range wordsOf(text) {
		length++
		if _, found := slices.BinarySearch(terms, stem(word)); found {
			counts[stem(word)] += weight
		}
	}
	return length
}

// termsOf returns the stems of a query's words, sorted. Common ones count only if it has no others.
func termsOf(query string) []string {
	words := wordsOf(query)
	telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(commonWords, " "+word+" ") })
	if len(telling) > 0 {
		words = telling
	}
	for i, word := range words {
		words[i] = stem(word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// wordsOf returns the words of text, in lower case and without accents. In scripts that part no words, each sign and each pair is one.
func wordsOf(text string) (words []string) {
	plain := strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	var word []rune
	var previous rune // if it is of such a script
	for _, r := range norm.NFC.String(plain) + " " {
		unspaced := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		if !unspaced && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) {
			word, previous = append(word, r), 0
			continue
		}
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
		if !unspaced {
			previous = 0
			continue
		}
		if words = append(words, string(r)); previous != 0 {
			words = append(words, string([]rune{previous, r}))
		}
		previous = r
	}
	return words
}

// stem takes off the commonest English endings, so that "pumps" and "pumping" find "pump".
func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"s", "ing", "ed", "e", "i", "y"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= shortest && !strings.HasSuffix(word, "ss") {
			word = rest
		}
	}
	return word
}
