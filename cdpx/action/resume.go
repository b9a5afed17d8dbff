package action

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/read"
)

// HandleDialog answers the open dialog with that id, and reports what the page did next.
func HandleDialog(ctx context.Context, r *read.Reader, id string, resolution cdpx.Resolution, options Options) (Outcome, error) {
	a := newAction(r, options)
	if err := a.unblock(func() error { return r.Page.Dialogs.Answer(ctx, id, resolution) }); err != nil {
		return Outcome{}, err
	}
	return a.perform(ctx, func(context.Context, *Action) error {
		a.watch.worlds = a.Page.Unsettled // the handler that asked goes on now
		return nil
	})
}

// Continue leaves a pause, and reports the next one or else what the page did.
func Continue(ctx context.Context, r *read.Reader, move debugger.Move, options Options) (Outcome, error) {
	a := newAction(r, options)
	if err := a.unblock(func() error { return r.Page.Debugger.Go(ctx, move) }); err != nil {
		return Outcome{}, err
	}
	return a.perform(ctx, func(ctx context.Context, a *Action) (err error) {
		if a.Page.Loading.State().Reached < cdpx.Parsed { // it had stopped while loading
			_, err = a.Page.Loading.Await(ctx, cdpx.Parsed, a.loadLimit())
		}
		return err
	})
}

// unblock runs the effect of an action that cannot wait for its turn, since that needs a page that runs.
func (a *Action) unblock(effect func() error) error {
	a.Page.Requests.Start()
	if err := effect(); err != nil {
		a.Page.Requests.Stop(false)
		return err
	}
	a.Acted = true
	return nil
}
