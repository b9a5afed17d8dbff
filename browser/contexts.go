package browser

import (
	"context"
	"slices"
	"strings"
	"sync"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// contexts hands each event of a browser to the tabs of the context it happened in.
type contexts struct {
	root *wire.Session
	own  *tabs // the browser's own context, and any that skiff did not make

	mu    sync.Mutex
	fresh []*tabs
	// The browser announces a backstage page like any tab, before it says which
	// page it made. So while one is opening, tabs without an opener are held back.
	staging int
	held    []announcement
}

type announcement struct {
	event   *target.EventAttachedToTarget
	session *wire.Session
}

// routeEvents starts to hand the browser's events to own, or to contexts made later.
func routeEvents(own *tabs) *contexts {
	c := &contexts{root: own.browser.Session(), own: own}
	wire.On(c.root, target.AttachedToTarget, c.onAttached)
	wire.On(c.root, target.DetachedFromTarget, toEach(c, (*tabs).onDetached))
	wire.On(c.root, cdpbrowser.DownloadWillBegin, toEach(c, (*tabs).onDownload))
	wire.On(c.root, cdpbrowser.DownloadProgress, toEach(c, (*tabs).onDownloadProgress))
	own.browser.contexts.Store(c)
	return c
}

// toEach is for events that name no context. The tabs know which are theirs.
func toEach[E any](c *contexts, handle func(*tabs, *E)) func(*E) {
	return func(event *E) {
		for _, t := range c.all() {
			handle(t, event)
		}
	}
}

func (c *contexts) all() []*tabs {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]*tabs{c.own}, c.fresh...)
}

func (c *contexts) onAttached(event *target.EventAttachedToTarget) {
	c.mu.Lock()
	hold := c.staging > 0 && event.TargetInfo != nil && event.TargetInfo.OpenerID == ""
	if hold {
		c.held = append(c.held, announcement{event, c.root.Child(event.SessionID)})
	}
	c.mu.Unlock()
	if !hold {
		c.admit(event)
	}
}

// holdTabs holds new tabs back until resume is told which page is no tab.
func (c *contexts) holdTabs() (resume func(backstage target.ID)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.staging++
	return func(backstage target.ID) {
		c.mu.Lock()
		var admitted []announcement
		c.held = slices.DeleteFunc(c.held, func(a announcement) bool {
			if a.event.TargetInfo.TargetID != backstage {
				return false
			}
			wire.Post(a.session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
			return true
		})
		if c.staging--; c.staging == 0 {
			admitted, c.held = c.held, nil
		}
		c.mu.Unlock()
		for _, a := range admitted {
			if a.session.Err() == nil {
				c.admit(a.event)
			}
		}
	}
}

func (c *contexts) admit(event *target.EventAttachedToTarget) {
	info := event.TargetInfo
	if info == nil || info.Type != "page" || info.Subtype != "" || strings.HasPrefix(info.URL, "devtools:") {
		c.letGo(event.SessionID)
		return
	}
	all := c.all()
	at := slices.IndexFunc(all, func(t *tabs) bool { return t.context == info.BrowserContextID })
	all[max(at, 0)].onAttached(event)
}

// letGo lets a target run, and leaves it alone from then on.
func (c *contexts) letGo(id target.SessionID) {
	wire.Post(c.root.Child(id), runtime.RunIfWaitingForDebugger, cdp.Empty{})
	wire.Post(c.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
}

// add makes a context with no tabs, cookies or storage.
func (c *contexts) add(ctx context.Context, own belongings) (*tabs, error) {
	dir, err := scratch.New(c.own.browser.snap(ctx).TempDir())
	if err != nil {
		return nil, fault.New(fault.Unsupported, "cannot make a temporary folder for downloads: %v", err).
			Then("Ask the user to free some space, or to set TMPDIR.").Because(err)
	}
	// A cancelled call still waits for the id, or the context could never be disposed of.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
	defer cancel()
	made, err := cdp.Call(ctx, c.root, target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if err != nil {
		_ = dir.Remove()
		if wire.Refused(err) {
			err = fault.New(fault.Unsupported, "this browser does not allow a separate context, as when its policy forbids incognito windows").
				Then("Call browser_launch for a browser of skiff's own.").Because(err)
		}
		return nil, err
	}
	t := newTabs(c.own.browser, own, new(counters))
	t.contexts, t.context, t.dir = c, made.BrowserContextID, dir
	t.watchDownloads()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fresh = append(c.fresh, t)
	return t, nil
}

// dispose ends a context that add made, with its tabs, cookies and unsaved downloads.
func (c *contexts) dispose(t *tabs) {
	ctx, cancel := context.WithTimeout(c.root.Context(), startLimit)
	defer cancel()
	// If this fails the browser is gone or stuck, and the context ends with the connection.
	_, _ = cdp.Call(ctx, c.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.context})
	_ = t.dir.Remove() // the next sweep tries again
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fresh = slices.DeleteFunc(c.fresh, func(other *tabs) bool { return other == t })
}

// isFresh reports whether skiff made t's context, as opposed to the browser's own.
func (t *tabs) isFresh() bool { return t.context != "" }

// isUsers reports whether t's context is a person's own, which skiff only visits.
func (t *tabs) isUsers() bool { return t.browser.Attached() && !t.isFresh() }

// release gives up t's context and, unless it belongs to another client, the browser.
func (t *tabs) release() {
	t.retire()
	if t.isFresh() {
		t.contexts.dispose(t)
	}
	if !t.guest {
		t.browser.Close()
	}
}

// Isolated returns a client on a fresh context of c's browser, which it starts
// if need be. Neither client sees the other's tabs, popups, downloads, cookies
// or storage. Closing the new client frees its context and leaves the browser.
func (c *Client) Isolated(ctx context.Context) (*Client, error) {
	guest := c.newGuest()
	if _, err := guest.current(ctx, true); err != nil {
		return nil, err
	}
	return guest, nil
}

// current is running for a caller that does not hold the turn.
func (c *Client) current(ctx context.Context, replaceLost bool) (*tabs, error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.turn.Release(1)
	return c.running(ctx, replaceLost)
}

// restart replaces old, which is nil or lost, with tabs from the same source. The caller holds the turn.
func (c *Client) restart(ctx context.Context, old *tabs) (*tabs, error) {
	if c.host == nil || old != nil && !old.guest {
		return c.start(ctx, c.source)
	}
	shared, err := c.host.current(ctx, true)
	if err != nil {
		return nil, err
	}
	t, err := shared.contexts.add(ctx, c.belongings)
	if err != nil {
		return nil, err
	}
	t.guest, t.count = true, c.countersFor(t.browser)
	c.adopt(t)
	return t, nil
}
