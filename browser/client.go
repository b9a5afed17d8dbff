// Package browser keeps track of a caller's tabs: which are open, in which
// browsers, which of them is active, and what happened in them since it last asked.
package browser

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/news"
	"github.com/skiff/skiff/browser/traffic"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/recorder"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
)

const keptWarnings = 8

// Config is what the person who started skiff chose.
type Config struct {
	Policy          *security.Policy
	Launch          launch.Config
	AllowAllCookies bool // in an attached browser, cookie tools reach every site
	AllowClipboard  bool // even one that is shared with the user or other clients

	// PDF, if set, gives the text of a PDF that a tab shows.
	PDF read.PDFText
	// Recorder, if set, hears what a person does in the tabs that the client drives.
	Recorder *recorder.Recorder
}

// Client is one caller's tabs. It is safe for concurrent use.
type Client struct {
	*caller
	browsers *browsers
}

// caller is what all the tabs of one client share, in whichever browser.
type caller struct {
	config   Config
	ids      *cdpx.IDs
	shaper   *traffic.Shaper
	typed    *secrets.Typed
	maxTabs  int // 0 unless the client is confined to contexts of its own
	contexts func() []*tabs

	warningsMu sync.Mutex
	warnings   []string
}

// NewClient returns a client that starts no browser until one is needed. In the
// background, it removes the temporary profiles of skiffs that were killed.
func NewClient(config Config) *Client {
	go scratch.Sweep(os.TempDir())
	config.Launch.ReserveEndpoints(config.Policy)
	return newClient(config, nil)
}

func newClient(config Config, host *browsers) *Client {
	own := &caller{config: config, ids: cdpx.NewIDs(), shaper: traffic.NewShaper(config.Policy), typed: new(secrets.Typed)}
	bs := newBrowsers(own, host)
	own.contexts = bs.all
	return &Client{own, bs}
}

// Close ends each launched browser, and disconnects from each attached one. A later
// call starts afresh, as configured.
func (c *Client) Close() {
	bs := c.browsers
	_ = bs.lock(context.Background()) // fails only if the context ends
	defer bs.unlock()
	bs.launcher.Close()
	bs.drop(func(*launch.Browser) bool { return true })
	bs.source = bs.launcher.Configured()
}

// Running returns the present browser, or nil if there is none or it was lost.
func (c *Client) Running() *launch.Browser {
	if t := c.browsers.livePresent(); t != nil {
		return t.browser
	}
	return nil
}

// News returns the popups and downloads of the browsers that are open now.
func (c *Client) News() (inboxes news.Inboxes) {
	for _, t := range c.browsers.all() {
		inboxes = append(inboxes, t.inbox)
	}
	return inboxes
}

// Typed returns the secrets that were typed in the client's tabs, by whomever.
func (c *Client) Typed() *secrets.Typed { return c.typed }

// Keyring returns the secrets that go with requests. It may be nil.
func (c *Client) Keyring() *secrets.Keyring { return c.config.Launch.Keyring }

// Traffic returns the client's network rules and conditions. They outlast its browsers.
func (c *Client) Traffic() *traffic.Shaper { return c.shaper }

// AddPatch adds a patch to the client's traffic. A response that it cannot change becomes a warning.
func (c *Client) AddPatch(patch traffic.Patch) error {
	patch.Missed = func(reason string) { c.warn("An edit of %s was not applied: %s.", news.ShortURL(patch.URL), reason) }
	return c.shaper.AddPatch(patch)
}

// TakeWarnings returns how the browsers started since it was last called differ from what was asked.
func (c *Client) TakeWarnings() (warnings []string) {
	c.warningsMu.Lock()
	defer c.warningsMu.Unlock()
	warnings, c.warnings = c.warnings, nil
	return warnings
}

// Warn adds a warning to the caller's next reply.
func (c *Client) Warn(format string, args ...any) { c.warn(format, args...) }

func (c *caller) warn(format string, args ...any) {
	c.warningsMu.Lock()
	defer c.warningsMu.Unlock()
	c.warnings = bounded.Append(c.warnings, fmt.Sprintf(format, args...), keptWarnings)
}
