package main

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/skiff/skiff/browser/record"
	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/daemon"
	"github.com/skiff/skiff/tools/call"
)

// The settings that skiff session update changes.
const (
	groupTitleSetting = "tab-group"
	groupColorSetting = "tab-group-color"
)

func sessionProcessCommand() command {
	return command{
		name: daemon.Command, usage: "NAME", least: 1, most: 1, hidden: true,
		summary: "keep a session's browser for the commands that follow",
		run: func(ctx context.Context, in invocation) error {
			return daemon.Serve(ctx, in.operands[0], in.stdin, in.stdout, func(c *config.Config) (daemon.Backend, error) {
				in.config = c
				return openBackend(in, in.operands[0])
			})
		},
	}
}

// backend is the client that a session's process keeps.
type backend struct {
	*call.Client
	app       *app.App
	extension bool
	live      broadcast

	mu    sync.Mutex
	group relay.Group
}

func openBackend(in invocation, name string) (*backend, error) {
	c, log := in.config, in.logger()
	log.Info("session started", "name", name, "pid", os.Getpid(), "version", version())
	if len(c.Toolsets) == 0 {
		c.Toolsets = []string{call.AllSet} // a command costs no tokens to list
	}
	if _, titled := c.Given()[groupTitleSetting]; !titled && name != daemon.DefaultName {
		c.TabGroup = name
	}
	a, err := app.New(c, log)
	if err != nil {
		return nil, err
	}
	b := &backend{app: a, extension: c.Extension, group: app.RelayConfig(c).Group}
	if resolve := a.Tabs.Launch.Resolve; c.Extension {
		a.Tabs.Launch.Resolve = func(ctx context.Context) (string, error) {
			endpoint, err := resolve(ctx)
			b.mu.Lock()
			defer b.mu.Unlock()
			return b.group.In(endpoint), err
		}
	}
	b.Client = a.Client(name)
	return b, nil
}

func (b *backend) Place() (workspace, url string) {
	if tab := b.Config().Browser.Active(); tab != nil {
		url = b.Masked(tab.Page.Info().URL)
	}
	return b.app.Policy.Workspace(), url
}

func (b *backend) Regroup(ctx context.Context, change config.Values) error {
	if !b.extension {
		return fault.New(fault.Unsupported, "the session has no tab group: it does not work in your own browser").
			Then("Start a session that does with skiff session new NAME --extension.")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	group := relay.Group{Title: cmp.Or(change[groupTitleSetting], b.group.Title), Color: cmp.Or(change[groupColorSetting], b.group.Color)}
	if running := b.Config().Browser.Running(); running != nil {
		if err := running.Session().Call(ctx, relay.SetGroup, group, nil); err != nil {
			return fault.New(fault.Unsupported, "the extension did not change the group: %v", err).
				Then("Run skiff extension DIR on the extension's folder, and reload it at chrome://extensions.").Because(err)
		}
	}
	b.group = group
	return nil
}

func (b *backend) Stream(ctx context.Context, order daemon.StreamOrder) (*record.Status, error) {
	return b.live.obey(ctx, b.Config().Browser, order)
}

func (b *backend) Busy() bool { return b.Client.Busy() || b.live.Busy() }

func (b *backend) Close() {
	b.app.Close()
	b.live.Close()
	b.Client.Close()
}
