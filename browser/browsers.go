package browser

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/browser/internal/contexts"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/news"
)

// browsers are those that a client has open: one for each named profile, and one
// without a name. Each has tabs for its default context, and for each named one. The present ones have the active tab.
type browsers struct {
	caller  *caller
	host    *browsers               // whose browser an isolated client shares
	present atomic.Pointer[tabs]    // nil while there is none
	open    atomic.Pointer[[]*tabs] // the present one too

	// turn is held while the browser, or the lack of an active tab, is being
	// changed, so that calls which arrive together share the result.
	turn     *semaphore.Weighted
	launcher *launch.Launcher
	source   launch.Source // of the present browser, or of the next if there is none
}

// counters number the tabs, popups and downloads of browsers that are open together.
type counters struct {
	tabs atomic.Int64
	news news.Counters
}

func newBrowsers(own *caller, host *browsers) *browsers {
	bs := &browsers{caller: own, host: host, turn: semaphore.NewWeighted(1)}
	bs.launcher = &launch.Launcher{Config: own.config.Launch, Warn: own.warn, Open: bs.connected}
	bs.source = bs.launcher.Configured()
	return bs
}

func (bs *browsers) lock(ctx context.Context) error { return bs.turn.Acquire(ctx, 1) }

func (bs *browsers) unlock() { bs.turn.Release(1) }

// livePresent returns the tabs of the present browser, or nil if there is none or it was lost.
func (bs *browsers) livePresent() *tabs {
	if t := bs.present.Load(); t != nil && !t.browser.Lost() {
		return t
	}
	return nil
}

// all returns the tabs of each open browser, oldest first. The caller must not change the slice.
func (bs *browsers) all() []*tabs {
	if all := bs.open.Load(); all != nil {
		return *all
	}
	return nil
}

// connected returns the open browsers that were not lost.
func (bs *browsers) connected() (live []*launch.Browser) {
	for _, t := range bs.all() {
		if !t.browser.Lost() {
			live = append(live, t.browser)
		}
	}
	return live
}

func (bs *browsers) withProfile(name string) *tabs {
	for _, t := range bs.all() {
		if t.browser.Profile == name && t.name == "" {
			return t
		}
	}
	return nil
}

// switchTo is makePresent for a caller that does not hold the turn.
func (bs *browsers) switchTo(ctx context.Context, t *tabs) error {
	if t == bs.present.Load() {
		return nil
	}
	if err := bs.lock(ctx); err != nil {
		return err
	}
	defer bs.unlock()
	if slices.Contains(bs.all(), t) {
		bs.makePresent(t)
	}
	return nil
}

// current is running for a caller that does not hold the turn.
func (bs *browsers) current(ctx context.Context, replaceLost bool) (*tabs, error) {
	if err := bs.lock(ctx); err != nil {
		return nil, err
	}
	defer bs.unlock()
	return bs.running(ctx, replaceLost)
}

// The rest of this file runs with the turn held.

// running returns the tabs of a live browser, starting one if there is none.
// A lost browser is replaced only if the caller is about to leave its page
// anyway, or had none.
func (bs *browsers) running(ctx context.Context, replaceLost bool) (*tabs, error) {
	old := bs.present.Load()
	if old == nil {
		return bs.restart(ctx, old)
	}
	if !old.browser.Lost() {
		return old, nil
	}
	if active, _ := old.find(0); active != nil && !replaceLost {
		return nil, old.lostError()
	}
	old.browser.Close() // it may still hold the profile
	t, err := bs.restart(ctx, old)
	if err == nil {
		t.inbox.NoteRecovery(old.describeLoss())
	}
	return t, err
}

// restart replaces old, which is nil or lost, with tabs from the same source.
func (bs *browsers) restart(ctx context.Context, old *tabs) (*tabs, error) {
	if bs.host == nil || old != nil && !old.guest {
		return bs.start(ctx, bs.source)
	}
	shared, err := bs.host.current(ctx, true)
	if err != nil {
		return nil, err
	}
	t, err := freshTabs(ctx, shared.context, bs.caller, bs.countersFor(shared.browser))
	if err != nil {
		return nil, err
	}
	t.guest = true
	bs.adopt(t)
	return t, nil
}

// start makes the browser from a source the present one.
func (bs *browsers) start(ctx context.Context, from launch.Source) (*tabs, error) {
	b, err := from(ctx)
	if err != nil {
		return nil, err
	}
	t := newTabs(contexts.Default(b, bs.caller.config.Policy), b.DownloadDir(), bs.caller, bs.countersFor(b))
	if err := t.context.Start(ctx); err != nil {
		return nil, err
	}
	t.directDownloads(b.DownloadDir())
	bs.adopt(t)
	bs.source = from
	if !b.Attached() {
		t.placeWindow(ctx, b.Options().Headless)
	} else if b.Proxy != nil && !bs.launcher.Started(b) {
		bs.caller.warn("skiff attached to this browser, so --proxy does not apply: it uses its own network settings.")
	}
	if b.Attached() && bs.caller.config.Launch.Trust != nil {
		bs.caller.warn("skiff attached to this browser, so --trust-cert does not apply to its tabs. " +
			"Call browser_launch, or ask the user to import the certificate at chrome://certificate-manager.")
	}
	return t, nil
}

// countersFor returns the counters of the browsers that will stay open beside b, or new ones if none will.
func (bs *browsers) countersFor(b *launch.Browser) *counters {
	for _, t := range bs.all() {
		if !b.Replaces(t.browser) {
			return t.count
		}
	}
	return new(counters)
}

// makePresent makes t the present browser. The one before keeps its source, for when its turn comes again.
func (bs *browsers) makePresent(t *tabs) {
	if old := bs.present.Swap(t); old != t {
		if old != nil {
			old.source = bs.source
		}
		if t.source != nil {
			bs.source = t.source
		}
	}
}

// swap makes t the present browser in place of those that gone chooses, which it returns. t may be nil.
func (bs *browsers) swap(t *tabs, gone func(*launch.Browser) bool) (replaced []*tabs) {
	var kept []*tabs
	for _, old := range bs.all() {
		if gone(old.browser) {
			replaced = append(replaced, old)
		} else {
			kept = append(kept, old)
		}
	}
	if t != nil {
		kept = append(kept, t)
	}
	bs.open.Store(&kept)
	switch old := bs.present.Load(); {
	case t == nil && !slices.Contains(replaced, old):
	case len(kept) > 0:
		bs.makePresent(kept[len(kept)-1])
	default:
		bs.present.Store(nil)
		if old.browser.Profile != "" {
			bs.source = bs.launcher.Configured()
		}
	}
	return replaced
}

// adopt makes t the present browser, and gives up any that it replaces.
func (bs *browsers) adopt(t *tabs) {
	replaced := bs.swap(t, t.browser.Replaces)
	for _, old := range replaced {
		if old.browser.Profile != t.browser.Profile {
			bs.caller.warn("This browser was open under another name, so its tabs have new ids.")
		}
	}
	release(replaced)
}

// drop gives up the chosen browsers. If the present one is among them, the newest of the rest takes over.
func (bs *browsers) drop(chosen func(*launch.Browser) bool) { release(bs.swap(nil, chosen)) }

// release lets the browsers save their profiles side by side.
func release(all []*tabs) {
	var ending sync.WaitGroup
	for _, t := range all {
		ending.Go(t.release)
	}
	ending.Wait()
}
