package records

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode"
)

// JSONLines returns one JSON object a line.
func JSONLines(records []Record) []byte {
	var out []byte
	for _, record := range records {
		line, _ := record.MarshalJSON() // it cannot fail
		out = append(append(out, line...), '\n')
	}
	return out
}

// ListSeparator joins the values of a list in a cell.
const ListSeparator = " | "

// CSV returns a header and one row a record.
func CSV(records []Record) []byte {
	var header []string
	columns := map[string]int{}
	for _, record := range records {
		for _, cell := range record {
			if _, known := columns[cell.Name]; !known {
				columns[cell.Name] = len(header)
				header = append(header, cell.Name)
			}
		}
	}
	rows := [][]string{header}
	for _, record := range records {
		row := make([]string, len(header))
		for _, cell := range record {
			text := strings.Join(cell.List, ListSeparator)
			if cell.Text != nil {
				text = *cell.Text
			}
			row[columns[cell.Name]] = text
		}
		rows = append(rows, row)
	}
	return CSVRows(rows...)
}

// CSVRows returns rows as CSV, with no cell that a spreadsheet would run.
func CSVRows(rows ...[]string) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = inert(text)
		}
		_ = writer.Write(cells) // a buffer takes everything
	}
	writer.Flush()
	return out.Bytes()
}

// FromCSV returns the text that CSVRows was given for a cell.
func FromCSV(cell string) string {
	if text := strings.TrimPrefix(cell, "'"); inert(text) == cell {
		return text
	}
	return cell
}

// inert puts an apostrophe before text that a spreadsheet would take for a formula.
func inert(text string) string {
	start := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !isNegativeNumber(text) || strings.IndexAny(text, "\t\r") == 0 {
		return "'" + text
	}
	return text
}

func isNegativeNumber(text string) bool {
	digits, negative := strings.CutPrefix(strings.TrimSuffix(text, "%"), "-")
	return negative && strings.Trim(digits, "0123456789.,") == "" && strings.Trim(digits, ".,") != ""
}
