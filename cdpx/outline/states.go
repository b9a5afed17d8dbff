package outline

import (
	"strconv"
	"strings"
)

// longestValue bounds a value on its element's line. Scoping to the element gives all of it.
const longestValue = 300

// States are what a model would get wrong from role and name alone. They
// mirror States in types.d.ts.
type States struct {
	Level       int    `json:"level"`
	Type        string `json:"type"`
	Value       string `json:"value"`
	Placeholder string `json:"placeholder"`
	Hint        string `json:"hint"` // a clue to a control with no name
	Min         string `json:"min"`
	Max         string `json:"max"`
	Checked     string `json:"checked"`  // "true", "false", "mixed" or unset
	Pressed     string `json:"pressed"`  // likewise
	Expanded    string `json:"expanded"` // "true", "false" or unset
	Sort        string `json:"sort"`
	Rows        string `json:"rows"`    // drawn/total, in a virtual list
	Scrolls     string `json:"scrolls"` // the directions with more to see
	Problem     string `json:"problem"` // why the value is invalid
	Options     int    `json:"options"`
	Cells       int    `json:"cells"`  // like cells that are folded into this line
	Filled      bool   `json:"filled"` // a password field holds something
	Selected    bool   `json:"selected"`
	Current     bool   `json:"current"`
	Active      bool   `json:"active"` // the keyboard's place in a list
	Required    bool   `json:"required"`
	Invalid     bool   `json:"invalid"`
	ReadOnly    bool   `json:"readonly"`
	Disabled    bool   `json:"disabled"`
	Inert       bool   `json:"inert"`
	Busy        bool   `json:"busy"`
	Unread      string `json:"-"` // why a frame shows no content
	Modal       bool   `json:"modal"`
	Draggable   bool   `json:"draggable"`
}

// withoutValue returns s less what filling or choosing sets.
func (s States) withoutValue() States {
	s.Value, s.Placeholder, s.Checked, s.Filled, s.Selected = "", "", "", false, false
	return s
}

// String returns the states as they follow a name, each after a space.
func (s States) String() string {
	var w stateWriter
	w.number("level", s.Level)
	w.word("type", s.Type)
	value, cut := clip(s.Value, longestValue)
	w.text("value", value)
	if cut {
		w.number("valueBytes", len(s.Value))
	}
	w.text("placeholder", Shorten(s.Placeholder, longestValue))
	w.text("hint", s.Hint)
	w.word("min", s.Min)
	w.word("max", s.Max)
	w.number("options", s.Options)
	w.number("cells", s.Cells)
	w.flag("filled", s.Filled)
	w.flag("checked", s.Checked == "true")
	w.flag("pressed", s.Pressed == "true")
	w.flag("mixed", s.Checked == "mixed" || s.Pressed == "mixed")
	w.flag("expanded", s.Expanded == "true")
	w.flag("collapsed", s.Expanded == "false")
	w.flag("selected", s.Selected)
	w.flag("current", s.Current)
	w.flag("active", s.Active)
	w.word("sort", s.Sort)
	w.word("rows", s.Rows)
	w.word("scrolls", s.Scrolls)
	w.flag("required", s.Required)
	w.flag("invalid", s.Invalid && s.Problem == "")
	if s.Invalid {
		w.text("invalid", Shorten(s.Problem, longestValue))
	}
	w.flag("readonly", s.ReadOnly)
	w.flag("disabled", s.Disabled)
	w.flag("inert", s.Inert)
	w.flag("busy", s.Busy)
	w.text("unread", s.Unread)
	w.flag("modal", s.Modal)
	w.flag("draggable", s.Draggable)
	return w.String()
}

type stateWriter struct{ strings.Builder }

func (w *stateWriter) flag(name string, on bool) {
	if on {
		w.WriteString(" " + name)
	}
}

func (w *stateWriter) number(name string, value int) {
	if value != 0 {
		w.WriteString(" " + name + "=" + strconv.Itoa(value))
	}
}

func (w *stateWriter) text(name, value string) {
	if value != "" {
		w.WriteString(" " + name + "=" + Quote(value))
	}
}

// word leaves a plain token bare. Anything else may be the page's own text, and is quoted.
func (w *stateWriter) word(name, value string) {
	const plain = "abcdefghijklmnopqrstuvwxyzT0123456789.,:/~?-"
	if value != "" && len(value) <= 24 && strings.Trim(value, plain) == "" {
		w.WriteString(" " + name + "=" + value)
		return
	}
	w.text(name, Shorten(value, longestValue))
}
