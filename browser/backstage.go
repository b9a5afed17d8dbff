package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/wire"
)

// errNoStorage means that the browser will not show an origin, as when it
// upgrades it to https, or gives it no storage.
var errNoStorage = errors.New("the origin's storage is out of reach")

// A backstage is a page that no client or person sees. It reaches the storage
// of any origin by loading an empty document there, without the network.
type backstage struct {
	root, session *wire.Session
	target        target.ID
}

func (t *tabs) openBackstage(ctx context.Context) (*backstage, error) {
	// A cancelled call still waits for the id, or the page could never be closed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
	defer cancel()
	root := t.browser.Session()
	b := &backstage{root: root}
	resume := t.contexts.holdTabs()
	params := target.CreateTargetParams{URL: blankURL, BrowserContextID: t.context, Background: new(true), Hidden: new(true)}
	created, err := cdp.Call(ctx, root, target.CreateTarget, params)
	if wire.Refused(err) {
		params.Hidden = nil // not every browser has hidden pages
		created, err = cdp.Call(ctx, root, target.CreateTarget, params)
	}
	if err != nil {
		resume("")
		return nil, err
	}
	b.target = created.TargetID
	attached, err := cdp.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: b.target, Flatten: new(true)})
	resume(b.target)
	if err == nil {
		b.session = root.Child(attached.SessionID)
		err = b.cutOff(ctx)
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

// cutOff answers every request itself, ahead of any service worker.
func (b *backstage) cutOff(ctx context.Context) error {
	wire.On(b.session, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		wire.Post(b.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	wire.Post(b.session, network.Enable, network.EnableParams{})
	wire.Post(b.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	_, err := cdp.Call(ctx, b.session, fetch.Enable, fetch.EnableParams{})
	return err
}

func (b *backstage) close() {
	wire.Post(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: b.target})
}

// load shows an empty document of origin.
func (b *backstage) load(ctx context.Context, origin string) error {
	loaded, err := cdp.Call(ctx, b.session, page.Navigate, page.NavigateParams{URL: origin + "/"})
	if wire.Refused(err) || loaded.ErrorText != "" {
		return errNoStorage
	}
	return err
}
