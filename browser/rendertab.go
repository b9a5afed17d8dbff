package browser

import (
	"cmp"
	"context"
	"slices"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/internal/intercept"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/cdpx/wire"
)

// unseenSide is the size at which a rendering tab is drawn, in pixels. Nobody looks
// at it, and drawing it at full size is a tenth of the cost of a page.
const unseenSide = 32

func (t *tabs) openRenderTab(ctx context.Context, request RenderRequest) (*render.Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	root := t.browser.Session()
	var tab *render.Tab
	var s *wire.Session
	t.change(func() {
		t.claim = func(event *target.EventAttachedToTarget) {
			id := event.TargetInfo.TargetID
			if tab != nil { // a popup
				wire.Post(root, target.CloseTarget, target.CloseTargetParams{TargetID: id})
				t.contexts.letGo(event.SessionID)
				return
			}
			s = root.Child(event.SessionID)
			tab = render.Open(s, render.Options{
				TargetID: id,
				Prepare: func(opened *render.Tab) {
					t.browser.equipSession(s, t.shaper, renderRule{opened, request.Setup.Lean})
					t.drawSmall(s)
				},
				PrepareChild: func(child *wire.Session) { t.browser.equipSession(child, t.shaper) },
			})
			t.announce()
		}
	})
	wire.Post(root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.context})
	if _, err := cdp.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: blankURL, BrowserContextID: t.context}); err != nil {
		return nil, err
	}
	if err := t.await(ctx, func() bool { return tab != nil }); err != nil {
		return nil, err
	}
	if err := t.shaper.Confirm(ctx, s); err != nil {
		return nil, err
	}
	if err := t.seed(ctx, request.State); err != nil {
		return nil, err
	}
	seedSessionStorage(s, request.State.Origins)
	return tab, tab.Ready(ctx)
}

// seed puts state into an empty context.
func (t *tabs) seed(ctx context.Context, state storage.State) error {
	if len(state.Cookies) > 0 {
		if _, err := (&Jar{tabs: t}).SetCookies(ctx, state.Cookies); err != nil {
			return err
		}
	}
	_, err := t.restoreStorage(ctx, state.Origins)
	return err
}

// drawSmall lays a page out at the usual size, and draws it scaled down.
func (t *tabs) drawSmall(s *wire.Session) {
	size := cmp.Or(t.browser.Options().Viewport, defaultViewport)
	wire.Post(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(size.Width), Height: int64(size.Height), ScreenWidth: int64(size.Width), ScreenHeight: int64(size.Height),
		Scale: unseenSide / float64(max(size.Width, size.Height)), DontSetVisibleSize: new(true),
	})
	// A small window would do too, but pages can see that. Without this deprecated command, drawing only costs more.
	wire.Post(s, cdp.Command[Viewport, cdp.Empty]{Method: "Emulation.setVisibleSize"}, Viewport{unseenSide, unseenSide})
}

// renderRule offers a rendering tab its documents, and keeps media from a lean one.
type renderRule struct {
	tab  *render.Tab
	lean bool
}

var mediaTypes = []network.ResourceType{network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia}

func (renderRule) Patterns() []string { return nil }

// ResponsePatterns also has the media, since Patterns cannot name a type.
func (r renderRule) ResponsePatterns() []*fetch.RequestPattern {
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}}
	if r.lean {
		for _, media := range mediaTypes {
			patterns = append(patterns, &fetch.RequestPattern{ResourceType: media})
		}
	}
	return patterns
}

func (r renderRule) Answer(s *wire.Session, paused *intercept.Request) bool {
	if !r.lean || !slices.Contains(mediaTypes, paused.Type) {
		return false
	}
	wire.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.ID, ErrorReason: network.ErrorReasonBlockedByClient})
	return true
}

func (r renderRule) Rewrite(_ *wire.Session, paused *intercept.Request) bool {
	return r.tab.Offer(render.Response{
		ID: paused.ID, Frame: paused.Frame, Method: paused.Request.Method, URL: paused.Request.URL,
		Status: int(paused.Status), Headers: paused.Headers,
	})
}
