// Package cdpx is one browser tab over CDP: its sessions, frames, loading, dialogs and lifetime, and the
// isolated worlds in which the modules of js/ run. Its subpackages read the page and act on it.
package cdpx

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/cdpx/wire"
)

// IDs hands out one client's uids and dialog ids, so that no two tabs share one.
// It also links the tabs, since a dialog in one can block another.
type IDs struct {
	uids, dialogs atomic.Int64
	pages         sync.Map // the open ones, as keys
}

// NewIDs returns counters that start at 1.
func NewIDs() *IDs { return new(IDs) }

// others yields the client's open tabs, but for p.
func (ids *IDs) others(p *Page) iter.Seq[*Page] {
	return func(yield func(*Page) bool) {
		ids.pages.Range(func(key, _ any) bool {
			other, _ := key.(*Page)
			return other == p || yield(other)
		})
	}
}

// Options describe the tab of a Page.
type Options struct {
	IDs      *IDs
	PageID   int
	TargetID target.ID
	URL      string
	Attended bool // a person may be at the browser
	// Identity is the user agent that Prepare sets, if any. A tab returns to it after emulating a device.
	Identity emulation.SetUserAgentOverrideParams
	// Prepare runs for the tab's session and each out-of-process frame's and
	// worker's, before its scripts do. It runs on the connection's reader, so it must not wait.
	Prepare func(s *wire.Session, frame bool)
	// OnSecret hears what is typed into secret fields. It runs on the connection's reader too.
	OnSecret func(SecretEdit)
	// HasAuthenticator, if set, reports whether the tab has a virtual one for passkeys.
	HasAuthenticator func() bool
	// LoadMap fetches a source map that one of the tab's scripts or sheets links to.
	LoadMap sourcemap.Loader
}

// Info is what a page last said of itself.
type Info struct {
	URL, Title, DOMVersion string
}

// Page is one tab. Its methods, and those of its parts, are safe to call concurrently.
type Page struct {
	Console     *console.Log
	Network     *network.Log
	Debugger    *debugger.Debugger
	Frames      *Frames
	Loading     *Loading
	Requests    *Requests
	Dialogs     *Dialogs
	FileChooser *FileChooser
	Prompts     *Prompts
	Parting     *Parting
	Emulation   *Emulation
	Extras      *Extras

	// Unsettled are the documents in which the last action left work going on. It is guarded by the page's turn.
	Unsettled []*World
	Mouse     Mouse // likewise guarded

	options     Options
	maps        *sourcemap.Store
	session     *wire.Session
	channel     string // between the scripts of the two worlds
	hooks       hooks
	turn        *semaphore.Weighted
	afterTurn   func() // guarded by turn
	instrument  func(*wire.Session)
	secretEdits atomic.Int64
	onMac       *bool // guarded by turn

	// What events report. Guarded by mu, as is the state of the parts from Frames on.
	mu                 await.Monitor
	ready, crashed     bool
	title              string
	worlds             map[worldHome]MainWorld
	paused, pausedWith *TabPause // this tab's pause, and that of one that shares its process
}

// Mouse is where the last action left the mouse.
type Mouse struct {
	At   Point
	Held int64 // the buttons that a script keeps down, as in MouseEvent.buttons
}

// NewPage returns the Page of an attached tab. It sends nothing until Start.
func NewPage(s *wire.Session, options Options) *Page {
	p := &Page{
		Network: network.NewLog(),
		options: options,
		maps:    sourcemap.NewStore(options.LoadMap),
		session: s,
		channel: rand.Text(),
		turn:    semaphore.NewWeighted(1),
		mu:      await.Monitor{Life: s.Context()},
		worlds:  map[worldHome]MainWorld{},
	}
	p.hooks = newHooks(p.channel, options.Attended)
	p.Console = console.NewLog(p.hooks.callsOn)
	p.Debugger = p.newDebugger()
	p.Frames = newFrames(p)
	p.Loading = &Loading{page: p, state: LoadState{Reached: Loaded}}
	p.Requests = newRequests(p)
	p.Dialogs = &Dialogs{page: p}
	p.FileChooser = &FileChooser{page: p}
	p.Prompts = &Prompts{page: p}
	p.Parting = &Parting{page: p}
	p.Emulation = &Emulation{page: p}
	p.Extras = &Extras{page: p}
	return p
}

// Start takes over the tab. It never waits, so an event handler may
// call it for a popup that is paused before its first request.
func (p *Page) Start() {
	s, open := p.session, &p.options.IDs.pages
	on(p, s, page.JavascriptDialogOpening, p.Dialogs.opened)
	on(p, s, page.JavascriptDialogClosed, p.Dialogs.closed)
	open.Store(p, nil)
	context.AfterFunc(s.Context(), func() { open.Delete(p) })
	p.Loading.watch(s)
	p.adopt(s, false)
}

