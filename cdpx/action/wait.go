package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// The states that WaitFor can wait for.
const (
	Attached = "attached"
	Detached = "detached"
	Visible  = "visible"
	Hidden   = "hidden"
	Enabled  = "enabled"
)

// WaitFor waits until an element is in the given state, and reports what changed meanwhile.
// It returns the element's backend node id, or 0 if there is none.
func WaitFor(ctx context.Context, r *read.Reader, l locate.Locator, state string, options Options) (Outcome, int64, error) {
	var node int64
	outcome, err := Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.waitUntil(ctx, func(snapshot *outline.Snapshot) error {
			matches, err := present(ctx, a.Reader, snapshot, l, state)
			if err != nil {
				return err
			}
			observed, match := stateOf(matches)
			if !holds(state, observed) {
				late := fault.New(fault.Timeout, "the %s did not become %s within %v; it is %s", l, state, a.patience(), observed).
					Then("Take a snapshot to see what the page shows instead, or wait again with a larger timeoutMs.")
				return &read.NotYetError{Reason: late.Because(locate.NearestTo(snapshot, l.Place))}
			}
			if match != nil {
				node, err = arrive(ctx, a, l, *match)
			}
			return err
		})
	})
	return outcome, node, err
}

// WaitForEither waits until one element shows or another has gone, and reports whether it was the first.
func WaitForEither(ctx context.Context, r *read.Reader, coming, going locate.Locator, options Options) (Outcome, bool, error) {
	var came bool
	outcome, err := Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		return a.waitUntil(ctx, func(snapshot *outline.Snapshot) (err error) {
			if came, err = shows(ctx, r, snapshot, coming); came || err != nil {
				return err
			}
			if stays, err := shows(ctx, r, snapshot, going); !stays || err != nil {
				return err
			}
			late := fault.New(fault.Timeout, "within %v, the %s did not show, nor did the %s go", a.patience(), coming, going).
				Then("Take a snapshot to see what the page shows instead, or wait again for longer.")
			return &read.NotYetError{Reason: late}
		})
	})
	return outcome, came, err
}

func shows(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l locate.Locator) (bool, error) {
	matches, err := present(ctx, r, snapshot, l, Visible)
	observed, _ := stateOf(matches)
	return holds(Visible, observed), err
}

// present returns what l fits now, hidden or not.
func present(ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, l locate.Locator, state string) ([]read.Found, error) {
	if l.UID == "" {
		l.Stem = true // a wait for "Load" to go must see "Loading", though "Unsaved" ends none for "saved"
		matches, err := locate.All(ctx, r, snapshot, l, true)
		return matches, fault.Unless(errors.Is(err, locate.ErrAbsent), r.Page.IgnoreMovedOn(err))
	}
	el, err := r.ByUID(ctx, snapshot, l.UID)
	if err != nil {
		uid, _ := outline.ParseUID(l.UID)
		wentAway := fault.Is(err, fault.StaleRef) && r.UIDs.Lookup(uid) != nil
		return nil, fault.Unless(wentAway && (state == Detached || state == Hidden), err)
	}
	match, err := cdpx.Run[*read.Found](ctx, el.Doc, "describeById", el.ID)
	if err != nil || match == nil {
		return nil, err
	}
	match.Doc = el.Doc
	return []read.Found{*match}, nil
}

// stateOf returns the furthest state that any of matches is in, and the one that is.
func stateOf(matches []read.Found) (string, *read.Found) {
	if at := slices.IndexFunc(matches, func(f read.Found) bool { return f.Visible && !f.Disabled }); at >= 0 {
		return Enabled, &matches[at]
	}
	if at := slices.IndexFunc(matches, func(f read.Found) bool { return f.Visible }); at >= 0 {
		return "visible but disabled", &matches[at]
	}
	if len(matches) > 0 {
		return Hidden, &matches[0]
	}
	return Detached, nil
}

func holds(wanted, observed string) bool {
	switch wanted {
	case Attached:
		return observed != Detached
	case Visible:
		return observed != Detached && observed != Hidden
	case Hidden:
		return observed == Detached || observed == Hidden
	}
	return observed == wanted
}

// arrive centres the report on the element that was awaited, and returns its backend node id.
func arrive(ctx context.Context, a *Action, l locate.Locator, match read.Found) (int64, error) {
	el := read.Element{Doc: match.Doc, ID: match.ID, Label: l.UID}
	if l.UID != "" {
		a.outcome.Targets = []place.Target{a.Describe(ctx, el, l)}
	}
	a.near, a.outcome.Frame = el.Ref(), el.Doc.Frame.Label
	node, err := el.Doc.BackendID(ctx, el.ID)
	return int64(node), err
}

// WaitSettled waits for what unsettled actions have left going on and for any spinner, and reports what changed meanwhile.
func WaitSettled(ctx context.Context, r *read.Reader, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		a.Page.Requests.Resume()
		a.watch.worlds = a.Page.Unsettled
		if main, err := a.Page.Frames.Main().World(ctx); err == nil { // Settle meets any failure again
			main.Post("awaitAnySpinner")
		}
		err := r.Wait(ctx, a.patience(), func() error {
			if err := a.Settle(ctx); err != nil {
				return err
			}
			if a.Page.Loading.State().Reached < cdpx.Parsed {
				a.outcome.leavePending([]string{stillLoading})
			}
			return fault.Unless(!a.outcome.Unsettled, &read.NotYetError{})
		})
		a.Acted = fault.Interrupted(err)
		return err
	})
}

// Sleep waits for a fixed time, and reports what changed meanwhile. A dialog ends it early.
func Sleep(ctx context.Context, r *read.Reader, duration time.Duration, options Options) (Outcome, error) {
	return Run(ctx, r, options, func(ctx context.Context, a *Action) error {
		if _, err := a.Look(ctx); err != nil {
			return err
		}
		err := await.Sleep(ctx, duration)
		a.Acted = fault.Interrupted(err)
		return err
	})
}
