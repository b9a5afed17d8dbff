package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/serve"
	"github.com/skiff/skiff/cmd/internal/view"
	"github.com/skiff/skiff/extract/pdf"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/journal"
)

const usualDebuggingPort = 9222

func stdioCommand() command {
	return command{summary: "serve MCP on stdin and stdout", settings: true, run: serveStdio}
}

func serveStdio(ctx context.Context, in invocation) error {
	c := in.config
	if c.HTTP.On || c.Connector.URL != "" {
		return serveHTTP(ctx, in)
	}
	parts, err := clientConfig(c, in.logger())
	if err != nil {
		return err
	}
	launching := browserConfig(c, parts.Policy, parts.Log)
	parts.Browser = browser.NewClient(launching)
	parts.Pool = pool.New(pool.Config{Policy: launching.Policy, Launch: launching.Launch})
	defer parts.Pool.Close()
	defer parts.Browser.Close()
	views := view.NewHub(c.Home, parts.Policy, parts.Log)
	defer views.Close()
	views.Add(fmt.Sprint("mcp:", os.Getpid()), &parts)
	client := call.NewClient(parts)
	defer client.Close()
	server := serve.New(serve.Options{
		Version: version(), Compat: c.Compat, Catalog: parts.Catalog,
		Client: func(context.Context) *call.Client { return client },
	})
	return server.Stdio(ctx, in.stdin, in.stdout)
}

// clientConfig returns what a client is made of, all but its browser.
func clientConfig(c *config.Config, log *slog.Logger) (call.Config, error) {
	catalog, err := tools.Catalog(call.Selection{Toolsets: c.Toolsets, ReadOnly: c.ReadOnly})
	if err != nil {
		return call.Config{}, fmt.Errorf("--tools: %w", err)
	}
	policy, err := security.New(policyConfig(c))
	return call.Config{Catalog: catalog, Policy: policy, Settings: toolSettings(c), Log: log, Observers: observers(c, log)}, err
}

func observers(c *config.Config, log *slog.Logger) []call.Observer {
	if c.Journal {
		return []call.Observer{journal.LogCalls(log)}
	}
	return nil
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

func browserConfig(c *config.Config, policy *security.Policy, log *slog.Logger) browser.Config {
	port := c.Port
	if c.ForceCDP && port == 0 {
		port = usualDebuggingPort
	}
	return throughExtension(c, browser.Config{Policy: policy, AllowAllCookies: c.AllowAllCookies, Launch: launch.Config{
		Endpoint: c.Endpoint, Port: port, Home: c.Home, RequireProfile: c.RequireProfile,
		Logs:     launch.Logs{Debug: log, CDP: cdpTrace(c, policy, log)},
		Profiles: namedProfiles(c), UntrustedProfiles: c.UntrustedProfiles, IsolateOnLock: c.IsolateOnLock, KillChrome: c.KillChrome, Display: c.Display,
		Options: launch.Options{
			Headless: c.Headless, Executable: c.ExecutablePath, Channel: c.Channel,
			UserDataDir: c.UserDataDir, Profile: c.ProfileDirectory, Args: c.Args, Proxy: c.Proxy,
			Behavior: launch.Behavior{Stealth: c.Stealth, SlowMo: time.Duration(c.SlowMo) * time.Millisecond, Pacing: pacing(c)},
		},
		Detached: launch.DetachedConfig{Executable: c.ChromePath, Wait: time.Duration(c.CDPWait) * time.Millisecond, AutoClose: c.AutoClose},
	}})
}

func toolSettings(c *config.Config) call.Settings {
	return call.Settings{
		Compat: c.Compat, ForceCDP: c.ForceCDP, AllowCDP: c.AllowCDP, SuiteCommands: c.SuiteCommands, SearchURL: c.SearchURL,
		Capture: call.Capture{Profile: budget.Profile(c.CaptureProfile), Ceiling: c.Ceiling},
		Project: c.Project, JournalSession: c.JournalSession,
		Secrets:  secretFiles(c),
		Sessions: filepath.Join(c.Home, "sessions"),
		PDF:      &pdf.Extractor{CacheDir: filepath.Join(c.Home, "cache", "pdfium")},
		Evaluate: call.Evaluate{
			ScriptGate: security.ScriptGate{Enabled: c.AllowEvaluate, Origins: c.EvaluateOrigins},
			Timeout:    time.Duration(c.EvaluateTimeout) * time.Millisecond, MaxBytes: c.EvaluateMaxBytes,
		},
	}
}
