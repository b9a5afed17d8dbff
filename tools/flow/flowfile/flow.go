// Package flowfile reads and writes flows: paths through a site, as YAML that
// people review and that replays with no model. It needs no browser.
package flowfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx/place"
)

// Version is the newest format. Flow.version knows what it added.
const Version = 2

// Flow is one file.
type Flow struct {
	Name    string
	BaseURL string // an origin; an address that starts with "/" is relative to it
	Session string // the saved session to start from, if any
	Params  Params // each with its default; see With
	Steps   []Step
}

// version returns the oldest format that holds the flow, so that an older skiff reads all that it can.
func (f *Flow) version() int {
	if f.hasParamsContextOrChecks() || slices.ContainsFunc(f.Steps, Step.isLaterInput) {
		return Version
	}
	return 1
}

func (f *Flow) hasParamsContextOrChecks() bool {
	return len(f.Params) > 0 || slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Context != "" || len(s.Checks()) > 0 })
}

// isLaterInput reports whether s acts or waits in a way that version 1 lacks. Parse takes such a step under either version.
func (s Step) isLaterInput() bool {
	switch s.Action {
	case Copy, SelectText:
		return true
	case Click, Hover:
		return s.Text != ""
	case Drag:
		return s.Target == nil || s.To == nil || len(s.Through) > 0
	}
	return s.State == Settled
}

// Action is what a step does, and its first key in the file.
type Action string

// The actions, each with the fields of Step that it uses. Brackets mark what is optional.
const (
	Goto    Action = "goto"    // URL
	Back    Action = "back"    //
	Forward Action = "forward" //
	Reload  Action = "reload"  //
	Click   Action = "click"   // Target [Text Double Button Modifiers]
	Hover   Action = "hover"   // Target [Text]
	Drag    Action = "drag"    // Target, or X and Y; then To, or ToX and ToY, or DX and DY [Through]
	Fill    Action = "fill"    // Target, Value or Secret [Submit]
	Type    Action = "type"    // [Target] Value or Secret [Clear Submit]; a secret needs a target, and replaces its text
	Press   Action = "press"   // Key [Target]
	Select  Action = "select"  // Target Values
	Check   Action = "check"   // Target
	Uncheck Action = "uncheck" // Target
	Upload  Action = "upload"  // [Target] Files; without a target it answers the open file chooser
	Scroll  Action = "scroll"  // [Target] DX and DY; or, with no target, X and Y
	Copy    Action = "copy"    // Value, to the clipboard
	Accept  Action = "accept"  // [Value]; answers the dialog that the step before opened
	Dismiss Action = "dismiss" // likewise
	Open    Action = "open"    // URL [Context], in a new tab that becomes the active one
	Switch  Action = "switch"  // Tab, which is awaited, since it may be a popup
	Close   Action = "close"   // Tab
	Wait    Action = "wait"    // Target [State]; a lone text is any part of what shows, in any letter case; or only State Settled
	Sleep   Action = "sleep"   // Ms
	Assert  Action = "assert"  // [Target] and any of Text, URL, Value, Count and Quality

	SelectText Action = "select_text" // [Target] Text [Caret Occurrence]
)

// Settled is the state of a wait for whatever earlier steps have left going on.
const Settled = "settled"

// Step is one action or check.
type Step struct {
	Action Action
	Line   int // in the file; zero if the step was not read from one

	Target *Locator
	To     *Locator
	URL    string // for Assert, the whole address, in which * stands for any text
	Key    string // a key or chord, such as Control+a
	Tab    int    // counted from 1, in the order in which the flow's tabs opened
	Ms     int

	Context string // the name of a browser context; the default one if empty

	DX, DY   *Pixels // how far to scroll or drag
	X, Y     *Pixels // where to scroll to, or drag from
	ToX, ToY *Pixels
	Through  []Point // what a drag passes on its way

	Value  *string
	Secret string   // the key of a secret, in place of Value
	Values []string // labels or values of options
	Files  []string // relative to the workspace

	Double    bool
	Button    string // left if empty, middle or right
	Modifiers []string
	Clear     bool
	Submit    bool // Enter follows

	State string // visible if empty, hidden, enabled or Settled
	Text  string // part of what the target, or else the page, shows
	Count *int
	Quality

	Caret      string // before or after, in place of a selection
	Occurrence int    // which of several, from 1

	TimeoutMs int // any step may have one
}

// How long a step waits if it sets no limit.
const (
	UsualPatienceMs = 5000   // for its element, tab or dialog
	UsualWaitMs     = 15_000 // in a wait step
)

// Pixels is a distance or a position on a page. Unlike other numbers in a flow, it may be negative.
type Pixels int

// Point is a position in the viewport.
type Point struct {
	X *Pixels `json:"x"`
	Y *Pixels `json:"y"`
}

// Locator names an element in a way that outlasts a uid.
type Locator = place.Place

// String returns the step on one line, without any value that it enters.
func (s Step) String() string {
	words := []string{string(s.Action)}
	if subject := grammarOf(s.Action).subject; subject != "" {
		switch value := s.field(subject).(type) {
		case **Locator:
			words = append(words, (*value).String())
		case *string:
			words = append(words, *value)
		case *int:
			words = append(words, strconv.Itoa(*value))
		}
	}
	if s.To != nil {
		words = append(words, "to", s.To.String())
	}
	if s.Action != Assert && s.Text == "" {
		return strings.Join(words, " ")
	}
	if s.Text != "" {
		words = append(words, fmt.Sprintf("text %q", s.Text))
	}
	if s.URL != "" {
		words = append(words, "url "+s.URL)
	}
	if s.Value != nil {
		words = append(words, fmt.Sprintf("value %q", *s.Value))
	}
	if s.Count != nil {
		words = append(words, fmt.Sprintf("count %d", *s.Count))
	}
	return strings.Join(append(words, s.Checks()...), " ")
}
