package call

import (
	"context"
	"slices"

	"github.com/skiff/skiff/cdpx/await"
)

// What a ticket holds in place of a tab's id.
const (
	activeTab = 0  // whichever tab is active once the earlier calls have chosen theirs
	noTab     = -1 // the call only switches tabs
)

// queue keeps a client's calls in order of arrival, tab by tab. A call chooses
// its tab once every earlier call has, and none of them may still switch tabs.
// It runs once no earlier call holds that tab.
type queue struct {
	mu      await.Monitor
	tickets []*ticket
}

type ticket struct {
	queue    *queue
	tab      int
	switches bool
}

// join takes the last place. It never blocks.
func (q *queue) join(tab int, switches bool) *ticket {
	t := &ticket{queue: q, tab: tab, switches: switches}
	q.mu.Change(func() { q.tickets = append(q.tickets, t) })
	return t
}

// awaitChoice returns when the call may choose its tab.
func (t *ticket) awaitChoice(ctx context.Context) error {
	return t.await(ctx, func(earlier *ticket) bool { return earlier.tab == activeTab || earlier.switches })
}

// awaitTurn records the chosen tab and returns when the call has it to itself.
func (t *ticket) awaitTurn(ctx context.Context, tab int) error {
	t.queue.mu.Change(func() { t.tab = tab })
	return t.await(ctx, func(earlier *ticket) bool { return earlier.tab == tab })
}

func (t *ticket) leave() {
	q := t.queue
	q.mu.Change(func() { q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t }) })
}

func (t *ticket) await(ctx context.Context, blocks func(earlier *ticket) bool) error {
	q := t.queue
	_ = q.mu.Await(ctx, func() bool { return !slices.ContainsFunc(q.tickets[:slices.Index(q.tickets, t)], blocks) })
	return ctx.Err() // a cancelled call does not run, even if its turn has come
}
