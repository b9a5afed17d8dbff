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

// Settle waits for what the action started: its navigation, requests, short timers and transitions.
func (a *Action) Settle(ctx context.Context) error {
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
				a.outcome.Unsettled = true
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
		if time.Now().After(deadline) && !a.Page.Loading.State().Leaving() || time.Now().After(loadDeadline.Add(SettleLimit)) {
			a.outcome.Unsettled = true
			return nil
		}
	}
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
	finished := true
	for _, d := range a.watching {
		if d.IsGone() {
			continue
		}
		done, err := cdpx.Run[bool](cdpx.DueNoSooner(ctx, deadline.Add(cdpx.ShortestSilence)), d, "settle", time.Until(deadline).Milliseconds())
		if err != nil {
			return false, d.IgnoreMovedOn(err)
		}
		finished = finished && done
	}
	if a.Page.Requests.QuietSince(activity) && ctx.Err() == nil {
		a.outcome.Unsettled = !finished
		return true, nil
	}
	err = a.Page.Requests.Await(ctx, time.Until(deadline))
	return false, fault.Unless(errors.Is(err, cdpx.ErrLeaving), err)
}

// AwaitReaction lets the page finish reacting between two steps of one action.
func (a *Action) AwaitReaction(ctx context.Context) error {
	const longestPause = 800 * time.Millisecond
	for _, d := range a.watching {
		if err := d.Do(ctx, "settle", longestPause.Milliseconds()); err != nil && !d.MovedOn(err) {
			return err
		}
	}
	return nil
}
