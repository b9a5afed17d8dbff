package screen

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	screencastSide    = 1920 // a larger viewport is scaled down
	screencastQuality = 80
)

// Screencast shares a tab's one stream of pictures. It runs only while there are viewers.
type Screencast struct {
	tab *cdpx.Page

	mu      sync.Mutex
	viewers map[*Viewer]struct{}
	latest  []byte
	extent  cdpx.Point // of the latest picture, in the units of the mouse
	unhook  func()
}

// NewScreencast returns the Screencast of a tab.
func NewScreencast(tab *cdpx.Page) *Screencast { return &Screencast{tab: tab} }

// Viewer receives a JPEG of a tab's viewport whenever it changes, across
// navigations. A slow viewer misses pictures, and never holds up the tab or other viewers.
type Viewer struct {
	// First is what the tab showed when viewing began.
	First []byte

	pictures chan []byte
	life     context.Context
	end      context.CancelFunc
}

// View starts viewing the tab, and returns once it has a picture. It does not wait for the tab's turn.
func (c *Screencast) View(ctx context.Context) (*Viewer, error) {
	ctx, stop := c.tab.WhileUnblocked(ctx)
	defer stop()
	ctx, cancel := cdpx.WhileAnswering(ctx)
	defer cancel()

	v := &Viewer{pictures: make(chan []byte, 1)}
	v.life, v.end = c.tab.WhileAlive()
	started := c.join(c.tab.Session(), v)
	context.AfterFunc(v.life, func() { c.leave(c.tab.Session(), v) })
	if started != nil {
		if _, err := started.Wait(ctx); err != nil {
			v.Close()
			return nil, err
		}
	}
	select {
	case v.First = <-v.pictures:
		return v, nil
	case <-ctx.Done():
		v.Close()
		return nil, context.Cause(ctx)
	}
}

// Pictures holds the newest picture that has not been taken. Viewers share the bytes, so none may change them.
func (v *Viewer) Pictures() <-chan []byte { return v.pictures }

// Context ends when the viewer is closed or the tab is lost. Its cause says which.
func (v *Viewer) Context() context.Context { return v.life }

// Close stops viewing.
func (v *Viewer) Close() { v.end() }

// show replaces the waiting picture. The screencast's lock makes it the only sender.
func (v *Viewer) show(picture []byte) {
	select {
	case <-v.pictures:
	default:
	}
	v.pictures <- picture
}

// join adds a viewer. For the first, it starts the screencast and returns that command's reply.
func (c *Screencast) join(s *wire.Session, v *Viewer) *wire.Reply[cdp.Empty] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.viewers) > 0 {
		c.viewers[v] = struct{}{}
		if c.latest != nil {
			v.show(c.latest) // a still page sends no other
		}
		return nil
	}
	c.viewers, c.latest = map[*Viewer]struct{}{v: {}}, nil
	c.unhook = wire.On(s, page.ScreencastFrame, func(e *page.EventScreencastFrame) {
		wire.Post(s, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
		c.publish(e.Data, e.Metadata)
	})
	return new(wire.Send(s, page.StartScreencast, page.StartScreencastParams{
		Format: "jpeg", Quality: new(int64(screencastQuality)), MaxWidth: screencastSide, MaxHeight: screencastSide,
		SendLastFrame: new(true), // else the picture that a burst of changes ends on may be dropped
	}))
}

func (c *Screencast) publish(picture []byte, m *page.ScreencastFrameMetadata) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m != nil && m.PageScaleFactor > 0 {
		c.extent = cdpx.Point{X: m.DeviceWidth / m.PageScaleFactor, Y: m.DeviceHeight / m.PageScaleFactor}
	}
	c.latest = picture
	for v := range c.viewers {
		v.show(picture)
	}
}

// onPage converts shares of the picture's sides to the mouse's coordinates.
func (c *Screencast) onPage(share cdpx.Point) cdpx.Point {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cdpx.Point{X: share.X * c.extent.X, Y: share.Y * c.extent.Y}
}

func (c *Screencast) leave(s *wire.Session, v *Viewer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.viewers, v)
	if len(c.viewers) == 0 {
		c.unhook()
		c.latest = nil
		wire.Post(s, page.StopScreencast, cdp.Empty{})
	}
}
