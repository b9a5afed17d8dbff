package action

import (
	"context"
	"time"

	"github.com/skiff/skiff/cdpx"
)

// SettleLimit bounds the wait for what an action started, apart from a navigation.
const SettleLimit = 2 * time.Second

const stillLoading = "the page's own loading"

// Settle waits for what the action started: its navigation, requests, timers, idle callbacks and transitions.
func (a *Action) Settle(ctx context.Context) error {
	a.outcome.leavePending(nil)
	loadDeadline := time.Now().Add(a.loadLimit())
	deadline := time.Now().Add(SettleLimit)
	documents := a.start.documents
	for {
		if state := a.Page.Loading.State(); state.Leaving() || state.Documents != documents {
			arrived, err := a.Page.Loading.Await(ctx, a.stage, max(time.Until(loadDeadline), 0).Round(100*time.Millisecond))
			if err != nil {
				return err
			}
			if !arrived {
				a.outcome.leavePending([]string{stillLoading})
				a.Note("The page was still loading after %v. This is what it shows so far.", a.loadLimit())
				return nil
			}
			if now := a.Page.Loading.State().Documents; now != documents {
				documents, deadline = now, time.Now().Add(SettleLimit)
			}
			if a.stage == cdpx.Committed {
				return nil
			}
		}
		pending, last, err := a.watch.settle(ctx, deadline, !a.SkipDelays)
		if err != nil || last {
			a.outcome.leavePending(pending)
			return err
		}
		if time.Now().After(loadDeadline.Add(SettleLimit)) {
			a.outcome.leavePending([]string{stillLoading})
			return nil
		}
	}
}

// AwaitReaction lets the page finish reacting between two steps of one action.
func (a *Action) AwaitReaction(ctx context.Context) error {
	const longestPause = 800 * time.Millisecond
	for _, d := range a.watch.worlds {
		if err := d.Do(ctx, "settle", longestPause.Milliseconds(), false); err != nil && !d.MovedOn(err) {
			return err
		}
	}
	return nil
}
