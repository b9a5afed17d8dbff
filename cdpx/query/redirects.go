package query

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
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
func Redirects(ctx context.Context, r *read.Reader, addresses []string) (map[string]string, error) {
	var mu sync.Mutex
	asked, locations := map[string]string{}, map[string]string{} // by request id
	found := map[string]string{}
	waiting, allFound := context.WithCancel(context.Background())
	defer allFound()
	// The headers come from another process, so a request's two events arrive in either order.
	record := func(in map[string]string, id, value string) {
		mu.Lock()
		defer mu.Unlock()
		in[id] = value
		address, ours := asked[id]
		if location, answered := locations[id]; ours && answered {
			found[address] = location
		}
		if len(found) == len(addresses) {
			allFound()
		}
	}
	defer wire.On(r.Page.Session(), cdp.Event[redirectEvent]{Method: cdpnetwork.RequestWillBeSent.Method}, func(e *redirectEvent) {
		if slices.Contains(addresses, e.Request.URL) {
			record(asked, e.ID, e.Request.URL)
		}
	})()
	defer wire.On(r.Page.Session(), cdp.Event[redirectEvent]{Method: cdpnetwork.ResponseReceivedExtraInfo.Method}, func(e *redirectEvent) {
		location := ""
		for name, value := range e.Headers {
			if strings.EqualFold(name, "Location") {
				location = value
			}
		}
		record(locations, e.ID, location)
	})()
	err := locate.InPage(ctx, r, func(ctx context.Context, d *read.Document) error {
		if err := d.Do(ctx, "requestUnfollowed", addresses, redirectLimit.Milliseconds()); err != nil || len(addresses) == 0 {
			return err
		}
		select {
		case <-waiting.Done():
		case <-time.After(time.Second):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		return nil
	})
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(found), err
}