// blocker returns why the page cannot answer, if it cannot. The caller holds the lock.
func (p *Page) blocker() error {
	if p.crashed {
		return p.crash()
	}
	if d := p.Dialogs.blocking(); d != nil {
		return d.err()
	}
	if pause := p.blockingPause(); pause != nil {
		return pause.err()
	}
	return nil
}

func (p *Page) crash() error {
	return fault.New(fault.BrowserLost, "the renderer of tab %d crashed, and with it went the page and whatever was entered there", p.ID()).
		Then("Call browser_goto to load a page again. Earlier uids are void.")
}

// Use runs work with the page to itself: calls take turns. A dialog, a pause or a crash ends work's context at once.
func (p *Page) Use(ctx context.Context, work func(context.Context) error) error {
	return p.TakeTurn(ctx, func(ctx context.Context) error { return p.diagnose(work(ctx)) })
}

// TakeTurn is Use for work in the background, which never stops a slow navigation.
func (p *Page) TakeTurn(ctx context.Context, work func(context.Context) error) error {
	if err := p.turn.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	return p.inTurn(ctx, work)
}

// KeepTurn has work done in the background once the caller's turn ends, and before any other call's begins.
// A later call meets whatever fault it does.
func (p *Page) KeepTurn(ctx context.Context, work func(context.Context) error) {
	p.afterTurn = func() { _ = p.inTurn(context.WithoutCancel(ctx), work) }
}

func (p *Page) endTurn() {
	next := p.afterTurn
	if p.afterTurn = nil; next != nil {
		go next()
		return
	}
	p.turn.Release(1)
}

func (p *Page) inTurn(ctx context.Context, work func(context.Context) error) error {
	defer p.endTurn()
	ctx, stop := p.WhileUnblocked(ctx)
	defer stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return work(ctx)
}

// WhileUnblocked returns a context that a dialog, a pause or a crash ends.
func (p *Page) WhileUnblocked(ctx context.Context) (context.Context, context.CancelFunc) {
	return p.until(ctx, p.blocker)
}

// WhileAlive returns a context that ends when the tab closes or crashes.
func (p *Page) WhileAlive() (context.Context, context.CancelFunc) {
	return p.until(p.session.Context(), func() error { return fault.Unless(!p.crashed, p.crash()) })
}

// diagnose returns the real reason for a call's result. Nothing that was read
// from a page stands once the page is lost, and not every silence is a script's fault.
func (p *Page) diagnose(err error) error {
	switch loading := p.Loading.State(); {
	case fault.Is(err, fault.BrowserLost):
	case fault.Is(p.session.Err(), fault.BrowserLost):
		return p.session.Err()
	case p.Crashed():
		return p.crash()
	case errors.Is(err, ErrSilent) && loading.Pending != "":
		p.Loading.Stop()
		address := ShortAddress(loading.address)
		return fault.New(fault.Timeout, "the tab was waiting for %s, which did not answer, so that navigation was stopped", address).
			Then("Take a snapshot to see the page as it is now.")
	}
	return err
}

// Ready returns once the tab has answered the commands that Start sent.
func (p *Page) Ready(ctx context.Context) error {
	return p.mu.Await(ctx, func() bool { return p.ready || p.crashed || p.Dialogs.own() != nil })
}

// Info returns the page's address and title without asking the browser.
func (p *Page) Info() Info {
	p.mu.Lock()
	defer p.mu.Unlock()
	main := p.Frames.main
	return Info{URL: main.url, Title: p.title, DOMVersion: fmt.Sprintf("p%d:%s@%d", p.Frames.version, main.Label, main.version)}
}

// Mapper returns what leads one call from the page's scripts and sheets to their sources.
func (p *Page) Mapper() *sourcemap.Mapper { return sourcemap.NewMapper(p.maps, p.Debugger) }

// Session returns the tab's own CDP session.
func (p *Page) Session() *wire.Session { return p.session }

// Crashed reports whether the tab's renderer has died.
func (p *Page) Crashed() bool { return peek(p, func() bool { return p.crashed }) }

// Blockers are what holds a tab still. Either may be another tab's, if the two share a process.
type Blockers struct {
	Dialog *Dialog
	Pause  *TabPause
}

// Blockers returns what holds the tab still now.
func (p *Page) Blockers() Blockers {
	return peek(p, func() Blockers { return Blockers{p.Dialogs.blocking().clone(), p.blockingPause()} })
}

// Blocked returns why the page cannot answer, if it cannot.
func (p *Page) Blocked() error { return peek(p, p.blocker) }

// ID returns the number by which callers know the tab.
func (p *Page) ID() int { return p.options.PageID }

// NextUID returns a uid that none of the client's tabs has used.
func (p *Page) NextUID() outline.UID { return outline.UID(p.options.IDs.uids.Add(1)) }

// SetTitle records the title for Info.
func (p *Page) SetTitle(title string) {
	const longestTitle = 300
	p.update(func() { p.title = outline.Shorten(title, longestTitle) })
}
