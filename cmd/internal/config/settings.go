package config

import (
	"math"
	"net/url"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/security/trust"
)

// Config holds every setting. Times are in milliseconds.
type Config struct {
	Compat         bool
	Preset         string
	Toolsets       []string
	ReadOnly       bool
	CaptureProfile string
	Ceiling        int
	SearchURL      string
	IdleExit       int

	Workspace      string
	AllowRead      []string
	AllowWrite     []string
	Home           string
	File           string
	TrustWorkspace bool
	Secrets        string

	AllowOrigins []string
	BlockOrigins []string

	Headless         bool
	ExecutablePath   string
	Channel          string
	Args             []string
	UserDataDir      string
	ProfileDirectory string
	RequireProfile   bool
	Stealth          bool
	SlowMo           int
	Pacing           bool
	PaceMin, PaceMax int
	Display          int
	Proxy            *url.URL
	proxy            string       // as given
	Trust            *trust.Roots // nil without --trust-cert
	trustFiles       []string

	Profiles          []Profile
	UntrustedProfiles string // a file of profiles that was not read
	IsolateOnLock     *bool
	KillChrome        bool

	Endpoint   string
	Port       int // 0 unless configured
	ForceCDP   bool
	ChromePath string
	CDPWait    int
	AutoClose  bool

	Extension        bool
	RelayPort        int
	ExtensionBrowser string
	TabGroup         string
	TabGroupColor    string

	AllowAllCookies bool
	AllowClipboard  bool

	AllowEvaluate    bool
	EvaluateOrigins  []string
	EvaluateTimeout  int
	EvaluateMaxBytes int
	AllowCDP         bool
	SuiteCommands    bool

	HTTP      HTTP
	Connector Connector

	Journal        bool
	Project        string
	JournalSession string

	Debug  bool
	CDPLog bool

	// Warnings name what was found but not used.
	Warnings []string

	given, flagged map[string]bool // the settings that any source gave, and that a flag did
	standing       map[string]bool // those that the home folder's config file gave
}

func defaults() *Config {
	return &Config{
		CaptureProfile: string(budget.Light), Ceiling: budget.DefaultCeiling, IdleExit: 30 * 60_000,
		PaceMin: 300, PaceMax: 1000, CDPWait: 20_000, EvaluateTimeout: 5000, EvaluateMaxBytes: 200_000,
		RelayPort: relay.DefaultPort, TabGroup: relay.DefaultTitle, TabGroupColor: relay.DefaultColor,
		HTTP:      HTTP{Host: "127.0.0.1", Port: 43110, SessionTTL: 30 * 60_000, MaxSessions: 32, MaxTabs: 16, MaxBodyBytes: 4 << 20},
		Connector: Connector{GitHubURL: "https://github.com", GitHubAPI: "https://api.github.com"},
		standing:  map[string]bool{},
	}
}

// scope says which config files may hold a setting.
type scope int

const (
	anyFile scope = iota
	ownerFile
	noFile
)

// setting is a flag, a variable and a key of the config file, which has the flag's name.
type setting struct {
	name     string
	variable string
	scope    scope
	value    pflag.Value
	help     string
}

const (
	workspaceVariable = "MCP_WORKSPACE_DIR"
	longestPause      = 30_000
)

