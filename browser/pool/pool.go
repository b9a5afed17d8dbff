// Package pool loads pages for fetching, in a headless browser of its own: no window
// opens, no profile is touched, and nothing done to a client's tabs reaches them.
package pool

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"
	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/browser/internal/contexts"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/plain"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/security"
)

const (
	// maxFreshTabs bounds the renders that each start a renderer. A batch bounds its own.
	maxFreshTabs = 8
	// tabLifetime is how many pages a reused tab loads, since a renderer only grows.
	tabLifetime = 250
	// resetLimit is how long a page may hold up the reset of its tab.
	resetLimit = 2 * time.Second
	// idleLimit is how long the browser outlives its last page.
	idleLimit = 2 * time.Minute
)

// Request asks for one page, read out of sight.
type Request struct {
	render.Request
	Setup Setup
	State storage.State // what Setup.Session stands for
	// Reuse takes a tab that an earlier such request left, and that has been reset since.
	Reuse bool
	Tabs  int // how many such requests load at once, as the first to say so has it; 0 is no limit
}

// Setup is what requests must have in common to share a tab.
type Setup struct {
	Session string
	Lean    bool // no images, fonts or media
	Studies bool // as in render.Options
}

// Config says which browser a pool uses.
type Config struct {
	Policy *security.Policy
	Launch launch.Config
	Attach bool // use the configured endpoint, if there is one
}

// Pool is the fetch pool. It is safe for concurrent use.
type Pool struct {
	tabs   *tabs
	shared bool
}

// tabs is the browser of a pool, and its spare tabs.
type tabs struct {
	source launch.Source
	policy *security.Policy
	shaper *traffic.Shaper
	fresh  *semaphore.Weighted

	plain    *plain.Client
	ownRoute bool

	turn *semaphore.Weighted // held while the browser starts or ends
	own  *contexts.Context   // nil while there is no browser; guarded by turn

	mu     sync.Mutex
	reused *semaphore.Weighted
	spare  []*tab
	busy   int
	closes int // calls of Close
	idle   *time.Timer
}

// New returns a pool that starts no browser until the first Render.
func New(config Config) *Pool {
	launcher := &launch.Launcher{Config: config.Launch.Temporary(true)}
	// Keeping a frame's host from one page to the next saves a fifth of a navigation. A driven tab
	// cannot, since only a new host gives it back its mouse after it has emulated a phone.
	// A spare renderer suits one context only, so several contexts would replace it at every page.
	launcher.Config.Args = append(launcher.Config.Args, "--disable-features=RenderDocument,SpareRendererForSitePerProcess")
	if config.Attach {
		launcher.Config.Endpoint, launcher.Config.Port = config.Launch.Endpoint, config.Launch.Port
	}
	return &Pool{tabs: &tabs{
		source: launcher.Configured(), policy: config.Policy, shaper: traffic.NewShaper(config.Policy),
		fresh: semaphore.NewWeighted(maxFreshTabs), turn: semaphore.NewWeighted(1),
		plain: plain.New(plain.Config{
			Policy: config.Policy, Proxy: config.Launch.Proxy, Keyring: config.Launch.Keyring, Trust: config.Launch.Trust,
		}),
		ownRoute: hasOwnRoute(launcher.Config),
	}}
}

// Shared returns the pool for one of several callers, who reuses no tab and cannot close it.
func (p *Pool) Shared() *Pool { return &Pool{tabs: p.tabs, shared: true} }

// Close ends the browser. A later Render starts another.
func (p *Pool) Close() {
	if !p.shared {
		p.tabs.closeIf(func() bool { p.tabs.closes++; return true })
	}
}

// Render loads a page with stealth, in a context that holds only the request's state.
func (p *Pool) Render(ctx context.Context, request Request) (render.Page, error) {
	request.Reuse = request.Reuse && !p.shared
	t := p.tabs
	closes := t.enter()
	defer t.leave(closes)
	if places := t.placesFor(request); places != nil {
		if err := places.Acquire(ctx, 1); err != nil {
			return render.Page{}, err
		}
		defer places.Release(1)
	}
	page, err := t.render(ctx, request)
	if fault.Is(err, fault.BrowserLost) && ctx.Err() == nil && !t.closedSince(closes) {
		return t.render(ctx, request) // the loss may have been another page's doing
	}
	return page, err
}

// placesFor returns what bounds the requests of this sort, or nil.
func (t *tabs) placesFor(request Request) *semaphore.Weighted {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !request.Reuse {
		return t.fresh
	}
	if t.reused == nil && request.Tabs > 0 {
		t.reused = semaphore.NewWeighted(int64(request.Tabs))
	}
	return t.reused
}

func (t *tabs) enter() (closes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.busy++
	return t.closes
}

func (t *tabs) closedSince(closes int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.closes != closes
}

func (t *tabs) leave(closes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.busy--
	if t.idle != nil {
		t.idle.Stop()
	}
	wait := idleLimit
	if t.closes != closes {
		wait = 0 // this render may have started the browser again
	}
	t.idle = time.AfterFunc(wait, func() { t.closeIf(func() bool { return t.busy == 0 }) })
}

// closeIf ends the browser if due, which runs under the lock, says so.
func (t *tabs) closeIf(due func() bool) {
	_ = t.turn.Acquire(context.Background(), 1) // fails only if the context ends
	defer t.turn.Release(1)
	t.mu.Lock()
	closing := due()
	if closing {
		t.spare = nil
	}
	t.mu.Unlock()
	if closing && t.own != nil {
		t.own.Browser.Close()
		t.own = nil
	}
}

// running returns the own context of a live browser, starting one if there is none.
func (t *tabs) running(ctx context.Context) (*contexts.Context, error) {
	if err := t.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer t.turn.Release(1)
	if t.own != nil {
		if !t.own.Browser.Lost() {
			return t.own, nil
		}
		t.own.Browser.Close()
	}
	b, err := t.source(ctx)
	if err != nil {
		return nil, err
	}
	own := contexts.Default(b, t.policy)
	own.SetOwner(onTab(func(event *target.EventAttachedToTarget) { own.LetGo(event.SessionID) }))
	if err := own.Start(ctx); err != nil {
		return nil, err
	}
	t.own = own
	return own, nil
}

func (t *tabs) render(ctx context.Context, request Request) (render.Page, error) {
	tab := t.takeSpare(request)
	if tab == nil {
		own, err := t.running(ctx)
		if err == nil {
			tab, err = openTab(ctx, own, t.shaper, request)
		}
		if err != nil {
			return render.Page{}, err
		}
	}
	page, err := tab.Load(ctx, request.Request)
	if tab.loads++; err != nil || !request.Reuse || tab.loads >= tabLifetime || tab.reset(ctx, request.State) != nil {
		go tab.context.Dispose()
		return page, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spare = slices.Insert(t.spare, 0, tab) // it has the warmest caches
	return page, nil
}

func (t *tabs) takeSpare(request Request) *tab {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spare = slices.DeleteFunc(t.spare, func(spare *tab) bool { return spare.context.Browser.Lost() })
	at := slices.IndexFunc(t.spare, func(spare *tab) bool { return request.Reuse && spare.setup == request.Setup })
	if at < 0 {
		return nil
	}
	taken := t.spare[at]
	t.spare = slices.Delete(t.spare, at, at+1)
	return taken
}
