// Package budget decides how much a reply may hold: capture profiles set the
// usual size, paging reaches the rest, and the ceiling bounds every reply.
package budget

// Profile names a set of default sizes for the tools that read a page.
type Profile string

// The capture profiles, cheapest first.
const (
	Light    Profile = "light"
	Balanced Profile = "balanced"
	Full     Profile = "full"
)

// Profiles lists the capture profiles, cheapest first.
func Profiles() []Profile { return []Profile{Light, Balanced, Full} }

// Detail picks one of a profile's two levels.
type Detail string

// The detail levels. The zero value counts as Low.
const (
	Low  Detail = "low"
	High Detail = "high"
)

// Defaults holds what each reading tool does where its caller is silent.
type Defaults struct {
	Snapshot       Snapshot       `json:"snapshot"`
	List           List           `json:"list"`
	QueryDOM       QueryDOM       `json:"queryDom"`
	TakeSnapshot   TakeSnapshot   `json:"takeSnapshot"`
	VisualSnapshot VisualSnapshot `json:"visualSnapshot"`
}

// Snapshot holds the defaults of browser_snapshot. MaxChars also bounds the
// outline and an action's changes.
type Snapshot struct {
	MaxChars            int  `json:"maxChars"`
	MaxLinks            int  `json:"maxLinks"`
	IncludeHeadings     bool `json:"includeHeadings"`
	IncludeFormsSummary bool `json:"includeFormsSummary"`
}

// List holds the defaults of browser_list.
type List struct {
	MaxItems         int  `json:"maxItems"`
	MaxTextChars     int  `json:"maxTextChars"`
	InteractiveOnly  bool `json:"interactiveOnly"`
	VisibleOnly      bool `json:"visibleOnly"`
	ViewportOnly     bool `json:"viewportOnly"`
	IncludeSelectors bool `json:"includeSelectors"`
}

// QueryDOM holds the defaults of browser_query_dom.
type QueryDOM struct {
	Limit             int  `json:"limit"`
	MaxChars          int  `json:"maxChars"`
	MaxPayloadBytes   int  `json:"maxPayloadBytes"`
	IncludeText       bool `json:"includeText"`
	IncludeValue      bool `json:"includeValue"`
	IncludeBBox       bool `json:"includeBBox"`
	IncludeVisibility bool `json:"includeVisibility"`
	IncludeState      bool `json:"includeState"`
	IncludeTagName    bool `json:"includeTagName"`
}

// TakeSnapshot holds the defaults of browser_take_snapshot in its JSON format.
type TakeSnapshot struct {
	MaxNodes        int  `json:"maxNodes"`
	MaxNameChars    int  `json:"maxNameChars"`
	MaxDepth        int  `json:"maxDepth"`
	InterestingOnly bool `json:"interestingOnly"`
	InteractiveOnly bool `json:"interactiveOnly"`
	VisibleOnly     bool `json:"visibleOnly"`
}

// VisualSnapshot holds the defaults of browser_visual_snapshot.
type VisualSnapshot struct {
	MaxItems         int  `json:"maxItems"`
	MaxTextChars     int  `json:"maxTextChars"`
	FullPage         bool `json:"fullPage"`
	ViewportOnly     bool `json:"viewportOnly"`
	InteractiveOnly  bool `json:"interactiveOnly"`
	VisibleOnly      bool `json:"visibleOnly"`
	IncludeText      bool `json:"includeText"`
	IncludeSelectors bool `json:"includeSelectors"`
}

// Defaults returns the profile's settings at one detail level.
func (p Profile) Defaults(detail Detail) Defaults {
	low, high := lightLow, lightHigh
	switch p {
	case Balanced:
		low, high = balancedLow, balancedHigh
	case Full:
		low, high = fullLow, fullHigh
	}
	if detail == High {
		return high
	}
	return low
}

// Or returns the caller's explicit argument if there is one, else the default.
func Or[T any](explicit *T, fallback T) T {
	if explicit != nil {
		return *explicit
	}
	return fallback
}
