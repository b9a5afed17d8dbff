package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp/remote"

	"github.com/skiff/skiff/browser/internal/direct"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
	"github.com/skiff/skiff/security"
)

const (
	lookupLimit = 5 * time.Second
	// dialLimit leaves a person time to answer Chrome's "Allow remote debugging?".
	dialLimit      = 30 * time.Second
	maxLookupBytes = 4 << 20
)

var (
	errNoDiscovery = errors.New("it answers 404, and no DevToolsActivePort file of a known profile names its port")
	errNoDebugger  = errors.New("what answers there is not a browser's debugging port")
)

// attach connects to a running browser. dataDir, if set, is one more profile in
// which to look for its address.
func attach(ctx context.Context, address, dataDir string) (*Browser, error) {
	endpoint, err := security.ParseEndpoint(address)
	if err != nil {
		return nil, err
	}
	b := &Browser{endpoint: endpoint}
	socket := endpoint
	if strings.HasPrefix(endpoint.Scheme, "http") {
		if socket, err = findSocket(ctx, endpoint, dataDir); err != nil {
			return nil, unreachable(ctx, endpoint, err)
		}
		b.Recent = recentTabs(ctx, endpoint)
	}
	dialing, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	transport, err := remote.DialContext(dialing, socket.String())
	if err != nil {
		return nil, unreachable(ctx, endpoint, err)
	}
	b.conn = wire.NewConn(transport)
	context.AfterFunc(b.conn.Browser().Context(), func() { _ = transport.Close() })
	return b, nil
}

// Probe asks the browser at address for its version, and touches none of its tabs.
// origin is the address without any token.
func Probe(ctx context.Context, address, dataDir string) (version, origin string, err error) {
	b, err := attach(ctx, address, dataDir)
	if err != nil {
		return "", "", err
	}
	defer b.Close()
	version, err = b.Version(ctx)
	return version, b.Endpoint(), err
}

// findSocket returns the browser's WebSocket address. Only its path is taken on
// trust: the host that a browser reports is wrong behind a port mapping, and
// has not been through the policy.
func findSocket(ctx context.Context, endpoint *url.URL, dataDir string) (*url.URL, error) {
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	err := lookUp(ctx, endpoint, "json/version", &version)
	if errors.Is(err, errNoDiscovery) && security.IsLoopback(endpoint.Hostname()) {
		version.Socket, err = activePortPath(endpoint.Port(), dataDir)
	}
	if err != nil {
		return nil, err
	}
	reported, err := url.Parse(version.Socket)
	if err != nil || version.Socket == "" {
		return nil, errNoDebugger
	}
	socket := *endpoint
	socket.Scheme, socket.Path, socket.RawPath = strings.Replace(endpoint.Scheme, "http", "ws", 1), reported.Path, reported.RawPath
	if reported.RawQuery != "" {
		socket.RawQuery = reported.RawQuery
	}
	return &socket, nil
}

// activePortPath reads the socket's path from the profile of the browser that
// listens on port. The switch in chrome://inspect publishes it nowhere else.
func activePortPath(port, dataDir string) (string, error) {
	dirs := []string{dataDir}
	for _, b := range brands() {
		dirs = append(dirs, b.dataDir())
	}
	var (
		path   string
		newest time.Time // a browser that crashed leaves its file behind
	)
	for _, dir := range dirs {
		file := filepath.Join(dir, "DevToolsActivePort")
		info, err := os.Stat(file)
		if dir == "" || err != nil || info.ModTime().Before(newest) {
			continue
		}
		content, _ := os.ReadFile(file)
		if lines := strings.Fields(string(content)); len(lines) == 2 && lines[0] == port {
			path, newest = lines[1], info.ModTime()
		}
	}
	if path == "" {
		return "", errNoDiscovery
	}
	return path, nil
}

// recentTabs returns the tabs last used first, an order that CDP itself does
// not give, or nothing if the endpoint will not say.
func recentTabs(ctx context.Context, endpoint *url.URL) []target.ID {
	var tabs []struct {
		ID target.ID `json:"id"`
	}
	_ = lookUp(ctx, endpoint, "json/list", &tabs)
	ids := make([]target.ID, len(tabs))
	for i, tab := range tabs {
		ids[i] = tab.ID
	}
	return ids
}

func lookUp(ctx context.Context, endpoint *url.URL, path string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	response, err := direct.Get(ctx, endpoint.JoinPath(path).String())
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return errNoDiscovery
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("it answers HTTP %d", response.StatusCode)
	case json.NewDecoder(io.LimitReader(response.Body, maxLookupBytes)).Decode(answer) != nil:
		return errNoDebugger
	}
	return nil
}

func unreachable(ctx context.Context, endpoint *url.URL, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	reason := err.Error()
	if endpoint.RawQuery != "" {
		reason = strings.ReplaceAll(reason, endpoint.RawQuery, "...")
	}
	return fault.New(fault.BrowserLost, "cannot attach to a browser at %s: %s", origin(endpoint), reason).
		Then("Ask the user to start Chrome with --remote-debugging-port and a --user-data-dir of its own, " +
			"or to switch on chrome://inspect/#remote-debugging. Unless skiff is set only to attach, browser_launch starts a new browser.").
		Because(err)
}

// origin names an endpoint without its path and query, which may hold a token.
func origin(endpoint *url.URL) string { return endpoint.Scheme + "://" + endpoint.Host }
