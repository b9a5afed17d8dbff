package browser

import (
	"github.com/skiff/skiff/security/secrets"
)

// Typed returns the secrets that were typed in the client's tabs, by whomever.
func (c *Client) Typed() *secrets.Typed { return c.typed }
