package urllist

import (
	"bufio"
	"encoding/csv"
	"iter"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// wholeLines is the separator of a plain list, whose URLs may hold commas.
	wholeLines = '\n'
	// maxItemBytes bounds a row, or an item of a sitemap or of JSON. Parsed, it may take fifty times as much.
	maxItemBytes = 1 << 20
)

func itemTooLarge(line int) error {
	return fault.New(fault.InvalidArgument, "the entry at line %d is over %d MiB", line, maxItemBytes>>20).Then(GiveAList)
}

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// checkLines finds a line that is too long to split into cells.
func checkLines(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxItemBytes {
			return itemTooLarge(number)
		}
	}
	return nil
}

// rows yields the rows that are not blank, with their cells trimmed.
func rows(text string, separator rune) iter.Seq[row] {
	return func(yield func(row) bool) {
		buffer := bufio.NewReader(nil)
		for line, rest := 1, text; rest != ""; {
			if blank := blankLines(rest); blank != "" {
				line, rest = line+strings.Count(blank, "\n"), rest[len(blank):]
				continue
			}
			cells, size := firstRow(rest, separator, buffer)
			for i, cell := range cells {
				cells[i] = trim(cell)
			}
			if r := (row{line, cells}); r.filled() > 0 && !yield(r) {
				return
			}
			line, rest = line+strings.Count(rest[:size], "\n"), rest[size:]
		}
	}
}

// blankLines returns those that text starts with.
func blankLines(text string) string {
	space := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
	return space[:strings.LastIndexByte(space, '\n')+1]
}

// firstRow returns the cells of the row that text starts with, and its size. A row
// with a stray quote is read as one line, so that it cannot swallow those below it.
func firstRow(text string, separator rune, buffer *bufio.Reader) (cells []string, size int) {
	line, _, _ := strings.Cut(text, "\n")
	size = min(len(line)+1, len(text))
	if url := withoutComment(line); url != line && !strings.ContainsRune(url, separator) {
		return []string{url}, size
	}
	switch {
	case separator == wholeLines:
		return []string{unquote(trim(line))}, size
	case !strings.Contains(line, `"`):
		return strings.Split(line, string(separator)), size
	}
	reader := newReader(text[:min(len(text), maxItemBytes)], separator, buffer)
	if cells, err := reader.Read(); err == nil {
		return cells, int(reader.InputOffset())
	}
	lenient := newReader(line, separator, buffer)
	lenient.LazyQuotes = true
	cells, _ = lenient.Read() // with lazy quotes, any line is a row
	return cells, size
}

func newReader(text string, separator rune, buffer *bufio.Reader) *csv.Reader {
	buffer.Reset(strings.NewReader(text))
	reader := csv.NewReader(buffer)
	reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
	return reader
}

// unquote takes off the quotes that a spreadsheet puts around a lone cell.
func unquote(line string) string {
	inner, opens := strings.CutPrefix(line, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return line
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}

// withoutComment returns the URL of "URL # note", and any other text as it is.
func withoutComment(text string) string {
	start := trim(text)
	end := strings.IndexAny(start, " \t")
	if end < 0 || !strings.HasPrefix(trim(start[end:]), "#") || !looksLikeURL(start[:end]) {
		return text
	}
	return start[:end]
}
