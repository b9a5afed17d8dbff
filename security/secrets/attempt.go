package secrets

import (
	"context"
	"strings"
	"sync"
	"time"
)

const (
	// trialLimit is how long a first attempt holds up the others. A browser tells nothing of a request that its page gave up.
	trialLimit = 5 * time.Second
	// mostRefusals ends the use of a login that has worked. One refusal may mean only that a path is closed to that user.
	mostRefusals = 3
)

// A realm is the part of a site that asks for one login. Another part may well ask for another.
type trialKey struct{ origin, realm, key string }

// A trial is what one realm has made of one login.
type trial struct {
	turn chan struct{} // held by the one attempt that may run until the login is known to work

	mu       sync.Mutex
	worked   bool
	refusals int // in a row
}

func (t *trial) standing() (worked, givenUp bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.worked, t.refusals >= mostRefusals || t.refusals > 0 && !t.worked
}

// Attempt is one sending of a login. Its maker calls one of its methods, which do nothing on nil.
type Attempt struct {
	User, Password string

	trial   *trial
	release func()
}

// Attempt returns a login for a realm of the origin of address, or nil if none is left to try. last is the request's
// previous attempt, if any. Sites lock accounts, so this waits while a login that has yet to work is on its way.
func (k *Keyring) Attempt(ctx context.Context, address, realm string, last *Attempt) *Attempt {
	now, origin := k.now(), originOf(address)
	for _, c := range now.byOrigin[origin] {
		if c.use != AsBasic || c.err != nil {
			continue
		}
		stored, _ := now.trials.LoadOrStore(trialKey{origin, realm, c.key}, &trial{turn: make(chan struct{}, 1)})
		t, _ := stored.(*trial)
		if last != nil && last.trial == t {
			continue
		}
		if release, ok := t.begin(ctx); ok {
			user, password, _ := strings.Cut(c.value, ":")
			return &Attempt{User: user, Password: password, trial: t, release: release}
		}
	}
	return nil
}

// begin waits until the login may be sent, and reports false if it may not.
func (t *trial) begin(ctx context.Context) (release func(), ok bool) {
	select {
	case t.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, false
	}
	release = sync.OnceFunc(func() { <-t.turn })
	worked, givenUp := t.standing()
	if worked || givenUp {
		release()
	} else {
		time.AfterFunc(trialLimit, release)
	}
	return release, !givenUp
}

// Accepted notes that the site let the request through.
func (a *Attempt) Accepted() { a.end(func(t *trial) { t.worked, t.refusals = true, 0 }) }

// Refused notes that the site asked again.
func (a *Attempt) Refused() { a.end(func(t *trial) { t.refusals++ }) }

// Abandon notes that the answer says nothing of the login.
func (a *Attempt) Abandon() { a.end(func(*trial) {}) }

func (a *Attempt) end(note func(*trial)) {
	if a == nil {
		return
	}
	defer a.release()
	a.trial.mu.Lock()
	defer a.trial.mu.Unlock()
	note(a.trial)
}
