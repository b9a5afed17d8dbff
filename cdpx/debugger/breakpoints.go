package debugger

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	cdpdebugger "github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

const mostBreakpoints = 200

// Rules say what stops the page besides breakpoints.
type Rules struct {
	Exceptions     string // none, uncaught or all
	SkipStatements bool   // `debugger` statements do not stop it
}

// Breakpoint is a place to stop at, in every frame and across loads.
type Breakpoint struct {
	ID  string `json:"breakpointId"`
	URL string `json:"script"`
	Position
	Source    string `json:"source,omitempty"` // where that place was written, if a source map tells
	Condition string `json:"condition,omitempty"`
	Hits      int    `json:"hits,omitempty"`
}

type breakpoint struct {
	Breakpoint
	params cdpdebugger.SetBreakpointByURLParams
	native cdpdebugger.BreakpointID // V8 derives it from the place, so it is the same in every process
}

// Place says where a breakpoint goes: at Text if that is set, else at the position.
type Place struct {
	Source string
	Position
	Text string
}

// Condition is an expression that must hold for a breakpoint to stop.
type Condition struct {
	Expression string
	// Permit, if set, is asked about the script's origin, and the expression runs under that origin alone.
	Permit func(origin string) error
}

// SetBreakpoint adds a breakpoint in place of any that is there, and returns the code that it stands at.
// That is empty for a whole address that no frame has loaded yet.
func (d *Debugger) SetBreakpoint(
	ctx context.Context, mapper *sourcemap.Mapper, place Place, condition Condition, mask Mask,
) (Breakpoint, string, error) {
	original, err := d.FindOriginal(ctx, mapper, place.Source, mask)
	if original != nil {
		place, err = original.Served(place, mask)
	}
	if err != nil {
		return Breakpoint{}, "", err
	}
	b, source, err := d.draft(ctx, place, mask)
	if err == nil && condition.Expression != "" {
		b.Condition = condition.Expression
		b.params.Condition, err = d.confine(ctx, condition, source)
	}
	if err != nil {
		return Breakpoint{}, "", err
	}
	stop, err := d.install(ctx, b)
	if err != nil || stop == nil {
		return d.view(b), "", err
	}
	at := d.view(b).Position
	if written, _ := stop.written(ctx, mapper, at); written.Mapped {
		d.mu.Lock()
		b.Source = written.String()
		d.mu.Unlock()
	}
	code, err := stop.codeAt(ctx, mapper, at, 0, mask)
	return d.view(b), code, err
}

func (d *Debugger) view(b *breakpoint) Breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	return b.Breakpoint
}

// draft turns a place into an address and a position. The source is nil if it is not loaded.
func (d *Debugger) draft(ctx context.Context, place Place, mask Mask) (*breakpoint, *Source, error) {
	var source *Source
	at, address := place.Position, place.Source
	file, err := d.Find(ctx, place.Source, mask)
	file = slices.DeleteFunc(file, func(s *Source) bool { return s.Kind != Script || s.URL == "" })
	switch {
	case fault.Is(err, fault.NotFound) && place.Text == "" && strings.Contains(address, "://"):
	case err != nil:
		return nil, nil, err
	case len(file) == 0:
		return nil, nil, fault.New(fault.InvalidArgument, "%.200q is not a script with an address", place.Source).
			Then("Choose a script from debugger_list_sources.")
	case place.Text != "":
		found, err := file.locate(ctx, place.Text, mask, bodyOf)
		if err != nil {
			return nil, nil, err
		}
		source, address, at = found.source, found.source.URL, found.source.Start.after(found.body[:found.offset])
	default:
		source = file.At(at)
		address = source.URL
		if at.Line < source.Start.Line || at.Line > source.end.Line {
			return nil, nil, fault.New(fault.InvalidArgument,
				"line %d is outside the script, which runs from line %d to %d", at.Line, source.Start.Line, source.end.Line).
				Then("Find the line with debugger_search_sources.")
		}
		if at.compare(source.Start) < 0 {
			at = source.Start
		}
	}
	at.Column = max(at.Column, 1)
	return &breakpoint{
		Breakpoint: Breakpoint{URL: outline.Shorten(address, longestAddress), Position: at},
		params:     cdpdebugger.SetBreakpointByURLParams{URL: address, LineNumber: int64(at.Line - 1), ColumnNumber: new(int64(at.Column - 1))},
	}, source, nil
}

// confine returns the code for a condition. V8 would take one that does not parse for false, and say nothing.
func (d *Debugger) confine(ctx context.Context, c Condition, source *Source) (string, error) {
	code := "(" + c.Expression + "\n)"
	s := d.tabSession()
	if s == nil {
		return "", notPaused()
	}
	// Whatever parses between both kinds of bracket closes neither.
	for _, form := range []string{code, "[" + c.Expression + "\n]"} {
		// A private name such as this.#count parses only within a class that declares it.
		problem, err := syntaxError(ctx, s, strings.ReplaceAll(form, ".#", "._"))
		if err != nil {
			return "", err
		}
		if problem != "" {
			return "", fault.New(fault.InvalidArgument, "the condition is not an expression: %s", problem).Then("Correct it.")
		}
	}
	if c.Permit == nil {
		return code, nil
	}
	if source == nil {
		return "", fault.New(fault.Permission, "conditions may run only on some origins, and no document has loaded that script yet").
			Then("Load the page first, or leave the condition out.")
	}
	origin := source.Origin()
	return "globalThis.origin === " + strconv.Quote(origin) + " && " + code, c.Permit(origin)
}

