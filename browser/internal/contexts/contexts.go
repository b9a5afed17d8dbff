// Package contexts makes a browser's contexts, and hands each new tab to the owner of the one that it opened in.
package contexts

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/guard"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

// Context is the browser's own context, or a fresh one that skiff made.
type Context struct {
	ID      cdp.BrowserContextID // empty for the browser's own
	Browser *launch.Browser
	Guard   *guard.Guard

	router *router
	owner  Owner
}

// An Owner takes charge of a context's tabs. Its methods run on the connection's reader, and must not wait.
type Owner interface {
	// OnAttached is given each new tab, which may be waiting to run.
	OnAttached(*target.EventAttachedToTarget)
	// Drives reports whether the first request of that tab is skiff's to judge.
	Drives(target.ID) bool
}

// A router is what the contexts of one browser share.
type router struct {
	root     *wire.Session
	firstTab chan struct{} // closed when an owner has been given a tab
	once     sync.Once

	mu  sync.Mutex
	all []*Context // the browser's own first, which also stands for any that skiff did not make
	// The browser announces a storage tab like any other, before it says which
	// page it made. So while one is opening, tabs without an opener are held back.
	holding int
	held    []announcement
}

type announcement struct {
	event   *target.EventAttachedToTarget
	session *wire.Session
}

// Default returns the own context of a browser that has been sent nothing yet.
func Default(b *launch.Browser, policy *security.Policy) *Context {
	return &Context{Browser: b, Guard: guard.New(b, policy), router: &router{root: b.Session(), firstTab: make(chan struct{})}}
}

// Start puts the browser under the policy, and returns once the owner of its
// own context has the tabs that are open. If that fails, it closes the browser.
func (c *Context) Start(ctx context.Context) error {
	err := c.Guard.Start(ctx, c.router.drives)
	if err == nil {
		err = c.watchTabs(ctx)
	}
	if err != nil {
		return c.Browser.Abandon(ctx, err)
	}
	return nil
}

func (c *Context) watchTabs(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	r := c.router
	wire.On(r.root, target.AttachedToTarget, r.onAttached)
	// New tabs wait for us, or a popup's first requests would be over before its log began.
	_, err := cdp.Call(ctx, r.root, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
	})
	if err != nil || c.Browser.Attached() {
		return err
	}
	return c.Await(ctx, r.firstTab)
}

// Await waits for done to be closed, unless the browser is lost first.
func (c *Context) Await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.router.root.Done():
		return c.router.root.Err()
	}
}

// Fresh makes another context in c's browser, with no tabs, cookies or storage.
func (c *Context) Fresh(ctx context.Context) (*Context, error) {
	// A cancelled call still waits for the id, or the context could never be disposed of.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launch.StartLimit)
	defer cancel()
	made, err := cdp.Call(ctx, c.router.root, target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if wire.Refused(err) {
		err = fault.New(fault.Unsupported, "this browser does not allow a separate context, as when its policy forbids incognito windows").
			Then("Call browser_launch for a browser of skiff's own.").Because(err)
	}
	if err != nil {
		return nil, err
	}
	return &Context{ID: made.BrowserContextID, Browser: c.Browser, Guard: c.Guard, router: c.router}, nil
}

// SetOwner is called once, before Start or the context's first tab.
func (c *Context) SetOwner(owner Owner) {
	c.router.mu.Lock()
	defer c.router.mu.Unlock()
	c.owner = owner
	c.router.all = append(c.router.all, c)
}

// Dispose ends a fresh context, with its tabs and cookies.
func (c *Context) Dispose() {
	r := c.router
	ctx, cancel := context.WithTimeout(r.root.Context(), launch.StartLimit)
	defer cancel()
	// If this fails the browser is gone or stuck, and the context ends with the connection.
	_, _ = cdp.Call(ctx, r.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.ID})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.all = slices.DeleteFunc(r.all, func(other *Context) bool { return other == c })
}

// IsFresh reports whether skiff made the context.
func (c *Context) IsFresh() bool { return c.ID != "" }

// IsUsers reports whether the context is a person's own, which skiff only visits.
func (c *Context) IsUsers() bool { return c.Browser.Attached() && !c.IsFresh() }

// IsAlone reports whether skiff knows of no other context in the browser.
func (c *Context) IsAlone() bool { return len(c.router.contexts()) == 1 }

// LetGo lets a target run, and leaves it alone from then on.
func (c *Context) LetGo(id target.SessionID) {
	root := c.router.root
	wire.Post(root.Child(id), runtime.RunIfWaitingForDebugger, cdp.Empty{})
	wire.Post(root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
}

// CloseNew closes a tab that has just been announced.
func (c *Context) CloseNew(event *target.EventAttachedToTarget) {
	c.LetGo(event.SessionID) // its opener is stuck until it runs
	wire.Post(c.router.root, target.CloseTarget, target.CloseTargetParams{TargetID: event.TargetInfo.TargetID})
}

// HoldTabs holds the browser's new tabs back until resume is told which of them no owner is to see.
func (c *Context) HoldTabs() (resume func(unseen target.ID)) {
	r := c.router
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holding++
	return func(unseen target.ID) {
		r.mu.Lock()
		var admitted []announcement
		r.held = slices.DeleteFunc(r.held, func(a announcement) bool {
			if a.event.TargetInfo.TargetID != unseen {
				return false
			}
			wire.Post(a.session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
			return true
		})
		if r.holding--; r.holding == 0 {
			admitted, r.held = r.held, nil
		}
		r.mu.Unlock()
		for _, a := range admitted {
			if a.session.Err() == nil {
				r.admit(a.event)
			}
		}
	}
}

func (r *router) contexts() []*Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.all)
}

func (r *router) drives(id target.ID) bool {
	return slices.ContainsFunc(r.contexts(), func(c *Context) bool { return c.owner.Drives(id) })
}

func (r *router) onAttached(event *target.EventAttachedToTarget) {
	r.mu.Lock()
	hold := r.holding > 0 && event.TargetInfo != nil && event.TargetInfo.OpenerID == ""
	if hold {
		r.held = append(r.held, announcement{event, r.root.Child(event.SessionID)})
	}
	r.mu.Unlock()
	if !hold {
		r.admit(event)
	}
}

func (r *router) admit(event *target.EventAttachedToTarget) {
	all, info := r.contexts(), event.TargetInfo
	if info == nil || info.Type != "page" || info.Subtype != "" || strings.HasPrefix(info.URL, "devtools:") {
		all[0].LetGo(event.SessionID)
		return
	}
	at := slices.IndexFunc(all, func(c *Context) bool { return c.ID == info.BrowserContextID })
	all[max(at, 0)].owner.OnAttached(event)
	r.once.Do(func() { close(r.firstTab) })
}
