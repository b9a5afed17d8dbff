package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/batch"
	"github.com/skiff/skiff/cmd/internal/config"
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

func crawlCommand() command {
	return withBatch(&batch.Crawl{}, command{
		name: "crawl", usage: "URL --out PATH", summary: "save every page under a URL as Markdown, JSON or CSV",
	})
}

func mapCommand() command {
	return withBatch(&batch.Map{}, command{name: "map", usage: "URL", summary: "list the pages under a URL"})
}

func workerCommand() command {
	return withBatch(&batch.Worker{}, command{
		name: "worker", usage: "--queue nats://HOST:PORT", summary: "fetch the URLs that fetch or crawl hands out with --queue",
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
	c := in.config
	c.Toolsets, c.Journal = []string{call.AllSet}, false
	a, err := app.New(c, in.logger())
	if err != nil {
		return err
	}
	a.ForProgram()
	a.FetchAttached = !c.Extension // the extension cannot make the contexts that fetching takes
	client := a.Client("")
	defer client.Close()
	env := batch.Env{Client: client, Policy: a.Policy, Log: a.Log, Stdin: in.stdin, Stdout: in.stdout, Stderr: in.stderr}
	return job.Run(ctx, env, in.operands)
}

// allowSessionFile makes a path that the person typed readable, wherever the workspace is.
func allowSessionFile(session *pflag.Flag, c *config.Config) {
	path, _ := filepath.Abs(session.Value.String()) // on an error, there is no such file
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && session.Value.Set(path) == nil {
		c.AllowRead = append(c.AllowRead, filepath.Dir(path))
	}
}
