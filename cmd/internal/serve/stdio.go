package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/plaintext"
)

// maxMessageBytes leaves room for the largest arguments that the call path takes.
const maxMessageBytes = 33 << 20

// restAfter is how long after a reply the server counts as idle.
const restAfter = 500 * time.Millisecond

var errStopped = fmt.Errorf("the server is stopping: %w", context.Canceled)

// Stdio serves one client until its input ends, its output breaks or ctx is
// done. Calls still running are then cancelled and answered.
//
// mcp-go's own stdio loop hands calls to a pool of workers, where they overtake
// one another and quick ones wait for a free worker. This loop starts each message
// only once the one before it has been admitted, and then lets them run side by side.
func (s *Server) Stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	session := &session{notifications: make(chan mcp.JSONRPCNotification, 64), responses: make(chan mcp.JSONRPCMessage)}
	if err := s.mcp.RegisterSession(ctx, session); err != nil {
		return fmt.Errorf("register the session: %w", err)
	}
	defer s.mcp.UnregisterSession(ctx, session.SessionID())

	ctx, cancel := context.WithCancelCause(s.mcp.WithContext(ctx, session))
	stop := func() { cancel(errStopped) }
	defer stop()
	var writer, handlers sync.WaitGroup
	writer.Go(func() { session.write(out, stop) })

	// Left alone, the runtime keeps the heap of start-up or of a large page for minutes.
	rest := time.AfterFunc(restAfter, debug.FreeOSMemory)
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
			ctx := context.WithValue(ctx, admitKey{}, sync.OnceFunc(func() { close(admitted) }))
			rest.Stop()
			handlers.Go(func() {
				session.responses <- s.handle(ctx, next)
				rest.Reset(restAfter)
			})
			<-admitted
		case <-ctx.Done():
		}
	}
	handlers.Wait()
	close(session.responses)
	writer.Wait()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// handle returns the response to a message, or nil if it needs none.
func (s *Server) handle(ctx context.Context, m message) mcp.JSONRPCMessage {
	defer admit(ctx)
	if m.tooLong != nil {
		return m.tooLong.refusal(fault.New(fault.InvalidArgument, "the message is over %d MiB", maxMessageBytes>>20).
			Then("Send less in one call."))
	}
	if refusal := refuseOversize(m.line); refusal != nil {
		return refusal
	}
	byClient := false
	notice := func(cause error) { byClient = !errors.Is(cause, context.Cause(ctx)) }
	response := s.mcp.HandleMessage(onCancelled(ctx, notice), m.line)
	if byClient {
		return nil
	}
	return response
}

type admitKey struct{}

// admit lets the transport start the next message.
func admit(ctx context.Context) {
	if next, ok := ctx.Value(admitKey{}).(func()); ok {
		next()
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

// session is the one client of a stdio server.
type session struct {
	initialized   atomic.Bool
	notifications chan mcp.JSONRPCNotification
	responses     chan mcp.JSONRPCMessage
}

func (*session) SessionID() string                                     { return "stdio" }
func (s *session) Initialize()                                         { s.initialized.Store(true) }
func (s *session) Initialized() bool                                   { return s.initialized.Load() }
func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

// write sends messages until responses is closed, and calls gone if the client stops listening.
func (s *session) write(out io.Writer, gone func()) {
	encoder := json.NewEncoder(out)
	send := func(message any) {
		if message != nil && encoder.Encode(message) != nil {
			gone()
		}
	}
	for {
		select {
		case notification := <-s.notifications:
			send(notification)
		case response, open := <-s.responses:
			if !open {
				return
			}
			for range len(s.notifications) { // a call's progress goes before its reply
				send(<-s.notifications)
			}
			send(response)
		}
	}
}
