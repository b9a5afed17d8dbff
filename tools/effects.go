package tools

import (
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/tools/call"
)

// How much of what went wrong on a page an action's reply names. The logs have the rest.
const (
	mostNamedProblems = 3
	longestProblem    = 200
)

// effects is embedded in the result of every action: what followed it, apart from the page's changes.
type effects struct {
	Settled        *bool           `json:"settled,omitempty"`
	Rebound        bool            `json:"rebound,omitempty"`
	Dialog         *openedDialog   `json:"dialog,omitempty"`
	Paused         *pausedAt       `json:"paused,omitempty"`
	FailedRequests []failedRequest `json:"failedRequests,omitempty"`
	PageErrors     []string        `json:"pageErrors,omitempty"`
	MoreProblems   int             `json:"moreProblems,omitempty"`
	NextOffset     int             `json:"nextOffset,omitempty"` // for browser_take_snapshot
	handOver
}

type openedDialog struct {
	ID      string `json:"dialogId"`
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"defaultValue,omitempty"`
}

type failedRequest struct {
	ID     string `json:"requestId"`
	URL    string `json:"url"`
	Status *int   `json:"status,omitempty"`
	Error  string `json:"errorText,omitempty"`
}

// tell puts an outcome into the reply, and returns the part of it that belongs in the result.
func tell(env *call.Env, outcome cdpx.Outcome) effects {
	env.Acted(outcome)
	for _, note := range outcome.Notes {
		env.Warn("%s", note)
	}
	e := effects{Rebound: outcome.Rebound, NextOffset: outcome.NextOffset, handOver: handOverFor(outcome.Front)}
	if outcome.Unsettled {
		e.Settled = new(false)
	}
	if d := outcome.Dialog; d != nil {
		e.Dialog = &openedDialog{d.ID, d.Type, d.Message, d.DefaultValue}
		outcome.Report = "A dialog blocks the tab until browser_handle_dialog answers it."
	}
	if outcome.Pause != nil {
		e.Paused, outcome.Report = tellPause(env, outcome.Pause, outcome.PausedTab)
	}
	for _, request := range outcome.Failed[:min(len(outcome.Failed), mostNamedProblems)] {
		e.FailedRequests = append(e.FailedRequests, failedRequest{request.ID, budget.Label(request.URL, longestProblem/2), request.Status, request.ErrorText})
	}
	for _, message := range outcome.Errors[:min(len(outcome.Errors), mostNamedProblems)] {
		e.PageErrors = append(e.PageErrors, budget.Label(message.Text, longestProblem))
	}
	e.MoreProblems = len(outcome.Failed) + len(outcome.Errors) - len(e.FailedRequests) - len(e.PageErrors)
	if outcome.Report != "" {
		env.Text(outcome.Report)
	}
	return e
}

// halted reports whether a dialog or a pause holds the tab.
func (e effects) halted() bool { return e.Dialog != nil || e.Paused != nil }

// actionResult is the result of an action with nothing more to say than its status.
type actionResult struct {
	Status string `json:"status"`
	effects
}
