package main

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/serve"
	"github.com/skiff/skiff/cmd/internal/view"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// shortestToken is long enough that the limit on failed sign-ins makes guessing hopeless.
const shortestToken = 16

func serveCommand() command {
	return command{
		name: "serve", summary: "serve MCP over HTTP, with a browser context for each client", settings: true, run: serveHTTP,
		details: "Set MCP_HTTP_TOKEN to a long random secret, which clients send as a bearer token.",
	}
}

func serveHTTP(ctx context.Context, in invocation) error {
	c := in.config
	if err := checkShareable(c); err != nil {
		return err
	}
	if c.Connector.URL != "" {
		return serveConnector(ctx, in)
	}
	auth, err := tokenAuth(c)
	if err != nil {
		return err
	}
	parts, err := clientConfig(c, in.logger())
	if err != nil {
		return err
	}
	listener, err := listen(ctx, in, parts.Policy)
	if err != nil {
		return err
	}
	defer listener.Close()
	launching := browserConfig(c, parts.Policy, parts.Log)
	parts.Pool = pool.New(pool.Config{Policy: launching.Policy, Launch: launching.Launch})
	defer parts.Pool.Close()
	host := browser.NewClient(launching)
	defer host.Close()

	options := httpOptions(c, parts, host)
	views := view.NewHub(c.Home, parts.Policy, parts.Log)
	defer views.Close()
	options.Auth, options.Open = auth, guests(c, parts, host, views)
	return serve.HTTP(ctx, listener, options)
}

// checkShareable refuses the settings under which one client could reach another's tabs.
func checkShareable(c *config.Config) error {
	switch {
	case c.AllowCDP:
		return fault.New(fault.InvalidArgument, "--allow-cdp would let one HTTP client reach the tabs of another").Then("Leave it out, or serve on stdio.")
	case c.Extension:
		return fault.New(fault.InvalidArgument, "--extension cannot give each HTTP client a browser context of its own").Then("Leave it out, or serve on stdio.")
	}
	return nil
}

func tokenAuth(c *config.Config) (serve.Authenticator, error) {
	if len(c.HTTP.Token) < shortestToken {
		return nil, fault.New(fault.InvalidArgument, "serving over HTTP needs MCP_HTTP_TOKEN, of %d characters or more", shortestToken).
			Then("Set it to a random secret, as from openssl rand -hex 32, and give that to your clients.")
	}
	return serve.Token(c.HTTP.Token), nil
}

// listen opens the server's port, keeps pages from it, and says where it is.
func listen(ctx context.Context, in invocation, policy *security.Policy) (net.Listener, error) {
	c := in.config.HTTP
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(c.Host, strconv.Itoa(c.Port)))
	if err != nil {
		return nil, fault.New(fault.Unsupported, "cannot serve HTTP: %v", err).
			Then("Set MCP_HTTP_PORT to a free port, and MCP_HTTP_HOST to an address of this machine.").Because(err)
	}
	bound, _ := netip.ParseAddrPort(listener.Addr().String()) // a TCP address always parses
	policy.ReservePort(int(bound.Port()))
	fmt.Fprintf(in.stderr, "skiff: serving MCP at http://%s%s\n", bound, serve.Path)
	if !bound.Addr().IsLoopback() {
		fmt.Fprintln(in.stderr, "skiff: other machines can reach this port, and it has no TLS; put a reverse proxy or a tunnel in front")
	}
	return listener, nil
}

// httpOptions describes a server whose clients are guests in host's browser, all but its Auth.
func httpOptions(c *config.Config, parts call.Config, host *browser.Client) serve.HTTPOptions {
	return serve.HTTPOptions{
		Options: serve.Options{Version: version(), Compat: c.Compat, Catalog: parts.Catalog},
		Open:    guests(c, parts, host, nil),
		Hosts:   append([]string{c.HTTP.Host}, c.HTTP.Hosts...), Origins: c.HTTP.Origins,
		SessionTTL: time.Duration(c.HTTP.SessionTTL) * time.Millisecond, MaxSessions: c.HTTP.MaxSessions,
		MaxBodyBytes: int64(c.HTTP.MaxBodyBytes), Log: parts.Log,
	}
}

// guests returns the maker of a server's clients. Without views, none of them has a live view.
func guests(c *config.Config, parts call.Config, host *browser.Client, views *view.Hub) func(string) (*call.Client, func()) {
	var count atomic.Int64
	return func(string) (*call.Client, func()) {
		own := parts
		own.Browser, own.Pool = host.Guest(c.HTTP.MaxTabs), parts.Pool.Shared()
		closeView := func() {}
		if views != nil {
			closeView = views.Add(fmt.Sprintf("http:%d:%d", os.Getpid(), count.Add(1)), &own).Close
		}
		client := call.NewClient(own)
		return client, func() {
			closeView()
			client.Close()
			own.Browser.Close()
		}
	}
}
