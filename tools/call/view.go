package call

import "context"

// A LiveView lets a person watch and work one client's tabs from their own browser.
type LiveView interface {
	// Link returns the view's private address, which stays the same until it is revoked.
	Link(context.Context) (string, error)
	// Watched reports whether someone has the view open.
	Watched() bool
	Close()
}

// LiveView returns the client's view, or nil if it may have none.
func (e *Env) LiveView() LiveView { return e.client.config.View }

func (c *Client) watched() bool { return c.config.View != nil && c.config.View.Watched() }
