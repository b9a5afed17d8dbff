package secrets

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// A form is one way to write a value.
type form struct {
	anchor  string // what every match holds, so that most texts never meet the pattern
	pattern func() *regexp.Regexp
}

// newForm compiles nothing yet, since each keystroke in a password field makes a value that the next replaces.
func newForm(text string, spell func(rune) string) form {
	runs := append(strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(r) }), "")
	return form{
		anchor: slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) }),
		pattern: sync.OnceValue(func() *regexp.Regexp {
			var pattern strings.Builder
			for _, r := range text {
				pattern.WriteString(spell(r))
			}
			return regexp.MustCompile(pattern.String())
		}),
	}
}

// cardForm matches a card's number however its digits are grouped. The first group always has four.
func cardForm(digits string) form {
	const gap = `(?:[ \x{a0}+-]|%20)?`
	pattern := func() *regexp.Regexp { return regexp.MustCompile(strings.Join(strings.Split(digits, ""), gap)) }
	return form{anchor: digits[:4], pattern: sync.OnceValue(pattern)}
}

// cardDigits returns the digits of a value that is written like a card's number, or "".
func cardDigits(value string) string {
	const fewest, most = 12, 19
	digits := strings.NewReplacer(" ", "", "-", "", "\u00a0", "").Replace(value)
	if len(digits) < fewest || len(digits) > most || strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return digits
}

// find returns the start and end of each match.
func (f form) find(text string) [][]int {
	if !strings.Contains(text, f.anchor) {
		return nil
	}
	return f.pattern().FindAllStringIndex(text, -1)
}

// base64Cores returns, for each alignment within a longer text, the characters that value alone decides.
func base64Cores(value string) (cores []string) {
	for shift := range 3 {
		encoded := base64.StdEncoding.EncodeToString(append(make([]byte, shift), value...))
		cores = append(cores, encoded[(shift*8+5)/6:(shift+len(value))*8/6])
	}
	return cores
}

func base64Spellings(r rune) string {
	switch r {
	case '+':
		return "(?:-|" + spellings(r) + ")"
	case '/':
		return "(?:_|" + spellings(r) + ")"
	}
	return string(r)
}

// spellings matches r as it is, and as URLs, JSON, HTML, Markdown and the outline escape it.
// Each character is free to differ, since no two encoders escape the same set.
func spellings(r rune) string {
	if isAlphanumeric(r) {
		return string(r)
	}
	if unicode.IsSpace(r) { // pages squeeze any run of these to one
		return `(?:[\s\pZ+]|\\+[nrt]|(?i:%(?:25)?(?:20|0[9ad]|2b)|&nbsp;))+`
	}
	var percent, escaped strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, `%%(?:25)?%02x`, b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(&escaped, `\\+u%04x`, unit)
	}
	entities := fmt.Sprintf(`&#0*%d;|&#x0*%x;`, r, r)
	if name, named := map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}[r]; named {
		entities += "|&" + name + ";"
	}
	return fmt.Sprintf(`(?:(?i:%s|%s|%s)|\\*%s)`, &percent, &escaped, entities, regexp.QuoteMeta(string(r)))
}
