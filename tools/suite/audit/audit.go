// Package audit turns a test report, skiff's or Playwright's, into a dossier for each failure.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools/flow/report"
)

// MaxBytes is the size of the largest report.
const MaxBytes = 64 << 20

// How much a dossier holds. The report has the rest.
const (
	longestValue = 1500
	mostValues   = 8 // under one label
)

// Audit is what a report says.
type Audit struct {
	Runner   string
	Started  time.Time
	Tally    Tally
	Dossiers []Dossier // the failures, then what passed with a doubt
}

// Tally counts a run's tests.
type Tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	NotRun  int `json:"notRun,omitempty"`
	Flaky   int `json:"flaky,omitempty"`
	Skipped int `json:"skipped,omitempty"`
}

// Dossier is the evidence on one test.
type Dossier struct {
	Status, Name string
	facts        []fact
}

type fact struct {
	label  string
	values []string
}

func (d *Dossier) add(label string, values ...string) {
	d.facts = append(d.facts, fact{label, values})
}

// Read makes out which runner wrote a JSON report, and reads it.
func Read(data []byte) (Audit, error) {
	text := plaintext.UnixLines(plaintext.Decode(data))
	// A report that was piped from npm starts with npm's own lines.
	if start := strings.Index(text, "\n{"); start >= 0 && strings.HasPrefix(strings.TrimSpace(text), ">") {
		text = text[start:]
	}
	if err := plaintext.Check(text); err != nil {
		return Audit{}, err
	}
	var either struct {
		report.Report
		playwrightReport
	}
	err := json.Unmarshal([]byte(text), &either)
	switch {
	case either.Format == report.Format && either.Version != report.Version:
		return Audit{}, fmt.Errorf("its version is %d, and this skiff reads version %d", either.Version, report.Version)
	case err != nil:
		return Audit{}, fmt.Errorf("it is not a JSON test report: %w", err)
	case either.Format == report.Format && either.Flows != nil:
		return Of(&either.Report), nil
	case either.Suites != nil && either.Config != nil:
		return either.audit(), nil
	}
	return Audit{}, errors.New("it is JSON, but neither skiff's report nor Playwright's")
}

// Text returns the dossiers, with mask applied to all that the report gave.
// That is always quoted, so a page cannot forge a line.
func (a Audit) Text(mask func(string) string) string {
	var out strings.Builder
	for i, d := range a.Dossiers {
		fmt.Fprintf(&out, "## %d. %s %s\n", i+1, d.Status, quoted(mask(d.Name)))
		for _, f := range d.facts {
			for _, value := range f.values[:min(len(f.values), mostValues)] {
				if value = strings.TrimSpace(value); value != "" {
					fmt.Fprintf(&out, "%s: %s\n", f.label, quoted(mask(value)))
				}
			}
			if rest := len(f.values) - mostValues; rest > 0 {
				fmt.Fprintf(&out, "%s: %d more in the report\n", f.label, rest)
			}
		}
	}
	return out.String()
}

// quoted returns a value as one quoted string or, if it has several lines, with a bar before each.
func quoted(value string) string {
	shown, next := budget.PageText(value, 0, longestValue)
	cut := ""
	if next > 0 {
		cut = fmt.Sprintf(" (%d more bytes in the report)", len(value)-next)
	}
	lines := strings.FieldsFunc(shown, func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) })
	if len(lines) <= 1 {
		return fmt.Sprintf("%q%s", shown, cut)
	}
	return strings.TrimSpace(cut) + "\n | " + strings.Join(lines, "\n | ")
}
