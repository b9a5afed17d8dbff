package daemon

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// conn is a connection to a session's process that has been greeted.
type conn struct {
	net.Conn
	session Process
	status  Status
	answers *json.Decoder
}

// dial returns nil, with no error, if no process serves the session.
func (p Process) dial(ctx context.Context) (*conn, error) {
	path, err := p.socket()
	if err != nil {
		return nil, err
	}
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, ctx.Err()
	}
	c := &conn{Conn: socket, session: p, answers: json.NewDecoder(socket)}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := c.receive(limited, &c.status); err != nil {
		c.close()
		if limited.Err() != nil {
			return nil, p.stuck(ctx, err)
		}
		return nil, nil // it is on its way out
	}
	return c, nil
}

func (c *conn) close() {
	if c != nil {
		_ = c.Close()
	}
}

func (c *conn) receive(ctx context.Context, value any) error {
	defer context.AfterFunc(ctx, c.close)()
	return c.answers.Decode(value)
}

// ask makes the connection's one request, and closes it.
func (c *conn) ask(ctx context.Context, asked request) (answer response, err error) {
	defer c.close()
	if err = json.NewEncoder(c).Encode(asked); err == nil {
		err = c.receive(ctx, &answer)
	}
	switch {
	case err == nil:
		return answer, answer.err()
	case ctx.Err() != nil:
		return answer, ctx.Err()
	}
	return answer, fault.New(fault.BrowserLost, "the process of session %q ended before it answered", c.session.Name).
		Then("The call may have had its effect. The next command starts a new process; %s may say why this one ended.", c.session.path(logFile)).
		Because(err)
}

// stop ends the process, and waits until it has closed its browser.
func (c *conn) stop(ctx context.Context) error {
	_, _ = c.ask(ctx, request{Stop: true}) // the lock tells
	return c.session.awaitEnd(ctx)
}

func (p Process) awaitEnd(ctx context.Context) error {
	unlock, err := p.lock(ctx, lifeLock)
	if err == nil {
		unlock()
	}
	return err
}

// start runs the session's process and connects to it. The caller holds the control lock.
func (p Process) start(ctx context.Context, d definition) (*conn, error) {
	// A short idle time can end the process before it is reached.
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if err := p.spawn(ctx, d); err != nil {
			return nil, err
		}
		if c, err := p.dial(ctx); c != nil || err != nil {
			return c, err
		}
	}
	return nil, p.stuck(ctx, errors.New("it ends as soon as it starts"))
}

func (p Process) spawn(ctx context.Context, d definition) error {
	failed := func(err error) error {
		return fault.New(fault.BrowserLost, "cannot start the process of session %q in %s: %v", p.Name, d.Dir, err).
			Then("See %s. If that folder is gone, run skiff session close %s.", p.path(logFile), p.Name).Because(err)
	}
	if err := p.awaitEnd(ctx); err != nil { // the last process may still be closing its browser
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return failed(err)
	}
	_ = os.Rename(p.path(logFile), p.path(lastLogFile)) // it may tell of a crash
	log, err := os.OpenFile(p.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return failed(err)
	}
	defer log.Close()

	// Flags go by stdin: a proxy's password would show in the list of processes. So does the
	// home, as a variable that names it may be relative to another directory.
	flags, _ := json.Marshal(d.Flags.With(map[string]string{homeSetting: p.home()}))
	cmd := exec.Command(binary, Command, p.Name)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.SysProcAttr = d.Dir, bytes.NewReader(flags), log, detached()
	cmd.Env = append(cmd.Environ(), d.Variables.Variables()...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failed(err)
	}
	defer stdout.Close()
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	var started response
	if err := json.NewDecoder(stdout).Decode(&started); err != nil {
		return cmp.Or(ctx.Err(), failed(err))
	}
	go func() { _ = cmd.Wait() }()
	return started.err()
}
