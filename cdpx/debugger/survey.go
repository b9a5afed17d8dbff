package debugger

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpdebugger "github.com/chromedp/cdproto/debugger"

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
		if source := d.scriptOf(e); source != nil && len(announced) < mostSources {
			announced = append(announced, source)
		}
	})()
	err = d.whileEnabled(ctx, s, func() error { return nil })

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.on {
		announced = d.sources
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

// whileEnabled runs work once V8's debugger has announced the scripts of s. If the caller is not debugging,
// it is switched off again afterwards, as it slows the page. That also ends a pause at a debugger statement.
func (d *Debugger) whileEnabled(ctx context.Context, s *wire.Session, work func() error) error {
	if err := d.surveying.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	defer d.surveying.Release(1)
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if !d.on {
			wire.Post(s, cdpdebugger.Disable, cdp.Empty{})
		}
		d.surveyed = nil
	}()
	d.mu.Lock()
	d.learnOwnScripts()
	d.surveyed = s
	d.mu.Unlock()
	if _, err := ask(ctx, s, cdpdebugger.Enable, cdpdebugger.EnableParams{MaxScriptsCacheSize: keptSourceBytes}); err != nil {
		return err
	}
	return work()
}

func (p Position) place() sourcemap.Position {
	return sourcemap.Position{Line: p.Line, Column: p.Column}
}
