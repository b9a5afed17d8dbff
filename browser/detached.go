package browser

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// portPoll is how often a starting browser's log is read. A pipe would say at
// once, but would break under a browser that outlives skiff.
const portPoll = 20 * time.Millisecond

// A detached is a browser that skiff started with a debugging port, and that may outlive it.
type detached struct {
	cmd    *exec.Cmd
	log    string        // the file that takes its output
	exited chan struct{} // closed once it has been reaped
}

// startDetached runs a browser and returns the socket that it announces. That
// address holds a random id, so it cannot lead to whatever else has the port.
func startDetached(ctx context.Context, options DetachedOptions) (*detached, *url.URL, error) {
	if err := checkPortFree(ctx, options.Port); err != nil {
		return nil, nil, err
	}
	var err error
	if options.UserDataDir, err = placeProfile(snapOf(options.Executable), options.UserDataDir); err != nil {
		return nil, nil, err
	}
	d, err := spawn(options)
	if err != nil {
		return nil, nil, fault.New(fault.BrowserLost, "%s did not start: %v", options.Executable, err).
			Then("Ask the user to check that this browser runs, and that %s can be written.", options.UserDataDir).Because(err)
	}
	defer os.Remove(d.log)
	socket, err := d.awaitSocket(ctx, options)
	if err != nil {
		d.kill()
		return nil, nil, err
	}
	return d, socket, nil
}

func checkPortFree(ctx context.Context, port int) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fault.New(fault.InvalidArgument, "port %d is in use, or not open to this user", port).
			Then("If a browser started earlier has it, call browser_connect_cdp with endpoint http://127.0.0.1:%d. Else pass another port, or 0 for any.", port).Because(err)
	}
	return listener.Close()
}

func spawn(options DetachedOptions) (*detached, error) {
	if err := os.MkdirAll(options.UserDataDir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.CreateTemp(options.UserDataDir, "skiff-start-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(options.Executable, detachedFlags(options)...) //nolint:gosec,noctx // it passed the launch rules, and outlives the call
	cmd.Stderr = log
	groupProcesses(cmd)
	if err := cmd.Start(); err != nil {
		_ = os.Remove(log.Name())
		return nil, err
	}
	d := &detached{cmd: cmd, log: log.Name(), exited: make(chan struct{})}
	go func() {
		defer close(d.exited)
		_ = cmd.Wait()
	}()
	return d, nil
}

func detachedFlags(options DetachedOptions) []string {
	// Of a repeated flag, the last counts.
	return append(everydayFlags(options.LaunchOptions), "--remote-debugging-port="+strconv.Itoa(options.Port), "--user-data-dir="+options.UserDataDir, blankURL)
}

// everydayFlags leaves the browser much as a person would start it, since one will go on using it.
func everydayFlags(options LaunchOptions) []string {
	args := []string{"--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble"}
	sized := slices.ContainsFunc(options.Args, func(flag string) bool { return strings.HasPrefix(flag, "--window-size=") })
	switch {
	case options.Headless:
		args = append(args, "--headless", "--window-size=1280,720", "--site-per-process", mouseFlag)
	case sized:
		args = append(args, "--new-window")
	default:
		args = append(args, "--new-window", "--start-maximized")
	}
	if options.Profile != "" {
		args = append(args, "--profile-directory="+options.Profile)
	}
	return mergeLists(slices.Concat(args, commonFlags(thisSystem()), proxyFlags(options.Proxy), options.Args))
}

func (d *detached) awaitSocket(ctx context.Context, options DetachedOptions) (*url.URL, error) {
	announcement := regexp.MustCompile(`DevTools listening on (ws://\S+)\r?\n`)
	deadline := time.After(options.Wait)
	for {
		output, _ := os.ReadFile(d.log)
		if match := announcement.FindSubmatch(output); match != nil {
			return url.Parse(string(match[1]))
		}
		select {
		case <-time.After(portPoll):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-deadline:
			return nil, fault.New(fault.Timeout, "%s opened no debugging port within %d ms, and was ended", filepath.Base(options.Executable), options.Wait.Milliseconds()).
				Then("Repeat the call with a larger waitMs.")
		case <-d.exited:
			output, _ = os.ReadFile(d.log)
			if err := sandboxFailure(options.Executable, string(output)); err != nil {
				return nil, err
			}
			return nil, fault.New(fault.BrowserLost, "%s did not start: %s", options.Executable, lastWords(string(output))).
				Then("Another browser may be using the profile %s. Attach to that one with browser_connect_cdp, or pass another userDataDir.", options.UserDataDir)
		}
	}
}

// end asks the browser to save its profile and exit, and kills it if it does not.
func (d *detached) end(s *wire.Session) {
	wire.Post(s, cdpbrowser.Close, cdp.Empty{})
	select {
	case <-d.exited:
	case <-time.After(exitGrace):
		d.kill()
	}
}

func (d *detached) kill() {
	_ = killAll(d.cmd) // fails only if all have exited
	<-d.exited
}

func (d *detached) running() bool {
	select {
	case <-d.exited:
		return false
	default:
		return true
	}
}
