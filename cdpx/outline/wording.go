package outline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file tells the parts of a text that name something from those that count or tick.

const timeUnit = `(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|mo|months?|y|years?)`

var (
	relativeTime = regexp.MustCompile(`(?i)\b(?:(?:about|over|almost|less than) )?(?:(?:\d+ ?|an? |a few )` + timeUnit + `,? )+(?:ago|left)\b` +
		`|\b(?:just now|moments? ago)\b|^(?:now|yesterday|(?:\d+[smhd] ?)+)$`)
	// serialNumber fits "#12", "1041" and "Invoice 17", but not "4", "4 boards", "Boards: 4" or "20.00".
	serialNumber = regexp.MustCompile(`#\d+|(?:^|[^\d.,])\d{4,}(?:$|[^\d.,]|[.,] )|\pL\.?[ -]?\d+(?:$|[,;:] | [^\pL\d])`)
)

// timeless returns text without any time that ticks, such as "3 minutes ago".
func timeless(text string) string {
	const longestBare = len("23h 59m 59s")
	// The expression is too slow for every text of a large page.
	bare := len(text) <= longestBare && (strings.EqualFold(text, "now") || strings.EqualFold(text, "yesterday") || hasDigits(text) && hasLetters(text))
	if !bare && !strings.Contains(text, " ago") && !strings.Contains(text, " left") && !strings.Contains(text, " now") {
		return text
	}
	return relativeTime.ReplaceAllString(text, "")
}

// isSerial reports whether a number in text is likelier to name a record than to count something.
func isSerial(text string) bool { return hasDigits(text) && serialNumber.MatchString(timeless(text)) }

// gist returns the words and serial numbers of text, without its times and counts.
func gist(text string) string {
	text = timeless(text)
	if !hasDigits(text) {
		return text
	}
	return strings.Join(append(wordsOf(text), serialNumber.FindAllString(text, -1)...), " ")
}

// topic is gist for a heading or a landmark's name, to which "3 items" and "1 item" are the same.
func topic(text string) string { return strings.TrimSuffix(gist(text), "s") }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func hasDigits(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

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
			× ✕ ✖ 🗑 löschen entfernen supprimer retirer eliminar borrar elimina excluir remover verwijderen usuń удалить 删除 削除 삭제`,
		confirms: `ok yes confirm`,
		adjusts: `add plus minus increase decrease increment decrement more less fewer like upvote downvote vote
			edit save update refresh reload run toggle + - − ▲ ▼`,
		turnsPage: `next previous prev back forward continue today ‹ › « » < > ← →`,
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = kind
		}
	}
	return all
}()

// verbOf returns the first verb in a label, or in the hint that stands for one.
func verbOf(label string) verb {
	const longestLabel = 4 // words; beyond them, a label names its record
	label = strings.ToLower(label)
	words := wordsOf(label)
	for _, word := range slices.Insert(words[:min(len(words), longestLabel)], 0, strings.TrimRight(label, "1\ufe0f")) {
		if kind, known := verbs[word]; known {
			return kind
		}
	}
	return unknownVerb
}
