package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/heap"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools/call"
)

// maxMessageBytes leaves room for the largest arguments that the call path takes.
const maxMessageBytes = 33 << 20

// restAfter is how long after a reply the server counts as idle.
const restAfter = 500 * time.Millisecond

var errStopped = fmt.Errorf("the server is stopping: %w", context.Canceled)

// Stdio serves one client until its input ends, its output breaks or ctx is
// done. Calls still running are then cancelled and answered.
//
// Each message starts only once the one before it has been admitted, so that
// calls cannot overtake one another. From there on they run side by side.
func Stdio(ctx context.Context, in io.Reader, out io.Writer, client *call.Client, options Options) error {
	s := stdioServer{server: newServer(options), client: client, box: newOutbox()}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := func() { cancel(errStopped) }
	defer stop()
	var writer, handlers sync.WaitGroup
	writer.Go(func() { s.write(out, stop) })

	rest := time.AfterFunc(restAfter, heap.Release)
	defer rest.Stop()

	var err error
	for messages := readMessages(ctx, in); ctx.Err() == nil; {
		select {
		case next := <-messages:
			if err = next.err; err != nil {
				stop()
				break
			}
			admitted := make(chan struct{})
			rest.Stop()
			handlers.Go(func() {
				s.box.responses <- s.answer(ctx, next, sync.OnceFunc(func() { close(admitted) }))
				rest.Reset(restAfter)
			})
			<-admitted
		case <-ctx.Done():
		}
	}
	handlers.Wait()
	close(s.box.responses)
	writer.Wait()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type stdioServer struct {
	*server
	client *call.Client
	box    outbox
}

// answer returns the response to a message, or nil if it needs none. admit lets the next message start.
func (s stdioServer) answer(ctx context.Context, m message, admit func()) *response {
	defer admit()
	if m.tooLong != nil {
		return m.tooLong.refusal(fault.New(fault.InvalidArgument, "the message is over %d MiB", maxMessageBytes>>20).
			Then("Send less in one call."))
	}
	r, refusal := parse(m.line)
	if refusal != nil {
		return refusal
	}
	inOrder := func(ctx context.Context, request call.Request) call.Reply {
		request.Admitted = admit
		return s.client.Call(ctx, request)
	}
	return s.handle(ctx, caller{session: "stdio", tools: s.tools, call: inOrder, notify: s.box.notify}, r)
}

// write sends messages until there are no more, and calls gone if the client stops listening.
func (s stdioServer) write(out io.Writer, gone func()) {
	send := func(message any) {
		if _, err := out.Write(encode(message)); err != nil {
			gone()
		}
	}
	for open := true; open; {
		var answer *response
		if answer, open = s.box.next(send); answer != nil {
			send(answer)
			s.tools() // made once, while the client reads the greeting and before it asks
		}
	}
}

// message is one line of input, or the error that ended it.
type message struct {
	line    []byte
	tooLong *envelope // what is kept of a line that is too long
	err     error
}

func (m *message) add(part []byte) {
	if m.tooLong != nil {
		m.tooLong.scan(part)
		return
	}
	m.line = append(m.line, part...)
	if len(m.line) > maxMessageBytes {
		m.tooLong, m.line = envelopeOf(m.line), nil
	}
}

// readMessages reads in the background, since a read of stdin cannot be cancelled.
func readMessages(ctx context.Context, in io.Reader) <-chan message {
	messages := make(chan message)
	go func() {
		reader := bufio.NewReader(in)
		for {
			next := readMessage(reader)
			select {
			case messages <- next:
			case <-ctx.Done():
				return
			}
			if next.err != nil {
				return
			}
		}
	}()
	return messages
}

// readMessage returns the next line that is not blank. It skips over one that is too long.
func readMessage(reader *bufio.Reader) message {
	var m message
	for {
		part, err := reader.ReadSlice('\n')
		m.add(part)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		m.line = bytes.TrimSpace([]byte(plaintext.Decode(m.line)))
		if len(m.line) > 0 || m.tooLong != nil {
			return m // if the input has ended, the next read says so
		}
		if err != nil {
			return message{err: err}
		}
	}
}
