package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/render"
)

const (
	// maxFreshTabs bounds the renders that each start a renderer. A batch bounds its own.
	maxFreshTabs = 8
	// tabLifetime is how many pages a reused tab loads, since a renderer only grows.
	tabLifetime = 250
	// resetLimit is how long a page may hold up the reset of its tab.
	resetLimit = 2 * time.Second
	// renderIdleLimit is how long the rendering browser outlives its last page.
	renderIdleLimit = 2 * time.Minute
)

// RenderRequest asks for one page, read out of sight.
type RenderRequest struct {
	URL     string
	Limit   time.Duration
	Inspect render.Inspector // optional
	Setup   RenderSetup
	State   storage.State // what Setup.Session stands for
	// Reuse takes a tab that an earlier such request left, and that has been reset since.
	Reuse bool
}

// RenderSetup is what requests must have in common to share a tab.
type RenderSetup struct {
	Session string
	Lean    bool // no images, fonts or media
}

// A studio renders pages in a headless browser of its own, so that no window
// opens, no profile is touched and nothing done to the client's tabs reaches them.
type studio struct {
	client *Client
	fresh  *semaphore.Weighted

	mu     sync.Mutex
	spare  []*renderTab
	busy   int
	closer *time.Timer
	closed bool
}

// A renderTab is the one tab of a context.
type renderTab struct {
	*render.Tab
	context *tabs
	setup   RenderSetup
	loads   int
}

// Render loads a page with stealth, in a context that holds only the request's state.
func (c *Client) Render(ctx context.Context, request RenderRequest) (render.Page, error) {
	request.Reuse = request.Reuse && !c.confined() // the spare tabs are the host's, and any guest could take one
	s := c.enterStudio()
	defer s.leave()
	if !request.Reuse {
		if err := s.fresh.Acquire(ctx, 1); err != nil {
			return render.Page{}, err
		}
		defer s.fresh.Release(1)
	}
	page, err := s.render(ctx, request)
	if fault.Is(err, fault.BrowserLost) && ctx.Err() == nil && !s.isClosed() {
		return s.render(ctx, request) // the loss may have been another page's doing
	}
	return page, err
}

func (c *Client) enterStudio() *studio {
	for c.host != nil {
		c = c.host
	}
	c.studioMu.Lock()
	defer c.studioMu.Unlock()
	if c.studio == nil || !c.studio.enter() {
		launch := c.config.Launch
		launch.Headless, launch.UserDataDir, launch.Profile, launch.Manner = true, "", "", Manner{Stealth: true}
		// Keeping a frame's host from one page to the next saves a fifth of a navigation. A driven tab
		// cannot, since only a new host gives it back its mouse after it has emulated a phone.
		// A spare renderer suits one context only, so several contexts would replace it at every page.
		launch.Args = append(slices.DeleteFunc(slices.Clone(launch.Args), opensDebugging), "--disable-features=RenderDocument,SpareRendererForSitePerProcess")
		config := Config{Policy: c.config.Policy, Launch: launch, Logs: c.config.Logs}
		if c.config.RenderAttached {
			config.Endpoint, config.Port, config.AllowAllCookies = c.config.Endpoint, c.config.Port, true // its contexts are its own
		}
		c.studio = &studio{client: NewClient(config), fresh: semaphore.NewWeighted(maxFreshTabs), busy: 1}
	}
	return c.studio
}

// opensDebugging finds a flag whose port the client's own browser needs.
func opensDebugging(flag string) bool { return strings.HasPrefix(flag, "--remote-debugging-port") }

func (c *Client) closeStudio() {
	c.studioMu.Lock()
	s := c.studio
	c.studioMu.Unlock()
	if s != nil {
		s.closeIf(func() bool { return true })
	}
}

func (s *studio) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy++
	return !s.closed
}

func (s *studio) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy--; s.closer != nil {
		s.closer.Stop()
	}
	wait := renderIdleLimit
	if s.closed {
		wait = 0 // this render may have started the browser again
	}
	s.closer = time.AfterFunc(wait, func() { s.closeIf(func() bool { return s.busy == 0 || s.closed }) })
}

// closeIf ends the browser if due, which runs under the lock, says so.
func (s *studio) closeIf(due func() bool) {
	s.mu.Lock()
	closing := due()
	if closing {
		s.closed, s.spare = true, nil
	}
	s.mu.Unlock()
	if !closing {
		return
	}
	last := s.client.tabs.Load()
	s.client.Close()
	if last != nil {
		for _, t := range last.contexts.all()[1:] {
			last.contexts.dispose(t)
		}
	}
}

func (s *studio) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

func (s *studio) render(ctx context.Context, request RenderRequest) (render.Page, error) {
	tab := s.takeSpare(request)
	if tab == nil {
		var err error
		if tab, err = s.open(ctx, request); err != nil {
			return render.Page{}, err
		}
	}
	page, err := tab.Load(ctx, request.URL, request.Limit, request.Inspect)
	if tab.loads++; err != nil || !request.Reuse || tab.loads >= tabLifetime || tab.reset(ctx, request.State) != nil {
		go tab.context.release()
		return page, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spare = append(s.spare, tab)
	return page, nil
}

// reset leaves the tab's context holding state, and nothing else.
func (tab *renderTab) reset(ctx context.Context, state storage.State) error {
	if slices.ContainsFunc(state.Origins, func(o storage.Origin) bool { return len(o.SessionStorage) > 0 }) {
		return errors.New("a tab is given its sessionStorage only once")
	}
	ctx, cancel := context.WithTimeout(ctx, resetLimit)
	defer cancel()
	if err := tab.Reset(ctx); err != nil {
		return err
	}
	return tab.context.seed(ctx, state)
}

func (s *studio) takeSpare(request RenderRequest) *renderTab {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spare = slices.DeleteFunc(s.spare, func(tab *renderTab) bool {
		lost := tab.context.browser.lost()
		if lost {
			go tab.context.release()
		}
		return lost
	})
	at := slices.IndexFunc(s.spare, func(tab *renderTab) bool { return request.Reuse && tab.setup == request.Setup })
	if at < 0 {
		return nil
	}
	tab := s.spare[at]
	s.spare = slices.Delete(s.spare, at, at+1)
	return tab
}

// open makes a context that holds the request's state, and its tab.
func (s *studio) open(ctx context.Context, request RenderRequest) (*renderTab, error) {
	own, err := s.client.current(ctx, true)
	if err != nil {
		return nil, err
	}
	t, err := own.contexts.add(ctx, s.client.belongings)
	if err != nil {
		return nil, err
	}
	t.guest = true
	tab, err := t.openRenderTab(ctx, request)
	if err != nil {
		t.release()
		return nil, err
	}
	return &renderTab{Tab: tab, context: t, setup: request.Setup}, nil
}
