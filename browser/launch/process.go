package launch

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/skiff/skiff/browser/internal/pipe"
	"github.com/skiff/skiff/browser/internal/scratch"
	"github.com/skiff/skiff/browser/internal/snap"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// exitGrace is how long a browser may take to save a persistent profile.
	exitGrace = 4 * time.Second
	// maxOutputBytes is how much of a failed browser's last words an error quotes.
	maxOutputBytes = 600
	// keptOutputBytes is more than a browser prints before it fails to start.
	keptOutputBytes = 32 << 10
)

// ScratchPrefix returns how the paths of launched browsers' temporary folders start.
func ScratchPrefix() string { return scratch.Prefix(os.TempDir()) }

// A process is a browser that chromedp runs for skiff.
type process struct {
	options Options
	trust   []string // the flags for trusted certificates
	snap    snap.Snap
	dataDir string // where the browser keeps a profile that lasts
	dir     *scratch.Dir
	ended   chan struct{}
	// Read these after ended.
	failure error // why it never answered
	output  startOutput
}

// startOutput keeps the first of what a browser prints. chromedp's error lacks it if the first command fails before the exit is seen.
type startOutput []byte

func (o *startOutput) Write(data []byte) (int, error) {
	*o = append(*o, data[:min(len(data), keptOutputBytes-len(*o))]...)
	return len(data), nil
}

// start runs a browser and returns without waiting for it, so that the first
// commands are already in the pipe when it begins to read. It calls release when the browser has ended.
func start(options Options, release func()) (*Browser, error) {
	options, err := options.resolved()
	if err != nil {
		return nil, err
	}
	s := snapOf(options.Executable)
	dataDir, err := placeProfile(s, options.UserDataDir)
	if err != nil {
		return nil, err
	}
	if s != (snap.Snap{}) {
		go scratch.Sweep(s.Dir())
	}
	dir, err := scratch.New(s.TempDir())
	if err != nil {
		return nil, fault.New(fault.BrowserLost, "cannot make a temporary folder for the browser: %v", err).
			Then("Ask the user to free some space, or to point TMPDIR at a writable folder.").Because(err)
	}
	trustFlags, stopTrust, err := startTrust(options)
	if err != nil {
		_ = dir.Remove()
		return nil, err
	}
	tap, err := pipe.New()
	if err != nil {
		stopTrust()
		_ = dir.Remove()
		return nil, err
	}
	p := &process{options: options, trust: trustFlags, snap: s, dataDir: dataDir, dir: dir, ended: make(chan struct{})}
	b := &Browser{Behavior: options.Behavior, Proxy: options.Proxy, conn: wire.NewConn(tap), process: p}
	go func() {
		p.run(b.conn, tap)
		stopTrust()
		release()
		close(p.ended)
	}()
	return b, nil
}

// run lasts as long as conn, and then leaves no process or temporary file.
func (p *process) run(conn *wire.Conn, tap *pipe.Tap) {
	dataDir := p.dataDir
	if dataDir == "" {
		dataDir = p.dir.Profile()
		_ = seedThrowaway(dataDir) // it only saves time
	}
	var cmd *exec.Cmd
	allocator, stop := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(p.options.Executable), chromedp.UserDataDir(dataDir), chromedp.CombinedOutput(&p.output),
		chromedp.ModifyCmdFunc(func(prepared *exec.Cmd) {
			cmd = prepared
			p.adjust(cmd, tap)
		}))
	// chromedp's context would kill the process as soon as the connection is
	// lost; hanging up instead lets a browser that failed to start say why.
	ctx, release := chromedp.NewContext(allocator)
	hungUp := context.AfterFunc(conn.Browser().Context(), func() { _ = conn.Close() })
	defer hungUp()

	if _, p.failure = chromedp.CallBrowser(ctx, cdpbrowser.GetVersion, cdp.Empty{}); p.failure == nil {
		<-conn.Browser().Done()
	}
	_ = conn.Close()
	release()
	stop()
	if cmd != nil && cmd.Process != nil {
		_ = killAll(cmd) // stragglers, of which there are usually none
	}
	_ = p.dir.Remove() // or else the next sweep will
}

// adjust turns chromedp's command into ours.
func (p *process) adjust(cmd *exec.Cmd, tap *pipe.Tap) {
	cmd.Args = slices.Insert(cmd.Args, 1, append(flags(p.options), p.trust...)...) // of a repeated flag, the last counts
	groupProcesses(cmd)
	// A closed pipe makes the browser save its profile and exit, even if skiff
	// was killed. A temporary profile is not worth that wait.
	cmd.WaitDelay = exitGrace
	cmd.Cancel = func() error {
		if p.options.UserDataDir != "" {
			return nil
		}
		return killAll(cmd)
	}
	if err := tap.Splice(cmd); err != nil {
		cmd.Err = err // Start returns it
	}
}

// startError explains a browser that hung up before its first tab was ready.
func (p *process) startError() error {
	<-p.ended
	var output string
	if p.failure != nil {
		output = p.failure.Error()
		if !strings.Contains(output, string(p.output)) {
			output += "\n" + string(p.output)
		}
	}
	if err := sandboxFailure(p.options.Executable, output); err != nil {
		return err
	}
	failed := fault.New(fault.BrowserLost, "%s did not start: %s", p.options.Executable, lastWords(output)).Because(p.failure)
	if dir := p.options.UserDataDir; dir != "" {
		return failed.Then("Another browser may be using the profile %s. Close that one, or launch with another userDataDir.", dir)
	}
	return failed.Then("Ask the user to check that this browser runs, or to set MCP_EXECUTABLE_PATH to another.")
}

// lastWords returns the end of a failed browser's output, on one line.
func lastWords(output string) string {
	output = strings.Join(strings.Fields(output), " ")
	if len(output) > maxOutputBytes {
		return "..." + strings.ToValidUTF8(output[len(output)-maxOutputBytes:], "")
	}
	return cmp.Or(output, "it exited")
}

// throwawayPreferences switch off the password manager and autofill, which have no flags.
// In a temporary profile they have nothing to offer, and take a fifth of the time of filling a form.
const throwawayPreferences = `{"credentials_enable_service":false,"profile":{"password_manager_leak_detection":false},
"autofill":{"profile_enabled":false,"credit_card_enabled":false}}`

// seedThrowaway prepares a temporary profile, before its browser starts.
func seedThrowaway(dataDir string) error {
	profile := filepath.Join(dataDir, "Default")
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profile, "Preferences"), []byte(throwawayPreferences), 0o600)
}
