package cdpx

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx/wire"
)

// on handles an event under the page's lock, then wakes whoever waits on its state.
func on[E any](p *Page, s *wire.Session, event cdp.Event[E], handle func(*E)) {
	wire.On(s, event, func(e *E) { p.update(func() { handle(e) }) })
}

func (p *Page) update(change func()) { p.mu.Change(change) }

// peek returns something read from the page's state under its lock.
func peek[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// errTooLong is the cause of a wait that ran into its own limit, as opposed to its caller's.
var errTooLong = errors.New("the wait reached its limit")

// awaitFor is await with a limit. It reports whether holds came true in time.
func (p *Page) awaitFor(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errTooLong)
	defer cancel()
	err := p.mu.Await(ctx, holds)
	if errors.Is(err, errTooLong) {
		return false, nil
	}
	return err == nil, err
}

// until returns a context that ends with the first error that reason gives.
func (p *Page) until(ctx context.Context, reason func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if err := peek(p, reason); err != nil {
		cancel(err)
		return ctx, func() {}
	}
	go func() {
		var cause error
		if err := p.mu.Await(ctx, func() bool { cause = reason(); return cause != nil }); err != nil {
			cause = err
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}
