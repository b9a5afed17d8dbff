package jar

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/wire"
)

// errNoStorage means that the browser will not show an origin, as when it
// upgrades it to https, or gives it no storage.
var errNoStorage = errors.New("the origin's storage is out of reach")

// A storageTab is a tab that no client or person sees. It reaches the storage
// of any origin by loading an empty document there, without the network.
type storageTab struct {
	root, session *wire.Session
	target        target.ID
}

func (j *Jar) openStorageTab(ctx context.Context) (*storageTab, error) {
	// A cancelled call still waits for the id, or the page could never be closed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launch.StartLimit)
	defer cancel()
	root := j.root
	t := &storageTab{root: root}
	resume := j.context.HoldTabs()
	params := target.CreateTargetParams{URL: launch.BlankURL, BrowserContextID: j.context.ID, Background: new(true), Hidden: new(true)}
	created, err := cdp.Call(ctx, root, target.CreateTarget, params)
	if wire.Refused(err) {
		params.Hidden = nil // not every browser has hidden pages
		created, err = cdp.Call(ctx, root, target.CreateTarget, params)
	}
	if err != nil {
		resume("")
		return nil, err
	}
	t.target = created.TargetID
	attached, err := cdp.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: t.target, Flatten: new(true)})
	resume(t.target)
	if err == nil {
		t.session = root.Child(attached.SessionID)
		err = t.cutOff(ctx)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// cutOff answers every request itself, ahead of any service worker.
func (t *storageTab) cutOff(ctx context.Context) error {
	wire.On(t.session, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		wire.Post(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	wire.Post(t.session, network.Enable, network.EnableParams{})
	wire.Post(t.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	_, err := cdp.Call(ctx, t.session, fetch.Enable, fetch.EnableParams{})
	return err
}

func (t *storageTab) close() {
	wire.Post(t.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
}

// load shows an empty document of origin.
func (t *storageTab) load(ctx context.Context, origin string) error {
	loaded, err := cdp.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: origin + "/"})
	if wire.Refused(err) || loaded.ErrorText != "" {
		return errNoStorage
	}
	return err
}