func (d *Debugger) tabSession() *wire.Session {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.targets) == 0 {
		return nil
	}
	return d.targets[0].session
}

// syntaxError compiles code without running it, and returns what is wrong with it, if anything.
func syntaxError(ctx context.Context, s *wire.Session, code string) (string, error) {
	compiled, err := ask(ctx, s, runtime.CompileScript, runtime.CompileScriptParams{Expression: code})
	if err != nil || compiled.ExceptionDetails == nil {
		return "", err
	}
	if thrown := compiled.ExceptionDetails.Exception; thrown != nil {
		return outline.Shorten(thrown.Description, longestValue), nil
	}
	return compiled.ExceptionDetails.Text, nil
}

// install sends b to every process, moves it to where V8 put it, and returns the script there, if any.
func (d *Debugger) install(ctx context.Context, b *breakpoint) (*Source, error) {
	d.mu.Lock()
	if len(d.breakpoints) >= mostBreakpoints {
		d.mu.Unlock()
		return nil, fault.New(fault.InvalidArgument, "the tab has %d breakpoints already", mostBreakpoints).
			Then("Remove some with debugger_remove_breakpoint.")
	}
	d.remove(func(old *breakpoint) bool {
		was, now := old.params, b.params
		return was.URL == now.URL && was.LineNumber == now.LineNumber && *was.ColumnNumber == *now.ColumnNumber
	})
	d.numbered++
	b.ID = "bp-" + strconv.Itoa(d.numbered)
	d.breakpoints = append(d.breakpoints, b)
	d.arm()
	targets := slices.Clone(d.targets)
	replies := make([]wire.Reply[cdpdebugger.SetBreakpointByURLResult], len(targets))
	for i, t := range targets {
		replies[i] = wire.Send(t.session, cdpdebugger.SetBreakpointByURL, b.params)
	}
	d.mu.Unlock()

	ctx, cancel := whileAnswering(ctx)
	defer cancel()
	var stop *Source
	var failure error
	for i, reply := range replies {
		set, err := reply.Wait(ctx)
		if i == 0 || !gone(err) {
			failure = cmp.Or(failure, err)
		}
		d.mu.Lock()
		b.native = cmp.Or(b.native, set.BreakpointID)
		if stop == nil && len(set.Locations) > 0 {
			stop, b.Position = targets[i].scripts[set.Locations[0].ScriptID], positionOf(set.Locations[0])
		}
		d.mu.Unlock()
	}
	if failure != nil {
		_, _ = d.RemoveBreakpoint(b.ID) // if it has gone already, so much the better
	}
	return stop, failure
}

func positionOf(l *cdpdebugger.Location) Position {
	return Position{int(l.LineNumber) + 1, int(*cmp.Or(l.ColumnNumber, new(int64))) + 1}
}

// Breakpoints returns the breakpoints, and the rules if they are in force.
func (d *Debugger) Breakpoints() ([]Breakpoint, *Rules) {
	d.mu.Lock()
	defer d.mu.Unlock()
	all := make([]Breakpoint, len(d.breakpoints))
	for i, b := range d.breakpoints {
		all[i] = b.Breakpoint
	}
	if !d.armed {
		return all, nil
	}
	return all, new(d.rules)
}

// RemoveBreakpoint removes the one with that id or, for "all", every one. It returns how many went.
func (d *Debugger) RemoveBreakpoint(id string) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	removed := d.remove(func(b *breakpoint) bool { return id == "all" || b.ID == id })
	if removed == 0 && id != "all" {
		return 0, fault.New(fault.NotFound, "the tab has no breakpoint %.50q", id).Then("Call debugger_list_breakpoints for the ids.")
	}
	return removed, nil
}

func (d *Debugger) remove(fits func(*breakpoint) bool) int {
	before := len(d.breakpoints)
	d.breakpoints = slices.DeleteFunc(d.breakpoints, func(b *breakpoint) bool {
		if !fits(b) {
			return false
		}
		for _, t := range d.targets {
			wire.Post(t.session, cdpdebugger.RemoveBreakpoint, cdpdebugger.RemoveBreakpointParams{BreakpointID: b.native})
		}
		return true
	})
	return before - len(d.breakpoints)
}

// ChangeRules alters the rules and puts them in force.
func (d *Debugger) ChangeRules(ctx context.Context, change func(*Rules)) error {
	if err := d.start(ctx); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	change(&d.rules)
	d.arm()
	return nil
}

func (d *Debugger) arm() {
	d.armed = true
	d.rules.Exceptions = cmp.Or(d.rules.Exceptions, "none")
	for _, t := range d.targets {
		d.sendRules(t)
	}
}

func (d *Debugger) sendRules(t *target) {
	wire.Post(t.session, cdpdebugger.SetSkipAllPauses, cdpdebugger.SetSkipAllPausesParams{Skip: !d.armed})
	if d.armed {
		state := cdpdebugger.SetPauseOnExceptionsState(d.rules.Exceptions)
		wire.Post(t.session, cdpdebugger.SetPauseOnExceptions, cdpdebugger.SetPauseOnExceptionsParams{State: state})
	}
}
