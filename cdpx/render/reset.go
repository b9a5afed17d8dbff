package render

import (
	"context"
	"errors"
	"net/url"
	"strings"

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
	// a second origin, a worker, a popup or a socket, or a password that the browser remembers.
	lasting bool
	// personal is set once the cache may hold an answer that was meant for one visitor.
	personal bool
	// open holds the requests that could outlive their page, and set a cookie later.
	open map[network.RequestID]bool
}

func newTraces() traces { return traces{open: map[network.RequestID]bool{}} }

// rawHeaders are a request's or a response's, as the network has them.
type rawHeaders struct {
	Headers map[string]string `json:"headers"`
}

func (t *Tab) watchTraces() {
	t.traces = newTraces()
	on(t, cdp.Event[rawHeaders]{Method: network.RequestWillBeSentExtraInfo.Method}, t.traces.noteHeaders)
	on(t, cdp.Event[rawHeaders]{Method: network.ResponseReceivedExtraInfo.Method}, t.traces.noteHeaders)
	on(t, network.WebSocketCreated, func(*network.EventWebSocketCreated) { t.traces.lasting = true })
	on(t, target.AttachedToTarget, func(*target.EventAttachedToTarget) { t.traces.lasting = true })
	on(t, page.WindowOpen, func(*page.EventWindowOpen) { t.traces.lasting = true })
}

func (tr *traces) noteHeaders(e *rawHeaders) {
	for name, value := range e.Headers {
		switch strings.ToLower(name) {
		case "cookie", "set-cookie", "authorization":
			tr.personal = true
		case "cache-control":
			tr.personal = tr.personal || strings.Contains(strings.ToLower(value), "private")
		}
	}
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
	if e.Type == "Fetch" || e.Type == "XHR" {
		tr.personal = true // a script can say who asks in any header
	}
	if e.Type == "Fetch" || e.Type == "Ping" {
		tr.open[e.ID] = true
	}
}

func hasLogin(address string) bool {
	parsed, err := url.Parse(address)
	return err != nil || parsed.User != nil
}

// Reset leaves the tab's context as if no page had loaded: without cookies, storage or history, and with
// only such a cache as a proxy could share among strangers. That costs far less than a new context and
// its renderer. After an error, the tab must not be used.
func (t *Tab) Reset(ctx context.Context) error {
	s := t.session
	wire.Post(s, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	if _, err := run[cdp.Empty](ctx, t.mainWorld(), forgetFunction(), nil); err != nil {
		return err
	}
	var left traces
	t.change(func() { left, t.traces = t.traces, newTraces() })
	if left.lasting || len(left.open) > 0 {
		return errTraces
	}
	replies := []wire.Reply[cdp.Empty]{
		wire.Send(s, network.ClearBrowserCookies, cdp.Empty{}),
		wire.Send(s, page.ResetNavigationHistory, cdp.Empty{}),
	}
	if left.personal {
		replies = append(replies, t.clearCache()...)
	}
	if left.origin != "" {
		all := storage.ClearDataForOriginParams{Origin: left.origin, StorageTypes: "all"}
		replies = append(replies, wire.Send(s, storage.ClearDataForOrigin, all))
	}
	if err := awaitAll(ctx, replies); err != nil {
		return err
	}
	_, err := cdp.Call(ctx, s, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})
	return err
}

func (t *Tab) clearCache() []wire.Reply[cdp.Empty] {
	return []wire.Reply[cdp.Empty]{
		wire.Send(t.session, network.ClearBrowserCache, cdp.Empty{}),
		// Turning the cache off empties the renderer's own.
		wire.Send(t.session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true}),
		wire.Send(t.session, network.SetCacheDisabled, network.SetCacheDisabledParams{}),
	}
}

func awaitAll(ctx context.Context, replies []wire.Reply[cdp.Empty]) error {
	for _, reply := range replies {
		if _, err := reply.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
