package debugger

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// How many bytes of a long line are shown on each side of a place in it.
	shownBefore, shownAfter = 60, 120
	// here marks a place within a line.
	here = "▶"
)

// Position is a place in a file. Both parts start at 1, and columns count UTF-16 units as stack traces do.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func (p Position) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Column) }

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// after returns the position that follows text, if that starts at p.
func (p Position) after(text string) Position {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p, text = Position{p.Line + strings.Count(text, "\n"), 1}, text[last+1:]
	}
	for _, r := range text {
		p.Column += utf16.RuneLen(r)
	}
	return p
}

// Text is a source's text, and where in its file that starts.
type Text struct {
	Body  string
	Start Position
}

// End returns the position after the last character.
func (t Text) End() Position { return t.Start.after(t.Body) }

// offset returns the byte at a position, or the nearest one on its line.
func (t Text) offset(to Position) int {
	at, offset := t.Start, 0
	for ; at.Line < to.Line; at = (Position{at.Line + 1, 1}) {
		end := strings.IndexByte(t.Body[offset:], '\n')
		if end < 0 {
			return len(t.Body)
		}
		offset += end + 1
	}
	for i, r := range t.Body[offset:] {
		if at.compare(to) >= 0 || r == '\n' {
			return offset + i
		}
		at.Column += utf16.RuneLen(r)
	}
	return len(t.Body)
}

// Lines returns numbered lines from a position on, in about room bytes, and where the rest starts, if any is left.
// A line that does not fit even alone is cut.
func (t Text) Lines(from Position, count, room int) (lines string, next *Position) {
	offset := t.offset(from)
	at, rest := t.Start.after(t.Body[:offset]), t.Body[offset:]
	var out []string
	for ; rest != "" && len(out) < count; at = (Position{at.Line + 1, 1}) {
		line, after, _ := strings.Cut(rest, "\n")
		label := fmt.Sprintf("%d| ", at.Line)
		if at.Column > 1 {
			label = at.String() + "| "
		}
		if room -= len(label) + 1; len(line) > room {
			if len(out) > 0 {
				break
			}
			if head := line[:runeStart(line, max(room, utf8.UTFMax))]; head != line {
				return label + oneLine(head), new(at.after(head))
			}
		}
		out, rest, room = append(out, label+oneLine(line)), after, room-len(line)
	}
	if rest != "" {
		next = &at
	}
	return strings.Join(out, "\n"), next
}

// Around returns the line at a position with that place marked, and up to context lines on each side.
func (t Text) Around(at Position, context int) string {
	var out []string
	last := t.End().Line
	for line := max(at.Line-context, t.Start.Line); line <= min(at.Line+context, last); line++ {
		if line == at.Line {
			out = append(out, fmt.Sprintf("%d| %s", line, t.excerpt(t.offset(at), here)))
		} else if text := t.excerpt(t.offset(Position{line, 1}), ""); text != "" {
			out = append(out, fmt.Sprintf("%d| %s", line, text))
		}
	}
	return strings.Join(out, "\n")
}

// maskedAround is Around for the masked text. The position is one of V8's, which masking may move.
func (t Text) maskedAround(at Position, context int, mask Mask) string {
	before := t.Body[:t.offset(at)]
	return Text{mask(t.Body), t.Start}.Around(t.Start.after(mask(before)), context)
}

// excerpt returns the part of a line that is near a byte, with a mark there.
func (t Text) excerpt(offset int, mark string) string {
	from, to := runeStart(t.Body, max(offset-shownBefore, 0)), runeStart(t.Body, offset+shownAfter)
	before := t.Body[from:offset]
	if start := strings.LastIndexByte(before, '\n'); start >= 0 {
		before = before[start+1:]
	} else if from > 0 && t.Body[from-1] != '\n' {
		before = "…" + before
	}
	after, _, ended := strings.Cut(t.Body[offset:to], "\n")
	if !ended && to < len(t.Body) && t.Body[to] != '\n' {
		after += "…"
	}
	return oneLine(before + mark + after)
}

// oneLine keeps a page's text from starting a line of its own in a reply.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) {
			return ' '
		}
		return r
	}, strings.TrimSuffix(text, "\r"))
}

// runeStart returns the start of the character that holds byte i, or the end of text.
func runeStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
