package polite

import (
	"context"
	"sync"
	"time"
)

// InFlight is how many requests a host has to answer at a time.
const InFlight = 2

const (
	// A host that says it is busy gets a gap between requests, which doubles
	// with each page that it refuses and shrinks with each that it serves.
	firstGap = 100 * time.Millisecond
	maxGap   = 5 * time.Second
	easing   = 0.93
	// shortest is the least interval that is worth keeping. Timers and the queue are no finer.
	shortest = 2 * time.Millisecond
)

// Throttle paces requests by how their host answers: the slower it is, the fewer it gets. The zero value is ready.
type Throttle struct {
	// Shared says that other machines ask the same hosts, so that requests must be spaced as well as counted.
	Shared bool

	mu    sync.Mutex
	hosts map[string]*Host
}

// Host is the pace of one host. It is safe for concurrent use.
type Host struct {
	slots  chan struct{}
	shared bool

	mu       sync.Mutex
	response time.Duration // lately
	gap      time.Duration
}

// Host returns the pace of the host of that name.
func (t *Throttle) Host(name string) *Host {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hosts[name] == nil {
		if t.hosts == nil || len(t.hosts) >= maxOrigins {
			t.hosts = map[string]*Host{}
		}
		t.hosts[name] = &Host{slots: make(chan struct{}, InFlight), shared: t.Shared}
	}
	return t.hosts[name]
}

// Enter waits until the host has room for another request. leave may be called more than once.
func (h *Host) Enter(ctx context.Context) (leave func(), err error) {
	select {
	case h.slots <- struct{}{}:
		return sync.OnceFunc(func() { <-h.slots }), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Interval returns the time to leave between requests.
func (h *Host) Interval() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	interval := h.gap
	if h.shared {
		interval = max(interval, h.response/InFlight)
	}
	if interval < shortest {
		return 0
	}
	return interval
}

// Served notes an answer, and how long it took.
func (h *Host) Served(took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.response = (h.response + took) / 2
	h.gap = time.Duration(float64(h.gap) * easing)
}

// Refused notes that the host is too busy for a page.
func (h *Host) Refused() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.gap = min(max(2*h.gap, firstGap), maxGap)
}
