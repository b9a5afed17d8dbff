package intercept

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
)

// Sender is a Rule that adds headers to the requests that go on to the network. No other rule sees them.
type Sender interface {
	// Headers returns those for a URL. It must not block.
	Headers(url string) map[string]string
}

// Onward returns the parameters that continue r, with the headers of the URL that it finally goes to.
// The browser sends them with this hop of a redirect alone.
func (r *Request) Onward(changed fetch.ContinueRequestParams) fetch.ContinueRequestParams {
	changed.RequestID = r.ID
	added := map[string]string{}
	for _, sender := range r.senders {
		maps.Copy(added, sender.Headers(cmp.Or(changed.URL, r.Request.URL)))
	}
	if len(added) == 0 || r.arrived() {
		return changed
	}
	if changed.Headers == nil {
		for name, value := range r.Request.Headers {
			changed.Headers = append(changed.Headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	for name, value := range added {
		changed.Headers = slices.DeleteFunc(changed.Headers, func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, name) })
		changed.Headers = append(changed.Headers, &fetch.HeaderEntry{Name: name, Value: value})
	}
	return changed
}
