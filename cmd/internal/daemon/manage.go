package daemon

import (
	"context"
	"os"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
)

// Status returns what the session's process says of itself, or nil if none runs. It does not count as use.
func (p Process) Status(ctx context.Context) (*Status, error) {
	process, err := p.dial(ctx)
	if process == nil {
		return nil, err
	}
	defer process.close()
	return &process.status, nil
}

// Create starts the session, and keeps its flags and directory for whenever it starts again.
func (c Client) Create(ctx context.Context) error {
	return c.control(ctx, func(found *conn) error {
		defer found.close()
		if found != nil || c.IsKept() {
			return fault.New(fault.InvalidArgument, "there is already a session %q", c.Name).
				Then("Use it with -s %s, or start it afresh with skiff session reset %[1]s.", c.Name)
		}
		d := c.definition(definition{})
		process, err := c.startAndKeep(ctx, d, d)
		process.close()
		return err
	})
}

// Reset starts the session afresh, with the command's flags laid over its own.
func (c Client) Reset(ctx context.Context) error {
	return c.control(ctx, func(found *conn) error {
		defer found.close()
		kept, err := c.kept()
		if err != nil {
			return err
		}
		d, own := c.definition(kept), kept.Flags
		if found != nil {
			d.Dir, own = found.status.Dir, found.status.Flags
			if err := found.stop(ctx); err != nil {
				return err
			}
		}
		d.Flags = own.With(d.Flags)
		kept.Flags = nil
		if kept.isWhole() {
			kept = d
		}
		process, err := c.startAndKeep(ctx, d, kept)
		process.close()
		return err
	})
}

// Regroup changes the settings of the session's tab group.
func (p Process) Regroup(ctx context.Context, group config.Values) error {
	return p.control(ctx, func(found *conn) error {
		defer found.close()
		kept, err := p.kept()
		switch {
		case err != nil:
		case found != nil:
			_, err = found.ask(ctx, request{Regroup: group})
		case !kept.isWhole():
			err = p.absent()
		}
		if err != nil || !kept.isWhole() {
			return err
		}
		kept.Flags = kept.Flags.With(group)
		return p.keep(kept)
	})
}

// Close ends the session's process and forgets the session. It reports whether there was one.
func (p Process) Close(ctx context.Context) (existed bool, err error) {
	err = p.control(ctx, func(found *conn) error {
		existed = found != nil || p.IsKept()
		if found != nil {
			if err := found.stop(ctx); err != nil {
				return err
			}
		}
		// The locks stay: another command may have one open.
		_ = os.Remove(p.path(logFile))
		_ = os.Remove(p.path(lastLogFile))
		return os.RemoveAll(p.path(definitionFile))
	})
	return existed, err
}

// IsKept reports whether the session, or a limit on it, outlasts its process.
func (p Process) IsKept() bool {
	_, err := os.Stat(p.path(definitionFile))
	return err == nil
}

func (p Process) absent() error {
	return fault.New(fault.NotFound, "there is no session %q", p.Name).Then("Run skiff session list.")
}
