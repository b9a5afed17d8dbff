package render

import (
	"context"
	"errors"
	"net/url"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/wire"
)

var errTraces = errors.New("the page left more than a reset removes")

// traces is what the tab has done since it was opened or reset.
type traces struct {
	origin string // of its documents
	// lasting is set by what only a new context is sure to be free of: the storage of
	// a second origin, a worker or a popup, or a password that the browser remembers.
	lasting bool
	// open holds the requests that could outlive their page, and set a cookie later.
	open map[network.RequestID]bool
}

func (t *Tab) watchTraces() {
	t.traces.open = map[network.RequestID]bool{}
	on(t, target.AttachedToTarget, func(*target.EventAttachedToTarget) { t.traces.lasting = true })
	on(t, page.WindowOpen, func(*page.EventWindowOpen) { t.traces.lasting = true })
}

func (tr *traces) noteDocument(frame *cdp.Frame) {
	if !isWeb(frame.URL) {
		return // a blank frame has the origin of its parent
	}
	if tr.origin != "" && tr.origin != frame.SecurityOrigin {
		tr.lasting = true
	}
	tr.origin = frame.SecurityOrigin
}

func (tr *traces) noteRequest(e *requestEvent) {
	if hasLogin(e.Request.URL) {
		tr.lasting = true
	}
	if e.Type == "Fetch" || e.Type == "Ping" {
		tr.open[e.ID] = true
	}
}

func hasLogin(address string) bool {
	parsed, err := url.Parse(address)
	return err != nil || parsed.User != nil
}

// Reset leaves the tab blank, and its context as if no page had loaded: without cookies, storage, cache or
// history. That costs far less than a new context and its renderer. After an error, the tab must not be used.
func (t *Tab) Reset(ctx context.Context) error {
	if _, err := t.removableOrigin(); err != nil {
		return err
	}
	if err := t.leave(ctx); err != nil {
		return err
	}
	origin, err := t.removableOrigin()
	if err != nil {
		return err
	}
	t.change(func() { t.traces.origin = "" })
	s := t.session
	replies := []wire.Reply[cdp.Empty]{
		wire.Send(s, network.ClearBrowserCookies, cdp.Empty{}),
		wire.Send(s, network.ClearBrowserCache, cdp.Empty{}),
		// Turning the cache off empties the renderer's own.
		wire.Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true}),
		wire.Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{}),
		wire.Send(s, page.ResetNavigationHistory, cdp.Empty{}),
		wire.Send(s, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{}),
	}
	if origin != "" {
		replies = append(replies, wire.Send(s, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "all"}))
	}
	for _, reply := range replies {
		_, failure := reply.Wait(ctx)
		err = errors.Join(err, failure)
	}
	return err
}

// removableOrigin returns the one origin that may have storage, or an error if there are other traces.
func (t *Tab) removableOrigin() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.traces.lasting || len(t.traces.open) > 0 {
		return "", errTraces
	}
	return t.traces.origin, nil
}

// leave stops the page's scripts first, since pages write to storage as they unload.
func (t *Tab) leave(ctx context.Context) error {
	wire.Post(t.session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	if _, err := run[cdp.Empty](ctx, &world{tab: t}, forgetFunction(), nil); err != nil {
		return err
	}
	t.mu.Lock()
	documents := t.documents
	t.mu.Unlock()
	wire.Post(t.session, page.Navigate, page.NavigateParams{URL: "about:blank"})
	_, err := t.await(ctx, func(s *state) bool { return s.documents > documents && s.address == "about:blank" && s.parsed })
	return err
}
