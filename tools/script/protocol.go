// Package script runs a caller's JavaScript, with an API in Playwright's shape.
//
// The interpreter lives in a child process, so that a script which takes all the
// memory or stack that it can costs only that process. The child has no files
// and no network: it asks its parent for tool calls, which take the one call path.
package script

import (
	"encoding/json"

	"github.com/skiff/skiff/cdpx/fault"
)

// ToolName is the tool that runs scripts.
const ToolName = "browser.execute"

// Command is the hidden subcommand that makes a process the child.
const Command = "internal-run-script"

// An order goes from the parent to the child. It has one field set.
type order struct {
	Run    *job    `json:"run,omitempty"`
	Answer *answer `json:"answer,omitempty"`
	Stop   bool    `json:"stop,omitempty"`
}

type job struct {
	Code      string `json:"code"`
	State     string `json:"state"` // JSON, for a new child
	ActiveTab int    `json:"activeTab"`
}

// An answer is a tool's reply.
type answer struct {
	ID   int    `json:"id"`
	JSON string `json:"json"`
	Text string `json:"text"`
}

// A report goes from the child to the parent. It has one field set.
type report struct {
	Call    *request `json:"call,omitempty"`
	Log     *string  `json:"log,omitempty"`
	Step    string   `json:"step,omitempty"`
	Warning string   `json:"warning,omitempty"`
	End     *ending  `json:"end,omitempty"`
}

type request struct {
	ID   int             `json:"id"`
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
}

// An ending says how a script ended. It mirrors Ending in js/types.d.ts.
type ending struct {
	Value   *string      `json:"value"`
	Error   *fault.Error `json:"error"`
	Stopped bool         `json:"stopped"` // by the parent's order
	Where   string       `json:"where"`   // as in "line 3"
	Awaited string       `json:"awaited"` // the step that a stopped script was waiting for
	State   *string      `json:"state"`   // JSON; nil if it could not be saved
	Routed  []int        `json:"routed"`  // the tabs that have routes
}
