package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/contexts"
	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/browser/jar"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/cdpx/wire"
)

// unseenSide is the size at which a rendering tab is drawn, in pixels. Nobody looks
// at it, and drawing it at full size is a tenth of the cost of a page.
const unseenSide = 32

// A tab is the one tab of a context.
type tab struct {
	*render.Tab
	context *contexts.Context
	session *wire.Session
	setup   Setup
	loads   int
}

// onTab is the owner of a context whose tabs filter their own requests from the first.
type onTab func(*target.EventAttachedToTarget)

func (f onTab) OnAttached(event *target.EventAttachedToTarget) { f(event) }

func (onTab) Drives(target.ID) bool { return false }

// openTab makes a context beside own that holds the request's state, and its tab.
func openTab(ctx context.Context, own *contexts.Context, shaper *traffic.Shaper, request Request) (*tab, error) {
	fresh, err := own.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	t := &tab{context: fresh, setup: request.Setup}
	if err := t.open(ctx, shaper, request.State); err != nil {
		fresh.Dispose()
		return nil, err
	}
	return t, nil
}

func (t *tab) open(ctx context.Context, shaper *traffic.Shaper, state storage.State) error {
	ctx, cancel := context.WithTimeout(ctx, launch.StartLimit)
	defer cancel()
	c, root := t.context, t.context.Browser.Session()
	var taken atomic.Bool
	attached := make(chan struct{})
	c.SetOwner(onTab(func(event *target.EventAttachedToTarget) {
		if taken.Swap(true) {
			c.CloseNew(event) // a popup
			return
		}
		t.attach(root.Child(event.SessionID), event.TargetInfo.TargetID, shaper)
		close(attached)
	}))
	wire.Post(root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: c.ID,
	})
	blank := target.CreateTargetParams{URL: launch.BlankURL, BrowserContextID: c.ID}
	if _, err := cdp.Call(ctx, root, target.CreateTarget, blank); err != nil {
		return err
	}
	if err := c.Await(ctx, attached); err != nil {
		return err
	}
	if err := shaper.Confirm(ctx, t.session); err != nil {
		return err
	}
	if err := t.seed(ctx, state); err != nil {
		return err
	}
	jar.SeedSessionStorage(t.session, state.Origins)
	return t.Ready(ctx)
}

func (t *tab) attach(s *wire.Session, id target.ID, shaper *traffic.Shaper) {
	t.session = s
	t.Tab = render.Open(s, render.Options{
		TargetID: id, Studies: t.setup.Studies,
		Prepare: func(opened *render.Tab) {
			t.context.Guard.Apply(s, shaper, renderRule{opened, t.setup})
			drawSmall(s, cmp.Or(t.context.Browser.Options().Viewport, launch.DefaultViewport))
		},
		PrepareChild: func(child *wire.Session) { t.context.Guard.Apply(child, shaper) },
	})
}

// reset leaves the tab's context holding state, and nothing else.
func (t *tab) reset(ctx context.Context, state storage.State) error {
	if slices.ContainsFunc(state.Origins, func(o storage.Origin) bool { return len(o.SessionStorage) > 0 }) {
		return errors.New("a tab is given its sessionStorage only once")
	}
	ctx, cancel := context.WithTimeout(ctx, resetLimit)
	defer cancel()
	if err := t.Reset(ctx); err != nil {
		return err
	}
	return t.seed(ctx, state)
}

// seed puts state into an empty context.
func (t *tab) seed(ctx context.Context, state storage.State) error {
	j := jar.New(t.context, nil, false)
	if len(state.Cookies) > 0 {
		if _, err := j.SetCookies(ctx, state.Cookies); err != nil {
			return err
		}
	}
	_, err := j.RestoreStorage(ctx, state.Origins)
	return err
}

// drawSmall lays a page out at size, and draws it scaled down.
func drawSmall(s *wire.Session, size launch.Viewport) {
	metrics := size.Metrics()
	metrics.Scale, metrics.DontSetVisibleSize = unseenSide/float64(max(size.Width, size.Height)), new(true)
	wire.Post(s, emulation.SetDeviceMetricsOverride, metrics)
	// A small window would do too, but pages can see that. Without this deprecated command, drawing only costs more.
	setVisibleSize := cdp.Command[launch.Viewport, cdp.Empty]{Method: "Emulation.setVisibleSize"}
	wire.Post(s, setVisibleSize, launch.Viewport{Width: unseenSide, Height: unseenSide})
}

// renderRule offers a rendering tab its documents, and keeps media from a lean one.
type renderRule struct {
	tab *render.Tab
	Setup
}

var mediaTypes = []network.ResourceType{network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia}

func (renderRule) Patterns() []string { return nil }

// ResponsePatterns also has requests, since Patterns cannot name a type.
func (r renderRule) ResponsePatterns() []*fetch.RequestPattern {
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}}
	if r.Studies {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypeDocument})
	}
	if r.Lean {
		for _, media := range mediaTypes {
			patterns = append(patterns, &fetch.RequestPattern{ResourceType: media})
		}
	}
	return patterns
}

func (r renderRule) Answer(s *wire.Session, paused *intercept.Request) bool {
	if paused.Type == network.ResourceTypeDocument {
		return r.tab.Replay(paused.ID, paused.Frame, paused.Request.URL)
	}
	if !r.Lean || !slices.Contains(mediaTypes, paused.Type) {
		return false
	}
	paused.Fail(s, network.ErrorReasonBlockedByClient)
	return true
}

func (r renderRule) Rewrite(_ *wire.Session, paused *intercept.Request) bool {
	return paused.Type == network.ResourceTypeDocument && r.tab.Offer(render.Response{
		ID: paused.ID, Frame: paused.Frame, Method: paused.Request.Method, URL: paused.Request.URL,
		Status: int(paused.Status), Headers: paused.Headers,
	})
}
