package outline

import (
	"slices"
	"strings"
)

// IsNewView reports whether most of the main content has given way to other content, as when a router swaps it.
func IsNewView(before, after *Snapshot) bool {
	const fewestNewLines = 4
	if before == after || before.layer() != after.layer() {
		return before.layer() != 0 && after.layer() == 0
	}
	old, now := unfolded(before.mainLines()), unfolded(after.mainLines())
	shared := len(now)
	if shared >= fewestNewLines {
		shared = sharedLines(old, now)
	}
	added := len(now) - shared
	return added >= fewestNewLines && added > shared && len(old)-shared >= shared
}

// mainLines returns the lines of the page's main landmark, or all if there is none. A frame's is only one pane.
func (s *Snapshot) mainLines() []Line {
	at := slices.IndexFunc(s.Lines, func(l Line) bool { return l.element && l.node.Role == "main" && l.node.Doc == s.Root.Doc })
	if at < 0 {
		return s.Lines
	}
	end := at + 1
	for end < len(s.Lines) && s.Lines[end].Depth > s.Lines[at].Depth {
		end++
	}
	return s.Lines[at+1 : end]
}

// sharedLines counts the lines that a and b both have, in any order and at any time.
func sharedLines(a, b []Line) (shared int) {
	for len(a) > 0 && len(b) > 0 && keyOf(a[0]) == keyOf(b[0]) {
		a, b, shared = a[1:], b[1:], shared+1
	}
	for len(a) > 0 && len(b) > 0 && keyOf(a[len(a)-1]) == keyOf(b[len(b)-1]) {
		a, b, shared = a[:len(a)-1], b[:len(b)-1], shared+1
	}
	timelessKey := func(l Line) lineKey {
		key := keyOf(l)
		return lineKey{key.uid, timeless(key.text)}
	}
	left := make(map[lineKey]int, len(a))
	for _, l := range a {
		left[timelessKey(l)]++
	}
	for _, l := range b {
		if key := timelessKey(l); left[key] > 0 {
			left[key]--
			shared++
		}
	}
	return shared
}

// Alerts returns the report's lines for the new dialogs and alerts that shown, a page of after's outline, does not reach.
func Alerts(before, after *Snapshot, shown string, maxBytes int) string {
	var text strings.Builder
	for _, e := range describeChanges(Diff(before, after), before, after) {
		if e.urgent && text.Len()+len(e.text) < maxBytes && !strings.Contains(shown, after.Lines[e.at].Text) {
			text.WriteString(e.text + "\n")
		}
	}
	return text.String()
}
