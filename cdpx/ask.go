package cdpx

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	// ReplyLimit bounds the wait for any one answer from a page. The largest pages
	// answer within a few seconds, so a longer silence is a stuck script.
	ReplyLimit = 15 * time.Second
	// ShortestSilence is what a page gets for an answer even when the call is
	// overdue, so that a call can still say what stood in its way.
	ShortestSilence = 3 * time.Second
	// StuckAfter is how long a page may take over a trivial question before it counts as stuck.
	StuckAfter = 2 * time.Second
)

// ErrSilent is the cause when a page has not answered in time.
var ErrSilent = errors.New("the page does not answer")

type dueKey struct{}

// DueAt says when the caller expects its reply. Unlike a deadline, this cuts
// nothing short on a page that answers: it only ends the wait for one that does not.
func DueAt(ctx context.Context, due time.Time) context.Context {
	return context.WithValue(ctx, dueKey{}, due)
}

// DueNoSooner makes room for an answer that the page is asked to hold back.
func DueNoSooner(ctx context.Context, earliest time.Time) context.Context {
	if due, ok := ctx.Value(dueKey{}).(time.Time); ok && due.Before(earliest) {
		return DueAt(ctx, earliest)
	}
	return ctx
}

// WhileAnswering returns a context that lasts as long as one answer may take.
func WhileAnswering(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := ReplyLimit
	if due, ok := ctx.Value(dueKey{}).(time.Time); ok {
		limit = min(max(time.Until(due), ShortestSilence), ReplyLimit)
	}
	return context.WithTimeoutCause(ctx, limit, notResponding())
}

// Ask sends a command and waits for its answer, but not for ever.
func Ask[P, R any](ctx context.Context, s *wire.Session, command cdp.Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		var none R
		return none, context.Cause(ctx)
	}
	return Answer(ctx, wire.Send(s, command, params))
}

// Answer is the second half of Ask, for a command that has been sent.
func Answer[R any](ctx context.Context, reply wire.Reply[R]) (R, error) {
	ctx, cancel := WhileAnswering(ctx)
	defer cancel()
	return reply.Wait(ctx)
}

// Answers waits for every reply, and returns the first error.
func Answers[R any](ctx context.Context, replies []wire.Reply[R]) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var first error
	for _, reply := range replies {
		if _, err := Answer(ctx, reply); err != nil && first == nil {
			first = err
			cancel()
		}
	}
	return first
}

func notResponding() error {
	return fault.New(fault.Timeout, "the page does not answer; a script may be stuck in a loop").
		Then("Take a snapshot to see whether it was only busy. Otherwise browser_reload or browser_goto stops the script.").Because(ErrSilent)
}

// EachAnswer waits for replies about single nodes. One that is refused concerns a node that has gone, and is skipped.
func EachAnswer[R any](ctx context.Context, replies []wire.Reply[R], use func(int, R)) error {
	ctx, cancel := WhileAnswering(ctx)
	defer cancel()
	var first error
	for i, reply := range replies {
		switch result, err := reply.Wait(ctx); {
		case err == nil:
			use(i, result)
		case first == nil && !wire.Refused(err):
			first = err
		}
	}
	return first
}

// Command sends a command to the tab's own session, and waits until it is done.
func Command[P, R any](ctx context.Context, p *Page, command cdp.Command[P, R], params P) error {
	_, err := Ask(ctx, p.session, command, params)
	return err
}
