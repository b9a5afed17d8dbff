package cdpx

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// TabPause is a pause that holds a tab: its own, or that of a tab in the same process.
type TabPause struct {
	*debugger.Pause
	PageID int
}

func (held *TabPause) err() error {
	return fault.New(fault.Paused, "tab %d is paused at %s (%s)", held.PageID, held.Where(), held.Reason).
		Then("Call debugger_get_variables, debugger_step or debugger_resume on that tab. debugger_stop ends debugging.")
}

func (p *Page) newDebugger() *debugger.Debugger {
	return debugger.New(debugger.Host{
		OwnScripts: func() []string {
			return []string{string(p.hooks), "(" + ResultFunction() + ")"}
		},
		Origin: func(s *wire.Session, frame cdp.FrameID) string {
			return p.mainWorld(s, frame).Origin
		},
		Paused: p.setPause,
		Mapper: p.Mapper,
	})
}

func (p *Page) setPause(pause *debugger.Pause) {
	if pause == nil {
		p.update(func() { p.paused = nil })
		return
	}
	held := &TabPause{pause, p.options.PageID}
	p.update(func() { p.paused = held })
	for other := range p.options.IDs.others(p) {
		go other.checkIfPausedWith(held)
	}
}

// checkIfPausedWith holds this tab for as long as another's pause, if they share a thread, as a popup and its opener do.
func (p *Page) checkIfPausedWith(held *TabPause) {
	theirs, err := Ask(p.session.Context(), held.Session(), runtime.GetIsolateID, cdp.Empty{})
	if err != nil {
		return
	}
	if ours, err := Ask(p.session.Context(), p.session, runtime.GetIsolateID, cdp.Empty{}); err == nil && ours.ID == theirs.ID {
		p.update(func() { p.pausedWith = held })
	}
}

// blockingPause returns the pause that holds the tab, if any. The caller holds the lock.
func (p *Page) blockingPause() *TabPause {
	if p.paused == nil && p.pausedWith != nil && !p.pausedWith.Over() {
		return p.pausedWith
	}
	return p.paused
}

// Paused returns where the tab's own code stands still, or nil.
func (p *Page) Paused() *debugger.Pause {
	if held := peek(p, func() *TabPause { return p.paused }); held != nil {
		return held.Pause
	}
	return nil
}
