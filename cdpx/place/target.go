package place

import "slices"

// Target is an element that an action was aimed at, as it could be found again after a reload.
type Target struct {
	Place  *Place // nil if nothing tells it from all others
	Label  string
	Words  string // those of its plain text that were aimed at, if not all
	Secret bool   // it is a password, card, code or key field

	// How a field of a form was set.
	Field   int // its index in the form
	Chosen  bool
	Checked *bool
}

// Handles mirrors the result of lastingHandles in unique.js.
type Handles struct {
	TestID    string   `json:"testId"`
	Text      string   `json:"text"`
	Selectors []string `json:"selectors"`
}

// Places returns a place for each handle, best first.
func (h Handles) Places() []Place {
	all := []Place{{TestID: h.TestID}, {Text: h.Text}}
	for _, selector := range h.Selectors {
		all = append(all, Place{Selector: selector})
	}
	return slices.DeleteFunc(all, func(l Place) bool { return l == Place{} })
}
