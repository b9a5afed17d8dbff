package cdpx

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/wire"
)

// redirectLimit is how long a site may take to say where its links lead.
const redirectLimit = 3 * time.Second

// redirectEvent holds what matters of a request's start, and of its response's raw headers.
type redirectEvent struct {
	ID      string `json:"requestId"`
	Request struct {
		URL string `json:"url"`
	} `json:"request"`
	Headers map[string]string `json:"headers"`
}

// Redirects returns the Location with which the page's own site answers each of the addresses
// that it redirects. No request goes to where they lead.
func (p *Page) Redirects(ctx context.Context, addresses []string) (map[string]string, error) {
	asked, locations := map[string]string{}, map[string]string{} // by request id, under the lock
	defer wire.On(p.session, cdp.Event[redirectEvent]{Method: cdpnetwork.RequestWillBeSent.Method}, func(e *redirectEvent) {
		if slices.Contains(addresses, e.Request.URL) {
			p.update(func() { asked[e.ID] = e.Request.URL })
		}
	})()
	defer wire.On(p.session, cdp.Event[redirectEvent]{Method: cdpnetwork.ResponseReceivedExtraInfo.Method}, func(e *redirectEvent) {
		p.update(func() {
			locations[e.ID] = ""
			for name, value := range e.Headers {
				if strings.EqualFold(name, "Location") {
					locations[e.ID] = value
				}
			}
		})
	})()
	found := map[string]string{}
	allAnswered := func() bool {
		for id, address := range asked {
			if location, answered := locations[id]; answered {
				found[address] = location
			}
		}
		return len(found) == len(addresses)
	}
	err := p.inFrame(ctx, FrameLocator{}, ActionOptions{}, func(ctx context.Context, d *document) error {
		if err := d.do(ctx, "requestUnfollowed", addresses, redirectLimit.Milliseconds()); err != nil {
			return err
		}
		_, err := p.awaitFor(ctx, time.Second, allAnswered) // the headers come from another process, and may be later
		return err
	})
	return found, err
}
