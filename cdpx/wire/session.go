package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"

	"github.com/skiff/skiff/cdpx/fault"
)

// lenient lets page text through even when it holds a lone surrogate.
var lenient = jsonv2.AllowInvalidUTF8(true)

// subscriptionBuffer bounds the events that a slow subscriber may fall behind by.
const subscriptionBuffer = 1024

// Session is the browser itself, or one attached tab or frame. It implements cdp.Session.
type Session struct {
	conn *Conn
	id   target.SessionID
	life context.Context
	end  context.CancelCauseFunc

	mu       sync.Mutex
	handlers map[string][]*handler // copied on write, so emit can run them unlocked
}

type handler func(jsonv2.Value)

func newSession(parent context.Context, conn *Conn, id target.SessionID) *Session {
	s := &Session{conn: conn, id: id, handlers: map[string][]*handler{}}
	s.life, s.end = context.WithCancelCause(parent)
	context.AfterFunc(s.life, func() {
		conn.mu.Lock()
		defer conn.mu.Unlock()
		delete(conn.sessions, id)
	})
	return s
}

// ID returns the CDP session id, which is empty for the browser.
func (s *Session) ID() target.SessionID { return s.id }

// Child returns the session of a target that was attached through s. It ends
// when that target detaches or s ends.
func (s *Session) Child(id target.SessionID) *Session {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	child := s.conn.sessions[id]
	if child == nil {
		child = newSession(s.life, s.conn, id)
		s.conn.sessions[id] = child
	}
	return child
}

// Context is cancelled when the session ends, with a *fault.Error as its cause.
func (s *Session) Context() context.Context { return s.life }

// Done is closed when the session ends.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Err says why the session ended, or is nil while it lasts.
func (s *Session) Err() error { return context.Cause(s.life) }

// Call sends a command and decodes its reply into result, which may be nil.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.start(method, params).wait(ctx, result)
}

// Subscribe implements cdp.Session. Prefer On, which keeps the order between
// event types and drops nothing.
func (s *Session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	events := make(chan jsonv2.Value, subscriptionBuffer)
	return events, s.listen(method, func(params jsonv2.Value) {
		select {
		case events <- params:
		default:
		}
	})
}

// On runs handle for each such event, in arrival order, until stop is called.
// It runs on the connection's reader: it may Send or Post, but never wait.
func On[E any](s *Session, event cdp.Event[E], handle func(*E)) (stop func()) {
	return s.listen(event.Method, func(params jsonv2.Value) {
		payload := new(E)
		if len(params) == 0 || jsonv2.Unmarshal(params, payload, lenient) == nil {
			handle(payload)
		}
	})
}

func (s *Session) listen(method string, h handler) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[method] = append(slices.Clone(s.handlers[method]), &h)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.handlers[method] = slices.DeleteFunc(slices.Clone(s.handlers[method]), func(other *handler) bool { return other == &h })
	}
}

func (s *Session) emit(method string, params jsonv2.Value) {
	s.mu.Lock()
	handlers := s.handlers[method]
	s.mu.Unlock()
	for _, h := range handlers {
		(*h)(params)
	}
}

// Reply is the future answer to a command. Wait on it exactly once.
type Reply[R any] struct{ call *call }

// Send queues a command and returns at once. Commands reach the browser in
// the order sent, so several can share one round trip.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) Reply[R] {
	return Reply[R]{s.start(command.Method, params)}
}

// Wait returns the command's result, or the cause of ctx or the session ending.
func (r Reply[R]) Wait(ctx context.Context) (R, error) {
	var result R
	err := r.call.wait(ctx, &result)
	return result, err
}

// Post queues a command whose answer does not matter.
func Post[P, R any](s *Session, command cdp.Command[P, R], params P) {
	if msg, err := s.message(command.Method, params); err == nil {
		s.conn.send(msg, nil)
	}
}

// Refused reports whether err is the browser's own answer to a command, as
// opposed to a lost connection or a deadline.
func Refused(err error) bool {
	_, ok := errors.AsType[*cdproto.Error](err)
	return ok
}

type call struct {
	session *Session
	request *cdproto.Message
	reply   chan *cdproto.Message
	err     error
}

func (s *Session) message(method string, params any) (*cdproto.Message, error) {
	msg := &cdproto.Message{SessionID: s.id, Method: cdproto.MethodType(method)}
	if params == nil {
		return msg, s.Err()
	}
	var err error
	if msg.Params, err = jsonv2.Marshal(params, lenient); err != nil {
		return nil, fmt.Errorf("encode %s: %w", method, err)
	}
	return msg, s.Err()
}

func (s *Session) start(method string, params any) *call {
	c := &call{session: s, reply: make(chan *cdproto.Message, 1)}
	if c.request, c.err = s.message(method, params); c.err == nil {
		s.conn.send(c.request, c.reply)
	}
	return c
}

func (c *call) wait(ctx context.Context, result any) error {
	if c.err != nil {
		return c.err
	}
	var err error
	select {
	case msg := <-c.reply:
		return c.decode(msg, result)
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-c.session.Done():
		err = c.session.Err()
	}
	if c.session.conn.takeWaiter(c.request.ID) == nil {
		return c.decode(<-c.reply, result) // the reply won the race after all
	}
	return err
}

// methodNotFound is JSON-RPC's code for a command that the other side lacks.
const methodNotFound = -32601

func (c *call) decode(msg *cdproto.Message, result any) error {
	switch method := c.request.Method; {
	case msg.Error != nil && msg.Error.Code == methodNotFound:
		return fault.New(fault.Unsupported, "this browser does not offer %s", method).
			Then("Use a current Chrome or Chromium that skiff launches itself.").Because(msg.Error)
	case msg.Error != nil:
		return fault.New(fault.Navigation,
			"the browser refused %s (%s), most often because the page changed during the call", method, msg.Error.Message).
			Then("Take a snapshot to see the page as it is now, then repeat the call if it is still needed.").Because(msg.Error)
	case result == nil || len(msg.Result) == 0:
		return nil
	}
	if err := jsonv2.Unmarshal(msg.Result, result, lenient); err != nil {
		return fmt.Errorf("decode the reply to %s: %w", c.request.Method, err)
	}
	return nil
}
