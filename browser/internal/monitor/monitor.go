// Package monitor has a lock whose users can wait for what it guards to change.
package monitor

import (
	"context"
	"sync"
)

// Monitor is such a lock.
type Monitor struct {
	sync.Mutex
	life    context.Context
	changed chan struct{} // closed and replaced at each change
}

// New returns a monitor whose waits fail, with its cause, once life ends.
func New(life context.Context) *Monitor { return &Monitor{life: life, changed: make(chan struct{})} }

// Announce wakes whoever waits. The caller holds the lock.
func (m *Monitor) Announce() {
	close(m.changed)
	m.changed = make(chan struct{})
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
	for {
		m.Lock()
		finished, changed := done(), m.changed
		m.Unlock()
		if finished {
			return nil
		}
		if m.life.Err() != nil {
			return context.Cause(m.life)
		}
		select {
		case <-changed:
		case <-m.life.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
