package cdpx

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// longestPostData bounds the request body that each network event carries.
const longestPostData = 64 << 10

// adopt sets up the session of the tab or of an out-of-process frame, then lets
// its page run. A paused target answers nothing until then, so nothing waits in between.
func (p *Page) adopt(s *wire.Session, isFrame bool) {
	p.Console.Watch(s)
	p.Network.Watch(s)
	p.Frames.watch(s)
	p.watchWorlds(s)
	p.Requests.watch(s)
	p.FileChooser.watch(s)
	p.Prompts.watch(s)
	p.Parting.watch(s)
	wire.On(s, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		child := s.Child(e.SessionID)
		if e.TargetInfo.Type != "iframe" {
			p.adoptWorker(child)
			return
		}
		p.update(func() { p.Frames.moveTo(child, cdp.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID) })
		p.adopt(child, true)
	})

	wire.Post(s, page.Enable, page.EnableParams{})
	existing := wire.Send(s, page.GetFrameTree, cdp.Empty{})
	wire.Post(s, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
	wire.Post(s, runtime.Enable, cdp.Empty{})
	wire.Post(s, cdpnetwork.Enable, cdpnetwork.EnableParams{MaxPostDataSize: new(int64(longestPostData))})
	wire.Post(s, performance.Enable, performance.EnableParams{})
	for _, script := range p.earlyScripts(isFrame) {
		wire.Post(s, page.AddScriptToEvaluateOnNewDocument, script)
	}
	p.watchSecretFields(s)
	if p.instrument != nil {
		p.instrument(s)
	}
	p.Debugger.Watch(s)
	attachChildren(s)
	if !isFrame {
		// Without this, each mouse event in a background tab takes seconds.
		wire.Post(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if !isFrame && !p.options.Attended {
		hidePasskeyPrompt(s)
	}
	if p.options.Prepare != nil {
		p.options.Prepare(s, isFrame)
	}
	p.Emulation.send(s, emulated{}, p.Emulation.current())
	p.Extras.send(s)
	wire.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})

	go func() {
		found, err := existing.Wait(s.Context())
		p.update(func() {
			if err == nil {
				p.Frames.learn(s, found.FrameTree)
			}
			p.ready = p.ready || !isFrame
		})
	}()
}

// attachChildren has the frames and workers of s wait until they are set up.
func attachChildren(s *wire.Session) {
	wire.Post(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		Filter: target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "service_worker"}},
	})
}

// adoptWorker puts a worker's requests in the tab's log, then lets it run.
func (p *Page) adoptWorker(s *wire.Session) {
	p.Network.Watch(s)
	wire.On(s, target.AttachedToTarget, func(e *target.EventAttachedToTarget) { p.adoptWorker(s.Child(e.SessionID)) })
	wire.Post(s, cdpnetwork.Enable, cdpnetwork.EnableParams{MaxPostDataSize: new(int64(longestPostData))})
	attachChildren(s)
	if p.options.Prepare != nil {
		p.options.Prepare(s, true)
	}
	wire.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// RunEarly runs code in the isolated world of each document, with the modules and ahead of the page's scripts.
// It reports through the function named binding, and hear gets that on the connection's reader. Call it before Start.
func (p *Page) RunEarly(code, binding string, hear func(*wire.Session, *runtime.EventBindingCalled)) {
	p.instrument = func(s *wire.Session) {
		addReporter(s, modules.Scoped(p.channel, bundle().Source)+";"+code, binding, hear)
	}
}

// addReporter adds an early script to the isolated world, with the binding through which it reports.
func addReporter(s *wire.Session, source, binding string, hear func(*wire.Session, *runtime.EventBindingCalled)) {
	wire.On(s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		if e.Name == binding {
			hear(s, e)
		}
	})
	wire.Post(s, runtime.AddBinding, runtime.AddBindingParams{Name: binding, ExecutionContextName: worldName})
	wire.Post(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: source, WorldName: worldName, RunImmediately: new(true),
	})
}
