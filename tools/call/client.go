package call

import (
	"cmp"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/flow/notebook"
)

// Settings are the owner's choices that tools act on. How a browser starts is in browser.Config.
type Settings struct {
	Compat   bool
	Capture  Capture // what a client starts with
	Evaluate Evaluate

	SearchURL string // empty for Google's own
	Sessions  string // the folder of saved sessions
	Secrets   secrets.Files
	PDF       *pdf.Extractor

	Project, JournalSession string // where in the journal a client starts; either may be empty

	ForceCDP bool // browser_launch is refused
	AllowCDP bool // browser_cdp is not

	SuiteCommands bool // suite_audit may run a suite's test-mode commands
	Replay        bool // no model reads the replies
}

// Capture is how much a client's replies hold.
type Capture struct {
	Profile budget.Profile
	Ceiling int // bytes
}

// Evaluate holds the switch and limits for running a caller's code in a page.
type Evaluate struct {
	security.ScriptGate
	Timeout  time.Duration
	MaxBytes int
}

// Config is what a Client is made of. The client closes its browser, pool and view.
type Config struct {
	Catalog  *Catalog
	Browser  *browser.Client
	Pool     *pool.Pool // for fetching
	Policy   *security.Policy
	Settings Settings
	Log      *slog.Logger // nil discards

	Observers []Observer
	View      LiveView // nil if the client may have none
}

// Client is the state of one caller: its browser, capture settings and calls in flight.
type Client struct {
	config   Config
	queue    queue
	requests atomic.Int64
	inFlight atomic.Int64
	secrets  *secrets.Vault
	kept     keeper
	readings readings
	notebook *notebook.Notebook

	mu      sync.Mutex
	capture Capture
	site    security.Origin // of the active tab, at the latest reply
}

// NewClient returns a client that has made no calls.
func NewClient(config Config) *Client {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	start := &config.Settings.Capture
	start.Profile = cmp.Or(start.Profile, budget.Light)
	start.Ceiling = cmp.Or(start.Ceiling, budget.DefaultCeiling)
	vault := secrets.NewVault(config.Policy.Workspace(), config.Settings.Secrets)
	return &Client{config: config, capture: *start, secrets: vault, notebook: notebook.New()}
}

// Child returns a client on tabs, a context of c's browser, that shares the rest of c.
func (c Config) Child(tabs *browser.Client) *Client {
	c.Browser, c.Pool = tabs, c.Pool.Shared()
	return NewClient(c)
}

// Config returns what the client is made of.
func (c *Client) Config() Config { return c.config }

func (c *Client) currentCapture() Capture {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.capture
}

func (c *Client) setCapture(change Capture) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.capture = Capture{cmp.Or(change.Profile, c.capture.Profile), cmp.Or(change.Ceiling, c.capture.Ceiling)}
}
