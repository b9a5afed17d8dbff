// Package agent starts a model's command-line client with skiff wired in, for
// that run only. The client's own configuration is never written.
package agent

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// exitGrace is how long a client has to exit when told to, and its children to let go of its output.
const exitGrace = 5 * time.Second

// Request describes one run of a client.
type Request struct {
	Client string // one of Clients
	// Context is what the model reads before any task, a section an item: the
	// preset's instructions, and whatever else it should know.
	Context []string
	Task    string // makes the run a one-shot; it is interactive if this is empty
	Resume  bool   // continue the last conversation that began in this directory
	Approve bool   // let skiff's tools, and no others, run without asking

	Settings []string // flags for the skiff that the client starts
	Home     string   // skiff's own state
	Log      Log      // of a one-shot

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Result is how a run ended. An interactive one has only a Status.
type Result struct {
	Status int    // the client's exit status; -1 if a signal ended it
	Task   string // as the user gave it
	Answer string // what the client printed on stdout
	Log    string // the path of the log
}

// Run starts the client and waits for it. A client that ran and failed gives a Status, not an error.
func Run(ctx context.Context, request Request) (Result, error) {
	c, program, err := findClient(request.Client)
	if err != nil {
		return Result{}, err
	}
	r := &run{Request: request}
	defer r.clearUp()
	how, err := r.prepare(c)
	if err != nil {
		return Result{}, fault.New(fault.Permission, "cannot prepare the run: %v", err).
			Then("Check that SKIFF_HOME (%s) can be written.", r.Home).Because(err)
	}
	if r.Resume && how.unresumable {
		return Result{}, fault.New(fault.InvalidArgument, "the last conversation of %s in this directory is still running", c.name).
			Then("End it first, or leave out --resume.")
	}

	if !r.oneShot() {
		var stop func()
		ctx, stop = deafToInterrupt(ctx)
		defer stop()
	}
	cmd := exec.CommandContext(ctx, program, how.args...)
	cmd.Dir, cmd.WaitDelay = how.dir, exitGrace
	cmd.Env = slices.Concat(cmd.Environ(), how.env)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := throughShim(cmd); err != nil {
		return Result{}, err
	}
	if r.oneShot() {
		return r.logged(cmd)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Stdin, r.Stdout, r.Stderr
	status, err := wait(cmd)
	return Result{Status: status}, err
}

// A run is a request with the files that exist for it.
type run struct {
	Request
	dir    string // private, and gone afterwards
	server server
	undo   []func()
}

func (r *run) oneShot() bool { return r.Task != "" }

func (r *run) instructions() string { return strings.Join(r.Context, "\n\n") + "\n" }

func (r *run) prepare(c client) (how start, err error) {
	parent := filepath.Join(r.Home, "agents")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return how, err
	}
	if r.dir, err = os.MkdirTemp(parent, "run-"); err != nil {
		return how, err
	}
	r.undo = append(r.undo, func() { _ = os.RemoveAll(r.dir) })
	if r.server, err = newServer(filepath.Join(r.dir, "server.json"), r.Settings); err != nil {
		return how, err
	}
	return c.wire(r)
}

func (r *run) clearUp() {
	for _, undo := range slices.Backward(r.undo) {
		undo()
	}
}

// deafToInterrupt leaves Ctrl-C to the client, for which it may mean only "stop this turn".
func deafToInterrupt(ctx context.Context) (context.Context, func()) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	return ctx, func() {
		stop()
		signal.Stop(interrupts)
	}
}

// wait runs cmd and returns its exit status.
func wait(cmd *exec.Cmd) (int, error) {
	if err := cmd.Start(); err != nil {
		return -1, fault.New(fault.Unsupported, "the client did not start: %v", err).Then("Check that it runs by itself.").Because(err)
	}
	err := cmd.Wait()
	if _, lost := errors.AsType[*os.PathError](err); lost {
		return -1, fault.New(fault.Permission, "the client's output was cut short: %v", err).
			Then("Check that the log and stdout can be written.").Because(err)
	}
	return cmd.ProcessState.ExitCode(), nil
}
