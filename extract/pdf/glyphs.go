package pdf

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"unicode"

	"github.com/dslipak/pdf"
)

// errUnsure hands a document on to PDFium, as any error or panic of this engine does.
var errUnsure = errors.New("the document needs PDFium")

// Distances, in ems.
const (
	wordGap    = 0.15 // less than a space
	maxKerning = 0.3  // how far a pair such as "Ty" may overlap
	lineGap    = 0.5  // more than a superscript's rise
)

// longestWord is in letters. A longer run means that spaces were missed.
const longestWord = 40

// readGlyphs reads with dslipak/pdf. That library misreads many documents
// without an error, so this gives up at the first doubt.
func readGlyphs(data []byte) (Document, error) {
	reader, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Document{}, err
	}
	hasForm := reader.Trailer().Key("Root").Key("AcroForm").Key("Fields").Len() > 0
	if hasForm || !reader.Trailer().Key("Encrypt").IsNull() {
		return Document{}, errUnsure
	}
	info := reader.Trailer().Key("Info")
	metadata := metadataOf(func(key string) string { return info.Key(key).Text() })
	return assemble(Glyphs, reader.NumPage(), metadata, func(number int) (string, error) {
		return pageText(reader.Page(number))
	})
}

func pageText(page pdf.Page) (string, error) {
	// The library enters no form XObject, and forgets its state between a page's streams.
	if page.V.Key("Contents").Len() > 1 || drawsForms(page) || hasEntries(page) {
		return "", errUnsure
	}
	widths, err := compositeWidths(page)
	if err != nil {
		return "", err
	}
	text, err := layOut(page.Content().Text, widths)
	if err == nil && !plausible(text) {
		err = errUnsure
	}
	return text, err
}

// hasEntries reports whether the page has fields or typed-on text, which a document need not list as its form.
func hasEntries(page pdf.Page) bool {
	annotations := page.V.Key("Annots")
	for i := range annotations.Len() {
		if kind := annotations.Index(i).Key("Subtype").Name(); kind == "Widget" || kind == "FreeText" {
			return true
		}
	}
	return false
}

func drawsForms(page pdf.Page) bool {
	objects := page.Resources().Key("XObject")
	for _, name := range objects.Keys() {
		if objects.Key(name).Key("Subtype").Name() == "Form" {
			return true
		}
	}
	return false
}

// layOut joins glyphs in the order of their drawing, with the spaces and line breaks that their positions imply.
func layOut(glyphs []pdf.Text, widths glyphWidths) (string, error) {
	var text strings.Builder
	var previous pdf.Text
	var pen float64 // where the previous glyph ends
	for _, glyph := range glyphs {
		em := glyph.FontSize
		if em <= 0 { // rotated or mirrored
			return "", errUnsure
		}
		start := glyph.X
		if moved := glyph.X - previous.X; previous.W == 0 && math.Abs(moved) < wordGap*em && glyph.Y == previous.Y {
			start = pen + moved // the library puts all of a composite font's string at one point
		}
		switch {
		case math.Abs(glyph.Y-previous.Y) > lineGap*em:
			text.WriteByte('\n')
		case start-pen > wordGap*em, pen-start > maxKerning*em:
			text.WriteByte(' ')
		}
		text.WriteString(glyph.S)
		previous, pen = glyph, start+widths.of(glyph)
	}
	return text.String(), nil
}

// plausible reports whether text looks like words in their reading order.
func plausible(text string) bool {
	run := 0
	for _, r := range text {
		if run++; !unicode.IsLower(r) && !unicode.IsUpper(r) {
			run = 0
		}
		// Right-to-left and Indic scripts are drawn in another order than they are read.
		reordered := unicode.IsLetter(r) &&
			!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Common,
				unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
		if run > longestWord || reordered || isUnmapped(r) {
			return false
		}
	}
	// Letter-spaced or misplaced text falls apart into single letters.
	words, letters := strings.Fields(text), 0
	for _, word := range words {
		if len(word) == 1 && unicode.IsLetter(rune(word[0])) {
			letters++
		}
	}
	return len(words) > 0 && letters*10 <= len(words)
}
