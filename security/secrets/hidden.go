package secrets

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// shortestStump is how much of a value's start is masked without the rest. With
	// less, a caller could find the value by showing guesses and seeing which are masked.
	shortestStump = 8
	// contextBytes is how far before a match its surroundings are examined.
	contextBytes = 80
)

// A scope is where a text that equals a value is taken to be that value. The
// likelier it is to occur by chance, the narrower: "admin" is no part of "badminton".
type scope int

const (
	anywhere scope = iota
	asWord         // where it stands alone
	asField        // where it is the value of a form's field, a JSON member or a setting
)

// hidden is a value to mask.
type hidden struct {
	value, mark      string
	scope, dataScope scope
	plain            form
	base64           []form
	keyByKey         bool // a page has seen its start alone
}

func newHidden(mark, value string) *hidden {
	h := &hidden{value: value, mark: mark, plain: newForm(strings.Join(strings.Fields(value), " "), spellings)}
	h.scope, h.dataScope = scopesOf(value)
	if digits := cardDigits(value); digits != "" {
		h.plain = cardForm(digits)
	}
	for _, core := range base64Cores(value) {
		h.base64 = append(h.base64, newForm(core, base64Spellings))
	}
	return h
}

// scopesOf returns a value's scope in what skiff tells of a page, and in data.
func scopesOf(value string) (told, data scope) {
	const longestNumber = 11
	length := utf8.RuneCountInString(value)
	number := length <= longestNumber && strings.TrimFunc(value, unicode.IsDigit) == ""
	switch {
	case length < 4:
		return asField, asField
	case length < 6 || isWord(value):
		return asWord, asField
	case length < 8 || number:
		return asWord, asWord
	}
	return anywhere, anywhere
}

// isWord reports whether value could be a word of some prose: "admin", "Admin" or "ADMIN", but not "adMin".
func isWord(value string) bool {
	const longest = 15
	_, first := utf8.DecodeRuneInString(value)
	plainCase := !strings.ContainsFunc(value[first:], unicode.IsUpper) || !strings.ContainsFunc(value, unicode.IsLower)
	return plainCase && utf8.RuneCountInString(value) <= longest && strings.TrimFunc(value, unicode.IsLetter) == ""
}

func (h *hidden) find(text string, data bool) (spans []span) {
	within := h.scope
	if data {
		within = h.dataScope
	}
	for _, at := range h.plain.find(text) {
		if within.holds(text[:at[0]], text[at[0]:at[1]], text[at[1]:]) {
			spans = append(spans, span{at[0], at[1], h.mark})
		}
	}
	if within == asField {
		return spans
	}
	for _, encoded := range h.base64 {
		for _, at := range encoded.find(text) {
			spans = append(spans, span{at[0], at[1], h.mark})
		}
	}
	if within == anywhere {
		spans = append(spans, h.stumps(text)...)
	}
	return spans
}

// stumps finds the start of the value where something shortened it, or repeated it before it was complete.
func (h *hidden) stumps(text string) (spans []span) {
	if len(h.value) <= shortestStump {
		return nil
	}
	for from := range occurrences(text, h.value[:shortestStump]) {
		for end := from + shortestStump; end-from < len(h.value); end++ {
			rest := text[end:]
			goesOn := rest != "" && rest[0] == h.value[end-from]
			shortened := strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…")
			if shortened || !goesOn && h.wasDraft(text[from:end]) && endsWord(rest) {
				spans = append(spans, span{from, end, h.mark})
			}
			if !goesOn {
				break
			}
		}
	}
	return spans
}

// wasDraft leaves out a start that is a word by itself, as that of "Password123" is.
func (h *hidden) wasDraft(start string) bool {
	within, _ := scopesOf(start)
	return h.keyByKey && within == anywhere
}

// occurrences yields where each copy of part starts in text.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; part != ""; from += len(part) {
			skip := strings.Index(text[from:], part)
			if from += skip; skip < 0 || !yield(from) {
				return
			}
		}
	}
}

// holds reports whether a match, between those two texts, lies in the scope.
func (s scope) holds(before, match, after string) bool {
	before = before[max(0, len(before)-contextBytes):]
	switch s {
	case asWord:
		return startsWord(before, match) && endsWord(after)
	case asField:
		return endsWord(after) && fieldOpening().MatchString(before)
	}
	return true
}

// fieldOpening matches what comes just before a field's value.
var fieldOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:` + strings.Join([]string{
		`(?:^|[?&#])[^\s=&"<>]+=`,       // a form or a query
		`%3[dD]`,                        // the same within a query
		`(?:^|\n)(?:export )?\w+=['"]?`, // an environment file
		`[^\\\s]\\*":(?:\s*\\*")?`,      // JSON
		`name="[^"]*"\r\n\r\n`,          // a multipart form
		`(?i:pass\w*|pwd|secret|token|key|pin|code|cv[cv])\\*['"]?\s*[:=]\s*\\*['"]?`,
	}, "|") + `)$`)
})

// escapeAtEnd matches the escape of a character, whose last letter or digit is no part of the next word.
var escapeAtEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:%(?:25)?[0-7][[:xdigit:]]|\\[nrt]|\\u00[0-7][[:xdigit:]])$`)
})

// joiners make one name of two words, as in wp-admin, admin.php, admin@host and ax-7319.
const joiners = "-_.@"

func startsWord(before, match string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	if last == '/' { // a word in an address is its path, but a code there was put there
		return strings.ContainsFunc(match, unicode.IsDigit)
	}
	if strings.ContainsRune(joiners, last) {
		last, _ = utf8.DecodeLastRuneInString(before[:len(before)-size])
	}
	return !isWordRune(last) || escapeAtEnd().MatchString(before[max(0, len(before)-len(`\u0000`)):])
}

func endsWord(after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	if strings.ContainsRune(joiners, next) {
		next, _ = utf8.DecodeRuneInString(after[size:])
	}
	return !isWordRune(next)
}

// isWordRune leaves out the scripts without letter case, several of which put no space between words.
func isWordRune(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r) }