// settings binds each setting to its field. compat comes first, as it decides how later variables are read.
func (c *Config) settings() []setting {
	milliseconds := func(target *int) pflag.Value { return &number{target: target, most: math.MaxInt32} }
	within := func(target *int, least, most int) pflag.Value {
		return &number{target: target, least: least, most: most}
	}
	words := func(target *[]string) pflag.Value { return &list{target: target, split: splitWords} }
	paths := func(target *[]string) pflag.Value { return &list{target: target, split: splitPaths, paths: true} }
	return []setting{
		{"compat", "SKIFF_COMPAT", anyFile, (*boolean)(&c.Compat), "list dotted tool names and reply as the reference server does"},
		{"preset", "SKIFF_PRESET", anyFile, &checked{&c.Preset, "NAME", parsePreset},
			"settings for one way of working, which any other source beats; skiff agent --help lists them"},
		{"tools", "SKIFF_TOOLS", anyFile, words(&c.Toolsets),
			"toolsets to offer: default, core, script, auth, debug, inspect, record, suite, memory, all"},
		{"read-only", "SKIFF_READ_ONLY", anyFile, (*boolean)(&c.ReadOnly), "leave out tools that change a page or a file"},
		{"capture-profile", "MCP_CAPTURE_PROFILE", anyFile, &checked{&c.CaptureProfile, "NAME", parseCaptureProfile},
			"how much replies hold: light, balanced or full"},
		{"max-response-bytes", "MCP_MAX_RESPONSE_BYTES", anyFile, &number{&c.Ceiling, budget.MinCeiling, budget.MaxCeiling, true},
			"ceiling on one reply, kept within 32768 to 2000000"},
		{"idle-exit-ms", "SKIFF_IDLE_EXIT_MS", anyFile, milliseconds(&c.IdleExit),
			"how long a session of the command line lives on without a call; 0 is for ever"},
		{"search-url", "SKIFF_SEARCH_URL", anyFile, (*text)(&c.SearchURL),
			"where search_google sends its query; https://www.google.com/search if unset"},

		{"workspace", workspaceVariable, ownerFile, (*path)(&c.Workspace),
			"folder that holds input/, output/ and logs/; the working directory if unset"},
		{"allow-read", "SKIFF_ALLOW_READ", anyFile, paths(&c.AllowRead), "a further folder that tools may read; repeat for more"},
		{"allow-write", "SKIFF_ALLOW_WRITE", anyFile, paths(&c.AllowWrite), "a further folder that tools may read and write; repeat for more"},
		{"home", "SKIFF_HOME", noFile, (*path)(&c.Home), "folder for skiff's own state; skiff in the user's config directory if unset"},
		{"config", "SKIFF_CONFIG", noFile, (*path)(&c.File), "config file; config.json in the home folder if unset"},
		{"trust-workspace", "SKIFF_TRUST_WORKSPACE", ownerFile, (*boolean)(&c.TrustWorkspace),
			"also read .skiff.json and config/browser-profiles.json in the workspace"},
		{"secrets", "SKIFF_SECRETS", ownerFile, (*path)(&c.Secrets), "file of secrets, read after .env; secrets.env in the home folder if unset"},

		{"allow-origins", "SKIFF_ALLOW_ORIGINS", anyFile, words(&c.AllowOrigins), "the only hosts or origins that pages may reach; all if unset"},
		{"block-origins", "SKIFF_BLOCK_ORIGINS", anyFile, words(&c.BlockOrigins), "hosts or origins that pages may not reach"},

		{"headless", "MCP_HEADLESS", anyFile, (*boolean)(&c.Headless), "launch without a window, as happens anyway with no display"},
		{"executable-path", "MCP_EXECUTABLE_PATH", anyFile, (*text)(&c.ExecutablePath), "browser to launch"},
		{"channel", "MCP_CHANNEL", anyFile, (*text)(&c.Channel), "installed browser to launch, such as chrome or msedge"},
		{"browser-args", "MCP_ARGS", anyFile, &list{target: &c.Args, split: splitFlags}, "further flags for a launched browser"},
		{"user-data-dir", "MCP_USER_DATA_DIR", anyFile, (*path)(&c.UserDataDir), "browser data to keep between runs; temporary if unset"},
		{"profile-directory", "MCP_PROFILE", anyFile, (*text)(&c.ProfileDirectory), "profile within the browser data, such as Default"},
		{"require-profile", "MCP_REQUIRE_PROFILE", anyFile, (*boolean)(&c.RequireProfile), "refuse to launch without browser data to keep"},
		{"stealth", "MCP_STEALTH", anyFile, (*boolean)(&c.Stealth), "hide the usual signs of automation"},
		{"slow-mo-ms", "MCP_SLOWMO_MS", anyFile, milliseconds(&c.SlowMo), "pause before each action"},
		{"action-pacing", "BROWSER_ACTION_PACING", anyFile, (*boolean)(&c.Pacing), "pause for a varying time before each action"},
		{"action-min-ms", "BROWSER_ACTION_MIN_MS", anyFile, within(&c.PaceMin, 0, longestPause), "the shortest such pause"},
		{"action-max-ms", "BROWSER_ACTION_MAX_MS", anyFile, within(&c.PaceMax, 0, longestPause), "the longest such pause"},
		{"display", "SKIFF_DISPLAY", anyFile, within(&c.Display, 1, 64), "monitor for the window: 1 is the primary one, then from left to right"},
		{"proxy", "SKIFF_PROXY", anyFile, (*text)(&c.proxy), "proxy for a launched browser, as in http://user:password@host:3128"},
		{"trust-cert", "SKIFF_TRUST_CERT", anyFile, paths(&c.trustFiles),
			"PEM file of a server's certificate, or an authority's, for a launched browser and for fetching to trust; repeat for more"},
		{"isolate-on-lock", "BROWSER_ISOLATE_ON_LOCK", anyFile, &optional{&c.IsolateOnLock},
			"use a temporary profile when another browser holds the one asked for; if unset, only for named profiles"},
		{"kill-chrome", "SKIFF_KILL_CHROME", anyFile, (*boolean)(&c.KillChrome),
			"end the browser that holds a configured profile when skiff needs it"},

		{"cdp-endpoint", "MCP_CDP_ENDPOINT", anyFile, &checked{&c.Endpoint, "URL", parseEndpoint},
			"attach to the browser at this http or ws address"},
		{"cdp-port", "MCP_CDP_PORT", anyFile, within(&c.Port, 1, math.MaxUint16), "attach to the browser at this loopback port, usually 9222"},
		{"force-cdp", "MCP_FORCE_CDP", anyFile, (*boolean)(&c.ForceCDP), "only attach; refuse browser_launch"},
		{"allow-all-cookies", "SKIFF_ALLOW_ALL_COOKIES", anyFile, (*boolean)(&c.AllowAllCookies),
			"in an attached browser, let cookie and storage tools reach every site"},
		{"allow-clipboard", "SKIFF_ALLOW_CLIPBOARD", anyFile, (*boolean)(&c.AllowClipboard),
			"let browser_clipboard use a clipboard that is shared with you or with other clients"},
		{"chrome-path", "MCP_CHROME_PATH", anyFile, (*text)(&c.ChromePath), "browser to start with a debugging port"},
		{"cdp-wait-ms", "MCP_CDP_WAIT_MS", anyFile, milliseconds(&c.CDPWait), "how long that browser has to open its port"},
		{"cdp-auto-close", "MCP_CDP_AUTO_CLOSE", anyFile, (*boolean)(&c.AutoClose), "end that browser on leaving"},

		{"extension", "SKIFF_EXTENSION", anyFile, (*boolean)(&c.Extension), "work in your own browser, through skiff's extension"},
		{"port", "SKIFF_PORT", anyFile, within(&c.RelayPort, 1, math.MaxUint16), "loopback port on which the extension finds skiff"},
		{"extension-browser", "SKIFF_EXTENSION_BROWSER", anyFile, (*text)(&c.ExtensionBrowser),
			"which of several connected browsers to use; with skiff extension, the name to give one"},
		{"tab-group", "SKIFF_TAB_GROUP", anyFile, (*text)(&c.TabGroup), "title of the group that holds the agent's tabs"},
		{"tab-group-color", "SKIFF_TAB_GROUP_COLOR", anyFile, &checked{&c.TabGroupColor, "NAME", parseColor},
			"its colour, such as green or purple"},

		{"allow-evaluate", "MCP_ALLOW_EVALUATE", anyFile, (*boolean)(&c.AllowEvaluate), "let callers run JavaScript in pages"},
		{"evaluate-origins", "MCP_EVALUATE_ALLOW_ORIGINS", anyFile, words(&c.EvaluateOrigins), "origins where they may; all if unset"},
		{"evaluate-timeout-ms", "MCP_EVALUATE_TIMEOUT_MS", anyFile, &number{&c.EvaluateTimeout, 100, 120_000, true},
			"how long such a script may run"},
		{"evaluate-max-bytes", "MCP_EVALUATE_MAX_BYTES", anyFile, &number{&c.EvaluateMaxBytes, 256, 2_000_000, true}, "how much it may return"},
		{"allow-cdp", "SKIFF_ALLOW_CDP", anyFile, (*boolean)(&c.AllowCDP), "let callers send raw DevTools protocol commands with browser_cdp"},
		{"allow-suite-commands", "SKIFF_ALLOW_SUITE_COMMANDS", ownerFile, (*boolean)(&c.SuiteCommands),
			"let suite_audit run the test-mode commands of a suite that no tool can write"},

		{"http", "MCP_HTTP", ownerFile, (*boolean)(&c.HTTP.On), "serve MCP over HTTP in place of stdio, as skiff serve does"},
		{"http-host", "MCP_HTTP_HOST", ownerFile, (*text)(&c.HTTP.Host), "address to listen on"},
		{"http-port", "MCP_HTTP_PORT", ownerFile, within(&c.HTTP.Port, 0, math.MaxUint16), "port to listen on; 0 takes a free one"},
		{"http-token", "MCP_HTTP_TOKEN", ownerFile, (*text)(&c.HTTP.Token),
			"bearer token that clients must send; prefer the variable, as other users can see a flag"},
		{"http-allow-hosts", "MCP_HTTP_ALLOW_HOSTS", ownerFile, words(&c.HTTP.Hosts),
			"names by which clients reach the server, beside localhost and IP addresses"},
		{"http-allow-origins", "MCP_HTTP_ALLOW_ORIGINS", ownerFile, words(&c.HTTP.Origins), "origins of web pages that may call the server"},
		{"http-session-ttl-ms", "MCP_HTTP_SESSION_TTL_MS", anyFile, within(&c.HTTP.SessionTTL, 100, math.MaxInt32),
			"how long an HTTP session lives on without a request"},
		{"http-max-sessions", "MCP_HTTP_MAX_SESSIONS", anyFile, within(&c.HTTP.MaxSessions, 1, 1024),
			"how many HTTP sessions and handles may be in use at once"},
		{"http-max-tabs", "MCP_HTTP_MAX_TABS", anyFile, within(&c.HTTP.MaxTabs, 1, 1024), "how many tabs each may have"},
		{"http-max-body-bytes", "MCP_HTTP_MAX_BODY_BYTES", anyFile, within(&c.HTTP.MaxBodyBytes, 1024, 32<<20),
			"how large an HTTP request may be"},

		{"public-url", "SKIFF_PUBLIC_URL", ownerFile, (*text)(&c.Connector.URL),
			"serve hosted chat clients at this https address, with GitHub sign-in and fewer tools"},
		{"github-logins", "SKIFF_GITHUB_LOGINS", ownerFile, words(&c.Connector.Logins), "the GitHub accounts that may sign in"},
		{"github-client-id", "SKIFF_GITHUB_CLIENT_ID", ownerFile, (*text)(&c.Connector.GitHubID), "client id of your GitHub OAuth app"},
		{"github-client-secret", "SKIFF_GITHUB_CLIENT_SECRET", ownerFile, (*text)(&c.Connector.GitHubSecret),
			"its secret; prefer the variable, as other users can see a flag"},
		{"github-url", "SKIFF_GITHUB_URL", ownerFile, (*text)(&c.Connector.GitHubURL), "where people sign in to GitHub"},
		{"github-api-url", "SKIFF_GITHUB_API_URL", ownerFile, (*text)(&c.Connector.GitHubAPI), "where its API is"},

		{"journal", "SKIFF_JOURNAL", anyFile, (*boolean)(&c.Journal), "log each call, masked, to the journal in memory/context-db"},
		{"project", "SKIFF_PROJECT", anyFile, (*text)(&c.Project), "the journal's project to write to and read from"},
		{"journal-session", "SKIFF_JOURNAL_SESSION", noFile, (*text)(&c.JournalSession),
			"the journal's session to write to; a new one for each client if unset"},

		{"debug", "SKIFF_DEBUG", anyFile, (*boolean)(&c.Debug), "log each call, and each browser's start and end, to stderr"},
		{"cdp-log", "SKIFF_CDP_LOG", anyFile, (*boolean)(&c.CDPLog), "log protocol messages, masked, to the file that skiff logfile names"},
	}
}

// Connector holds the settings of a public connector.
type Connector struct {
	URL    string // empty unless skiff is one
	Logins []string

	GitHubID, GitHubSecret string
	GitHubURL, GitHubAPI   string
}

// HTTP holds the settings of skiff serve.
type HTTP struct {
	On      bool
	Host    string
	Port    int
	Token   string
	Hosts   []string
	Origins []string

	SessionTTL   int
	MaxSessions  int
	MaxTabs      int
	MaxBodyBytes int
}
