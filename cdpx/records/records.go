package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// Record is one card or row. It encodes as a JSON object with its members in order.
type Record []Cell

// Cell is one named value: a text, a list, or neither if nothing matched.
type Cell struct {
	Name string   `json:"name"`
	Text *string  `json:"text"`
	List []string `json:"list"`
}

// MarshalJSON writes null for a value that is missing.
func (r Record) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	write := func(value any, after byte) {
		_ = encoder.Encode(value)        // strings always encode
		out.Bytes()[out.Len()-1] = after // in place of the encoder's newline
	}
	out.WriteByte('{')
	for _, cell := range r {
		write(cell.Name, ':')
		if cell.List != nil {
			write(cell.List, ',')
		} else {
			write(cell.Text, ',')
		}
	}
	return append(bytes.TrimSuffix(out.Bytes(), []byte(",")), '}'), nil
}

// Unmatched returns a warning for each field that has a value in none of the records.
func Unmatched(fields []Field, all []Record) (warnings []string) {
	for i, field := range fields {
		if !slices.ContainsFunc(all, func(r Record) bool { return r[i].Text != nil || len(r[i].List) > 0 }) {
			warnings = append(warnings, fmt.Sprintf("the field %.60q matched nothing in any card", field.Name))
		}
	}
	return warnings
}
