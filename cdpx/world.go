package cdpx

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/modules"
	"github.com/skiff/skiff/cdpx/wire"
)

// ErrDocumentGone is the cause when a frame moved on while skiff was setting it up.
var ErrDocumentGone = errors.New("the document was replaced")

// World is skiff's isolated world in one document, with the modules of js/ installed.
// It dies with the frame's next navigation, and the ids that it gave to nodes die with it.
type World struct {
	Frame   *Frame
	FrameID cdp.FrameID
	Session *wire.Session
	Context runtime.ExecutionContextID
	// The DOM's document and window in the main world. Asking for the page's
	// listeners through another world's object can crash the renderer.
	PageDocument, PageWindow runtime.RemoteObjectID

	object runtime.RemoteObjectID // the DOM's document in this world
	loaded []string               // folders of js/; guarded by the page's turn
}

// Runner is a World, or a type that embeds one.
type Runner interface{ isolatedWorld() *World }

func (w *World) isolatedWorld() *World { return w }

// World returns the isolated world of f's current document, and sets it up if it is new.
func (f *Frame) World(ctx context.Context) (*World, error) {
	p := f.page
	if w := peek(p, func() *World { return f.world }); w != nil {
		return w, nil
	}
	limited, cancel := WhileAnswering(ctx)
	defer cancel()
	if f.installing.Acquire(limited, 1) != nil {
		return nil, context.Cause(limited)
	}
	defer f.installing.Release(1)
	was := peek(p, func() Frame { return *f })
	if was.world != nil {
		return was.world, nil
	}
	s := was.session
	created, err := Ask(ctx, s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: was.id, WorldName: worldName})
	if err != nil {
		return nil, err
	}
	w, node, err := install(ctx, s, created.ExecutionContextID, keptInstaller)
	if err == nil && node == 0 {
		w, node, err = install(ctx, s, created.ExecutionContextID, installer(p.channel))
	}
	if err != nil {
		return nil, err
	}
	own, err := Ask(ctx, s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node})
	if err != nil {
		return nil, err
	}
	itsWindow := runtime.CallFunctionOnParams{FunctionDeclaration: "() => window", ObjectID: own.Object.ObjectID}
	window, err := Ask(ctx, s, runtime.CallFunctionOn, itsWindow)
	if err != nil {
		return nil, err
	}
	w.Frame, w.FrameID, w.PageDocument, w.PageWindow = f, was.id, own.Object.ObjectID, window.Result.ObjectID

	p.mu.Lock()
	defer p.mu.Unlock()
	if f.version != was.version || f.session != s {
		return nil, PageChanged()
	}
	f.world = w
	return w, nil
}

// Install sets up an isolated world of a document that no Page drives. The World has no Frame, and serves only to run functions.
func Install(ctx context.Context, s *wire.Session, id runtime.ExecutionContextID) (*World, error) {
	w, _, err := install(ctx, s, id, installer(worldName))
	return w, err
}

// install calls an installer in an isolated world, and also returns the node of its document.
// Unlike an evaluated script, a called function keeps its bytecode for the next document of the same process.
func install(ctx context.Context, s *wire.Session, id runtime.ExecutionContextID, function string) (*World, cdp.BackendNodeID, error) {
	w := &World{Session: s, Context: id}
	installed, err := call[nodeValue](ctx, w, "its modules", runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ExecutionContextID: id, SerializationOptions: withNodeIDs(),
	})
	w.object = installed.Result.Object
	return w, installed.Result.Deep.Value.ID, err
}

// Load adds a folder of js/ to the world, unless it has it. So a document pays for those modules only once a call needs them.
func (w *World) Load(ctx context.Context, folder string) error {
	if slices.Contains(w.loaded, folder) {
		return nil
	}
	params := runtime.EvaluateParams{Expression: modules.Scoped(w.Frame.page.channel, addition(folder)), ContextID: w.Context}
	evaluated, err := Ask(ctx, w.Session, runtime.Evaluate, params)
	if err != nil {
		return err
	}
	if evaluated.ExceptionDetails != nil {
		return scriptError(folder, evaluated.ExceptionDetails)
	}
	w.loaded = append(w.loaded, folder)
	return nil
}

// IsGone reports whether w's frame has navigated or left.
func (w *World) IsGone() bool {
	return peek(w.Frame.page, func() bool { return w.Frame.world != w }) || w.Session.Err() != nil
}

// MovedOn reports whether err means only that w's document is leaving, or has left.
func (w *World) MovedOn(err error) bool { return w.Frame.page.movedOn(w, err) }

// IgnoreMovedOn returns err, or nil if w's document has only moved on.
func (w *World) IgnoreMovedOn(err error) error { return fault.Unless(w.MovedOn(err), err) }

// IgnoreMovedOn is World.IgnoreMovedOn for whichever document the tab held.
func (p *Page) IgnoreMovedOn(err error) error { return fault.Unless(p.movedOn(nil, err), err) }

func (p *Page) movedOn(w *World, err error) bool {
	if errors.Is(err, ErrLeaving) || errors.Is(err, ErrDocumentGone) {
		return true
	}
	if !wire.Refused(err) && (!errors.Is(err, wire.ErrDetached) || p.session.Err() != nil) {
		return false
	}
	// The refusal can arrive just before the event that explains it.
	const eventGrace = 200 * time.Millisecond
	crashed := false
	gone, _ := p.awaitFor(p.session.Context(), eventGrace, func() bool {
		crashed = p.crashed || w != nil && w.Frame.crashed
		return w == nil || w.Frame.world != w || w.Session.Err() != nil || p.Loading.state.Leaving()
	})
	return gone && !crashed
}

// IsMac reports whether the browser runs on macOS, which may not be where skiff does.
func (w *World) IsMac(ctx context.Context) (bool, error) {
	p := w.Frame.page
	if p.onMac == nil {
		mac, err := Run[bool](ctx, w, "isMac")
		if err != nil {
			return false, err
		}
		p.onMac = &mac
	}
	return *p.onMac, nil
}

// PageChanged is the error of a call whose document was replaced under it.
func PageChanged() error {
	return fault.New(fault.Navigation, "the page was replaced during the call").
		Then("Take a snapshot to see the page as it is now.").Because(ErrDocumentGone)
}
