// Command skiff gives an AI agent a real browser, over MCP or from a shell.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	_ "github.com/skiff/skiff/cmd/internal/heap" // paces the garbage collector
)

// Exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
	exitPartly = 3 // skiff fetch ran to its end, and some URLs failed

	exitInterrupted = 130 // as a shell reports SIGINT
)

// signalEcho is how long further signals count as the first. One Ctrl-C comes from
// the terminal, and again from each launcher that passes it on, such as npx.
const signalEcho = 500 * time.Millisecond

// exitStatus is the error of a command that has already said all there is to say.
type exitStatus int //nolint:errname // it reads as what it is: return exitStatus(3)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	// A client that has gone must give a write error, not a death that skips the clean-up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) }) // a later signal ends skiff at once

	if err := run(ctx, os.Args[1:], invocation{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}); err != nil {
		os.Exit(report(os.Stderr, err))
	}
}

func run(ctx context.Context, args []string, in invocation) error {
	found, args, err := find(args)
	if err != nil {
		return err
	}
	return found.execute(ctx, args, in)
}

// report prints a failure with its next step, and returns the exit status.
func report(stderr io.Writer, err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(stderr, "skiff:", err)
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Next != "" {
		fmt.Fprintln(stderr, known.Next)
	}
	if fault.Is(err, fault.InvalidArgument) {
		return exitUsage
	}
	return exitFailed
}
