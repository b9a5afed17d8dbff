// Package report holds the outcome of replaying flows, and writes it as JSON and JUnit XML.
package report

import (
	"strconv"
	"time"

	"github.com/skiff/skiff/tools/flow/flowfile"
)

// What the JSON of a Report starts with.
const (
	Format  = "skiff-test-report"
	Version = 1
)

// Status is how a flow ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"  // a step did not hold
	Errored Status = "errored" // it could not run: a bad file, a stale session, no browser, an interrupt
)

// Report is one run.
type Report struct {
	Format     string    `json:"format"`
	Version    int       `json:"version"`
	StartedAt  time.Time `json:"startedAt"`
	DurationMs int64     `json:"durationMs"`
	BaseURL    string    `json:"baseUrl,omitempty"` // if the run replaced the flows' own
	Flows      []Flow    `json:"flows"`
}

// Count returns how many flows ended with status.
func (r *Report) Count(status Status) (count int) {
	for _, flow := range r.Flows {
		if flow.Status == status {
			count++
		}
	}
	return count
}

// Flow is the outcome of one file.
type Flow struct {
	Name       string   `json:"name"`
	File       string   `json:"file"`
	Status     Status   `json:"status"`
	DurationMs int64    `json:"durationMs"`
	Steps      []Step   `json:"steps,omitempty"`   // those that ran, the failed one included
	Failure    *Failure `json:"failure,omitempty"` // nil if it passed
}

// Step is one step that ran.
type Step struct {
	Line       int    `json:"line"`
	Step       string `json:"step"` // in words, as in `click button "Save"`
	DurationMs int64  `json:"durationMs"`
	Notes      []Note `json:"notes,omitempty"`
}

// Note is something seen after a step that did not fail it.
type Note struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Failure is why a flow did not pass, with the page as it was then. Secrets are masked.
type Failure struct {
	Code    string `json:"code"` // an error code of the tools
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`

	Number  int               `json:"number,omitempty"` // of the step, from 1; zero if none ran
	Line    int               `json:"line,omitempty"`
	Step    string            `json:"step,omitempty"`
	Action  flowfile.Action   `json:"action,omitempty"`
	Locator *flowfile.Locator `json:"locator,omitempty"`
	ByHook  bool              `json:"byHook,omitempty"` // the step held, and the check after it did not

	URL            string    `json:"url,omitempty"`
	Outline        string    `json:"outline,omitempty"`
	Screenshot     string    `json:"screenshot,omitempty"` // the path of a PNG file
	ConsoleErrors  []string  `json:"consoleErrors,omitempty"`
	FailedRequests []Request `json:"failedRequests,omitempty"`
	Candidates     []string  `json:"candidates,omitempty"` // the elements most like the locator
	Missing        []string  `json:"missing,omitempty"`    // evidence that could not be had, and why
}

// Request is one that failed, or was answered with an error status.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
}

// String returns the request and how it ended, on one line.
func (r Request) String() string {
	if r.Status != 0 {
		r.Error = strconv.Itoa(r.Status)
	}
	return r.Method + " " + r.URL + " " + r.Error
}
