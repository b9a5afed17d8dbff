package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

const (
	defaultPort = 9222
	// maxNamedTabs is how many lost tabs an error names.
	maxNamedTabs = 5
	keptWarnings = 8
)

// Config is what the person who started skiff chose.
type Config struct {
	Policy   *security.Policy
	Launch   LaunchOptions
	Detached DetachedConfig
	Logs     Logs
	Endpoint string // if this or Port is set, the first call attaches instead of launching
	Port     int    // of a browser on loopback
	Home     string // skiff's own state; named profiles live under it
	Display  int    // the monitor for a new window, from 1; 0 leaves it to the browser

	Profiles          []Profile
	UntrustedProfiles string // a file of profiles that was not read
	IsolateOnLock     *bool  // a locked profile gives way to a temporary one; if nil, only a named one does
	KillChrome        bool   // end the browser that holds a configured profile

	RequireProfile  bool // refuse to launch with a temporary profile
	RenderAttached  bool // Render uses the configured endpoint, if there is one
	AllowAllCookies bool // in an attached browser, cookie tools reach every site

	// Witness, if set, hears what a person does in the tabs that the client drives.
	Witness *cdpx.Witness

	// Resolve, if set, makes Endpoint ready and returns its full address, before each attach to it.
	Resolve func(context.Context) (string, error)
}

func (c Config) attaches() bool { return c.Endpoint != "" || c.Port != 0 }

// endpoint returns the address to attach to when a call names none.
func (c Config) endpoint() string {
	return cmp.Or(c.Endpoint, "http://127.0.0.1:"+strconv.Itoa(cmp.Or(c.Port, defaultPort)))
}

func (c Config) resolve(ctx context.Context, address string) (string, error) {
	if c.Resolve != nil && address == c.Endpoint {
		return c.Resolve(ctx)
	}
	return address, nil
}

// A source starts or attaches to a browser. It is kept, to do so again after a loss.
type source func(context.Context) (*Browser, error)

// Client is one caller's browser state. It is safe for concurrent use.
type Client struct {
	config Config
	belongings
	tabs atomic.Pointer[tabs]    // of the present browser; nil while there is none
	open atomic.Pointer[[]*tabs] // of every browser, the present one too

	// turn is held while the browser, or the lack of an active tab, is being
	// changed, so that calls which arrive together share the result.
	turn    *semaphore.Weighted
	source  source
	started []startedBrowser
	host    *Client // whose browser an isolated client shares

	warningsMu sync.Mutex
	warnings   []string

	studioMu sync.Mutex
	studio   *studio // nil until the first Render
}

// NewClient returns a client that starts no browser until one is needed. In the
// background, it removes the temporary profiles of skiffs that were killed.
func NewClient(config Config) *Client {
	go scratch.Sweep(os.TempDir())
	c := &Client{config: config, belongings: newBelongings(config.Policy), turn: semaphore.NewWeighted(1)}
	c.source, c.witness = c.configuredSource(), config.Witness
	if config.attaches() {
		config.Policy.ReserveEndpoint(config.endpoint())
	}
	for _, p := range config.Profiles {
		for _, endpoint := range p.Endpoints {
			config.Policy.ReserveEndpoint(endpoint)
		}
	}
	return c
}

func (c *Client) configuredSource() source {
	if c.config.attaches() {
		return c.attachTo(c.config.endpoint(), c.config.Launch.Manner)
	}
	return c.launchWith(c.config.Launch, c.config.isolates())
}

func (c *Client) attachTo(address string, manner Manner) source {
	return func(ctx context.Context) (*Browser, error) {
		full, err := c.config.resolve(ctx, address)
		if err != nil {
			return nil, err
		}
		return attachAt(ctx, full, c.config.Launch.UserDataDir, manner)
	}
}

func attachAt(ctx context.Context, address, dataDir string, manner Manner) (*Browser, error) {
	endpoint, err := security.ParseEndpoint(address)
	if err != nil {
		return nil, err
	}
	b, err := attach(ctx, endpoint, dataDir)
	if err == nil {
		b.manner = manner
	}
	return b, err
}

// Connect attaches to the browser at endpoint, or at the configured one if that
// is empty. The present browser is given up only once the new one has answered.
func (c *Client) Connect(ctx context.Context, endpoint string, manner MannerRequest) (*Browser, error) {
	endpoint = cmp.Or(endpoint, c.config.endpoint())
	if err := (security.LaunchRules{Endpoint: c.config.endpoint()}).CheckEndpoint(endpoint); err != nil {
		return nil, err
	}
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.turn.Release(1)
	t, err := c.start(ctx, c.attachTo(endpoint, c.config.Launch.Manner.with(manner)))
	if err != nil {
		return nil, err
	}
	return t.browser, nil
}

