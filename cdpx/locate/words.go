package locate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// holds reports whether text has wanted in any letter case: as whole words, unless any part will do.
func holds(text, wanted string, anyPart bool) bool {
	text, wanted = strings.ToLower(text), strings.ToLower(wanted)
	for from := 0; from < len(text); from++ {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			return false
		}
		if from += at; anyPart || isWordEdge(text, from) && isWordEdge(text, from+len(wanted)) {
			return true
		}
	}
	return false
}

func isWordEdge(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return !joinsWord(before) || !joinsWord(after)
}

// joinsWord reports whether r makes one word with its like. Some scripts put no space around a word, or join particles to it.
func joinsWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	return !unspaced && (r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark))
}
