package outline

import (
	"strings"
	"unicode/utf8"
)

// changedPart returns where now differs from was, with a few words on either side.
// If it differs in places far apart, that is the first and the last.
func changedPart(was, now string) string {
	const margin = 40
	head, tail := 0, 0
	shortest := min(len(was), len(now))
	for head < shortest && was[head] == now[head] {
		head++
	}
	for tail < shortest-head && was[len(was)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	from, to := wordStart(now, max(head-margin, 0)), wordStart(now, min(len(now)-tail+margin, len(now)))
	part := now[from:to]
	if len(part) > longestValue {
		part = part[:wordStart(part, longestValue/2)] + "…" + part[wordStart(part, len(part)-longestValue/2):]
	}
	if from > 0 {
		part = "…" + part
	}
	if to < len(now) {
		part += "…"
	}
	return part
}

// wordStart moves at back to the start of its word if that is near, and else of its character.
func wordStart(text string, at int) int {
	const longestWord = 16
	if at == len(text) {
		return at
	}
	near := max(at-longestWord, 0)
	if gap := strings.LastIndexAny(text[near:at], " \n"); gap >= 0 {
		return near + gap + 1
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// changedLine returns the line of an element that has changed. Of a long value, it shows the part that did.
func changedLine(was, now Line) string {
	old, value := was.state().Value, now.state().Value
	if !now.element || len(value) <= longestValue || old == "" || old == value {
		return now.Text
	}
	shown := " value=" + Quote(Shorten(value, longestValue))
	return strings.Replace(now.Text, shown, " value="+Quote(changedPart(old, value)), 1)
}
