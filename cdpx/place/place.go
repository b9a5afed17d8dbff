// Package place names elements in ways that outlast a uid, and finds them again in an outline. It is pure.
package place

import (
	"strconv"
	"strings"
)

// Place names an element by exactly one of Role (with Name), Label, TestID,
// Text and Selector. Names and texts match whole, in the same letter case.
type Place struct {
	Role     string `json:"role,omitempty"` // as in the outline, where "clickable" is a control with no role
	Name     string `json:"name,omitempty"` // any name if empty
	Label    string `json:"label,omitempty"`
	TestID   string `json:"testId,omitempty"` // the data-testid attribute
	Text     string `json:"text,omitempty"`
	Selector string `json:"selector,omitempty"`

	// Row is one whole text, such as a cell or a heading, in the row, list item or card around the element.
	Row string `json:"row,omitempty"`
	// In is an element around this one, such as a form, a dialog or an iframe.
	In *Place `json:"in,omitempty"`
}

// String returns the place as messages name it, such as `button "Delete" in row "Kettle"`.
func (l *Place) String() string {
	if l == nil {
		return "page"
	}
	var words []string
	if l.Role != "" {
		words = append(words, l.Role)
	}
	for _, part := range [][2]string{
		{"", l.Name}, {"label ", l.Label}, {"test id ", l.TestID}, {"text ", l.Text}, {"selector ", l.Selector}, {"in row ", l.Row},
	} {
		if part[1] != "" {
			words = append(words, part[0]+strconv.Quote(part[1]))
		}
	}
	if l.In != nil {
		words = append(words, "in", l.In.String())
	}
	return strings.Join(words, " ")
}

// MissError is the cause of a failure to find the one element that a Place means.
type MissError struct {
	Candidates []string // what it fits or, if that is nothing, what is most like it
}

func (e *MissError) Error() string { return "candidates: " + strings.Join(e.Candidates, "; ") }

// Lasts reports whether a selector can mean the same after a reload, which one that holds a uid cannot.
func Lasts(selector string) bool { return !strings.Contains(selector, "aria-ref") }
