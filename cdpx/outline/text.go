package outline

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// UID is the number in a uid such as "ax-12". Zero is none.
type UID int

const uidPrefix = "ax-"

func (u UID) String() string { return uidPrefix + strconv.Itoa(int(u)) }

// ParseUID reads "ax-12", and forgives blanks, case and a missing prefix.
func ParseUID(text string) (UID, bool) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), uidPrefix)
	number, err := strconv.ParseUint(digits, 10, 31)
	return UID(number), err == nil && number > 0
}

// Label returns how a message names an element, such as `ax-7 button "Save"`.
func Label(uid UID, role, name string) string {
	const longestName = 80
	label := role
	if uid != 0 {
		label = uid.String() + " " + role
	}
	if name == "" {
		return label
	}
	return label + " " + Quote(Shorten(name, longestName))
}

// Quote returns page text in quotes, escaped so that it cannot forge a line.
func Quote(text string) string { return `"` + escape(text) + `"` }

func escape(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case !needsEscape(r):
			out.WriteRune(r)
		case endsLine(r):
			out.WriteString(`\n`)
		case unicode.IsControl(r):
			out.WriteByte(' ')
		default:
			out.WriteByte('\\')
			out.WriteRune(r)
		}
	}
	return out.String()
}

func needsEscape(r rune) bool {
	switch r {
	case '\\', '"', '[', ']', '|':
		return true
	case '\t':
		return false
	}
	return r < ' ' || r >= 0x7f && (r <= 0x9f || endsLine(r))
}

func endsLine(r rune) bool {
	return r >= '\n' && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// Shorten cuts text to at most limit bytes, and marks the cut.
func Shorten(text string, limit int) string {
	short, _ := clip(text, limit)
	return short
}

func clip(text string, limit int) (short string, cut bool) {
	if len(text) <= limit {
		return text, false
	}
	head, _ := splitNear(text, limit-len("…"))
	return strings.TrimRight(head, " ") + "…", true
}

// splitNear splits text at or before limit bytes: after a newline or a space
// if one is near, and never within a character.
func splitNear(text string, limit int) (head, rest string) {
	if len(text) <= limit {
		return text, ""
	}
	for _, gap := range []byte{'\n', ' '} {
		if at := strings.LastIndexByte(text[:limit], gap); at >= limit/2 {
			return text[:at+1], text[at+1:]
		}
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit], text[limit:]
}

// repeats reports whether text adds nothing to name, ignoring case and spacing.
func repeats(name, text string) bool {
	return name == text || strings.Contains(essence(name), essence(text))
}

func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || isIconGlyph(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// isIconGlyph reports whether r means something only in an icon font.
func isIconGlyph(r rune) bool { return r >= 0xe000 && unicode.Is(unicode.Co, r) }

func withoutIcons(text string) string {
	if !strings.ContainsFunc(text, isIconGlyph) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if isIconGlyph(r) {
			return -1
		}
		return r
	}, text)
}

// HasWords reports whether text holds a letter or a digit.
func HasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
