package browser

import (
	"context"
	"errors"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/security/secrets"
)

// UsePasskeys turns the virtual authenticator of the active tab's context on or off, starting a browser
// if there is none. It returns the site of each passkey that the context holds.
func (c *Client) UsePasskeys(ctx context.Context, on bool) (sites []string, err error) {
	t, err := c.browsers.current(ctx, false)
	if err != nil {
		return nil, err
	}
	if on {
		t.passkeys.TurnOn()
		for _, d := range t.driven() {
			t.passkeys.Attach(d.Tab.Page.Session())
			err = errors.Join(err, t.passkeys.Confirm(ctx, d.Tab.Page.Session()))
		}
	}
	if !on || err != nil {
		t.passkeys.TurnOff(t.browser.Attended())
	}
	for _, passkey := range t.passkeys.Passkeys() {
		sites = append(sites, passkey.Site)
	}
	return sites, err
}

// Passkeys returns those of the active tab's context. It starts no browser.
func (c *Client) Passkeys() []storage.Passkey {
	if t := c.browsers.present.Load(); t != nil {
		return t.passkeys.Passkeys()
	}
	return nil
}

// maskPasskeys keeps their private keys out of a reply that reads their file.
func (c *caller) maskPasskeys(passkeys []storage.Passkey) {
	for _, passkey := range passkeys {
		c.typed.Learn(secrets.Edit{Kind: "key", Value: passkey.PrivateKey.String()})
	}
}
