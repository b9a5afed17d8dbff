package pipe

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// pipeBytes is what a pipe holds on Linux, and so the most that one read gives.
const pipeBytes = 64 << 10

// conn carries messages that each end in a zero byte. chromedp's PipeConn does too, but keeps
// buffers the size of the largest so far, such as a screenshot, for as long as the browser runs.
type conn struct {
	in    *bufio.Reader
	out   *os.File
	close func() error
}

func newConn(in, out *os.File) *conn {
	return &conn{bufio.NewReaderSize(in, pipeBytes), out, sync.OnceValue(func() error { return errors.Join(in.Close(), out.Close()) })}
}

func (c *conn) Read(_ context.Context, msg *cdproto.Message) error {
	data, err := c.in.ReadBytes(0)
	if err != nil {
		return err
	}
	return jsonv2.Unmarshal(data[:len(data)-1], msg, chromedp.DefaultUnmarshalOptions)
}

// Write is safe in any goroutine, since a file finishes one write before it begins the next.
func (c *conn) Write(_ context.Context, msg *cdproto.Message) error {
	data, err := jsonv2.Marshal(msg, chromedp.DefaultMarshalOptions)
	if err != nil {
		return fmt.Errorf("encode %s: %w", msg.Method, err)
	}
	_, err = c.out.Write(append(data, 0))
	return err
}

func (c *conn) Close() error { return c.close() }
