package cdpx

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/wire"
)

// longestPostData bounds the request body that each network event carries.
const longestPostData = 64 << 10

// adopt sets up the session of the tab or of an out-of-process frame, then lets
// its page run. A paused target answers nothing until then, so nothing waits in between.
func (p *Page) adopt(s *wire.Session, isFrame bool) {
	p.Console.Watch(s)
	p.Network.Watch(s)
	p.watchFrames(s)
	p.watchWorlds(s)
	p.watchRequests(s)
	p.watchFileChoosers(s)
	wire.On(s, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		child := s.Child(e.SessionID)
		if e.TargetInfo.Type != "iframe" {
			p.adoptWorker(child)
			return
		}
		p.update(func() { p.frames.moveTo(child, cdp.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID) })
		p.adopt(child, true)
	})

	wire.Post(s, page.Enable, page.EnableParams{})
	existing := wire.Send(s, page.GetFrameTree, cdp.Empty{})
	wire.Post(s, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
	wire.Post(s, runtime.Enable, cdp.Empty{})
	wire.Post(s, cdpnetwork.Enable, cdpnetwork.EnableParams{MaxPostDataSize: new(int64(longestPostData))})
	wire.Post(s, performance.Enable, performance.EnableParams{})
	for _, script := range earlyScripts(p.channel) {
		wire.Post(s, page.AddScriptToEvaluateOnNewDocument, script)
	}
	p.watchSecretFields(s)
	p.witnessed.watchInput(s)
	p.Debugger.Watch(s)
	attachChildren(s)
	if !isFrame {
		// Without this, each mouse event in a background tab takes seconds.
		wire.Post(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if p.options.Prepare != nil {
		p.options.Prepare(s, isFrame)
	}
	p.sendEmulation(s, emulated{}, peek(p, func() emulated { return p.emulated }))
	wire.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})

	go func() {
		found, err := existing.Wait(s.Context())
		p.update(func() {
			if err == nil {
				p.frames.learn(s, found.FrameTree)
			}
			p.ready = p.ready || !isFrame
		})
	}()
}
