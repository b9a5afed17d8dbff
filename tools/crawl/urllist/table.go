package urllist

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/skiff/skiff/cdpx/fault"
)

// The most rows and cells that decide the layout.
const (
	sampleRows  = 200
	sampleCells = 100_000
)

// layout says where the URLs are, if the text is split at one separator.
type layout struct {
	separator rune
	header    row  // zero if there is none
	named     bool // the header says that a column holds URLs
	columns   []int
	regular   int  // rows as wide as the first
	doubtful  bool // the separator may as well be part of each URL
}

func (l *List) readTable(text string) error {
	if err := checkLines(text); err != nil {
		return err
	}
	at, err := l.findLayout(text)
	if err != nil {
		return err
	}
	// Counting first spares a list that is too long the memory of its entries.
	total := 0
	for range rows(text, at.separator) {
		if total++; total > at.header.line+maxEntries {
			return tooMany()
		}
	}
	for r := range rows(text, at.separator) {
		switch cell := r.cell(at.columns[0]); {
		case l.full():
			return nil
		case at.isHeading(r), slices.Equal(r.cells, at.header.cells), at.isComment(r):
		case cell == "":
			l.add(Entry{strings.Join(r.cells, string(at.separator)), r.line,
				fault.New(fault.InvalidArgument, "the row has no URL").Then("Fill in its URL, or remove the row.")})
		default:
			l.Add(withoutComment(cell), r.line)
		}
	}
	return nil
}

// findLayout tries each separator, and takes the text for a plain list if none makes a table of it.
func (l *List) findLayout(text string) (layout, error) {
	best := layout{separator: wholeLines, columns: []int{0}}
	for _, separator := range []rune{wholeLines, '\t', ';', ',', '|'} {
		if at, fits := l.layoutOf(sampleOf(text, separator), separator); fits && at.beats(best) {
			best = at
		}
	}
	switch {
	case best.doubtful:
		return best, fault.New(fault.InvalidArgument, "every line has a %q, which may end its URL or be part of it", best.separator).
			Then("Add a first line: url if each line is one URL, or headings such as url%cname for a table.", best.separator)
	case l.Column != "" && !best.named:
		return best, fault.New(fault.InvalidArgument, "no column is headed %q", l.Column).
			Then("Give --column a heading from the file, or leave it out.")
	case len(best.columns) > 1:
		return best, fault.New(fault.InvalidArgument, "columns %d and %d both hold URLs", best.columns[0]+1, best.columns[1]+1).
			Then("Choose one by its heading, as in --column %q.", cmp.Or(best.header.cell(best.columns[0]), "url"))
	}
	return best, nil
}

func sampleOf(text string, separator rune) (sample []row) {
	cells := 0
	for r := range rows(text, separator) {
		sample = append(sample, r)
		if cells += len(r.cells); len(sample) == sampleRows || cells > sampleCells {
			break
		}
	}
	return sample
}

func (a layout) beats(b layout) bool {
	if a.named != b.named {
		return a.named
	}
	return cmp.Or(cmp.Compare(a.regular, b.regular), cmp.Compare(a.header.line, b.header.line)) > 0
}

func (l *List) layoutOf(sample []row, separator rune) (at layout, fits bool) {
	at = layout{separator: separator, columns: columnsOfURLs(sample)}
	if at.header, at.named = l.headerOf(aboveURLs(sample), at.columns); at.named {
		at.columns = l.namedColumns(at.header, at.columns)
	}
	body := slices.DeleteFunc(sample, at.isHeading)
	at.regular = count(body, func(r row) bool { return len(r.cells) == cmp.Or(len(at.header.cells), len(body[0].cells)) })
	switch {
	case at.named:
		return at, separator == wholeLines || len(at.header.cells) > 1
	case len(at.columns) == 0 || !isSplit(body):
		return at, false
	case at.cannotBeURLs() || isPadded(body):
		return at, true
	}
	// Without a header, "https://example.org/a,b" may be one URL.
	if len(body) < 2 || at.regular < len(body) || !slices.ContainsFunc(body, row.hasWords) {
		return at, false
	}
	at.doubtful = !slices.ContainsFunc(body, row.hasSpaces)
	return at, true
}

