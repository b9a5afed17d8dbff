package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

const (
	recheckAfter = 250 * time.Millisecond // a command has no event to wait on
	outputBytes  = 2000                   // the end of a failed command's output
)

// InTestMode calls run between the suite's up and down commands, and tells out what it runs.
// Once up has started, down runs whatever happens. Without commands it only calls run.
func (s *Suite) InTestMode(ctx context.Context, baseURL string, out io.Writer, run func(context.Context)) (err error) {
	m := s.TestMode
	if !m.HasCommands() {
		run(ctx)
		return nil
	}
	// Quoting keeps a command from hiding part of itself with control characters.
	fmt.Fprintf(out, "running commands from %q\n  up:    %q\n  check: %q\n  down:  %q\n", s.ConfigPath(), m.Up, m.Check, m.Down)
	if err := ctx.Err(); err != nil {
		return err
	}
	sh := switcher{m, s.Dir, baseURL}
	defer func() {
		problem := sh.turn(context.WithoutCancel(ctx), false)
		if problem == nil {
			fmt.Fprintln(out, "test mode is off")
			return
		}
		fmt.Fprintln(out, "test mode may still be on")
		message := fmt.Sprintf("test mode may still be on: %v", problem)
		if err != nil {
			message = fmt.Sprintf("%v; and %s", err, message)
		}
		err = fault.New(fault.Assertion, "%s", message).Then("Turn it off by hand, and correct the commands in %s.", s.ConfigPath())
	}()
	if problem := sh.turn(ctx, true); problem != nil {
		return fault.New(fault.Assertion, "no flow ran: %v", problem).Then("Correct the commands in %s.", s.ConfigPath())
	}
	fmt.Fprintln(out, "test mode is on")
	run(ctx)
	return nil
}

// switcher runs a suite's commands in its folder.
type switcher struct {
	TestMode
	dir, baseURL string
}

// turn runs up or down, then repeats the check until it agrees.
func (s switcher) turn(ctx context.Context, on bool) error {
	name, command := "down", s.Down
	if on {
		name, command = "up", s.Up
	}
	if err := s.run(ctx, command); err != nil {
		return fmt.Errorf("%s failed: %w", name, err)
	}
	for deadline := time.Now().Add(call.Milliseconds(cmp.Or(s.SettleMs, usualSettleMs))); ; {
		err := s.run(ctx, s.Check)
		exit, answered := errors.AsType[*exec.ExitError](err)
		switch {
		case err != nil && (!answered || !exit.Exited()):
			return fmt.Errorf("check gave no answer after %s: %w", name, err)
		case on == (err == nil):
			return nil
		case time.Now().After(deadline) && on:
			return fmt.Errorf("up did not take effect, since check fails: %w", err)
		case time.Now().After(deadline):
			return errors.New("down did not take effect, since check still succeeds")
		}
		if err := await.Sleep(ctx, recheckAfter); err != nil {
			return err
		}
	}
}

func (s switcher) run(ctx context.Context, command string) error {
	limit := call.Milliseconds(cmp.Or(s.TimeoutMs, usualCommandMs))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took over %v", limit))
	defer cancel()
	// A pipe would be held open by a server that the command leaves running.
	output, err := os.CreateTemp("", "skiff-suite-")
	if err != nil {
		return err
	}
	defer os.Remove(output.Name())
	defer output.Close()

	cmd := shellCommand(ctx, command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, output, output
	cmd.Env = append(cmd.Environ(), "SKIFF_BASE_URL="+s.baseURL)
	if err = cmd.Run(); err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if said := tail(output); said != "" {
		return fmt.Errorf("%w, saying %q", err, said)
	}
	return err
}

func tail(file *os.File) string {
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	end := make([]byte, outputBytes)
	n, _ := file.ReadAt(end, max(info.Size()-outputBytes, 0)) // a short read is all there is
	return strings.TrimSpace(string(end[:n]))
}
