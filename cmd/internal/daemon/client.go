package daemon

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/tools/call"
)

const homeSetting = "home"

// Client is one command's way to a session.
type Client struct {
	Process
	Config *config.Config // the command's own settings
	// Notify tells the user what became of the process.
	Notify func(format string, args ...any)
}

// Call runs a tool in the session, whose process it starts if there is none. An
// error means that no reply came; a tool's own failure is in the reply.
func (c Client) Call(ctx context.Context, r call.Request) (call.Reply, error) {
	process, err := c.connect(ctx)
	if err != nil {
		return call.Reply{}, err
	}
	defer process.close()
	if err := c.checkSettings(process.status); err != nil {
		return call.Reply{}, err
	}
	if len(r.Args) > maxRequestBytes*2/3 {
		return call.Reply{}, fault.New(fault.InvalidArgument, "the arguments are over %d MiB", maxRequestBytes*2/3>>20).
			Then("Send less in one call.")
	}
	answer, err := process.ask(ctx, request{Call: &toolCall{Tool: r.Tool, Args: r.Args, Dir: r.Dir}})
	return answer.Reply, err
}

func (c Client) connect(ctx context.Context) (*conn, error) {
	process, err := c.dial(ctx)
	if err != nil || process != nil && process.status.Build == build() {
		return process, err
	}
	process.close()

	err = c.control(ctx, func(found *conn) error {
		switch {
		case found == nil:
			process, err = c.begin(ctx)
			return err
		case found.status.Build == build():
		case !found.status.Busy:
			if process, err = c.replace(ctx, found); err == nil {
				c.Notify("another build of skiff was running session %q, so it was restarted, and its tabs are gone", c.Name)
			}
			return err
		case found.status.Protocol == protocol:
			c.Notify("another build of skiff runs session %q, and is replaced once its work is done", c.Name)
		default:
			found.close()
			return fault.New(fault.Unsupported, "another version of skiff is at work in session %q", c.Name).
				Then("Wait for it, use another session with -s NAME, or end its work with skiff session reset %s.", c.Name)
		}
		process = found
		return nil
	})
	return process, err
}

// control runs act while no other command can start or stop the session. act closes found, which is nil if no process runs.
func (p Process) control(ctx context.Context, act func(found *conn) error) error {
	unlock, err := p.lock(ctx, controlLock)
	if err != nil {
		return err
	}
	defer unlock()
	found, err := p.dial(ctx)
	if err != nil {
		return err
	}
	return act(found)
}

// begin starts the process for a command that found none.
func (c Client) begin(ctx context.Context) (*conn, error) {
	kept, err := c.kept()
	if err != nil {
		return nil, err
	}
	d := c.definition(kept)
	d.Flags = d.Flags.With(kept.Flags)
	process, err := c.startAndKeep(ctx, d, kept)
	if err != nil {
		return nil, err
	}
	state := "with no tabs yet"
	if limits := d.limits().Without(c.Config.Given()); len(limits) > 0 {
		state += ", and still under " + flagNames(limits)
	}
	c.Notify("started session %q, %s; skiff session close %[1]s ends it", c.Name, state)
	return process, nil
}

// definition describes a session as this command would start it, in the directory and with the variables that were kept.
func (c Client) definition(kept definition) definition {
	dir, _ := os.Getwd() // if it is gone, the process says so
	return definition{
		Dir: cmp.Or(kept.Dir, dir), Flags: c.Config.Flagged(),
		Variables: kept.Variables.Without(c.Config.Given()).With(c.Config.Passing().Limits()),
	}
}

// replace starts a process in place of old, with its flags.
func (c Client) replace(ctx context.Context, old *conn) (*conn, error) {
	defer old.close()
	kept, err := c.kept()
	if err != nil {
		return nil, err
	}
	if err := old.stop(ctx); err != nil {
		return nil, err
	}
	return c.startAndKeep(ctx, definition{Dir: old.status.Dir, Flags: old.status.Flags, Variables: kept.Variables}, kept)
}

// flagNames leaves out the values, since one may be a password.
func flagNames(values config.Values) string {
	return "--" + strings.Join(slices.Sorted(maps.Keys(values)), ", --")
}

// checkSettings refuses a call that would run under other settings than the command gives.
// A setting that the command does not give is the session's, and a flag that started the
// session still beats a variable or a file.
func (c Client) checkSettings(running Status) error {
	given, flagged := c.Config.Given(), c.Config.Flagged()
	delete(given, homeSetting) // however it is spelled, it led here
	differing := config.Values{}
	for name := range given {
		_, typedNow := flagged[name]
		_, typedThen := running.Flags[name]
		if given[name] != running.Settings[name] && (typedNow || !typedThen) {
			differing[name] = given[name]
		}
	}
	if len(differing) == 0 {
		return nil
	}
	return fault.New(fault.InvalidArgument,
		"nothing was done: session %q is running with another value of %s than this command's flag, variable or config file gives",
		c.Name, flagNames(differing)).
		Then("Leave the setting out, give it to a new session with -s NAME, or give it to skiff session reset %s, which closes the tabs.", c.Name)
}
