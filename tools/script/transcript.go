package script

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

const (
	pageBytes    = 20_000  // of output in one reply
	maxTextBytes = 4 << 20 // kept of the log, and of the value
	mostSteps    = 12      // that a failure lists
	mostWarnings = 8
	mostImages   = 4
	longestStep  = 200
	longestError = 2000
)

// Result is the account of a script that ran to its end.
type Result struct {
	Status     string `json:"status"`
	Steps      int    `json:"steps,omitempty"`
	NextOffset int    `json:"nextOffset,omitempty"`
}

// printed is all that a script logged and returned.
type printed struct{ code, text string }

// show adds one page to the reply, and returns the offset of the next.
func (p printed) show(env *call.Env, offset int) int {
	page, next := budget.PageText(p.text, offset, min(pageBytes, env.Room()/2))
	env.Text(page)
	return next
}

// A transcript collects what one script does, as it happens, so that it outlives the child.
type transcript struct {
	env        *call.Env
	routesOnly bool // it runs between scripts, where nobody would see it act
	log        strings.Builder
	dropped    int // lines of the log
	steps      []string
	stepCount  int

	mu         sync.Mutex // calls run side by side
	warnings   []string
	images     int
	imageBytes int
}

func (t *transcript) note(said report) {
	switch {
	case said.Log != nil && t.log.Len() >= maxTextBytes:
		t.dropped++
	case said.Log != nil:
		t.log.WriteString(*said.Log + "\n")
	case said.Warning != "":
		t.warn(said.Warning)
	case said.Step != "":
		t.stepCount++
		step := t.label(said.Step, longestStep)
		t.steps = bounded.Append(t.steps, step, mostSteps)
		t.env.Progress(call.Progress{Done: float64(t.stepCount), Message: step})
	}
}

// label masks before it cuts, since half a secret would not be recognised.
func (t *transcript) label(text string, limit int) string {
	return budget.Label(t.env.Mask(text), limit)
}

func (t *transcript) warn(warning string) {
	warning = t.label(warning, 2*longestStep)
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.warnings) > mostWarnings || slices.Contains(t.warnings, warning) {
		return
	}
	if t.warnings = append(t.warnings, warning); len(t.warnings) > mostWarnings {
		warning = "Further warnings are left out."
	}
	t.env.Warn("%s", warning)
}

// call runs a tool for the script, and passes on what its caller must see whatever the script does with the reply.
func (t *transcript) call(ctx context.Context, r request) *answer {
	if t.routesOnly && !slices.Contains([]string{takeHeld.Name, answerHeld.Name, events.Name, localize.Name}, r.Tool) {
		refusal := fault.New(fault.Permission, "between scripts a handler can only answer its request").Then("Do the rest in a script.")
		return &answer{ID: r.ID, JSON: call.Refusal(refusal).JSON}
	}
	reply := t.env.Call(ctx, call.Request{Tool: r.Tool, Args: r.Args})
	var told struct {
		Warnings []string `json:"warnings"`
		Wall     bool     `json:"requiresHumanAction"`
	}
	_ = json.Unmarshal([]byte(reply.JSON), &told) // skiff has just written it
	if told.Wall {
		t.warn("A page needed a person: a sign-in wall or a bot challenge. browser_wait_for_human hands it over.")
	}
	for _, warning := range told.Warnings {
		t.warn(warning)
	}
	for _, image := range reply.Images {
		if t.admitImage(len(image.Data)) {
			t.env.Image(image.Data, image.MIMEType)
		} else {
			t.warn("Some screenshots are not shown, as one reply holds only so much. Give the others a path.")
		}
	}
	return &answer{ID: r.ID, JSON: reply.JSON, Text: reply.Text}
}

func (t *transcript) admitImage(size int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.images == mostImages || t.imageBytes+size > budget.MaxImageBytes {
		return false
	}
	t.images++
	t.imageBytes += size
	return true
}

// output returns the log, and then the script's value.
func (t *transcript) output(value *string) string {
	text := t.log.String()
	if t.dropped > 0 {
		text += fmt.Sprintf("[%d more lines were logged, and not kept]\n", t.dropped)
	}
	if value != nil {
		return text + *value
	}
	return strings.TrimSuffix(text, "\n")
}

func (t *transcript) reply(output printed, end ending) (Result, error) {
	next := output.show(t.env, 0)
	if end.Error == nil {
		return Result{Status: "done", Steps: t.stepCount, NextOffset: next}, nil
	}
	if next > 0 {
		t.env.Text(fmt.Sprintf("[The output goes on: repeat the call with offset %d, which runs nothing.]", next))
	}
	switch {
	case t.stepCount > len(t.steps):
		t.env.Text(fmt.Sprintf("%d steps were done, and stay done. The last:", t.stepCount))
	case t.stepCount > 0:
		t.env.Text("Steps that were done, and stay done:")
	}
	t.env.Text(strings.Join(t.steps, "\n"))
	message := t.label(end.Error.Message, longestError)
	if end.Where != "" {
		message = t.label(end.Where, longestStep) + ": " + message
	}
	return Result{}, fault.New(end.Error.Code, "%s", message).Then("%s", t.label(end.Error.Next, longestError))
}
