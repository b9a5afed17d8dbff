package markdown

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const linkOpening = "["

// A mark is emphasis or a link.
type mark struct {
	element *html.Node
	opening string
	address string // of a link
}

// A line gathers inline content. Marks open at their first content and close only when more
// comes, so that they hug their text, an empty one leaves nothing, and like ones side by side join.
type line struct {
	level  int // of the heading that it is
	inCell bool

	wanted, open []mark
	text         []byte
	signs        []sign
	code         []byte // a span that the next may yet continue
	last         byte   // of the page's own text
}

// A sign is a character of the page's own text that could be read as markup.
type sign struct {
	at                 int
	inLink, inEmphasis bool
}

func (l *line) isEmpty() bool { return len(l.text)+len(l.code) == 0 }

func (l *line) isInLink() bool { return l.linkDepth() > 0 }

// linkDepth returns how many marks are open, up to that of the link that the writer is in, or 0.
func (l *line) linkDepth() int {
	return 1 + slices.IndexFunc(l.open, func(m mark) bool { return m.address != "" && slices.Contains(l.wanted, m) })
}

// begin gets the line ready for content, inside the marks that are wanted.
func (l *line) begin(spaced bool) {
	kept := l.lasting(spaced)
	l.closeFrom(kept)
	if spaced && len(l.text) > 0 {
		l.text = append(l.text, ' ')
	}
	for _, m := range l.wanted[kept:] {
		l.open, l.text = append(l.open, m), append(l.text, m.opening...)
	}
}

// lasting returns how many of the open marks the next content is inside too.
func (l *line) lasting(spaced bool) (count int) {
	for ; count < min(len(l.open), len(l.wanted)); count++ {
		open, wanted := l.open[count], l.wanted[count]
		if open != wanted && (spaced || open.opening != wanted.opening || open.address != "") {
			break
		}
		l.open[count] = wanted
	}
	return count
}

// closeFrom ends the span of code, and all marks but that many.
func (l *line) closeFrom(depth int) {
	l.endCode()
	for _, m := range slices.Backward(l.open[depth:]) {
		if m.address == "" {
			l.text = append(l.text, m.opening...)
		} else {
			l.text = append(append(append(l.text, "]("...), destination(m.address)...), ')')
		}
	}
	l.open = l.open[:depth]
}

// closeToLink gets ready for a line break, which only a link goes on across.
func (l *line) closeToLink() { l.closeFrom(l.linkDepth()) }

func (l *line) breakInCell() {
	if !l.isEmpty() {
		l.closeToLink()
		l.text = append(l.text, "<br>"...)
	}
}

func (l *line) addMarkup(markup string) {
	l.text, l.last = append(l.text, markup...), markup[len(markup)-1]
}

// special has the bytes that addText cannot simply copy.
var special = func() (set [256]bool) {
	for _, c := range []byte("\t\r\n <>&\\`*_[]!|#-+=~.)") {
		set[c] = true
	}
	return set
}()

// addText takes words that have no blank at either end.
func (l *line) addText(words string) {
	text, here := l.text, sign{}
	for _, m := range l.open {
		here.inLink, here.inEmphasis = here.inLink || m.address != "", here.inEmphasis || m.address == ""
	}
	for i := range len(words) {
		switch c := words[i]; {
		case !special[c]:
			text = append(text, c)
		case c <= ' ':
			if text[len(text)-1] != ' ' {
				text = append(text, ' ')
			}
		default:
			here.at = len(text)
			l.signs, text = append(l.signs, here), append(text, c)
		}
	}
	l.text, l.last = text, words[len(words)-1]
}

// addCode continues a span that it touches, since their backticks would run together.
func (l *line) addCode(code string, spaced bool) {
	if kept := l.lasting(spaced); spaced || len(l.code) == 0 || kept != len(l.open) || kept != len(l.wanted) {
		l.begin(spaced)
	}
	if l.code = append(l.code, l.guardBars(code)...); code != "" {
		l.last = code[len(code)-1]
	}
}

func (l *line) guardBars(text string) string {
	if l.inCell {
		return strings.ReplaceAll(text, "|", `\|`)
	}
	return text
}

func (l *line) endCode() {
	if len(l.code) == 0 {
		return
	}
	opening, closing := "`", "`"
	if bytes.IndexByte(l.code, '`') >= 0 {
		ticks := strings.Repeat("`", longestBacktickRun(string(l.code))+1)
		opening, closing = ticks+" ", " "+ticks // CommonMark takes the spaces off again
	}
	l.text, l.code = append(append(append(l.text, opening...), l.code...), closing...), l.code[:0]
}

// moveTo appends the line to out with its signs escaped, and empties it.
func (l *line) moveTo(out []byte) []byte {
	if l.level > 0 {
		out = append(out, "###### "[len("######")-l.level:]...)
	}
	copied, lastBracket, afterNumber := 0, bytes.LastIndexByte(l.text, ']'), len(l.text)-len(bytes.TrimLeft(l.text, "0123456789"))
	for _, s := range l.signs {
		out, copied = append(out, l.text[copied:s.at]...), s.at+1
		switch c, rest := l.text[s.at], l.text[s.at+1:]; {
		case c == '<':
			out = append(out, "&lt;"...)
		case c == '>':
			out = append(out, "&gt;"...)
		case c == '&' && startsEntity(rest):
			out = append(out, "&amp;"...)
		case c == '[' && s.at < lastBracket, l.isInlineMarkup(s), s.at == afterNumber && l.isBlockMarkup(s.at):
			out = append(out, '\\', c)
		default:
			out = append(out, c)
		}
	}
	out = append(out, l.text[copied:]...)
	l.text, l.signs = l.text[:0], l.signs[:0]
	return out
}

func (l *line) isInlineMarkup(s sign) bool {
	rest := l.text[s.at+1:]
	switch l.text[s.at] {
	case '\\', '`':
		return true
	case '*', '_':
		return !endsWord(rest) || s.inEmphasis && s.at > 0 && l.text[s.at-1] != ' '
	case '[', ']':
		return s.inLink
	case '!':
		return len(rest) > 0 && rest[0] == '['
	case '|':
		return l.inCell
	case '#':
		return l.level > 0 && len(rest) == 0
	}
	return false
}

// isBlockMarkup is for a sign with nothing before it but digits.
func (l *line) isBlockMarkup(at int) bool {
	c, rest := l.text[at], l.text[at+1:]
	switch {
	case l.inCell || l.level > 0:
		return false
	case at > 0:
		return (c == '.' || c == ')') && endsWord(rest)
	case c == '#':
		return endsWord(bytes.TrimLeft(rest, "#"))
	case c == '~':
		return bytes.HasPrefix(rest, []byte("~~"))
	case c == '+', c == '*', c == '-' && endsWord(rest):
		return endsWord(rest)
	}
	return strings.IndexByte("-=_|", c) >= 0 && len(bytes.Trim(rest, "-=_|: ")) == 0 // a rule, or what underlines a heading or a header
}

func endsWord(rest []byte) bool { return len(rest) == 0 || rest[0] == ' ' }

// startsEntity reports whether an ampersand before rest would be read as part of a character's name.
func startsEntity(rest []byte) bool {
	const longestName = 32
	name, _, found := bytes.Cut(rest[:min(len(rest), longestName)], []byte(";"))
	return found && len(name) > 0 && !bytes.ContainsAny(name, " &=.,")
}
