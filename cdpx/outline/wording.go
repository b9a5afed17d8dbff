package outline

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells the parts of a text that name something from those that count or tick.

const timeUnit = `(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|mo|months?|y|years?)`

var relativeTime = regexp.MustCompile(`(?i)\b(?:(?:about|over|almost|less than) )?` +
	`(?:(?:\d+ ?|an? |a few )` + timeUnit + `,? )+(?:ago|left)\b` +
	`|\b(?:just now|moments? ago)\b|^(?:now|yesterday|(?:\d+[smhd] ?)+)$`)

// timeless returns text without any time that ticks, such as "3 minutes ago".
func timeless(text string) string {
	// The expression is too slow for every text of a large page.
	short := len(text) > 1 && unicode.IsDigit(rune(text[len(text)-2])) && strings.IndexByte("smhd", text[len(text)-1]) >= 0
	if short || strings.EqualFold(text, "now") || strings.EqualFold(text, "yesterday") ||
		strings.Contains(text, " ago") || strings.Contains(text, " left") || strings.Contains(text, " now") {
		return relativeTime.ReplaceAllString(text, "")
	}
	return text
}

// gist returns text without its times, and without the numbers that count something.
func gist(text string) string {
	text = timeless(text)
	if !hasDigits(text) {
		return text
	}
	var kept strings.Builder
	for from := 0; from < len(text); {
		start := from + runOf(text[from:], func(r rune) bool { return !unicode.IsDigit(r) })
		end := start + runOf(text[start:], func(r rune) bool { return unicode.IsDigit(r) || r == '.' || r == ',' })
		end = start + len(strings.TrimRight(text[start:end], ".,"))
		kept.WriteString(text[from:start])
		if isSerialIn(text[:start], text[start:end], text[end:]) {
			kept.WriteString(text[start:end])
		}
		from = end
	}
	if !HasWords(kept.String()) {
		return ""
	}
	return kept.String()
}

// runOf returns how many of text's first bytes pass test.
func runOf(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

// isSerialIn reports whether a number between two texts is likelier to name a record than to count something.
// "#12", "1041", "v1.2" and "Invoice 17" are; "4", "4 boards", "Boards: 4" and "20.00" are not.
func isSerialIn(before, number, after string) bool {
	const fewestDigits = 4
	if strings.HasSuffix(before, "#") || len(number) >= fewestDigits && !strings.ContainsAny(number, ".,") {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " .-"))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	return unicode.IsLetter(last) && !unicode.IsLetter(next) && next != '%' && (next != ':' || strings.HasPrefix(after, ": "))
}

// isSerial reports whether text holds a number that names a record.
func isSerial(text string) bool { return hasDigits(gist(text)) }

// topic is gist for a heading or a landmark's name, to which "3 items" and "1 item" are the same.
func topic(text string) string { return strings.TrimSuffix(gist(text), "s") }

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func wordsOf(text string) []string { return strings.FieldsFunc(text, isNoLetter) }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func hasDigits(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// firstWords returns the start of text, up to the blank that ends so many words.
func firstWords(text string, words int) string {
	for i := 1; i < len(text); i++ {
		if text[i] == ' ' && text[i-1] != ' ' {
			if words--; words == 0 {
				return text[:i]
			}
		}
	}
	return text
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

func dropLastWord(text string) string { return strings.TrimSuffix(text, lastWord(text)) }

// runsOn reports whether one text is the other and more words.
func runsOn(a, b string) bool {
	return a != "" && b != "" && (strings.HasPrefix(a, b+" ") || strings.HasPrefix(b, a+" "))
}

// afterVerb returns "Ann" for "Follow Ann".
func afterVerb(label string) string {
	_, rest, _ := strings.Cut(label, " ")
	return rest
}

// verb is what a control's label says that it does to its record. Two readings alone cannot tell a
// count that rose from a last row refilled by a like record, nor a wizard's step from the next card.
type verb uint8

const (
	unknownVerb verb = iota // which is treated with doubt
	removes                 // the record may leave, and another take its nodes
	confirms                // some record may leave
	adjusts                 // the record stays
	turnsPage               // it belongs to no record
)

var verbs = func() map[string]verb {
	all := map[string]verb{}
	for kind, words := range map[verb]string{
		removes: `delete remove trash bin discard dismiss archive erase destroy drop revoke approve reject accept decline deny resolve
			× ✕ ✖ 🗑 löschen entfernen supprimer retirer eliminar borrar elimina excluir remover
			verwijderen usuń удалить 删除 削除 삭제`,
		confirms: `ok yes confirm`,
		adjusts: `add plus minus increase decrease increment decrement more less fewer like upvote downvote vote
			edit save update refresh reload run toggle + - − ▲ ▼`,
		turnsPage: `next previous prev back forward continue skip today ‹ › « » < > ← →`,
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = kind
		}
	}
	return all
}()

// verbOf returns the first verb in a label, or in the hint that stands for one.
func verbOf(label string) verb {
	const mostWords = 4 // beyond them, a label names its record
	if kind, known := verbs[strings.TrimRight(label, "1\ufe0f")]; known {
		return kind
	}
	read := 0
	for word := range strings.FieldsFuncSeq(label, isNoLetter) {
		if kind, known := verbs[strings.ToLower(word)]; known {
			return kind
		}
		if read++; read == mostWords {
			break
		}
	}
	return unknownVerb
}
