package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/cmd/internal/serve"
	"github.com/skiff/skiff/security/egress"
	"github.com/skiff/skiff/security/oauth"
	"github.com/skiff/skiff/tools/call"
)

// serveConnector is skiff serve with --public-url.
func serveConnector(ctx context.Context, in invocation) error {
	c, log := in.config, in.logger()
	if err := checkConfinable(c); err != nil {
		return err
	}
	signIn, err := oauthConfig(c, log)
	if err != nil {
		return err
	}
	a, err := app.NewPublic(c, log)
	if err != nil {
		return err
	}
	// The port comes first, so that a second start by mistake leaves the first one's grants alone.
	listener, err := listen(ctx, in, a.Policy)
	if err != nil {
		return err
	}
	defer listener.Close()
	authority, err := oauth.New(signIn)
	if err != nil {
		return err
	}
	proxy, err := egress.Start(egress.System{})
	if err != nil {
		return fault.New(fault.Unsupported, "cannot start the browser's proxy: %v", err).Then("Let skiff listen on 127.0.0.1.").Because(err)
	}
	defer proxy.Close()
	a.Tabs.Launch.Headless, a.Tabs.Launch.Args = true, proxy.Flags(a.Tabs.Launch.Args)
	host := a.Client("")
	defer host.Close()

	fmt.Fprintf(in.stderr, "skiff: the connector is %s%s, for %s; GitHub's callback URL is %s\n",
		signIn.Origin, serve.Path, strings.Join(signIn.Logins, ", "), signIn.Origin+oauth.CallbackPath)
	options := httpOptions(c, a, func() *call.Client { return a.Guest("", host, c.HTTP.MaxTabs) }) // no live view
	_, name, _ := strings.Cut(signIn.Origin, "://")
	options.Auth, options.Routes, options.Hosts = oauthBearer{authority}, authority.Routes(), append(options.Hosts, name)
	return serve.HTTP(ctx, listener, options)
}

// checkConfinable refuses the settings under which the browser would go around the proxy, or hold the owner's sign-ins.
func checkConfinable(c *config.Config) error {
	var flag string
	switch {
	case c.Extension:
		flag = "--extension"
	case c.Endpoint != "":
		flag = "--cdp-endpoint"
	case c.Port != 0:
		flag = "--cdp-port"
	case c.ForceCDP:
		flag = "--force-cdp"
	case c.Proxy != nil:
		flag = "--proxy"
	case c.Trust != nil:
		flag = "--trust-cert"
	case c.UserDataDir != "":
		flag = "--user-data-dir"
	default:
		return nil
	}
	return fault.New(fault.InvalidArgument,
		"%s does not go with --public-url, which launches an empty browser behind skiff's own proxy", flag).
		Then("Leave it out, also from the environment and the config file.")
}

func oauthConfig(c *config.Config, log *slog.Logger) (oauth.Config, error) {
	own := c.Connector
	origin, err := oauth.ParseOrigin(own.URL)
	switch {
	case err != nil:
		err = fault.New(fault.InvalidArgument, "--public-url cannot be used: %v", err).
			Then("Give the address at which your reverse proxy serves skiff.")
	case len(own.Logins) == 0:
		err = fault.New(fault.InvalidArgument, "--public-url needs --github-logins").Then("List the GitHub accounts that may sign in.")
	case own.GitHubID == "" || own.GitHubSecret == "":
		err = fault.New(fault.InvalidArgument, "--public-url needs SKIFF_GITHUB_CLIENT_ID and SKIFF_GITHUB_CLIENT_SECRET").
			Then("Create a GitHub OAuth app whose callback URL is %s%s, and set them from it.", origin, oauth.CallbackPath)
	}
	return oauth.Config{
		Origin: origin, Logins: own.Logins, File: filepath.Join(c.Home, "oauth.json"), Log: log,
		GitHub: oauth.GitHub{ClientID: own.GitHubID, ClientSecret: own.GitHubSecret, URL: own.GitHubURL, APIURL: own.GitHubAPI},
	}, err
}

// oauthBearer lets in the holders of access tokens. Each sign-in is an identity of its own.
type oauthBearer struct{ authority *oauth.Server }

// Authenticate counts no failure as a guess: tokens expire in ordinary use, and behind a reverse proxy a lockout would hit everyone.
func (o oauthBearer) Authenticate(r *http.Request) (string, *serve.Refusal) {
	token := serve.Bearer(r)
	if token == "" {
		return "", &serve.Refusal{Challenge: o.authority.Challenge(), Message: "There is no token. Sign in through the MCP authorization flow."}
	}
	who, ok := o.authority.Verify(r.Context(), token)
	if !ok {
		return "", &serve.Refusal{
			Challenge: o.authority.Challenge() + `, error="invalid_token"`,
			Message:   "The token is unknown or has expired. Refresh it, or sign in again.",
		}
	}
	return who.Login + "/" + who.Grant, nil
}
