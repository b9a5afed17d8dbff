package browser

import (
	"context"

	"github.com/chromedp/cdproto/browser"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Clipboard replaces the clipboard's text unless text is nil, and returns what it then holds.
func (c *Client) Clipboard(ctx context.Context, tab *Tab, text *string) (string, error) {
	if err := tab.checkClipboard(); err != nil {
		return "", err
	}
	jar, err := c.Jar(ctx, tab.ID)
	if err != nil {
		return "", err
	}
	return jar.Clipboard(ctx, text)
}

// checkClipboard guards a shared one. Only a headless browser that skiff started for one client has a clipboard of its own.
func (t *Tab) checkClipboard() error {
	if (t.browser.Attended() || t.context.confined()) && !t.config.AllowClipboard {
		return fault.New(fault.Permission, "this browser's clipboard is shared with the user or with other clients").
			Then("Ask the user to start skiff with --allow-clipboard. Or enter the text with browser_fill.")
	}
	return nil
}

// allowCopying lets a page's Copy button work, as it does in any browser but the headless shell.
func (t *tabs) allowCopying() {
	wire.Post(t.browser.Session(), browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-write"}, Setting: "granted", BrowserContextID: t.context.ID,
	})
}
