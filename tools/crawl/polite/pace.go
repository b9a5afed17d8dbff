// Package polite holds what a crawler owes a site: its robots.txt, a pause
// between requests, and patience when it asks for some.
package polite

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// MaxHold is the longest that one Retry-After keeps skiff from a host.
const MaxHold = time.Hour

// A Pacer remembers when each host may next be asked for a page.
type Pacer interface {
	// Take claims the host's turn and makes the next one due after interval.
	// If the turn has not come, it claims nothing and says how long to wait.
	Take(ctx context.Context, host string, interval time.Duration) (wait time.Duration, err error)
	// Hold puts the host's next turn at least pause away.
	Hold(ctx context.Context, host string, pause time.Duration) error
}

// LocalPacer is the Pacer of one process. The zero value is ready.
type LocalPacer struct {
	mu  sync.Mutex
	due map[string]time.Time
}

// Take implements Pacer.
func (p *LocalPacer) Take(_ context.Context, host string, interval time.Duration) (time.Duration, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if wait := time.Until(p.due[host]); wait > 0 {
		return wait, nil
	}
	p.postpone(host, interval)
	return 0, nil
}

// Hold implements Pacer.
func (p *LocalPacer) Hold(_ context.Context, host string, pause time.Duration) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.postpone(host, pause)
	return nil
}

func (p *LocalPacer) postpone(host string, pause time.Duration) {
	if p.due == nil {
		p.due = map[string]time.Time{}
	}
	if due := time.Now().Add(pause); due.After(p.due[host]) {
		p.due[host] = due
	}
}

// RetryAfter reads that header, in seconds or as a date, and returns 0 to MaxHold.
func RetryAfter(header string, now time.Time) time.Duration {
	header = strings.TrimSpace(header)
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, MaxHold)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), MaxHold)
	}
	return 0
}
