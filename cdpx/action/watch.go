package action

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
)

// A watch follows what one action starts in a tab's documents.
type watch struct {
	page     *cdpx.Page
	worlds   []*cdpx.World
	noticing []*cdpx.World // those of them that have more to tell than the outline does
	keysUp   bool          // the document last acted in listens for the release of a key
}

// begin watches the tab's requests, and d with the documents around it.
func (w *watch) begin(ctx context.Context, d *read.Document) error {
	w.page.Requests.Start()
	w.keysUp = d.KeysUp
	for ; d != nil; d = d.Outer {
		if slices.Contains(w.worlds, d.World) {
			continue
		}
		w.worlds = append(w.worlds, d.World)
		d.InterceptFileChooser(true)
		if err := d.Do(ctx, "beginAction", d.Deaf); err != nil {
			return err
		}
	}
	return nil
}

// stop leaves an unsettled page under watch for WaitSettled, and one with a dialog for HandleDialog.
func (w *watch) stop(unsettled bool) {
	w.page.Requests.Stop(unsettled)
	if len(w.worlds) > 0 {
		w.page.Unsettled = nil
	}
	for _, d := range w.worlds {
		d.InterceptFileChooser(false)
		switch {
		case d.IsGone():
		case unsettled, w.page.Dialogs.Open() != nil:
			w.page.Unsettled = append(w.page.Unsettled, d)
			d.Post("releasePrompts")
		default:
			d.Post("endAction")
		}
	}
}

// settle waits out one round of the page's work. It reports whether that was the last, and then also what is left.
func (w *watch) settle(ctx context.Context, deadline time.Time, delaysToo bool) (pending []string, last bool, err error) {
	ctx, stop := w.page.Loading.WhileStaying(ctx)
	defer stop()
	main, err := w.page.Frames.Main().World(ctx)
	if err != nil {
		return nil, false, w.page.IgnoreMovedOn(err)
	}
	if !slices.Contains(w.worlds, main) {
		w.worlds = append(w.worlds, main)
	}
	var rested time.Time // every document has drawn a frame since
	for _, d := range w.worlds {
		more, since, err := w.settleIn(ctx, d, deadline, delaysToo)
		if err != nil {
			return nil, false, d.IgnoreMovedOn(err)
		}
		pending, rested = append(pending, more...), cmp.Or(rested, since)
	}
	requests := w.page.Requests
	slices.Sort(pending)
	pending = slices.Compact(pending)
	switch {
	case ctx.Err() != nil:
	case requests.QuietSince(rested):
		return pending, true, nil
	case time.Now().After(deadline) && !w.page.Loading.State().Leaving():
		if pending = append(requests.Names(), pending...); len(pending) == 0 {
			pending = []string{"one request after another"}
		}
		return pending, true, nil
	}
	err = requests.AwaitAnswers(ctx, rested, time.Until(deadline))
	return nil, false, fault.Unless(errors.Is(err, cdpx.ErrLeaving), err)
}

// settling mirrors the result of settle in activity.js.
type settling struct {
	Pending     []string `json:"pending"`
	Noticed     bool     `json:"noticed"`
	RestedMs    int      `json:"restedMs"`
	ReadsNoBody bool     `json:"readsNoBody"`
}

// settleIn waits for the work within one document, and returns what is left of it.
// The document has had a frame to react to whatever came before the time that it returns.
func (w *watch) settleIn(ctx context.Context, d *cdpx.World, deadline time.Time, delaysToo bool) ([]string, time.Time, error) {
	asked := time.Now()
	if d.IsGone() {
		return nil, asked, nil
	}
	ctx = cdpx.DueNoSooner(ctx, deadline.Add(cdpx.ShortestSilence))
	state, err := cdpx.Run[settling](ctx, d, "settle", time.Until(deadline).Milliseconds(), delaysToo)
	rested := asked.Add(time.Duration(state.RestedMs) * time.Millisecond)
	if state.ReadsNoBody {
		w.page.Requests.EndUnread(d.Frame, rested)
	}
	if state.Noticed && !slices.Contains(w.noticing, d) {
		w.noticing = append(w.noticing, d)
	}
	return state.Pending, rested, err
}

// takeNoticed asks the documents that have something to tell, or all of them.
func (w *watch) takeNoticed(ctx context.Context, r *read.Reader, ofAll bool) (all noticed, err error) {
	if all.Messages, err = w.page.Parting.Take(ctx); err != nil {
		return all, err
	}
	worlds := w.noticing
	if ofAll {
		worlds = w.worlds
	}
	for _, world := range worlds {
		if world.IsGone() || w.page.Loading.State().Leaving() {
			continue
		}
		d, err := r.DocumentIn(ctx, world.Frame)
		if err != nil {
			return all, world.IgnoreMovedOn(err)
		}
		seen, err := cdpx.RunMasked[noticed](ctx, d, "takeNoticed")
		if err != nil {
			return all, world.IgnoreMovedOn(err)
		}
		for i := range seen.Drawings {
			seen.Drawings[i].Found.Doc = d
		}
		all.Messages = append(all.Messages, seen.Messages...)
		all.Drawings = append(all.Drawings, seen.Drawings...)
		all.Looks.Formats = append(all.Looks.Formats, seen.Looks.Formats...)
		all.Looks.Classes = append(all.Looks.Classes, seen.Looks.Classes...)
		all.Prompts = append(all.Prompts, seen.Prompts...)
		all.TimerSet = all.TimerSet || seen.TimerSet
		all.HeardInput = all.HeardInput || seen.HeardInput
	}
	return all, nil
}
