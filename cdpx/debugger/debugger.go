// Package debugger reads a tab's scripts and stylesheets, and stops, inspects and
// steps its JavaScript, in every frame. It sends nothing until it is first used,
// and nothing stops until a breakpoint or a pause rule has been asked for.
package debugger

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	cdpdebugger "github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// replyLimit bounds the wait for any one answer.
	replyLimit = 15 * time.Second
	// sheetsLimit bounds the wait for the list of stylesheets, which Chrome holds back while it reloads their text.
	sheetsLimit = 10 * time.Second
	// keptSourceBytes is how much of the source of collected scripts V8 keeps.
	keptSourceBytes = 32 << 20
)

// Host is the tab that a Debugger works for.
type Host struct {
	// OwnScripts returns what skiff runs in the page's own world, which is never shown.
	OwnScripts func() []string
	// Origin returns the origin of a frame's document.
	Origin func(*wire.Session, cdp.FrameID) string
	// Paused learns where the tab stands still, or nil once it runs. It must not call the Debugger.
	Paused func(*Pause)
	// Mapper returns what maps the positions of one call.
	Mapper func() *sourcemap.Mapper
}

// Debugger is the debugger of one tab. It is safe for concurrent use, and takes no turn with the tab's other calls.
type Debugger struct {
	host      Host
	surveying *semaphore.Weighted

	mu          sync.Mutex
	targets     []*target // the tab's own first
	on          bool
	surveyed    *wire.Session // the one that a survey has V8's debugger on for
	sources     sourceList
	armed       bool
	rules       Rules
	breakpoints []*breakpoint
	numbered    int      // breakpoints that have been given an id
	pauses      []*Pause // one for each process at most; calls concern the first
	leaving     bool     // the page is about to be replaced, and may not stop again
}

// target is the tab or one of its out-of-process frames. Guarded by Debugger.mu.
type target struct {
	session  *wire.Session
	origin   func(*wire.Session, cdp.FrameID) string // as in Host
	scripts  map[cdp.ScriptID]*Source                // the page's own; any other id is skiff's or an extension's
	listed   chan struct{}                           // closed once the existing scripts and sheets have been announced
	stepping bool
	stops    []func()
}

// New returns a debugger that is off.
func New(host Host) *Debugger { return &Debugger{host: host, surveying: semaphore.NewWeighted(1)} }

// Watch adds the session of the tab or of a frame. It never waits, so that a new frame has its breakpoints before it runs.
func (d *Debugger) Watch(s *wire.Session) {
	t := &target{session: s, origin: d.host.Origin}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.targets = append(d.targets, t)
	if d.on {
		d.enable(t)
	}
	context.AfterFunc(s.Context(), func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.forget(t, "")
		d.targets = slices.DeleteFunc(d.targets, func(other *target) bool { return other == t })
	})
}

