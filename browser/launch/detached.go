package launch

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
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// portPoll is how often a starting browser's log is read. A pipe would say at
// once, but would break under a browser that outlives skiff.
const portPoll = 20 * time.Millisecond

// Detached is a browser that skiff started with a debugging port, and that may outlive it.
type Detached struct {
	// Socket is the address that it announced. It holds a random id, so it cannot lead to whatever else has the port.
	Socket *url.URL

	autoClose bool
	cmd       *exec.Cmd
	log       string        // the file that takes its output
	exited    chan struct{} // closed once it has been reaped
}

// StartDetached runs a browser, and returns once its port is open.
func (l *Launcher) StartDetached(ctx context.Context, options DetachedOptions) (_ *Detached, err error) {
	l.evict(ctx, options.UserDataDir)
	if err := checkPortFree(ctx, options.Port); err != nil {
		return nil, err
	}
	if options.UserDataDir, err = placeProfile(snapOf(options.Executable), options.UserDataDir); err != nil {
		return nil, err
	}
	d, err := spawn(options)
	if err != nil {
		return nil, fault.New(fault.BrowserLost, "%s did not start: %v", options.Executable, err).
			Then("Ask the user to check that this browser runs, and that %s can be written.", options.UserDataDir).Because(err)
	}
	defer os.Remove(d.log)
	if d.Socket, err = d.awaitSocket(ctx, options); err != nil {
		d.Kill()
		return nil, err
	}
	l.detached = append(l.detached, d)
	return d, nil
}

// Started reports whether b is a detached browser that l started.
func (l *Launcher) Started(b *Browser) bool {
	return slices.ContainsFunc(l.detached, func(d *Detached) bool { return d.running() && d.serves(b) })
}

// Terminate ends the detached browsers that the owner is connected to, and reports whether there were any.
func (l *Launcher) Terminate() bool {
	return l.endDetached(func(d *Detached) bool { return slices.ContainsFunc(l.Open(), d.serves) })
}

// Close ends the detached browsers that were not meant to outlive their owner.
func (l *Launcher) Close() { l.endDetached(func(d *Detached) bool { return d.autoClose }) }

func (l *Launcher) endDetached(chosen func(*Detached) bool) (ended bool) {
	l.detached = slices.DeleteFunc(l.detached, func(d *Detached) bool {
		if d.running() && chosen(d) {
			l.end(d)
			ended = true
		}
		return !d.running()
	})
	return ended
}

func (l *Launcher) end(d *Detached) {
	for _, b := range l.Open() {
		if d.serves(b) {
			d.end(b.Session())
			return
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	b, err := attach(ctx, d.Socket.Port(), l.Config.UserDataDir)
	if err != nil {
		d.Kill()
		return
	}
	defer b.Close()
	d.end(b.Session())
}

func (d *Detached) serves(b *Browser) bool {
	return b.Attached() && b.IsLocal() && b.endpoint.Port() == d.Socket.Port()
}

func checkPortFree(ctx context.Context, port int) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fault.New(fault.InvalidArgument, "port %d is in use, or not open to this user", port).
			Then("If a browser started earlier has it, call browser_connect_cdp with endpoint http://127.0.0.1:%d. "+
				"Else pass another port, or 0 for any.", port).Because(err)
	}
	return listener.Close()
}

func spawn(options DetachedOptions) (*Detached, error) {
	if err := os.MkdirAll(options.UserDataDir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.CreateTemp(options.UserDataDir, "skiff-start-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(options.Executable, everydayFlags(options.Options, "--remote-debugging-port="+strconv.Itoa(options.Port))...)
	cmd.Stderr = log
	groupProcesses(cmd)
	if err := cmd.Start(); err != nil {
		_ = os.Remove(log.Name())
		return nil, err
	}
	d := &Detached{autoClose: options.AutoClose, cmd: cmd, log: log.Name(), exited: make(chan struct{})}
	go func() {
		defer close(d.exited)
		_ = cmd.Wait()
	}()
	return d, nil
}

func (d *Detached) awaitSocket(ctx context.Context, options DetachedOptions) (*url.URL, error) {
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
			return nil, fault.New(fault.Timeout, "%s opened no debugging port within %d ms, and was ended",
				filepath.Base(options.Executable), options.Wait.Milliseconds()).
				Then("Repeat the call with a larger waitMs.")
		case <-d.exited:
			output, _ = os.ReadFile(d.log)
			if err := sandboxFailure(options.Executable, string(output)); err != nil {
				return nil, err
			}
			return nil, fault.New(fault.BrowserLost, "%s did not start: %s", options.Executable, lastWords(string(output))).
				Then("Another browser may be using the profile %s. "+
					"Attach to that one with browser_connect_cdp, or pass another userDataDir.", options.UserDataDir)
		}
	}
}

// end asks the browser to save its profile and exit, and kills it if it does not.
func (d *Detached) end(s *wire.Session) {
	wire.Post(s, cdpbrowser.Close, cdp.Empty{})
	select {
	case <-d.exited:
	case <-time.After(exitGrace):
		d.Kill()
	}
}

// Kill ends the browser at once.
func (d *Detached) Kill() {
	_ = killAll(d.cmd) // fails only if all have exited
	<-d.exited
}

func (d *Detached) running() bool { return !await.Closed(d.exited) }
