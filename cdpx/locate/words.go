package locate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A wordFit is how much of its words a text has to cover. It mirrors WordFit in words.js.
type wordFit int

const (
	wholeWords wordFit = iota
	stem               // the last word may go on, unless as a longer number
	anyPart
)

func (l Locator) fit() wordFit {
	switch {
	case l.First:
		return anyPart
	case l.Stem:
		return stem
	}
	return wholeWords
}

// holds reports whether text has wanted in any letter case.
func holds(text, wanted string, fit wordFit) bool {
	text, wanted = strings.ToLower(text), strings.ToLower(wanted)
	for from := 0; from < len(text); from++ {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(wanted)
		if fit == anyPart || isWordEdge(text, from) && (isWordEdge(text, end) || fit == stem && !isWithin(text, end, unicode.IsNumber)) {
			return true
		}
	}
	return false
}

func isWordEdge(text string, at int) bool { return !isWithin(text, at, joinsWord) }

// isWithin reports whether the characters on both sides of a place pass test.
func isWithin(text string, at int, test func(rune) bool) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return test(before) && test(after)
}

// joinsWord reports whether r makes one word with its like. Some scripts put no space around a word, or join particles to it.
func joinsWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	return !unspaced && (r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark))
}