// start switches the debugger on, and returns once it knows the tab's sources.
func (d *Debugger) start(ctx context.Context) error {
	d.mu.Lock()
	if !d.on {
		d.on = true
		d.sources.learnOwnScripts(d.host.OwnScripts)
		if d.surveyed != nil { // or its sources would not be announced again
			endSurvey(d.surveyed)
		}
		for _, t := range d.targets {
			d.enable(t)
		}
	}
	var waits []chan struct{}
	for _, t := range d.targets {
		waits = append(waits, t.listed)
	}
	d.mu.Unlock()

	ctx, cancel := whileAnswering(ctx)
	defer cancel()
	for _, listed := range waits {
		select {
		case <-listed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// Stop lets the page run on, forgets every breakpoint and switches the debugger off.
func (d *Debugger) Stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.on {
		return
	}
	d.on, d.armed, d.rules, d.breakpoints = false, false, Rules{}, nil
	for _, t := range d.targets {
		d.disable(t)
	}
}

// enable and what follows it run under the lock.
func (d *Debugger) enable(t *target) {
	s, listed := t.session, make(chan struct{})
	t.scripts, t.listed = map[cdp.ScriptID]*Source{}, listed
	on(d, t, cdpdebugger.ScriptParsed, d.sources.scriptParsed)
	on(d, t, cdpdebugger.Paused, d.paused)
	on(d, t, cdpdebugger.Resumed, func(t *target, _ *cdpdebugger.EventResumed) {
		d.endPauses(func(p *Pause) bool { return p.target == t })
	})
	on(d, t, css.StyleSheetAdded, d.sources.sheetAdded)
	on(d, t, css.StyleSheetRemoved, d.sources.sheetRemoved)
	on(d, t, page.FrameNavigated, d.navigated)
	on(d, t, page.FrameDetached, func(t *target, e *page.EventFrameDetached) { d.forget(t, e.FrameID) })
	on(d, t, inspector.TargetCrashed, func(t *target, _ *inspector.EventTargetCrashed) { d.forget(t, "") })

	scripts := wire.Send(s, cdpdebugger.Enable, cdpdebugger.EnableParams{MaxScriptsCacheSize: keptSourceBytes})
	d.sendRules(t)
	d.sendBreakpoints(t)
	wire.Post(s, dom.Enable, dom.EnableParams{})
	sheets := wire.Send(s, css.Enable, cdp.Empty{})
	go func() {
		defer close(listed)
		_, _ = scripts.Wait(s.Context()) // a frame that refuses has nothing to list
		// Chrome lets a breakpoint overtake the command that enables it, and then refuses it.
		d.mu.Lock()
		d.sendBreakpoints(t)
		d.mu.Unlock()
		ctx, cancel := context.WithTimeout(s.Context(), sheetsLimit)
		defer cancel()
		_, _ = sheets.Wait(ctx)
	}()
}

// sendBreakpoints is safe to repeat: one that t has already is refused.
func (d *Debugger) sendBreakpoints(t *target) {
	for _, b := range d.breakpoints {
		wire.Post(t.session, cdpdebugger.SetBreakpointByURL, b.params)
	}
}

func (d *Debugger) disable(t *target) {
	for _, stop := range t.stops {
		stop()
	}
	t.stops, t.stepping = nil, false
	wire.Post(t.session, cdpdebugger.Disable, cdp.Empty{}) // which resumes, too
	wire.Post(t.session, css.Disable, cdp.Empty{})
	d.forget(t, "")
}

func (d *Debugger) navigated(t *target, e *page.EventFrameNavigated) {
	if e.Frame.ParentID != "" {
		d.forget(t, e.Frame.ID)
		return
	}
	d.leaving, t.stepping = false, false
	d.forget(t, "")
	if e.Type == "BackForwardCacheRestore" { // its scripts are not announced a second time
		d.disable(t)
		d.enable(t)
	}
}

// forget drops what belonged to a frame's document or, without a frame, to all of t.
// Chrome sends no event for a pause that ends this way.
func (d *Debugger) forget(t *target, frame cdp.FrameID) {
	gone := func(s *Source) bool { return s.target == t && (frame == "" || s.frame == frame) }
	d.sources.drop(gone)
	d.endPauses(func(p *Pause) bool { return gone(p.frames[0].source) })
}

// on handles an event of t under the lock, until t is disabled.
func on[E any](d *Debugger, t *target, event cdp.Event[E], handle func(*target, *E)) {
	t.stops = append(t.stops, wire.On(t.session, event, func(e *E) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.on {
			handle(t, e)
		}
	}))
}

func whileAnswering(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, replyLimit,
		fault.New(fault.Timeout, "the page does not answer the debugger; it may be busy, loading or showing a dialog").
			Then("Answer any dialog and repeat the call. browser_reload stops a script that is stuck."))
}

// ask sends a command and waits for its answer, but not for ever.
func ask[P, R any](ctx context.Context, s *wire.Session, command cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := whileAnswering(ctx)
	defer cancel()
	return wire.Send(s, command, params).Wait(ctx)
}

// gone reports whether err means only that a frame or a script is no longer there.
func gone(err error) bool { return wire.Refused(err) || errors.Is(err, wire.ErrDetached) }

// Mask hides secrets in text. It is applied before anything is searched or shortened.
type Mask func(string) string
