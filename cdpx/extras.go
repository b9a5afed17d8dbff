package cdpx

import (
	"context"

	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// mostInitScripts bounds what each new frame of a tab must be sent.
const mostInitScripts = 100

// Extras are what a caller adds to each request and each new document of a tab, for as long as the tab lasts.
type Extras struct {
	page    *Page
	headers cdpnetwork.Headers
	scripts []string
}

// SetHeaders replaces the extra headers.
func (x *Extras) SetHeaders(ctx context.Context, byName map[string]string) error {
	headers := cdpnetwork.Headers{}
	for name, value := range byName {
		headers[name] = value
	}
	params := cdpnetwork.SetExtraHTTPHeadersParams{Headers: headers}
	if err := Command(ctx, x.page, cdpnetwork.SetExtraHTTPHeaders, params); err != nil {
		return err
	}
	x.page.update(func() { x.headers = headers })
	for _, s := range x.page.Frames.RemoteSessions() {
		wire.Post(s, cdpnetwork.SetExtraHTTPHeaders, params)
	}
	return nil
}

// AddScript has source run in the page's own world, ahead of the scripts of each later document.
func (x *Extras) AddScript(ctx context.Context, source string) error {
	if peek(x.page, func() int { return len(x.scripts) }) >= mostInitScripts {
		return fault.New(fault.InvalidArgument, "the tab has %d init scripts already", mostInitScripts).Then("Open a new tab, which has none.")
	}
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: source}
	if _, err := Ask(ctx, x.page.session, page.AddScriptToEvaluateOnNewDocument, params); err != nil {
		return err
	}
	x.page.update(func() { x.scripts = append(x.scripts, source) })
	for _, s := range x.page.Frames.RemoteSessions() {
		wire.Post(s, page.AddScriptToEvaluateOnNewDocument, params)
	}
	return nil
}

// send gives the extras to a new process of the tab.
func (x *Extras) send(s *wire.Session) {
	now := peek(x.page, func() Extras { return *x })
	if len(now.headers) > 0 {
		wire.Post(s, cdpnetwork.SetExtraHTTPHeaders, cdpnetwork.SetExtraHTTPHeadersParams{Headers: now.headers})
	}
	for _, source := range now.scripts {
		wire.Post(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	}
}
