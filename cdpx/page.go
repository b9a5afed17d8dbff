// Package cdpx drives one browser tab over CDP: its frames, outline, input,
// waits and dialogs. Input is real, and every method either does what it says
// or fails with the reason.
package cdpx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/outline"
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

// Options describe the tab that Open takes over.
type Options struct {
	IDs      *IDs
	PageID   int
	TargetID target.ID
	URL      string
	// Identity is the user agent that Prepare sets, if any. A tab returns to it after emulating a device.
	Identity emulation.SetUserAgentOverrideParams
	// Prepare runs for the tab's session and each out-of-process frame's and
	// worker's, before its scripts do. It runs on the connection's reader, so it must not wait.
	Prepare func(s *wire.Session, frame bool)
	// Witness, if set, hears what a person does in the tab.
	Witness *Witness
	// OnSecret hears what is typed into secret fields. It runs on the connection's reader too.
	OnSecret func(SecretEdit)
}

// Info is what a page last said of itself.
type Info struct {
	URL, Title, DOMVersion string
}

// Page is one tab. Its methods are safe to call concurrently, and take turns.
type Page struct {
	Console  *console.Log
	Network  *network.Log
	Debugger *debugger.Debugger

	options Options
	session *wire.Session
	channel string // between the scripts of the two worlds
	turn    *semaphore.Weighted

	harvest     atomic.Pointer[Harvest] // the latest that turned pages, for later offsets
	secretTyped atomic.Bool

	screencast screencast
	witnessed  *tabWitness // nil unless Options has a Witness

	// What events report. Guarded by mu.
	mu       sync.Mutex
	changed  chan struct{} // closed and replaced whenever any of it changes
	ready    bool
	crashed  bool
	title    string
	frames   frameTree
	worlds   map[worldHome]ownWorld
	loading  loadState
	requests requestTracker
	dialogs  []*Dialog
	heldBy   *Dialog // of another tab that shares this one's process
	chooser  *fileChooser
	emulated emulated

	paused, pausedWith *halt // this tab's pause, and that of one that shares its process

	// What calls have learned. Guarded by turn.
	uids      *outline.Registry
	documents map[*outline.Document]*document
	latest    *outline.Snapshot
	baseline  *outline.Snapshot // what the client's previous call left it knowing
	actedOn   outline.Ref
	listed    []outline.UID // the items of the latest list, in order
	listScope listScope
	detours   []int64 // history entries left by escaping a stuck page, which back and forward pass over
	onMac     *bool
}

// Open takes over an attached tab. It never waits, so an event handler may
// call it for a popup that is paused before its first request.
func Open(s *wire.Session, options Options) *Page {
	p := &Page{
		Console:   console.NewLog(),
		Network:   network.NewLog(),
		options:   options,
		session:   s,
		channel:   newChannel(),
		turn:      semaphore.NewWeighted(1),
		changed:   make(chan struct{}),
		frames:    newFrameTree(cdp.FrameID(options.TargetID), options.URL, s),
		worlds:    map[worldHome]ownWorld{},
		loading:   loadState{reached: loaded},
		uids:      outline.NewRegistry(func() outline.UID { return outline.UID(options.IDs.uids.Add(1)) }),
		documents: map[*outline.Document]*document{},
	}
	p.Debugger = p.newDebugger()
	p.witnessed = p.witness()
	on(p, s, page.JavascriptDialogOpening, p.dialogOpened)
	on(p, s, page.JavascriptDialogClosed, p.dialogClosed)
	options.IDs.pages.Store(p, nil)
	context.AfterFunc(s.Context(), func() { options.IDs.pages.Delete(p) })
	p.watchLoading(s)
	p.adopt(s, false)
	return p
}

// on handles an event under the page's lock, then wakes whoever waits on its state.
func on[E any](p *Page, s *wire.Session, event cdp.Event[E], handle func(*E)) {
	wire.On(s, event, func(e *E) { p.update(func() { handle(e) }) })
}

func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// await returns once holds, which runs under the page's lock, is true.
func (p *Page) await(ctx context.Context, holds func() bool) error {
	for {
		p.mu.Lock()
		done, changed := holds(), p.changed
		p.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.session.Done():
			return p.session.Err()
		}
	}
}

// peek returns something read from the page's state under its lock.
func peek[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// until returns a context that ends with the first error that reason gives.
func (p *Page) until(ctx context.Context, reason func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if err := peek(p, reason); err != nil {
		cancel(err)
		return ctx, func() {}
	}
	go func() {
		var cause error
		if err := p.await(ctx, func() bool { cause = reason(); return cause != nil }); err != nil {
			cause = err
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}

// blocker returns why the page cannot answer, if it cannot. The caller holds the lock.
func (p *Page) blocker() error {
	if p.crashed {
		return p.crash()
	}
	if d := cmp.Or(p.openDialog(), p.heldBy); d != nil {
		return d.blocking()
	}
	if h := p.halted(); h != nil {
		return h.blocking()
	}
	return nil
}

func (p *Page) crash() error {
	return fault.New(fault.BrowserLost, "the renderer of tab %d crashed, and with it went the page and whatever was entered there", p.options.PageID).
		Then("Call browser_goto to load a page again. Earlier uids are void.")
}

// use runs work with the page to itself. A dialog, a pause or a crash ends work's context at once.
func (p *Page) use(ctx context.Context, work func(context.Context) error) error {
	if err := p.turn.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	defer p.turn.Release(1)
	ctx, stop := p.until(ctx, p.blocker)
	defer stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.diagnose(work(ctx))
}

// diagnose returns the real reason for a call's result. Nothing that was read
// from a page stands once the page is lost, and not every silence is a script's fault.
func (p *Page) diagnose(err error) error {
	switch loading := peek(p, func() loadState { return p.loading }); {
	case fault.Is(err, fault.BrowserLost):
	case fault.Is(p.session.Err(), fault.BrowserLost):
		return p.session.Err()
	case p.Crashed():
		return p.crash()
	case errors.Is(err, errSilent) && loading.pending != "":
		p.stopLoading()
		return fault.New(fault.Timeout, "the tab was waiting for %s, which did not answer, so that navigation was stopped", shortAddress(loading.address)).
			Then("Take a snapshot to see the page as it is now.")
	}
	return err
}

// Ready returns once the tab has answered the commands that Open sent.
func (p *Page) Ready(ctx context.Context) error {
	return p.await(ctx, func() bool { return p.ready || p.crashed || p.openDialog() != nil })
}

// Info returns the page's address and title without asking the browser.
func (p *Page) Info() Info {
	p.mu.Lock()
	defer p.mu.Unlock()
	main := p.frames.main
	return Info{URL: main.url, Title: p.title, DOMVersion: fmt.Sprintf("p%d:%s@%d", p.frames.version, main.label, main.version)}
}

// Session returns the tab's own CDP session.
func (p *Page) Session() *wire.Session { return p.session }

// Crashed reports whether the tab's renderer has died.
func (p *Page) Crashed() bool { return peek(p, func() bool { return p.crashed }) }
