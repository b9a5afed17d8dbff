package network

import (
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Body fetches the response's bytes from the renderer that loaded them. A
// body that does not exist, or no longer does, is a fault.NotFound.
func (d Detail) Body(ctx context.Context) ([]byte, error) {
	switch {
	case d.RedirectedTo != "":
		// The browser knows all hops by one id, and would return the last one's body.
		return nil, fault.New(fault.NotFound, "a redirect has no body").Then("Ask for %s, the request it led to.", d.RedirectedTo)
	case d.Failed:
		return nil, fault.New(fault.NotFound, "the request failed, so there is no body").Then("See errorText.")
	}
	if d.isEventStream() && !d.Finished {
		// It may never end, so what has come is all there is.
		params := cdpnetwork.StreamResourceContentParams{RequestID: cdpnetwork.RequestID(d.browserID)}
		if soFar, err := cdp.Call(ctx, d.session, cdpnetwork.StreamResourceContent, params); !wire.Refused(err) {
			return soFar.BufferedData, err
		}
	}
	params := cdpnetwork.GetResponseBodyParams{RequestID: cdpnetwork.RequestID(d.browserID)}
	reply, err := cdp.Call(ctx, d.session, cdpnetwork.GetResponseBody, params)
	switch {
	case err == nil && len(reply.Body) == 0 && d.announcesBody():
		return nil, fault.New(fault.NotFound, "the browser kept no copy of the body, as happens when a page reads it as a Blob").
			Then("Fetch the URL with web_fetch.")
	case err == nil:
		return reply.Body, nil
	case wire.Refused(err) && !d.Finished:
		return nil, fault.New(fault.NotFound, "the body has not arrived in full, or the page never read it").
			Then("Ask again once the request has finished.").Because(err)
	case wire.Refused(err) || fault.Is(err, fault.Navigation):
		return nil, fault.New(fault.NotFound, "the browser no longer holds the body; it drops them on navigation and when they are very large").
			Then("Repeat the request, and ask before leaving the page.").Because(err)
	}
	return nil, err
}

// announcesBody reports whether the response's headers promise some content.
func (d Detail) announcesBody() bool {
	if d.Response == nil || d.Method == http.MethodHead || d.Response.Status == http.StatusNotModified {
		return false
	}
	for name, value := range d.Response.Headers {
		if strings.EqualFold(name, "Content-Length") {
			return value != "0"
		}
	}
	return false
}
