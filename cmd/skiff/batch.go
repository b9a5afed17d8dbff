package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cmd/internal/batch"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools"
	"github.com/skiff/skiff/tools/call"
)

// batchJob has flags and operands of its own, beside skiff's settings.
type batchJob interface {
	Flags(*pflag.FlagSet)
	Run(ctx context.Context, env batch.Env, args []string) error
}

func fetchCommand() command {
	return withBatch(&batch.Fetch{}, command{
		name: "fetch", usage: "URL... | --from FILE", summary: "print a page as Markdown, or many as JSON Lines",
	})
}

func workerCommand() command {
	return withBatch(&batch.Worker{}, command{
		name: "worker", usage: "--queue nats://HOST:PORT", summary: "fetch the URLs that skiff fetch --queue hands out",
	})
}

// withBatch completes c with the flags and the work of job.
func withBatch(job batchJob, c command) command {
	var session *pflag.Flag
	c.settings, c.most = true, many
	c.flags = func(own *pflag.FlagSet) {
		job.Flags(own)
		session = own.Lookup("session")
	}
	c.run = func(ctx context.Context, in invocation) error {
		allowSessionFile(session, in.config)
		err := runBatch(ctx, job, in)
		if errors.Is(err, batch.ErrSomeFailed) {
			return exitStatus(exitPartly)
		}
		return err
	}
	return c
}

func runBatch(ctx context.Context, job batchJob, in invocation) error {
	c, log := in.config, in.logger()
	catalog, err := tools.Catalog(call.Selection{Toolsets: []string{call.AllSet}})
	if err != nil {
		return err
	}
	policy, err := security.New(policyConfig(c))
	if err != nil {
		return err
	}
	launching := browserConfig(c, policy, log)
	fetching := pool.New(pool.Config{Policy: policy, Launch: launching.Launch, Attach: !c.Extension}) // the extension cannot make the contexts that rendering takes
	defer fetching.Close()
	tabs := browser.NewClient(launching)
	defer tabs.Close()
	settings := toolSettings(c)
	settings.Compat, settings.Capture.Ceiling = false, batch.Ceiling
	client := call.NewClient(call.Config{Catalog: catalog, Browser: tabs, Pool: fetching, Policy: policy, Settings: settings, Log: log})
	env := batch.Env{Client: client, Policy: policy, Proxy: c.Proxy, Log: log, Stdin: in.stdin, Stdout: in.stdout, Stderr: in.stderr}
	return job.Run(ctx, env, in.operands)
}

// allowSessionFile makes a path that the person typed readable, wherever the workspace is.
func allowSessionFile(session *pflag.Flag, c *config.Config) {
	path, _ := filepath.Abs(session.Value.String()) // on an error, there is no such file
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && session.Value.Set(path) == nil {
		c.AllowRead = append(c.AllowRead, filepath.Dir(path))
	}
}
