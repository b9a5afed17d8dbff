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

// shortenEdits cuts a long text and the one that replaced it down to where they differ, as after an edit of some code.
func shortenEdits(changes []Change) {
	for i := 1; i < len(changes); i++ {
		if changes[i-1].Op != Removed || changes[i].Op != Added {
			continue
		}
		was, now := longText(changes[i-1].Line), longText(changes[i].Line)
		if was == "" || now == "" {
			continue
		}
		// A part that would itself be cut is most of the text, which then stays whole.
		if part := changedPart(was, now); len(part) < longestValue*3/4 {
			changes[i-1].Line.Text, changes[i].Line.Text = Quote(changedPart(now, was)), Quote(part)
		}
	}
}

// longText returns what l quotes, if that is long and holds no link.
func longText(l Line) string {
	if len(l.Text) <= longestValue || l.Text[0] != '"' || strings.Contains(l.Text, "]("+uidPrefix) {
		return ""
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\`, "").Replace(l.Text[1 : len(l.Text)-1])
}
