package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/relay"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/cmd/internal/config"
)

// startedName is what the browser of "skiff browser start" is called, unless the owner names it.
const startedName = "skiff"

// flagsToRepeat returns the flags that a skiff needs to find the extension that c describes.
func flagsToRepeat(c *config.Config) string {
	if c.RelayPort == relay.DefaultPort {
		return "--extension"
	}
	return fmt.Sprint("--extension --port ", c.RelayPort)
}

func extensionCommand() command {
	return command{
		name: "extension", usage: "DIR", least: 1, most: 1, settings: true, run: writeExtension,
		summary: "write out the extension for your own Chrome, with the steps to load it",
	}
}

func browserStartCommand() command {
	return command{name: "browser start", summary: "open a Chromium with the extension loaded and paired", settings: true, run: startBrowser}
}

func relayCommand() command {
	return command{name: "relay", summary: "print a CDP address that leads through the extension, and serve it", settings: true, run: runRelay}
}

func writeExtension(_ context.Context, in invocation) error {
	dir, err := filepath.Abs(in.operands[0])
	if err != nil {
		return err
	}
	if err := relay.WriteExtension(dir, app.RelayConfig(in.config)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(in.stdout, `The extension is in %s. Keep that folder, and keep it private: it holds the pairing secret.

1. Open chrome://extensions, and switch on Developer mode.
2. Click "Load unpacked" and choose that folder. If it is loaded already, click its reload arrow.
3. Pin skiff to the toolbar. Its popup shares a tab with the agent, and disconnects it.
4. Have your MCP client run: skiff %s
`, dir, flagsToRepeat(in.config))
	return err
}

func runRelay(ctx context.Context, in invocation) error {
	r := relay.New(app.RelayConfig(in.config))
	defer r.Close()
	endpoint, err := r.PublicEndpoint(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintln(in.stdout, endpoint)
	fmt.Fprintln(in.stderr, "Give that address to a CDP client, and keep it private. Ctrl-C stops the relay.")
	<-ctx.Done()
	return nil
}

func startBrowser(ctx context.Context, in invocation) error {
	c := in.config
	paired := app.RelayConfig(c)
	paired.Browser = cmp.Or(paired.Browser, startedName)
	if !filepath.IsLocal(paired.Browser) {
		return fault.New(fault.InvalidArgument, "%q cannot name a profile", paired.Browser).
			Then("Give --extension-browser a plain word, such as work.")
	}
	dir := filepath.Join(c.Home, "browsers", paired.Browser)
	if err := relay.WriteExtension(filepath.Join(dir, "extension"), paired); err != nil {
		return err
	}
	r := relay.New(paired)
	defer r.Close()
	if _, err := r.PublicEndpoint(ctx); err != nil {
		return err
	}

	running, stop := context.WithCancel(ctx)
	reported := make(chan struct{})
	go func() {
		defer close(reported)
		reportArrival(running, r, in)
	}()
	options := app.LaunchOptions(c)
	options.UserDataDir = cmp.Or(c.UserDataDir, filepath.Join(dir, "profile"))
	err := launch.RunWithExtension(running, options, filepath.Join(dir, "extension"))
	stop()
	<-reported
	return err
}

// reportArrival says when the extension has connected, and once that it is late.
func reportArrival(ctx context.Context, r *relay.Relay, in invocation) {
	for late := false; ; late = true {
		_, err := r.Endpoint(ctx)
		switch {
		case err == nil:
			fmt.Fprintf(in.stdout, "The browser is connected. Have your MCP client run: skiff %s\n"+
				"Close the browser or press Ctrl-C to stop.\n", flagsToRepeat(in.config))
			return
		case ctx.Err() != nil || !fault.Is(err, fault.BrowserLost):
			return
		case !late:
			fmt.Fprintln(in.stderr, `The extension has not connected yet. Click its icon and Connect if it shows "off". `+
				`Google Chrome loads it only by hand: see skiff extension DIR.`)
		}
	}
}
