package call

import (
	"context"
	"fmt"
	"sync"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/flow/notebook"
)

// envelopeRoom is what Room leaves for the first block.
const envelopeRoom = 4096

// Env is what a tool works with during one call.
type Env struct {
	Browser  *browser.Client
	Pool     *pool.Pool
	Tab      *browser.Tab // nil for a NoTab tool
	Page     *cdpx.Page   // Tab's page
	Reader   *read.Reader // Tab's reader
	Policy   *security.Policy
	Settings Settings
	Notebook *notebook.Notebook // the client's flow

	client   *Client
	calledAs string
	progress func(Progress)
	nested   bool // another tool made this call
	hasTurn  bool // this call, or the one that made it, holds a place in the queue

	mu  sync.Mutex
	out output
}

// output is what a tool adds to its reply beside its result.
type output struct {
	text     string
	images   []Image
	warnings []string
	frameID  string
	data     bool     // see ReturnsData
	reading  *reading // see Keep

	from    string // see Acted
	targets []place.Target
}

// Image is a picture in a reply.
type Image struct {
	Data     []byte
	MIMEType string
}

// Progress tells how far a long call has got. Total is 0 when unknown.
type Progress struct {
	Done, Total float64
	Message     string
}

// Text adds to the reply's second block, the plain text for the model to read.
func (e *Env) Text(text string) {
	e.add(func(out *output) {
		if out.text != "" && text != "" {
			out.text += "\n"
		}
		out.text += text
	})
}

// Image adds an image block to the reply.
func (e *Env) Image(data []byte, mimeType string) {
	e.add(func(out *output) { out.images = append(out.images, Image{data, mimeType}) })
}

// Warn adds a line to the reply's warnings.
func (e *Env) Warn(format string, args ...any) {
	e.add(func(out *output) { out.warnings = append(out.warnings, fmt.Sprintf(format, args...)) })
}

// WarnEach adds lines that are worded already.
func (e *Env) WarnEach(warnings []string) {
	e.add(func(out *output) { out.warnings = append(out.warnings, warnings...) })
}

// SetFrame names the frame that the call targeted, for the envelope's activeFrameId.
func (e *Env) SetFrame(id string) {
	e.add(func(out *output) { out.frameID = id })
}

// Acted takes from an action's outcome its frame, for the envelope, and its address and elements, for the tool's Note.
func (e *Env) Acted(outcome action.Outcome) {
	e.add(func(out *output) { out.frameID, out.from, out.targets = outcome.Frame, outcome.From, outcome.Targets })
	if e.Tab != nil {
		e.client.readings.noteAction(e.Tab.ID)
	}
}

func (e *Env) note(spec *Spec, args, result any) {
	if spec.note == nil {
		if spec.Effect == ChangesPage || spec.Effect == Steers && e.Tab != nil {
			e.Notebook.Skip(spec.PlainName() + ", which no step repeats")
		}
		return
	}
	spec.note(e.Noting(), args, result)
}

// Noting returns what a tool's Note is given, for a tool that must note a step before it calls another.
func (e *Env) Noting() notebook.Call {
	out := e.output()
	where := notebook.Where{From: out.from}
	if e.Tab != nil {
		where.Tab = e.Tab.ID
	}
	for _, open := range e.Browser.Driven() {
		where.Open = append(where.Open, open.ID)
	}
	return notebook.Call{Notebook: e.Notebook, Where: where, Targets: out.targets, Workspace: e.Policy.Workspace()}
}

// Progress tells the caller how far the call has got, if it asked to know.
func (e *Env) Progress(progress Progress) {
	if e.progress != nil {
		e.progress(progress)
	}
}

// CalledAs reports whether the caller used this name of the tool, dotted or not.
func (e *Env) CalledAs(name string) bool { return plain(e.calledAs) == plain(name) }

// Capture returns the client's capture profile and ceiling.
func (e *Env) Capture() Capture { return e.client.currentCapture() }

// SetCapture changes the client's profile, ceiling or both. A zero field stays as it is.
func (e *Env) SetCapture(change Capture) { e.client.setCapture(change) }

// Defaults returns the client's capture settings at one detail level.
func (e *Env) Defaults(detail budget.Detail) budget.Defaults {
	return e.Capture().Profile.Defaults(detail)
}

// Room returns how much plain text fits under the ceiling. A tool that pages its text stays within it.
func (e *Env) Room() int { return e.Capture().Ceiling - envelopeRoom }

// Call runs another tool through the same path. From a queued tool it runs within that
// tool's turn; from any other it queues, so that a script takes a tab step by step.
func (e *Env) Call(ctx context.Context, request Request) Reply {
	request.Progress = e.progress
	return e.client.call(ctx, request, e)
}

// Detached returns an Env for work that goes on after the call. No reply gets its output.
func (e *Env) Detached() *Env { return e.client.newEnv(nil, nil) }

// Parts returns what the client is made of, for a tool that makes clients of its own. Nobody watches those.
func (e *Env) Parts() Config {
	c := e.client.config
	c.Observers, c.View = nil, nil
	return c
}

func (c *Client) newEnv(progress func(Progress), parent *Env) *Env {
	return &Env{
		Browser: c.config.Browser, Pool: c.config.Pool, Policy: c.config.Policy, Settings: c.config.Settings, Notebook: c.notebook,
		client: c, progress: progress, nested: parent != nil, hasTurn: parent != nil && parent.hasTurn,
	}
}

func (e *Env) add(change func(*output)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change(&e.out)
}

func (e *Env) output() output {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.out
}
