package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
)

// SettleLimit bounds the wait for what an action started, apart from a navigation.
const SettleLimit = 2 * time.Second

const stillLoading = "the page's own loading"

// settling mirrors the result of settle in activity.js.
type settling struct {
	Pending     []string `json:"pending"`
	Noticed     bool     `json:"noticed"`
	ReadsNoBody bool     `json:"readsNoBody"`
}

// Settle waits for what the action started: its navigation, requests, timers, idle callbacks and transitions.
func (a *Action) Settle(ctx context.Context) error {
	a.leavePending(nil)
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
				a.leavePending([]string{stillLoading})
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
		quiet, err := a.settleOnce(ctx, deadline)
		if err != nil || quiet {
			return err
		}
		if time.Now().After(loadDeadline.Add(SettleLimit)) {
			a.leavePending([]string{stillLoading})
			return nil
		}
	}
}

// leavePending records what is still going on, if anything is.
func (a *Action) leavePending(work []string) {
	a.outcome.Unsettled, a.outcome.Pending = len(work) > 0, work
}

// settleOnce waits out one round of the page's work, and reports whether that was the last.
func (a *Action) settleOnce(ctx context.Context, deadline time.Time) (bool, error) {
	ctx, stop := a.Page.Loading.WhileStaying(ctx)
	defer stop()
	activity := a.Page.Requests.Activity()
	main, err := a.Page.Frames.Main().World(ctx)
	if err != nil {
		return false, a.Page.IgnoreMovedOn(err)
	}
	if !slices.Contains(a.watching, main) {
		a.watching = append(a.watching, main)
	}
	var work []string
	for _, d := range a.watching {
		more, err := a.settleIn(ctx, d, deadline)
		if err != nil {
			return false, d.IgnoreMovedOn(err)
		}
		work = append(work, more...)
	}
	slices.Sort(work)
	work = slices.Compact(work)
	switch {
	case ctx.Err() != nil:
	case a.Page.Requests.QuietSince(activity):
		a.leavePending(work)
		return true, nil
	case time.Now().After(deadline) && !a.Page.Loading.State().Leaving():
		a.leavePending(append(a.Page.Requests.Names(), work...))
		if !a.outcome.Unsettled {
			a.leavePending([]string{"one request after another"})
		}
		return true, nil
	}
	err = a.Page.Requests.AwaitAnswers(ctx, activity, time.Until(deadline))
	return false, fault.Unless(errors.Is(err, cdpx.ErrLeaving), err)
}

// settleIn waits for the work within one document, and returns what is left of it.
func (a *Action) settleIn(ctx context.Context, d *cdpx.World, deadline time.Time) ([]string, error) {
	if d.IsGone() {
		return nil, nil
	}
	ctx = cdpx.DueNoSooner(ctx, deadline.Add(cdpx.ShortestSilence))
	activity := a.Page.Requests.Activity()
	state, err := cdpx.Run[settling](ctx, d, "settle", time.Until(deadline).Milliseconds(), !a.SkipDelays)
	if state.ReadsNoBody {
		a.Page.Requests.EndUnread(d.Frame, activity)
	}
	if state.Noticed && !slices.Contains(a.noticing, d) {
		a.noticing = append(a.noticing, d)
	}
	return state.Pending, err
}

// AwaitReaction lets the page finish reacting between two steps of one action.
func (a *Action) AwaitReaction(ctx context.Context) error {
	const longestPause = 800 * time.Millisecond
	for _, d := range a.watching {
		if err := d.Do(ctx, "settle", longestPause.Milliseconds(), false); err != nil && !d.MovedOn(err) {
			return err
		}
	}
	return nil
}
