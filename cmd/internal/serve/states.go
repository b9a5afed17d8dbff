package serve

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

// maxUnused bounds the sessions that have called no tool. They cost little, and the oldest gives way.
const maxUnused = 1024

// stateKey names a state: an MCP session, or else a handle, which may be empty.
type stateKey struct{ identity, session, handle string }

// state is what one caller keeps between requests.
type state struct {
	key  stateKey
	life context.Context
	end  context.CancelFunc
	held sync.WaitGroup

	// The rest is guarded by states.mu.
	client  *call.Client // nil until the first tool call
	release func()
	holders int
	used    time.Time
	expiry  *time.Timer
}

// states is the table of all callers' states.
type states struct {
	open  func(identity string) (*call.Client, func())
	ttl   time.Duration
	limit int

	mu      sync.Mutex
	all     map[stateKey]*state
	clients int
	closed  bool
	freeing sync.WaitGroup
}

// begin returns the id of a new MCP session.
func (t *states) begin(identity string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.all)-t.clients >= maxUnused {
		var oldest *state
		for _, s := range t.all {
			if s.client == nil && (oldest == nil || s.used.Before(oldest.used)) {
				oldest = s
			}
		}
		t.remove(oldest)
	}
	return t.add(stateKey{identity: identity, session: rand.Text()}).key.session
}

// issued reports whether anyone has a session with this id.
func (t *states) issued(session string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key := range t.all {
		if session != "" && key.session == session {
			return true
		}
	}
	return false
}

// touch counts as use of a state, and reports whether there is one.
func (t *states) touch(key stateKey) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.all[key]
	if s != nil {
		s.used = time.Now()
	}
	return s != nil
}

// hold returns a state with its client, which stays open until letGo. A handle's is made on first use.
func (t *states) hold(key stateKey) (*state, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.all[key]
	if t.closed || s == nil && key.session != "" {
		return nil, fault.New(fault.BrowserLost, "the session has ended, and its tabs are gone").Then("Connect again.")
	}
	if s == nil || s.client == nil {
		if t.clients >= t.limit {
			return nil, fault.New(fault.Permission, "nothing was done: the server already has its limit of %d sessions", t.limit).
				Then("Try again later, free a handle of yours with browser_close, or ask the server's owner to raise --http-max-sessions.")
		}
		if s == nil {
			s = t.add(key)
		}
		s.client, s.release = t.open(key.identity)
		t.clients++
	}
	s.holders++
	s.held.Add(1)
	return s, nil
}

func (t *states) letGo(s *state) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.holders--
	s.used = time.Now()
	s.held.Done()
}

// drop ends a state, if there is one.
func (t *states) drop(key stateKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.all[key]; s != nil {
		t.remove(s)
	}
}

// close ends every state, and waits until all are freed.
func (t *states) close() {
	t.mu.Lock()
	t.closed = true
	for _, s := range t.all {
		t.remove(s)
	}
	t.mu.Unlock()
	t.freeing.Wait()
}

// expire ends s if it has been idle for the time to live, and else looks again when it may have been.
func (t *states) expire(s *state) {
	t.mu.Lock()
	client := s.client
	t.mu.Unlock()
	busy := client != nil && client.Busy()

	t.mu.Lock()
	defer t.mu.Unlock()
	if busy || s.holders > 0 {
		s.used = time.Now()
		s.expiry.Reset(t.ttl)
	} else if left := t.ttl - time.Since(s.used); left > 0 {
		s.expiry.Reset(left)
	} else {
		t.remove(s)
	}
}

// The rest of this file runs under the lock.

func (t *states) add(key stateKey) *state {
	s := &state{key: key, used: time.Now()}
	s.life, s.end = context.WithCancel(context.Background())
	s.expiry = time.AfterFunc(t.ttl, func() { t.expire(s) })
	t.all[key] = s
	return s
}

// remove cancels the calls of s, and frees it once they have returned.
func (t *states) remove(s *state) {
	if t.all[s.key] != s {
		return
	}
	delete(t.all, s.key)
	s.expiry.Stop()
	s.end()
	if s.client != nil {
		t.clients--
	}
	t.freeing.Go(func() {
		s.held.Wait()
		if s.client != nil {
			s.release()
		}
	})
}