// Launch replaces the browser that belongs to no named profile with a new one.
// A request that is refused leaves it alone.
func (c *Client) Launch(ctx context.Context, request LaunchRequest) (b *Browser, warnings []string, err error) {
	if c.confined() {
		return c.renew(ctx)
	}
	options, warnings, err := c.config.grant(request)
	if err != nil {
		return nil, nil, err
	}
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	defer c.turn.Release(1)
	c.drop(func(b *Browser) bool { return b.profile == "" }) // first, since it may hold the profile
	t, err := c.start(ctx, c.launchWith(options, c.config.isolates()))
	if err != nil {
		return nil, nil, err
	}
	return t.browser, warnings, nil
}

// Close ends each launched browser, and disconnects from each attached one. A later
// call starts afresh, as configured.
func (c *Client) Close() {
	c.closeStudio()
	_ = c.turn.Acquire(context.Background(), 1) // fails only if the context ends
	defer c.turn.Release(1)
	c.endStarted(func(s startedBrowser) bool { return s.autoClose })
	c.drop(func(*Browser) bool { return true })
	c.source = c.configuredSource()
}

// Running returns the present browser, or nil if there is none or it was lost.
func (c *Client) Running() *Browser {
	if t := c.tabs.Load(); t != nil && !t.browser.lost() {
		return t.browser
	}
	return nil
}

// TakeNews returns what happened since it was last called.
func (c *Client) TakeNews() (all News) {
	for _, t := range c.all() {
		news := t.takeNews()
		all.Popups, all.Downloads = append(all.Popups, news.Popups...), append(all.Downloads, news.Downloads...)
		all.Recovered = cmp.Or(all.Recovered, news.Recovered)
	}
	return all
}

// TakeWarnings returns how the browsers started since it was last called differ from what was asked.
func (c *Client) TakeWarnings() (warnings []string) {
	c.warningsMu.Lock()
	defer c.warningsMu.Unlock()
	warnings, c.warnings = c.warnings, nil
	return warnings
}

func (c *Client) warn(format string, args ...any) {
	c.warningsMu.Lock()
	defer c.warningsMu.Unlock()
	c.warnings = appendBounded(c.warnings, fmt.Sprintf(format, args...), keptWarnings)
}

// running returns the tabs of a live browser, starting one if there is none.
// A lost browser is replaced only if the caller is about to leave its page
// anyway, or had none. The caller holds the turn.
func (c *Client) running(ctx context.Context, replaceLost bool) (*tabs, error) {
	old := c.tabs.Load()
	if old == nil {
		return c.restart(ctx, old)
	}
	if !old.browser.lost() {
		return old, nil
	}
	if active, _ := old.find(0); active != nil && !replaceLost {
		return nil, old.lostError()
	}
	old.browser.Close() // it may still hold the profile
	t, err := c.restart(ctx, old)
	if err == nil {
		t.noteRecovery(old.describeLoss())
	}
	return t, err
}

// start makes the browser from a source the present one. The caller holds the turn.
func (c *Client) start(ctx context.Context, from source) (*tabs, error) {
	if err := c.mayChooseBrowser(); err != nil {
		return nil, err
	}
	b, err := from(ctx)
	if err != nil {
		return nil, err
	}
	c.config.Logs.follow(b)
	b.proxy = c.config.Launch.Proxy
	var t *tabs
	if err = b.equip(ctx, c.config.Policy); err == nil {
		t, err = watchTabs(ctx, b, c.belongings, c.countersFor(b))
	}
	if err != nil {
		b.Close()
		switch {
		case ctx.Err() != nil, fault.Is(err, fault.Unsupported):
			return nil, err
		case b.Attached():
			return nil, unreachable(ctx, b.endpoint, err)
		}
		return nil, b.process.startError()
	}
	c.adopt(t)
	c.source = from
	if !b.Attached() {
		c.place(ctx, t, b.Options().Headless)
	} else if b.proxy != nil && !c.hasStarted(b) {
		c.warn("skiff attached to this browser, so --proxy does not apply: it uses its own network settings.")
	}
	return t, nil
}

func (t *tabs) lostError() error {
	next := "Call browser_goto to start again. Earlier uids and page ids are void."
	if name := t.browser.profile; name != "" {
		next = fmt.Sprintf("Call browser_launch with profile %q to open it again. Its earlier uids and page ids are void.", name)
	}
	return fault.New(fault.BrowserLost, "%s", t.describeLoss()).Then("%s", next).Because(t.browser.Session().Err())
}

func (t *tabs) describeLoss() string {
	var urls []string
	for _, info := range t.list() {
		if !info.Closed {
			urls = append(urls, shortURL(info.URL))
		}
	}
	if more := len(urls) - maxNamedTabs; more > 0 {
		urls = append(urls[:maxNamedTabs], fmt.Sprintf("%d more", more))
	}
	named := cmp.Or(strings.Join(urls, ", "), "none")
	switch {
	case t.browser.Attached():
		return fmt.Sprintf("the connection to the browser at %s was lost, and with it the tabs (%s)", t.browser.Endpoint(), named)
	case t.browser.Options().UserDataDir != "":
		return fmt.Sprintf("the browser exited, and its tabs (%s) were lost", named)
	}
	return fmt.Sprintf("the browser exited, and its tabs (%s), cookies and sign-ins were lost", named)
}
