package daemon

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/skiff/skiff/browser/record"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/tools/call"
)

// busyInterval is how soon an idle process asks again whether a recording or the like still goes on.
const busyInterval = time.Second

// Backend is what a session's process keeps alive.
type Backend interface {
	Call(context.Context, call.Request) call.Reply
	// Busy reports whether work goes on that a call started, which holds off the idle exit.
	Busy() bool
	// Place returns the workspace, and the address of the active tab if there is one.
	Place() (workspace, url string)
	// Regroup changes the tab group's settings.
	Regroup(context.Context, config.Values) error
	// Stream returns the live stream's status after the order, or nil if there is none.
	Stream(context.Context, StreamOrder) (*record.Status, error)
	Close()
}

type server struct {
	backend Backend
	idle    time.Duration // 0 is for ever
	end     context.CancelFunc

	mu       sync.Mutex
	status   Status
	visitors int // connections that have been greeted
	calls    int
	lastCall time.Time
}

// Serve is the process of the session name. It reads its flags from stdin, says on
// stdout whether it has started, and returns when it is stopped or has been idle.
func Serve(ctx context.Context, name string, stdin io.Reader, stdout io.Writer, open func(*config.Config) (Backend, error)) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	fail := func(err error) error {
		_ = json.NewEncoder(stdout).Encode(respond(err))
		return err
	}
	c, session, err := readOrders(name, stdin)
	if err != nil {
		return fail(err)
	}
	unlock, err := session.lock(ctx, lifeLock)
	if err != nil {
		return fail(err)
	}
	defer unlock()

	dir, _ := os.Getwd() // if it is gone, open says so
	s := &server{
		idle: time.Duration(c.IdleExit) * time.Millisecond, end: end, lastCall: time.Now(),
		status: Status{Protocol: protocol, Build: build(), PID: os.Getpid(), Dir: dir, Settings: c.Values(), Flags: c.Flagged()},
	}
	if s.backend, err = open(c); err != nil {
		return fail(err)
	}
	defer s.backend.Close()
	listener, err := session.listen(ctx)
	if err != nil {
		return fail(err)
	}
	_ = json.NewEncoder(stdout).Encode(response{}) // if the starter has gone, the next command finds the socket
	s.serve(ctx, listener)
	return nil
}

func readOrders(name string, stdin io.Reader) (*config.Config, Process, error) {
	var flags config.Values
	if err := json.NewDecoder(stdin).Decode(&flags); err != nil {
		return nil, Process{}, fault.New(fault.InvalidArgument, "only skiff runs this command").Then("Run skiff session new NAME.")
	}
	c, _, err := config.Load(flags.Args(), os.LookupEnv)
	if err != nil {
		return nil, Process{}, err
	}
	session, err := Named(c.Home, name)
	return c, session, err
}

// listen needs the life lock, which proves that a socket already there is stale.
func (p Process) listen(ctx context.Context) (net.Listener, error) {
	path, err := p.socket()
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path)
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", path)
	if err != nil {
		return nil, fault.New(fault.Unsupported, "cannot open the session's socket: %v", err).
			Then("Set SKIFF_HOME to a folder on a local disk.").Because(err)
	}
	return listener, nil
}

func (s *server) serve(ctx context.Context, listener net.Listener) {
	var tasks sync.WaitGroup
	if s.idle > 0 {
		tasks.Go(func() { s.endWhenIdle(ctx) })
	}
	tasks.Go(func() {
		defer s.end()
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			tasks.Go(func() { s.attend(ctx, conn) })
		}
	})
	<-ctx.Done()
	_ = listener.Close()
	tasks.Wait()
}

func (s *server) endWhenIdle(ctx context.Context) {
	for wait := s.idle; await.Sleep(ctx, wait) == nil; {
		busy := s.backend.Busy()
		s.change(func() {
			if busy {
				s.lastCall = time.Now()
			}
			if wait = s.idle - time.Since(s.lastCall); wait <= 0 && s.visitors == 0 {
				s.end() // under the lock, so that no command is greeted and then dropped
			}
		})
		wait = max(wait, min(s.idle, busyInterval))
	}
}

func (s *server) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
}

// attend serves one connection. One that is closed before its greeting has the command start a new process.
func (s *server) attend(life context.Context, conn net.Conn) {
	defer conn.Close()
	var status Status
	var ending bool
	s.change(func() {
		s.visitors++
		status, ending = s.status, life.Err() != nil
		status.Busy = s.calls > 0
	})
	defer s.change(func() { s.visitors-- })
	status.Busy = status.Busy || s.backend.Busy()
	status.Workspace, status.URL = s.backend.Place()
	if ending || json.NewEncoder(conn).Encode(status) != nil {
		return
	}

	defer context.AfterFunc(life, func() {
		_ = conn.SetReadDeadline(time.Now())
		_ = conn.SetWriteDeadline(time.Now().Add(busyInterval))
	})()
	var asked request
	if json.NewDecoder(io.LimitReader(conn, maxRequestBytes)).Decode(&asked) != nil {
		return
	}
	ctx, cancel := context.WithCancel(life)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	_ = json.NewEncoder(conn).Encode(s.answer(ctx, asked)) // the command may have hung up
}

func (s *server) answer(ctx context.Context, asked request) response {
	switch {
	case asked.Call != nil:
		s.change(func() { s.calls++ })
		defer s.change(func() { s.calls, s.lastCall = s.calls-1, time.Now() })
		return response{Reply: s.backend.Call(ctx, call.Request{Tool: asked.Call.Tool, Args: asked.Call.Args, Dir: asked.Call.Dir})}
	case asked.Regroup != nil:
		err := s.backend.Regroup(ctx, asked.Regroup)
		if err == nil {
			s.change(func() {
				s.status.Settings, s.status.Flags = s.status.Settings.With(asked.Regroup), s.status.Flags.With(asked.Regroup)
			})
		}
		return respond(err)
	case asked.Stream != nil:
		status, err := s.backend.Stream(ctx, *asked.Stream)
		answer := respond(err)
		answer.Stream = status
		return answer
	case asked.Stop:
		s.end()
		return response{}
	}
	return respond(fault.New(fault.Unsupported, "the session's process does not know that request").Then("Run skiff session reset."))
}
