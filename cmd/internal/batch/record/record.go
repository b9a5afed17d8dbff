// Package record is the output of a batch: a record for each URL, in a file of
// JSON Lines, JSON or CSV that a later run can continue.
package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// Version is the format of a line. It comes first, as "skiff":1.
const Version = 1

// Record is what became of one URL.
type Record struct {
	URL           string           `json:"url"` // as listed, less its secrets
	OK            bool             `json:"ok"`
	Line          int              `json:"line,omitempty"`     // of the list, if that line was bad
	FinalURL      string           `json:"finalUrl,omitempty"` // if the page led elsewhere
	HTTPStatus    int              `json:"httpStatus,omitempty"`
	Health        string           `json:"health,omitempty"`
	HealthReasons []string         `json:"healthReasons,omitempty"`
	Title         string           `json:"title,omitempty"`
	CMS           string           `json:"cms,omitempty"`
	Citation      json.RawMessage  `json:"citation,omitempty"`
	Text          string           `json:"text,omitempty"`
	Records       json.RawMessage  `json:"records,omitempty"`
	Omitted       []fault.Omission `json:"omitted,omitempty"`
	Warnings      []string         `json:"warnings,omitempty"`
	Error         *fault.Error     `json:"error,omitempty"`
	Options       Options          `json:"options,omitzero"`
}

type stored struct {
	Version int `json:"skiff"`
	Record
}

// Failure returns the record of a URL that gave no page.
func Failure(url string, err error) Record {
	return Record{URL: url, Health: "error", Error: fault.From(err)}
}

// Settled reports whether asking again is pointless: the page came, or its site said that there is none.
func (r Record) Settled() bool {
	return r.OK || r.HTTPStatus == http.StatusNotFound || r.HTTPStatus == http.StatusGone
}

// Notes returns the warnings and then the omissions, as sentences.
func (r Record) Notes() []string {
	notes := slices.Clone(r.Warnings)
	for _, omission := range r.Omitted {
		notes = append(notes, fmt.Sprintf("Omitted: %s. %s", strings.TrimSuffix(omission.What, "."), omission.Next))
	}
	return notes
}

// Encode returns the record as one line, with its newline.
func (r Record) Encode() ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(stored{Version, r})
	return line.Bytes(), err
}

// Decode reads a line that Encode wrote.
func Decode(line []byte) (Record, error) {
	var s stored
	err := json.Unmarshal(line, &s)
	switch {
	case s.Version > Version:
		return Record{}, fmt.Errorf("has format %d, from a newer skiff", s.Version)
	case err != nil || s.Version != Version:
		return Record{}, errNotARecord
	}
	return s.Record, nil
}
