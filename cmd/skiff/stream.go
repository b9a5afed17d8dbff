package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/record"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/daemon"
	"github.com/skiff/skiff/cmd/internal/shell"
)

// streamStartLimit bounds the wait for a first picture and for the server.
const streamStartLimit = time.Minute

func streamStartCommand() command {
	var c calling
	var order daemon.StreamOrder
	return command{
		// Operands are taken only to be refused unquoted: one is likely to be a key.
		name: "stream start", usage: "--rtmp URL", most: many, settings: true,
		summary: "send the active tab to a live streaming server, until it is stopped",
		details: "It needs ffmpeg. With --rtmp -, the key is in no command line and not in your shell's history.",
		flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&order.Address, "rtmp", "", "the `URL`, as in rtmp://HOST/APP/KEY; - reads it from stdin")
			flags.IntVar(&order.FPS, "fps", record.DefaultFPS, "frames a second")
			c.flags(flags)
		},
		run: func(ctx context.Context, in invocation) (err error) {
			switch {
			case len(in.operands) > 0 || order.Address == "":
				return fault.New(fault.InvalidArgument, "the address, with its key, must follow --rtmp").
					Then("Run skiff stream start --rtmp rtmp://HOST/APP/KEY.")
			case order.FPS < 1 || order.FPS > record.MaxFPS:
				return fault.New(fault.InvalidArgument, "--fps %d is out of range", order.FPS).Then("Give from 1 to %d.", record.MaxFPS)
			}
			if order.Address, err = textOrStdin(ctx, order.Address, in.stdin); err != nil {
				return err
			}
			if _, err := record.ParseStream(order.Address); err != nil {
				return err
			}
			return c.stream(ctx, in, order)
		},
	}
}

func streamStatusCommand() command {
	return streamCommand("stream status", "say whether the stream is live; if not, the exit status is 1", daemon.StreamOrder{})
}

func streamStopCommand() command {
	return streamCommand("stream stop", "end the stream", daemon.StreamOrder{Stop: true})
}

func streamCommand(name, summary string, order daemon.StreamOrder) command {
	var c calling
	return command{
		name: name, summary: summary, settings: true, flags: c.flags,
		run: func(ctx context.Context, in invocation) error { return c.stream(ctx, in, order) },
	}
}

// stream gives the order to the session, and prints how its stream then stands.
func (c *calling) stream(ctx context.Context, in invocation, order daemon.StreamOrder) error {
	session, err := c.local(in)
	if err != nil {
		return err
	}
	status, err := session.Stream(ctx, order)
	switch {
	case err != nil:
	case status == nil && order.Address != "":
		err = fault.New(fault.NotFound, "session %q has no tab to stream", session.Name).Then("Open one first, with skiff goto URL.")
	case c.json:
		err = json.NewEncoder(in.stdout).Encode(status)
	default:
		_, err = fmt.Fprintln(in.stdout, describeStream(session.Name, status))
	}
	if err == nil && !order.Stop && (status == nil || status.State != record.Running) {
		return exitStatus(exitFailed)
	}
	return err
}

func describeStream(session string, s *record.Status) string {
	if s == nil {
		return fmt.Sprintf("Session %q has no stream.", session)
	}
	extent := fmt.Sprintf("%v, %.2f MB", time.Duration(s.Seconds)*time.Second, float64(s.Bytes)/1e6)
	if s.State == record.Running {
		return fmt.Sprintf("Tab %d is live on %s at %dx%d: %s so far.", s.PageID, s.Server, s.Width, s.Height, extent)
	}
	reason := cmp.Or(shell.Harmless(s.Reason), "it was stopped")
	return fmt.Sprintf("The stream of tab %d to %s is over (%s): %s.", s.PageID, s.Server, extent, reason)
}

// broadcast is the one stream of a session's process.
type broadcast struct {
	record.Recordings

	starting sync.Mutex
}

// obey returns nil if there is no stream, or no tab to start one on.
func (b *broadcast) obey(ctx context.Context, tabs *browser.Client, order daemon.StreamOrder) (*record.Status, error) {
	var statuses []record.Status
	switch {
	case order.Address != "":
		return b.start(ctx, tabs, order)
	case order.Stop:
		statuses = b.Stop(record.AnyTab)
	default:
		statuses = b.Statuses(record.AnyTab)
	}
	if len(statuses) == 0 {
		return nil, nil
	}
	return &statuses[0], nil
}

func (b *broadcast) start(ctx context.Context, tabs *browser.Client, order daemon.StreamOrder) (*record.Status, error) {
	destination, err := record.ParseStream(order.Address)
	id := tabs.ActiveID()
	if err != nil || id == 0 {
		return nil, err
	}
	b.starting.Lock()
	defer b.starting.Unlock()
	if b.Busy() {
		return nil, fault.New(fault.InvalidArgument, "the session is already streaming").
			Then("Run skiff stream stop first, or use another session with -s NAME.")
	}
	b.Stop(record.AnyTab) // forgets one that ended by itself

	ctx, cancel := context.WithTimeout(ctx, streamStartLimit)
	defer cancel()
	tab, err := tabs.Tab(ctx, id)
	if err != nil {
		return nil, err
	}
	status, err := b.Start(ctx, tab, destination, record.Options{FPS: order.FPS})
	if err != nil {
		return nil, err
	}
	return &status, nil
}
