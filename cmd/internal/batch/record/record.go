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
	Change        Change           `json:"change,omitempty"`
	Line          int              `json:"line,omitempty"`     // of the list, if that line was bad
	FinalURL      string           `json:"finalUrl,omitempty"` // if the page led elsewhere
	HTTPStatus    int              `json:"httpStatus,omitempty"`
	Via           string           `json:"via,omitempty"`
	File          string           `json:"file,omitempty"` // in a folder of Markdown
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
	Trace         Trace            `json:"trace,omitzero"`
}

// Change is what a refresh found.
type Change string

// The changes.
const (
	Added   Change = "added"
	Changed Change = "changed"
	Same    Change = "same"
	Removed Change = "removed"
)

// Trace is what a run needs to know of a page beside its record. It comes back from a worker, and is in no output.
type Trace struct {
	Links       []string `json:"links,omitzero"` // nil unless they were asked for
	Canonical   string   `json:"canonical,omitempty"`
	Version     string   `json:"version,omitempty"` // for asking conditionally
	NotModified bool     `json:"notModified,omitempty"`
	Disallowed  bool     `json:"disallowed,omitempty"` // by robots.txt
	Kind        string   `json:"kind,omitempty"`       // of a page that was read by HTTP on trust
	Redo        string   `json:"redo,omitempty"`       // a kind that has lost that trust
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
func (r Record) Settled() bool { return r.OK || r.Gone() || r.Change == Removed }

// Gone reports whether the site said that there is no such page.
func (r Record) Gone() bool {
	return r.HTTPStatus == http.StatusNotFound || r.HTTPStatus == http.StatusGone
}

// Failed reports whether the run could not get the page. The record may still hold it from an earlier run.
func (r Record) Failed() bool { return r.Change != Removed && (!r.OK || r.Error != nil) }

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
