package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/query"
	"github.com/skiff/skiff/tools/call"
)

// How much of what went wrong on a page an action's reply names. The logs have the rest.
const (
	mostNamedProblems = 3
	longestProblem    = 200
)

// Effects is embedded in the result of every action: what followed it, apart from the page's changes.
type Effects struct {
	Hit            string           `json:"hit,omitempty"`
	Settled        *bool            `json:"settled,omitempty"`
	Pending        []string         `json:"pending,omitempty"`
	Rebound        bool             `json:"rebound,omitempty"`
	Dialog         *OpenedDialog    `json:"dialog,omitempty"`
	Paused         *PausedAt        `json:"paused,omitempty"`
	FailedRequests []failedRequest  `json:"failedRequests,omitempty"`
	PageErrors     []string         `json:"pageErrors,omitempty"`
	MoreProblems   int              `json:"moreProblems,omitempty"`
	NextOffset     int              `json:"nextOffset,omitempty"` // for browser_take_snapshot
	Omitted        []fault.Omission `json:"omitted,omitempty"`
	HandOver
}

// OpenedDialog is a dialog that blocks the tab.
type OpenedDialog struct {
	ID      string `json:"dialogId"`
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"defaultValue,omitempty"`
}

// DialogOf describes an open dialog.
func DialogOf(d *cdpx.Dialog) *OpenedDialog {
	return &OpenedDialog{d.ID, d.Type, d.Message, d.DefaultValue}
}

type failedRequest struct {
	ID     string `json:"requestId"`
	URL    string `json:"url"`
	Status *int   `json:"status,omitempty"`
	Error  string `json:"errorText,omitempty"`
}

// Report puts an outcome into the reply, and returns the part of it that belongs in the result.
func Report(env *call.Env, outcome action.Outcome) Effects {
	env.Acted(outcome)
	env.WarnEach(outcome.Notes)
	if c := outcome.Content; c != nil {
		if advice := env.Browser.Keyring().Advice(c.URL, c.Status, c.Header); advice != "" {
			env.Warn("%s", advice)
		}
	}
	e := Effects{Hit: outcome.Hit, Rebound: outcome.Rebound, Omitted: outcome.Omitted, HandOver: HandOverFor(outcome.Content)}
	if first := outcome.Outline; first != nil && env.Tab != nil {
		e.NextOffset = first.NextOffset
		env.Keep(env.Tab, query.OutlineRequest{}, shownOutline{query.Shown{Excerpt: *first, Omitted: e.Omitted}, e.HandOver, outcome.Preview})
	}
	if outcome.Unsettled {
		e.Settled, e.Pending = new(false), namePending(env, outcome.Pending)
	}
	if d := outcome.Dialog; d != nil {
		e.Dialog = DialogOf(d)
		outcome.Report = "A dialog blocks the tab until browser_handle_dialog answers it."
	}
	if outcome.Pause != nil {
		e.Paused, outcome.Report = tellPause(env, outcome.Pause, outcome.PausedTab)
	}
	for _, request := range outcome.Failed[:min(len(outcome.Failed), mostNamedProblems)] {
		url := budget.Label(request.URL, longestProblem/2)
		e.FailedRequests = append(e.FailedRequests, failedRequest{request.ID, url, request.Status, request.ErrorText})
	}
	e.PageErrors = nameErrors(env, outcome.Errors[:min(len(outcome.Errors), mostNamedProblems)])
	e.MoreProblems = len(outcome.Failed) + len(outcome.Errors) - len(e.FailedRequests) - len(e.PageErrors)
	if outcome.Report != "" {
		env.Text(outcome.Report)
	}
	return e
}

func namePending(env *call.Env, pending []string) (names []string) {
	for _, name := range pending[:min(len(pending), mostNamedProblems)] {
		names = append(names, budget.Label(env.Mask(name), longestProblem/2))
	}
	if more := len(pending) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return names
}

// Interrupted reports whether a dialog or a pause holds the tab.
func (e Effects) Interrupted() bool { return e.Dialog != nil || e.Paused != nil }

// AddProblems takes over the failed requests and page errors of another step, and counts those that are too many to name.
func (e *Effects) AddProblems(other Effects) {
	requests, errors := slices.Concat(e.FailedRequests, other.FailedRequests), slices.Concat(e.PageErrors, other.PageErrors)
	e.FailedRequests, e.PageErrors = requests[:min(len(requests), mostNamedProblems)], errors[:min(len(errors), mostNamedProblems)]
	e.MoreProblems += other.MoreProblems + len(requests) + len(errors) - len(e.FailedRequests) - len(e.PageErrors)
}

// Result is the result of an action with nothing more to say than its status.
type Result struct {
	Status string `json:"status"`
	Effects
}

// LongestEcho bounds a value that a reply repeats.
const LongestEcho = 300

// ReadBack is embedded in the result of a tool that sets a field. It is empty if the field holds what was asked.
type ReadBack struct {
	Altered bool    `json:"altered,omitempty"`
	Actual  *string `json:"actualValue,omitempty"` // absent for a password
}

func (e Effects) effects() Effects { return e }

// EffectsOf returns what followed a call, if its tool reports that.
func EffectsOf(reply call.Reply) Effects {
	if result, ok := reply.Result().(interface{ effects() Effects }); ok {
		return result.effects()
	}
	return Effects{}
}

// Relay passes on what a nested call has to tell, which no later call would repeat.
func Relay(env *call.Env, reply call.Reply, e *Effects) {
	told := EffectsOf(reply)
	e.Settled, e.Dialog, e.Paused = cmp.Or(told.Settled, e.Settled), cmp.Or(told.Dialog, e.Dialog), cmp.Or(told.Paused, e.Paused)
	e.Rebound, e.NextOffset = told.Rebound || e.Rebound, cmp.Or(told.NextOffset, e.NextOffset)
	e.HandOver, e.Omitted = cmp.Or(told.HandOver, e.HandOver), append(e.Omitted, told.Omitted...)
	e.FailedRequests, e.PageErrors = append(e.FailedRequests, told.FailedRequests...), append(e.PageErrors, told.PageErrors...)
	e.MoreProblems += told.MoreProblems
	if told.Pending != nil {
		e.Pending = told.Pending
	}
	env.WarnEach(reply.Warnings)
	env.Text(reply.Text)
}

// PausedAt is what an action's result says of the pause that it ran into.
type PausedAt struct {
	Reason     string `json:"reason"`
	At         string `json:"at"`
	Breakpoint string `json:"breakpointId,omitempty"`
	PageID     int    `json:"pageId,omitempty"` // if it is not the call's own tab
}

// PausedAtOf describes a pause, and warns of the source maps that its stack lacks.
func PausedAtOf(env *call.Env, stack debugger.Stack) *PausedAt {
	WarnOfMaps(env, stack.Mapper)
	return &PausedAt{Reason: stack.Reason, At: stack.Where(), Breakpoint: stack.Breakpoint}
}

// tellPause returns a pause's part of the result, and of the text.
func tellPause(env *call.Env, pause *debugger.Pause, pageID int) (*PausedAt, string) {
	stack := pause.Mapped(pause.Session().Context(), 1)
	at := PausedAtOf(env, stack)
	if env.Tab != nil && pageID != env.Tab.ID {
		at.PageID = pageID
	}
	text := stack.Describe(pause.Session().Context(), env.Mask)
	if pause.Reason != "step" {
		text += "\nPaused until debugger_step or debugger_resume."
	}
	return at, text
}
