package debugger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpdebugger "github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// stepLimit is how long a step may run before the page counts as running freely.
	stepLimit   = 2 * time.Second
	longestName = 80
)

// Pause is one stop of the page. It never changes.
type Pause struct {
	Reason     string // breakpoint, step, exception or debugger statement
	Breakpoint string // its id

	mapper func() *sourcemap.Mapper
	target *target
	frames []frame // the page's own, innermost first; never empty
	thrown *runtime.RemoteObject
	ended  chan struct{}
}

type frame struct {
	*cdpdebugger.CallFrame
	source *Source
}

// Where returns the place as a stack trace would write it.
func (p *Pause) Where() string {
	top := p.frames[0]
	return outline.Shorten(cmp.Or(top.source.URL, top.source.id), longestAddress) + ":" + positionOf(top.Location).String()
}

// Session returns the session of the process that stands still.
func (p *Pause) Session() *wire.Session { return p.target.session }

func (d *Debugger) paused(t *target, e *cdpdebugger.EventPaused) {
	p := &Pause{mapper: d.host.Mapper, target: t, ended: make(chan struct{})}
	for _, f := range e.CallFrames {
		if source := t.scripts[f.Location.ScriptID]; source != nil {
			p.frames = append(p.frames, frame{f, source})
		}
	}
	hit := slices.IndexFunc(d.breakpoints, func(b *breakpoint) bool { return slices.Contains(e.HitBreakpoints, string(b.native)) })
	if hit >= 0 {
		p.Breakpoint = d.breakpoints[hit].ID
	}
	switch {
	case e.Reason == "exception" || e.Reason == "promiseRejection":
		p.Reason, p.thrown = "exception", new(runtime.RemoteObject)
		_ = jsonv2.Unmarshal(e.Data, p.thrown, jsonv2.AllowInvalidUTF8(true)) // the place is worth showing without it
	case len(e.HitBreakpoints) > 0:
		p.Reason = "breakpoint"
	case e.Reason == "step":
		p.Reason = "step"
	default:
		p.Reason = "debugger statement"
	}
	if !d.wants(p) {
		t.stepping = false
		wire.Post(t.session, cdpdebugger.Resume, cdpdebugger.ResumeParams{})
		return
	}
	if p.Reason == "step" && p.frames[0].CallFrame != e.CallFrames[0] {
		wire.Post(t.session, cdpdebugger.StepOut, cdp.Empty{}) // of skiff's own code
		return
	}
	if hit >= 0 {
		d.breakpoints[hit].Hits++
	}
	for _, f := range p.frames {
		d.sources.name(f.source)
	}
	d.endPauses(func(old *Pause) bool { return old.target == t })
	if !t.stepping {
		d.pauses = append(d.pauses, p)
	} else { // the caller is following this process, whichever others have stopped
		d.pauses = slices.Insert(d.pauses, 0, p)
		t.stepping = false
	}
	d.host.Paused(d.pauses[0])
}

func (d *Debugger) wants(p *Pause) bool {
	switch {
	case !d.armed || d.leaving || len(p.frames) == 0:
		return false
	case p.Reason == "step":
		// A step off the end of the page's code lands in whatever skiff evaluates next.
		return slices.ContainsFunc(p.frames, func(f frame) bool { return f.source.id != "" })
	case p.Reason == "breakpoint" && p.Breakpoint == "":
		// Either the reply that names it is on its way, or it was given up before that came.
		return slices.ContainsFunc(d.breakpoints, func(b *breakpoint) bool { return b.native == "" })
	case p.Reason == "debugger statement":
		return !d.rules.SkipStatements || p.target.stepping
	}
	return true
}

func (d *Debugger) endPauses(over func(*Pause) bool) {
	before := slices.Clone(d.pauses)
	d.pauses = slices.DeleteFunc(d.pauses, over)
	switch len(d.pauses) {
	case len(before):
	case 0:
		d.host.Paused(nil)
	default:
		d.host.Paused(d.pauses[0])
	}
	// Last, or whoever waits for the end would find the tab still held.
	for _, p := range before {
		if over(p) {
			close(p.ended)
		}
	}
}

// Pause returns where the tab stands still.
func (d *Debugger) Pause() (*Pause, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.pauses) == 0 {
		return nil, notPaused()
	}
	return d.pauses[0], nil
}

func notPaused() error {
	return fault.New(fault.NotFound, "the tab is not paused").Then("Call debugger_set_breakpoint, then do what runs that code.")
}

// Move is a way to go on from a pause.
type Move string

// The moves.
const (
	Resume Move = "resume"
	Over   Move = "over"
	Into   Move = "into"
	Out    Move = "out"
)

// Go leaves the pause. After a step, it returns once the page has stopped again or run out of code.
func (d *Debugger) Go(ctx context.Context, move Move) error {
	p, err := d.Pause()
	if err != nil {
		return err
	}
	t := p.target
	wire.Post(t.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	if move != Resume {
		d.mu.Lock()
		t.stepping = true
		d.mu.Unlock()
	}
	method := map[Move]string{
		Resume: cdpdebugger.Resume.Method, Over: cdpdebugger.StepOver.Method, Into: cdpdebugger.StepInto.Method, Out: cdpdebugger.StepOut.Method,
	}[move]
	if err := p.leave(ctx, method); err != nil || move == Resume {
		return err
	}
	// This is answered only once the page's code has ended or stopped.
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	if _, err := wire.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Wait(ctx); err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		t.stepping = false
	}
	return nil
}

// leave sends a command that ends p, and waits until it has.
func (p *Pause) leave(ctx context.Context, method string) error {
	ctx, cancel := whileAnswering(ctx)
	defer cancel()
	wire.Post(p.target.session, cdp.Command[cdp.Empty, cdp.Empty]{Method: method}, cdp.Empty{})
	select {
	case <-p.ended:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Release lets a paused page run so that it can be replaced. It does not stop again until it has been, or done is called.
func (d *Debugger) Release(ctx context.Context) (done func(), err error) {
	d.mu.Lock()
	pauses := slices.Clone(d.pauses)
	d.leaving = len(pauses) > 0
	d.mu.Unlock()
	for _, p := range pauses {
		err = cmp.Or(err, p.leave(ctx, cdpdebugger.Resume.Method))
	}
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.leaving = false
	}, err
}

func (p *Pause) frame(index int) (frame, error) {
	if index < 0 || index >= len(p.frames) {
		return frame{}, fault.New(fault.NotFound, "the stack has frames 0 to %d", len(p.frames)-1).Then("Call debugger_get_stack to see them.")
	}
	return p.frames[index], nil
}

// Depth returns the number of frames.
func (p *Pause) Depth() int { return len(p.frames) }
