package record

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
)

// A table keeps records as CSV: a row for each page or, with fields, for each card of a page.
// A row has the URL, then the content, then the columns about the page.
type table struct {
	fields  []string
	content []string // headings
	about   []string
}

var pageColumns = []string{
	"ok", "httpStatus", "health", "healthReasons", "title", "finalUrl", "cms", "citation", "warnings", "error", "line", "options",
	"via", "change",
}

// countColumn has the number of a page's cards, which tells all of its rows from some.
const countColumn = "records"

func newTable(options Options) table {
	if options.Format != "" {
		return table{content: []string{"text"}, about: pageColumns}
	}
	return table{fields: options.fieldNames(), content: []string{countColumn}, about: pageColumns}
}

// continuing keeps to the columns of a file whose header ends at options.
func (t table) continuing(file *io.SectionReader) table {
	shorter := t
	shorter.about = pageColumns[:1+slices.Index(pageColumns, "options")]
	copied := io.NewSectionReader(file, 0, file.Size())
	if whole, _ := shorter.scanHeader(copied, csv.NewReader(copied)); whole { // scan reports what is wrong
		return shorter
	}
	return t
}

func (t table) format() format {
	return format{opening: string(t.header()), between: "\n", closing: "\n", encode: t.encode, decode: t.decodePage, scan: t.scan}
}

// header leaves a field its name, where one of the page's columns has the same.
func (t table) header() []byte {
	own := slices.Concat([]string{"url"}, t.content, t.about)
	for i, name := range own {
		if slices.Contains(t.fields, name) {
			own[i] = "page." + name
		}
	}
	return records.CSVRows(slices.Insert(own, 1, t.fields...))
}

func (t table) encode(r Record) ([]byte, error) {
	page, err := pageCells(r)
	if err != nil {
		return nil, err
	}
	content := r.Text + string(r.Records) // it has one or the other
	var cards []map[string]cell
	if len(t.fields) > 0 && r.Records != nil {
		if err := json.Unmarshal(r.Records, &cards); err != nil {
			return nil, err
		}
		content = strconv.Itoa(len(cards))
	}
	if len(cards) == 0 {
		cards = append(cards, nil) // the page has a row all the same
	}
	var rows [][]string
	for _, card := range cards {
		row := []string{r.URL}
		for _, name := range t.fields {
			row = append(row, string(card[name]))
		}
		rows = append(rows, slices.Concat(row, []string{content}, page[:len(t.about)]))
	}
	return bytes.TrimSuffix(records.CSVRows(rows...), []byte("\n")), nil
}

// A cell is the value of a field: a text, a list or null.
type cell string

func (c *cell) UnmarshalJSON(value []byte) error {
	var list []string
	if json.Unmarshal(value, &list) == nil {
		*c = cell(strings.Join(list, records.ListSeparator))
		return nil
	}
	return json.Unmarshal(value, (*string)(c))
}

// pageCells returns the cells of pageColumns.
func pageCells(r Record) ([]string, error) {
	number := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	var failure string
	if r.Error != nil {
		failure = r.Error.Message
	}
	options, err := json.Marshal(r.Options)
	return []string{
		strconv.FormatBool(r.OK), number(r.HTTPStatus), r.Health, strings.Join(r.HealthReasons, records.ListSeparator),
		r.Title, r.FinalURL, r.CMS, string(r.Citation), strings.Join(r.Notes(), records.ListSeparator),
		failure, number(r.Line), string(options), r.Via, string(r.Change),
	}, err
}

