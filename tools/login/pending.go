package login

import (
	"context"
	"sync"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/sessions"
)

const (
	// personLimit is how long a window stays open for the person.
	personLimit = 30 * time.Minute
	// keptFor leaves a caller time to come back for the result.
	keptFor = personLimit + 5*time.Minute
	// longestCall ends a wait for the site before a client gives up on the call.
	longestCall   = 50 * time.Second
	progressEvery = time.Second
)

// Pending holds one client's sign-ins, which outlast the calls that wait for them.
type Pending struct {
	mu     sync.Mutex
	byName map[string]*signIn
}

// signIn is one run of Service.login.
type signIn struct {
	request Request
	expires time.Time
	cancel  context.CancelFunc
	status  status

	done    chan struct{} // closed once the two below are set
	session sessions.Saved
	err     error
}

// status is what a sign-in is doing.
type status struct {
	mu        sync.Mutex
	message   string
	forPerson bool // all is done that skiff can do
}

func (s *status) set(message string, forPerson bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.message, s.forPerson = message, forPerson
}

func (s *status) get() (message string, forPerson bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.message, s.forPerson
}

// NewPending returns a Pending with no sign-in.
func NewPending() *Pending { return &Pending{byName: map[string]*signIn{}} }

// Login starts a sign-in, or joins the same one if it is under way, and waits for its session.
// When patience with the person runs out, the sign-in goes on. Cancelling ctx ends it.
func (p *Pending) Login(
	ctx context.Context, service Service, request Request, patience time.Duration, progress func(string),
) (sessions.Saved, error) {
	s := p.join(ctx, service, request)
	ticker := time.NewTicker(progressEvery)
	defer ticker.Stop()
	for began := time.Now(); ; {
		select {
		case <-s.done:
			p.end(s)
			return s.session, s.err
		case <-ctx.Done():
			p.end(s)
			return sessions.Saved{}, ctx.Err()
		case <-ticker.C:
		}
		message, forPerson := s.status.get()
		if waited := time.Since(began); waited >= patience && (forPerson || waited >= longestCall) {
			return sessions.Saved{}, stillGoing(message, forPerson)
		}
		progress(message)
	}
}

func stillGoing(message string, forPerson bool) error {
	err := fault.New(fault.Timeout, "the sign-in is not complete, and goes on: skiff is %s", message)
	if forPerson {
		return err.Then("Ask the user to finish in that window, and repeat the same call to go on waiting. %s", choosePage)
	}
	return err.Then("Repeat the same call to go on waiting. No password is sent twice.")
}

func (p *Pending) join(ctx context.Context, service Service, request Request) *signIn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if old := p.byName[request.Name]; old != nil {
		if old.request.asksSame(request) && time.Now().Before(old.expires) {
			return old
		}
		old.stop()
	}
	s := &signIn{request: request, expires: time.Now().Add(keptFor), done: make(chan struct{})}
	s.status.set("opening the page", false)
	ctx, s.cancel = context.WithDeadline(cdpx.DueAt(context.WithoutCancel(ctx), s.expires), s.expires)
	go func() {
		defer close(s.done)
		s.session, s.err = service.login(ctx, request, &s.status)
	}()
	p.byName[request.Name] = s
	return s
}

// end stops s, so that the next call starts anew.
func (p *Pending) end(s *signIn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.stop()
	if p.byName[s.request.Name] == s {
		delete(p.byName, s.request.Name)
	}
}

// stop returns once the sign-in's browser has closed.
func (s *signIn) stop() {
	s.cancel()
	<-s.done
}

// Busy reports whether a sign-in is under way.
func (p *Pending) Busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.byName {
		if !await.Closed(s.done) {
			return true
		}
	}
	return false
}

// Close ends every sign-in.
func (p *Pending) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.byName {
		s.stop()
	}
}
