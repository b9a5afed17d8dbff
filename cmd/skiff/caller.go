package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/daemon"
	"github.com/skiff/skiff/cmd/internal/remote"
	"github.com/skiff/skiff/cmd/internal/shell"
	"github.com/skiff/skiff/tools/call"
)

const sessionVariable = "SKIFF_SESSION"

// calling is the part of a command that calls tools in a session. Such a command takes
// the settings, adds these flags to its own, and ends in call:
//
//	var c calling
//	return command{name: "tabs", settings: true, flags: c.flags, run: func(ctx context.Context, in invocation) error {
//		return c.call(ctx, in, "browser_list_pages", nil)
//	}}
type calling struct {
	session  string
	json     bool
	withTab  bool // the readable form opens with the active tab
	textOnly bool // stdout gets the reply's text alone, and stderr the rest
}

func (c *calling) flags(flags *pflag.FlagSet) {
	c.sessionFlag(flags)
	flags.BoolVar(&c.json, "json", false, "print the reply's blocks as JSON")
}

func (c *calling) sessionFlag(flags *pflag.FlagSet) {
	name := "session"
	if flags.Lookup(name) != nil { // the tool's own argument, such as a saved sign-in
		name = "in-session"
	}
	flags.StringVarP(&c.session, name, "s", "", "the `NAME` of the session, which has its own tabs and settings ["+sessionVariable+"]")
}

// local returns the way to the session's process on this machine.
func (c *calling) local(in invocation) (daemon.Client, error) {
	session, err := daemon.Named(in.config.Home, cmp.Or(c.session, os.Getenv(sessionVariable), daemon.DefaultName))
	notify := func(format string, args ...any) { fmt.Fprintf(in.stderr, "skiff: "+format+"\n", args...) }
	return daemon.Client{Process: session, Config: in.config, Notify: notify}, err
}

// caller returns whoever runs the command's calls.
func (c *calling) caller(in invocation) (shell.Caller, error) {
	if host := os.Getenv(remote.HostVariable); host != "" {
		return remote.New(host, os.Getenv(remote.TokenVariable), cmp.Or(c.session, os.Getenv(sessionVariable)))
	}
	return c.local(in)
}

// call runs a tool with arguments in JSON, and prints its reply. A failed reply is the error too.
func (c *calling) call(ctx context.Context, in invocation, tool string, args []byte) error {
	caller, err := c.caller(in)
	if err != nil {
		return err
	}
	dir, _ := os.Getwd() // without one, no path counts as typed
	reply, err := caller.Call(ctx, call.Request{Tool: tool, Args: args, Dir: dir})
	switch {
	case err != nil && ctx.Err() != nil:
		fmt.Fprintln(in.stderr, "skiff: the call was cancelled, and may have had part of its effect")
		return exitStatus(exitInterrupted)
	case err != nil:
	case c.json:
		err = shell.PrintJSON(in.stdout, reply)
	case c.textOnly:
		err = shell.PrintText(in.stdout, in.stderr, reply)
	default:
		err = shell.Print(in.stdout, in.stderr, reply, c.withTab)
	}
	if failed := reply.Err; err == nil && failed != nil {
		return fault.New(failed.Code, "%s: %s", failed.Code, shell.Harmless(failed.Message)).Then("%s", shell.Harmless(failed.Next))
	}
	return err
}
