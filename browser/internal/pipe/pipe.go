// Package pipe puts skiff between chromedp and the browser that it launches.
// chromedp keeps its debugging pipe private, so the browser is given another
// pair of pipes, and chromedp's few messages are passed along.
package pipe

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/skiff/skiff/cdpx/wire"
)

// Tap is a wire.Transport to a browser that may not have started yet: what is
// written waits in the pipe. Closing it makes the browser exit.
type Tap struct {
	browser  *conn
	chromedp atomic.Pointer[chromedp.PipeConn]

	commands, replies *os.File // the browser's ends
	release           func()   // closes our copies of those, or its exit would go unseen
}

// New makes the pipes.
func New() (*Tap, error) {
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromBrowser, replies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commands.Close(), toBrowser.Close())
	}
	return &Tap{
		browser: newConn(fromBrowser, toBrowser), commands: commands, replies: replies,
		release: sync.OnceFunc(func() { _, _ = commands.Close(), replies.Close() }),
	}, nil
}

// Splice swaps the pipes of a command that chromedp has prepared for the tap's.
func (t *Tap) Splice(cmd *exec.Cmd) error {
	commands, replies, err := swap(cmd, t.commands, t.replies)
	if err != nil {
		return err
	}
	side := chromedp.NewPipeConn(commands, replies)
	t.chromedp.Store(side)
	go t.forward(side)
	return nil
}

func (t *Tap) forward(side *chromedp.PipeConn) {
	defer side.Close()
	ctx := context.Background()
	for {
		var msg cdproto.Message
		err := side.Read(ctx, &msg)
		t.release() // chromedp speaks, or hangs up, only once the process has its own copies
		if err != nil || t.browser.Write(ctx, &msg) != nil {
			return
		}
	}
}

// Read returns the next message that is not a reply to chromedp. Events never
// reach chromedp, so each is decoded once.
func (t *Tap) Read(ctx context.Context, msg *cdproto.Message) error {
	for {
		if err := t.browser.Read(ctx, msg); err != nil {
			return err
		}
		if msg.ID <= 0 || msg.ID >= wire.FirstID {
			return nil
		}
		if side := t.chromedp.Load(); side != nil {
			_ = side.Write(ctx, msg) // if chromedp has hung up, it is ending the browser
		}
		*msg = cdproto.Message{}
	}
}

// Write sends one message to the browser.
func (t *Tap) Write(ctx context.Context, msg *cdproto.Message) error {
	return t.browser.Write(ctx, msg)
}

// Close hangs up on both sides.
func (t *Tap) Close() error {
	t.release()
	if side := t.chromedp.Load(); side != nil {
		_ = side.Close()
	}
	return t.browser.Close()
}
