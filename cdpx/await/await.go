// Package await has the two ways to wait that a context can cut short: for a change of state, and for some time.
package await

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// Monitor is a lock whose users can wait for what it guards to change. The zero value is ready.
type Monitor struct {
	sync.Mutex
	// Life, if set, fails every wait with its cause once it ends.
	Life context.Context

	changed chan struct{} // closed at the next change; nil while nobody waits
}

// Announce wakes whoever waits. The caller holds the lock.
func (m *Monitor) Announce() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// Change runs apply under the lock, and wakes whoever waits.
func (m *Monitor) Change(apply func()) {
	m.Lock()
	defer m.Unlock()
	apply()
	m.Announce()
}

// Await waits until done, which runs under the lock, reports true.
func (m *Monitor) Await(ctx context.Context, done func() bool) error {
	life := cmp.Or(m.Life, context.Background())
	for {
		m.Lock()
		if done() {
			m.Unlock()
			return nil
		}
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		changed := m.changed
		m.Unlock()
		if life.Err() != nil {
			return context.Cause(life)
		}
		select {
		case <-changed:
		case <-life.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Sleep waits for the pause to pass. If ctx ends first, it returns the cause.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Closed reports, without waiting, whether done has been closed.
func Closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