// decode returns a row's record, less its cards. Encoded again, it gives the same cells.
func (t table) decode(row []string) (r Record, err error) {
	column := func(name string) string {
		if at := slices.Index(t.about, name); at >= 0 {
			return records.FromCSV(row[len(row)-len(t.about)+at])
		}
		return ""
	}
	list := func(name string) []string {
		return slices.DeleteFunc(strings.Split(column(name), records.ListSeparator), func(item string) bool { return item == "" })
	}
	r = Record{
		URL: records.FromCSV(row[0]), OK: strings.EqualFold(column("ok"), "true"), Change: Change(column("change")),
		FinalURL: column("finalUrl"), Via: column("via"), Health: column("health"), HealthReasons: list("healthReasons"),
		Title: column("title"), CMS: column("cms"), Citation: json.RawMessage(column("citation")), Warnings: list("warnings"),
	}
	r.HTTPStatus, _ = strconv.Atoi(column("httpStatus")) // blank if there was none
	r.Line, _ = strconv.Atoi(column("line"))
	switch content := records.FromCSV(row[1+len(t.fields)]); {
	case t.content[0] != countColumn:
		r.Text = content
	case len(t.fields) == 0 && content != "":
		r.Records = json.RawMessage(content)
	}
	if failure := column("error"); failure != "" {
		r.Error = fault.New(fault.Navigation, "%s", failure)
	}
	if json.Unmarshal([]byte(column("options")), &r.Options) != nil {
		return r, errNotARecord
	}
	return r, nil
}

// decodePage reads the rows of one page, which scan has passed.
func (t table) decodePage(text []byte) (Record, error) {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 {
		return Record{}, errNotARecord
	}
	r, err := t.decode(rows[0])
	if err != nil || len(t.fields) == 0 || !r.OK {
		return r, err
	}
	cards := []map[string]string{}
	if rows[0][1+len(t.fields)] == "0" {
		rows = nil
	}
	for _, row := range rows {
		card := map[string]string{}
		for i, name := range t.fields {
			card[name] = records.FromCSV(row[1+i])
		}
		cards = append(cards, card)
	}
	r.Records, err = json.Marshal(cards)
	return r, err
}

// rowsOf returns how many rows the page of a row has.
func (t table) rowsOf(row []string) int {
	if len(t.fields) == 0 {
		return 1
	}
	cards, _ := strconv.Atoi(row[1+len(t.fields)]) // blank if the page failed
	return max(cards, 1)
}

func (t table) scan(file *io.SectionReader, found func(Record, span)) error {
	reader := csv.NewReader(file)
	if whole, err := t.scanHeader(file, reader); !whole {
		return err
	}
	var page Record // of the latest rows
	var at span
	lacking := map[string]int{} // rows, by URL
	for start := reader.InputOffset(); ; start = reader.InputOffset() {
		row, err := reader.Read()
		end := reader.InputOffset()
		if end == file.Size() && (!endsLine(file) || errors.Is(err, csv.ErrQuote)) || errors.Is(err, io.EOF) {
			break // at the end, or at half a row
		} else if err != nil {
			return err
		}
		r, err := t.decode(row)
		if err != nil {
			line, _ := reader.FieldPos(0)
			return fmt.Errorf("line %d %w", line, err)
		}
		if r.URL != page.URL && at.end > 0 {
			found(page, at)
		}
		if r.URL != page.URL || at.end == 0 {
			page, at.start = r, start
		}
		at.end = end - 1
		if lacking[r.URL] == 0 {
			lacking[r.URL] = t.rowsOf(row)
		}
		lacking[r.URL]--
	}
	if at.end > 0 && lacking[page.URL] == 0 {
		found(page, at)
	}
	return nil
}

// scanHeader reports whether the file has the whole header. The start of one is no error.
func (t table) scanHeader(file *io.SectionReader, reader *csv.Reader) (whole bool, err error) {
	want := t.header()
	start := make([]byte, len(want))
	if size, _ := file.ReadAt(start, 0); size < len(want) && bytes.HasPrefix(want, start[:size]) {
		return false, nil
	}
	if header, err := reader.Read(); err != nil || !bytes.Equal(records.CSVRows(header), want) {
		return false, errors.New("its columns are not those that these options give")
	}
	return true, nil
}

func endsLine(file *io.SectionReader) bool {
	var last [1]byte
	_, _ = file.ReadAt(last[:], file.Size()-1) // then it is no line break
	return last[0] == '\n'
}