// aboveURLs returns the rows before the first that has a full URL.
func aboveURLs(sample []row) []row {
	if first := slices.IndexFunc(sample, func(r row) bool { return slices.ContainsFunc(r.cells, hasScheme) }); first >= 0 {
		return sample[:first]
	}
	return sample
}

// headerOf takes the widest row that names a column of URLs, or else the widest: a title is narrower than the header below it.
func (l *List) headerOf(above []row, full []int) (header row, named bool) {
	for _, r := range above {
		if len(l.namedColumns(r, full)) > 0 && r.filled() >= header.filled() {
			header, named = r, true
		}
	}
	for _, r := range above {
		if !named && r.filled() > max(header.filled(), 1) {
			header = r
		}
	}
	return header, named
}

// isHeading reports whether r is the header, or above it.
func (a layout) isHeading(r row) bool { return r.line <= a.header.line }

// cannotBeURLs reports whether the lines are plainly more than one URL each.
func (a layout) cannotBeURLs() bool {
	return a.header.line > 0 || a.columns[0] > 0 || len(a.columns) > 1 || a.separator == '\t'
}

// isSplit reports whether the separator cuts most rows, or only pads some.
func isSplit(body []row) bool {
	split := count(body, func(r row) bool { return len(r.cells) > 1 })
	return split*2 > len(body) || split > 0 && isPadded(body)
}

// isPadded reports whether each row has one value, as a spreadsheet saves a single column among empty ones.
func isPadded(body []row) bool {
	return !slices.ContainsFunc(body, func(r row) bool { return r.filled() != 1 })
}

// isComment lets a row start with #, as in a rank, if a later column has its URL.
func (a layout) isComment(r row) bool {
	return strings.HasPrefix(r.cells[0], "#") && (a.columns[0] == 0 || !looksLikeURL(r.cell(a.columns[0])))
}

func count(rows []row, is func(row) bool) (n int) {
	for _, r := range rows {
		if is(r) {
			n++
		}
	}
	return n
}

// hasWords reports whether the second cell is more than the rest of a number, as in /map/59.9,10.7.
func (r row) hasWords() bool {
	return !endsInDigit(r.cell(0)) || strings.IndexAny(r.cell(1), "-"+digits) != 0
}

const digits = "0123456789"

func endsInDigit(text string) bool { return strings.TrimRight(text, digits) != text }

// hasSpaces reports whether a cell holds what no URL can.
func (r row) hasSpaces() bool {
	return slices.ContainsFunc(r.cells[1:], func(cell string) bool { return strings.Contains(cell, " ") })
}

// namedColumns returns the columns that r heads as URLs. full are those that hold full URLs.
func (l *List) namedColumns(r row, full []int) []int {
	want := cmp.Or(trim(l.Column), "url")
	if exact := slices.IndexFunc(r.cells, func(cell string) bool { return strings.EqualFold(cell, want) }); exact >= 0 {
		return []int{exact}
	}
	var columns []int
	for i, cell := range r.cells {
		if l.Column == "" && namesURLs(cell) && (len(full) == 0 || slices.Contains(full, i)) {
			columns = append(columns, i)
		}
	}
	if len(columns) > 0 && len(full) > 0 {
		return full
	}
	return columns
}

func namesURLs(heading string) bool {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
	if len(words) == 0 || len(words) > 2 || strings.ContainsFunc(words[0], func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	last := strings.TrimSuffix(words[len(words)-1], "s")
	return slices.Contains([]string{"url", "uri", "link", "href", "website", "site", "domain", "page", "addres"}, last)
}

// columnsOfURLs returns the column with the most full URLs, and any with over half as many.
func columnsOfURLs(sample []row) (columns []int) {
	counts, most := map[int]int{}, 0
	for _, r := range sample {
		for i, cell := range r.cells {
			if hasScheme(cell) {
				counts[i]++
				most = max(most, counts[i])
			}
		}
	}
	for column, n := range counts {
		if n*2 > most {
			columns = append(columns, column)
		}
	}
	slices.Sort(columns)
	return columns
}
