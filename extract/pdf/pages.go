package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// assemble builds a document from the text of each page, counted from 1.
func assemble(engine Library, pages int, metadata Metadata, textOf func(page int) (string, error)) (Document, error) {
	document := Document{Metadata: metadata, Pages: pages, Engine: engine}
	var all strings.Builder
	for page := 1; page <= pages; page++ {
		text, err := textOf(page)
		if err != nil {
			return Document{}, err
		}
		if text = tidy(text); text == "" {
			document.Textless = append(document.Textless, page)
			continue
		}
		if all.Len() > 0 {
			all.WriteString("\n\n")
		}
		if all.WriteString(text); all.Len() > maxTextBytes {
			return Document{}, tooLarge()
		}
	}
	switch {
	case pages <= 0:
		return Document{}, broken()
	case all.Len() == 0:
		return Document{}, scanned()
	}
	document.Text = all.String()
	return document, nil
}

// tidy drops blank lines and repeated spaces, and spells characters as a person would type them.
func tidy(text string) string {
	var typed strings.Builder
	for _, r := range text {
		switch {
		case isTypesettersForm(r):
			typed.WriteString(norm.NFKC.String(string(r)))
		case isUnmapped(r):
			typed.WriteRune(utf8.RuneError)
		default:
			typed.WriteRune(r)
		}
	}
	var lines []string
	for line := range strings.Lines(typed.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// isTypesettersForm matches ligatures, and the radicals that fonts draw with the same glyph as an ideograph.
func isTypesettersForm(r rune) bool {
	return r >= 'ﬀ' && r <= 'ﬆ' || unicode.Is(unicode.Radical, r)
}

// isUnmapped matches what comes out for a glyph whose font does not say which character it is.
func isUnmapped(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
}
