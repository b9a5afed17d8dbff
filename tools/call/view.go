package call

import (
	"context"

	"github.com/skiff/skiff/cdpx/place"
)

// A LiveView lets a person watch and work one client's tabs from their own browser.
type LiveView interface {
	// Link returns the view's private address, which stays the same until it is revoked.
	Link(context.Context) (string, error)
	// Watched reports whether someone has the view open.
	Watched() bool
	// SetWaiting says why the client is waiting for a person or, with "", that it no longer is.
	SetWaiting(why string)
	Close()
}

// LiveView returns the client's view, or nil if it may have none.
func (e *Env) LiveView() LiveView { return e.client.config.View }

// Targets returns the elements that the call acted on, for an Observer. Their names are not masked.
func (e *Env) Targets() []place.Target { return e.output().targets }

func (c *Client) watched() bool { return c.config.View != nil && c.config.View.Watched() }
