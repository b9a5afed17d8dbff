// Package launch finds, starts and attaches to browsers, and decides what a
// model may ask of a launch. It knows nothing of tabs.
package launch

import (
	"context"
	"net/url"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
)

const (
	// BlankURL is the address of a tab that has loaded nothing.
	BlankURL = "about:blank"
	// StartLimit is how long a browser may take to show a new tab.
	StartLimit = 30 * time.Second
)

// IsBlank reports whether a tab at that address is as a browser opens it.
func IsBlank(url string) bool {
	return url == "" || url == BlankURL || strings.HasPrefix(url, "chrome://new")
}

// Browser is a running browser, launched or attached.
type Browser struct {
	Behavior Behavior
	Profile  string           // empty unless it was opened by name
	Proxy    *url.URL         // the configured one, which an attached browser may not use
	Keyring  *secrets.Keyring // may be nil
	Recent   []target.ID      // its tabs at the time of attaching, last used first

	conn     *wire.Conn
	process  *process // nil if attached
	endpoint *url.URL // nil if launched
}

// Session returns the browser-level CDP session. It ends when the browser is lost.
func (b *Browser) Session() *wire.Session { return b.conn.Browser() }

// Attached reports whether the browser is someone else's.
func (b *Browser) Attached() bool { return b.process == nil }

// Attended reports whether a person may be using the browser: it has a window, or is someone else's.
func (b *Browser) Attended() bool { return !b.Options().Headless }

// Lost reports whether the connection has ended.
func (b *Browser) Lost() bool { return b.Session().Err() != nil }

// IsLocal reports whether the browser is on this machine.
func (b *Browser) IsLocal() bool { return !b.Attached() || security.IsLoopback(b.endpoint.Hostname()) }

// IsTemporary reports whether the browser's profile ends with it.
func (b *Browser) IsTemporary() bool { return !b.Attached() && b.Options().UserDataDir == "" }

// DownloadDir returns a temporary folder for a launched browser's downloads, and "" for an attached one.
func (b *Browser) DownloadDir() string {
	if b.Attached() {
		return ""
	}
	return b.process.dir.Downloads()
}

// Replaces reports whether b takes the place of other. Two connections to one browser would list each tab twice.
func (b *Browser) Replaces(other *Browser) bool {
	return b.Profile == other.Profile || b.Attached() && other.Attached() && b.endpoint.String() == other.endpoint.String()
}

// Options returns how the browser was launched, with every choice filled in.
// It is zero for an attached browser.
func (b *Browser) Options() Options {
	if b.Attached() {
		return Options{}
	}
	return b.process.options
}

// Endpoint returns the scheme, host and port of an attached browser.
func (b *Browser) Endpoint() string {
	if !b.Attached() {
		return ""
	}
	return origin(b.endpoint)
}

// Version returns the product and its version, such as "Chrome/156.0.1.2".
func (b *Browser) Version(ctx context.Context) (string, error) {
	version, err := cdp.Call(ctx, b.Session(), cdpbrowser.GetVersion, cdp.Empty{})
	return version.Product, err
}

// Close ends a launched browser and removes its temporary files. From an
// attached one it only disconnects, which leaves every tab open and running.
func (b *Browser) Close() {
	_ = b.conn.Close()
	if !b.Attached() {
		<-b.process.ended
	}
}

// Abandon closes a browser that failed its first commands with err, and says why it did.
func (b *Browser) Abandon(ctx context.Context, err error) error {
	b.Close()
	switch {
	case ctx.Err() != nil, fault.Is(err, fault.Unsupported):
		return err
	case b.Attached():
		return unreachable(ctx, b.endpoint, err)
	}
	return b.process.startError()
}
