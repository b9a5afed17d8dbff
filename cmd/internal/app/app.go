// Package app turns the settings into clients. Every command that calls tools gets its client here.
package app

import (
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/view"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/journal"
)

// unreadCeiling cuts no reply that only a program reads.
const unreadCeiling = 1 << 30

// App is what the clients of one skiff are made of. It starts nothing.
// A command may change its fields before it asks for a client.
type App struct {
	call.Config   // less a client's own browser, pool and view
	Tabs          browser.Config
	FetchAttached bool // fetch in the browser that the settings attach to, if any

	views *view.Hub
}

// New returns the app that the settings describe.
func New(c *config.Config, log *slog.Logger) (*App, error) { return build(c, log, nil) }

// NewPublic is New with only the tools of a public connector, and no files.
func NewPublic(c *config.Config, log *slog.Logger) (*App, error) {
	return build(c, log, tools.Public())
}

func build(c *config.Config, log *slog.Logger, public *call.Public) (*App, error) {
	catalog, err := tools.Catalog(call.Selection{Toolsets: c.Toolsets, ReadOnly: c.ReadOnly, Public: public})
	if err != nil {
		return nil, fmt.Errorf("--tools: %w", err)
	}
	rules := policyConfig(c)
	rules.NoFiles = public != nil
	policy, err := security.New(rules)
	if err != nil {
		return nil, err
	}
	a := &App{
		Config: call.Config{Catalog: catalog, Policy: policy, Settings: toolSettings(c), Log: log},
		Tabs:   BrowserConfig(c, policy, log), views: view.NewHub(c.Home, policy, log),
	}
	a.Tabs.PDF = pdfText(a.Settings.PDF)
	if public == nil {
		a.Tabs.Launch.Keyring = secrets.NewKeyring(secrets.NewVault(policy.Workspace(), a.Settings.Secrets), policy.Announce)
	}
	if c.Journal {
		a.Observers = []call.Observer{journal.LogCalls(log)}
	}
	return a, nil
}

// ForProgram suits the replies to a reader that is no model. Compatibility would take the first of several elements.
func (a *App) ForProgram() { a.Settings.Compat, a.Settings.Capture.Ceiling = false, unreadCeiling }

// Client returns a client with a browser of its own. It has a live view of that name, unless the name is empty.
func (a *App) Client(name string) *call.Client {
	fetching := pool.New(pool.Config{Policy: a.Policy, Launch: a.Tabs.Launch, Attach: a.FetchAttached})
	return a.client(name, browser.NewClient(a.Tabs), fetching)
}

// Guest is Client for a context of host's browser.
func (a *App) Guest(name string, host *call.Client, maxTabs int) *call.Client {
	return a.client(name, host.Config().Browser.Guest(maxTabs), host.Config().Pool.Shared())
}

// Visitor is Guest for the owner's own browser, which the client reaches through r as an agent of its own.
func (a *App) Visitor(name string, host *call.Client, maxTabs int, r *relay.Relay) *call.Client {
	tabs := a.Tabs
	tabs.Launch.Resolve = r.NewAgent()
	return a.client(name, browser.NewVisitor(tabs, maxTabs), host.Config().Pool.Shared())
}

func (a *App) client(name string, tabs *browser.Client, fetching *pool.Pool) *call.Client {
	own := a.Config
	own.Browser, own.Pool = tabs, fetching
	if name != "" {
		a.views.Add(name, &own)
	}
	return call.NewClient(own)
}

// Close ends the live views.
func (a *App) Close() { a.views.Close() }

// OpenVault returns the policy's workspace and its secrets, for a command that needs no client.
func OpenVault(c *config.Config) (workspace string, _ *secrets.Vault, _ error) {
	policy, err := security.New(policyConfig(c))
	if err != nil {
		return "", nil, err
	}
	return policy.Workspace(), secrets.NewVault(policy.Workspace(), SecretFiles(c)), nil
}

func policyConfig(c *config.Config) security.Config {
	private := append(launch.SnapDirs(), c.File, c.WorkspaceFile(), c.ProfilesFile(), c.Secrets)
	if c.UserDataDir != "" {
		private = append(private, c.UserDataDir)
	}
	for _, p := range c.Profiles {
		if p.UserDataDir != "" {
			private = append(private, p.UserDataDir)
		}
	}
	return security.Config{
		Workspace: c.Workspace, Home: c.Home, Private: private, Scratch: launch.ScratchPrefix(),
		AllowRead: c.AllowRead, AllowWrite: c.AllowWrite, Compat: c.Compat,
		AllowOrigins: c.AllowOrigins, BlockOrigins: c.BlockOrigins,
	}
}

func toolSettings(c *config.Config) call.Settings {
	return call.Settings{
		Compat: c.Compat, ForceCDP: c.ForceCDP, AllowCDP: c.AllowCDP, SuiteCommands: c.SuiteCommands, SearchURL: c.SearchURL,
		Capture: call.Capture{Profile: budget.Profile(c.CaptureProfile), Ceiling: c.Ceiling},
		Project: c.Project, JournalSession: c.JournalSession,
		Secrets:  SecretFiles(c),
		Sessions: filepath.Join(c.Home, "sessions"),
		PDF:      &pdf.Extractor{CacheDir: filepath.Join(c.Home, "cache", "pdfium")},
		Evaluate: call.Evaluate{
			ScriptGate: security.ScriptGate{Enabled: c.AllowEvaluate, Origins: c.EvaluateOrigins},
			Timeout:    call.Milliseconds(c.EvaluateTimeout), MaxBytes: c.EvaluateMaxBytes,
		},
	}
}

// SecretFiles returns where secrets and their bindings are kept.
func SecretFiles(c *config.Config) secrets.Files {
	files := secrets.Files{Bindings: filepath.Join(c.Home, "bindings.json"), Values: c.Secrets}
	if files.Values == "" {
		files.Values = filepath.Join(c.Home, "secrets.env")
	}
	return files
}
