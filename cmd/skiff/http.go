package main

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/serve"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// shortestToken is long enough that the limit on failed sign-ins makes guessing hopeless.
const shortestToken = 16

func serveCommand() command {
	return command{
		name: "serve", summary: "serve MCP over HTTP, with a browser context for each client", settings: true, run: serveHTTP,
		details: "Set MCP_HTTP_TOKEN to a long random secret, which clients send as a bearer token. " +
			"With --extension they work in your own browser instead, each in its own tabs and those that you share.",
	}
}

func serveHTTP(ctx context.Context, in invocation) error {
	c := in.config
	if c.AllowCDP {
		return fault.New(fault.InvalidArgument, "--allow-cdp would let one HTTP client reach the tabs of another").
			Then("Leave it out, or serve on stdio.")
	}
	if c.Connector.URL != "" {
		return serveConnector(ctx, in)
	}
	auth, err := tokenAuth(c)
	if err != nil {
		return err
	}
	a, err := app.New(c, in.logger())
	if err != nil {
		return err
	}
	listener, err := listen(ctx, in, a.Policy)
	if err != nil {
		return err
	}
	defer listener.Close()
	defer a.Close()
	host := a.Client("")
	defer host.Close()
	var guests atomic.Int64
	viewName := func() string { return fmt.Sprintf("http:%d:%d", os.Getpid(), guests.Add(1)) }
	open := func() *call.Client { return a.Guest(viewName(), host, c.HTTP.MaxTabs) }
	if c.Extension {
		r := relay.New(app.RelayConfig(c))
		defer r.Close()
		// The owner learns now of a port that is taken, and the extension connects before the first caller does.
		if _, err := r.PublicEndpoint(ctx); err != nil {
			return err
		}
		fmt.Fprintln(in.stderr, "skiff: whoever has the token works in your own browser, signed in as you; the extension's popup can end that")
		open = func() *call.Client { return a.Visitor(viewName(), host, c.HTTP.MaxTabs, r) }
	}
	options := httpOptions(c, a, open)
	options.Auth, options.SharedCookies = auth, c.Extension
	return serve.HTTP(ctx, listener, options)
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

// httpOptions describes a server whose clients open makes, all but its Auth.
func httpOptions(c *config.Config, a *app.App, open func() *call.Client) serve.HTTPOptions {
	return serve.HTTPOptions{
		Options: serve.Options{Version: version(), Compat: c.Compat, Catalog: a.Catalog},
		Open: func(string) (*call.Client, func()) {
			client := open()
			return client, client.Close
		},
		Hosts: append([]string{c.HTTP.Host}, c.HTTP.Hosts...), Origins: c.HTTP.Origins,
		SessionTTL: call.Milliseconds(c.HTTP.SessionTTL), MaxSessions: c.HTTP.MaxSessions,
		MaxBodyBytes: int64(c.HTTP.MaxBodyBytes), Log: a.Log,
	}
}
