package read

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// DefaultPatience is how long a call without a timeout waits for the page to be as it needs.
	DefaultPatience = 5 * time.Second
	// recheckAfter bounds the wait for a mutation between tries, since styles and layout can change without one.
	recheckAfter = 100 * time.Millisecond
)

// NotYetError is what a try returns to have Wait repeat it.
type NotYetError struct {
	Reason error     // what Wait returns if time is up; nil if that is no failure
	In     *Document // where the change is expected; by default the main document
	AtOnce bool      // the page is changing already
	Insist bool      // the try told nothing, so it is repeated even if time is up
}

func (e *NotYetError) Error() string { return fmt.Sprint("not yet: ", e.Reason) }

// Wait runs try, and again after each change of the page for as long as it returns a NotYetError.
// When limit has passed, the result is the last one's Reason.
func (r *Reader) Wait(ctx context.Context, limit time.Duration, try func() error) error {
	for deadline := time.Now().Add(limit); ; {
		err := try()
		notYet, again := errors.AsType[*NotYetError](err)
		if !again {
			return err
		}
		if time.Now().After(deadline) && !notYet.Insist {
			return notYet.Reason
		}
		if err := r.nextChange(ctx, notYet); err != nil {
			return err
		}
	}
}

func (r *Reader) nextChange(ctx context.Context, awaited *NotYetError) (err error) {
	d, atMost := awaited.In, recheckAfter
	if awaited.AtOnce {
		atMost = 0
	}
	if d == nil {
		if d, err = r.Main(ctx); err != nil {
			return r.Page.IgnoreMovedOn(err)
		}
	}
	return d.IgnoreMovedOn(d.Do(ctx, "nextChange", atMost.Milliseconds()))
}
