package debugger

import (
	"context"
	"maps"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	cdpdebugger "github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/dom"

	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// surveyLimit is short, since a log must still be listed while the page is stuck.
const surveyLimit = 3 * time.Second

// Survey returns the page's scripts in one process, with their source maps. It leaves the debugger as it was.
func (d *Debugger) Survey(ctx context.Context, s *wire.Session) (scripts []sourcemap.Script, err error) {
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	var announced []*Source // guarded by d.mu
	defer wire.On(s, cdpdebugger.ScriptParsed, func(e *cdpdebugger.EventScriptParsed) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if source := d.sources.scriptOf(e); source != nil && len(announced) < mostSources {
			announced = append(announced, source)
		}
	})()
	err = d.whileEnabled(ctx, s, func() error { return nil })

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.on {
		announced = d.sources.all
	}
	for _, source := range announced {
		if source.Kind == Script && (source.target == nil || source.target.session == s) {
			scripts = append(scripts, sourcemap.Script{ID: source.script, Map: source.link, Start: source.Start.place(), End: source.end.place()})
		}
	}
	return scripts, err
}

// ScriptText returns the text of a script that Survey has named.
func (d *Debugger) ScriptText(ctx context.Context, s *wire.Session, id cdp.ScriptID) (text string, err error) {
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	err = d.whileEnabled(ctx, s, func() error {
		script, err := ask(ctx, s, cdpdebugger.GetScriptSource, cdpdebugger.GetScriptSourceParams{ScriptID: id})
		text = script.ScriptSource
		return err
	})
	return text, err
}

// WithSheets runs work while the CSS domain is on in one process, with the headers of the style sheets there.
func (d *Debugger) WithSheets(ctx context.Context, s *wire.Session, work func(map[cdp.StyleSheetID]*css.StyleSheetHeader) error) error {
	announced := map[cdp.StyleSheetID]*css.StyleSheetHeader{} // guarded by d.mu
	defer wire.On(s, css.StyleSheetAdded, func(e *css.EventStyleSheetAdded) {
		d.mu.Lock()
		defer d.mu.Unlock()
		announced[e.Header.StyleSheetID] = e.Header
	})()
	return d.borrow(ctx, s, func() error {
		wire.Post(s, dom.Enable, dom.EnableParams{})
		if _, err := ask(ctx, s, css.Enable, cdp.Empty{}); err != nil {
			return err
		}
		d.mu.Lock()
		sheets := maps.Clone(announced)
		for _, source := range d.sources.all {
			if source.Kind == Stylesheet && source.target.session == s {
				sheets[source.sheet] = source.header
			}
		}
		d.mu.Unlock()
		return work(sheets)
	})
}

// whileEnabled runs work once V8's debugger has announced the scripts of s.
func (d *Debugger) whileEnabled(ctx context.Context, s *wire.Session, work func() error) error {
	return d.borrow(ctx, s, func() error {
		if _, err := ask(ctx, s, cdpdebugger.Enable, cdpdebugger.EnableParams{MaxScriptsCacheSize: keptSourceBytes}); err != nil {
			return err
		}
		return work()
	})
}

// borrow runs work that switches on the debugger's domains in s. They slow the page, so
// they go off again unless the caller is debugging. That also ends a pause at a debugger statement.
func (d *Debugger) borrow(ctx context.Context, s *wire.Session, work func() error) error {
	if err := d.surveying.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	defer d.surveying.Release(1)
	d.mu.Lock()
	d.sources.learnOwnScripts(d.host.OwnScripts)
	d.surveyed = s
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.surveyed = nil; !d.on {
			endSurvey(s)
		}
	}()
	return work()
}

func endSurvey(s *wire.Session) {
	wire.Post(s, cdpdebugger.Disable, cdp.Empty{})
	wire.Post(s, css.Disable, cdp.Empty{})
	wire.Post(s, dom.Disable, cdp.Empty{})
}

func (p Position) place() sourcemap.Position {
	return sourcemap.Position{Line: p.Line, Column: p.Column}
}
