package action

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/debugger"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/network"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/place"
	"github.com/skiff/skiff/cdpx/read"
)

// Outcome is what followed an action.
type Outcome struct {
	Report    string           // what changed, or the outline of a new document
	Outline   *outline.Excerpt // if it is that
	Preview   *read.Preview    // if the outline's later pages are still to come
	Omitted   []fault.Omission // from that outline
	Hit       string           // the element acted on, if the call did not name it by its uid
	Frame     string           // the frame acted in
	Unsettled bool             // what the action started was still going on
	Pending   []string         // what that was
	Rebound   bool             // the uid's node had been replaced by its like
	Dialog    *cdpx.Dialog
	Pause     *debugger.Pause
	PausedTab int           // which may be another that shares the process
	Content   *read.Content // of a new page, if it is short enough to be a wall
	Failed    []network.Request
	Errors    []console.Message
	Notes     []string
	From      string         // the tab's address before the action
	Targets   []place.Target // the elements that it was aimed at, in the order in which it found them
}

// Interrupted reports whether a dialog or a pause cut the action short.
func (o Outcome) Interrupted() bool { return o.Dialog != nil || o.Pause != nil }

// Note adds a sentence to the outcome.
func (a *Action) Note(format string, args ...any) {
	a.outcome.Notes = append(a.outcome.Notes, fmt.Sprintf(format, args...))
}

// report fills in what changed since the client's previous call.
func (a *Action) report(ctx context.Context) error {
	if a.MaxBytes == 0 {
		a.skipReport(ctx)
		if a.navigation && a.stage != cdpx.Committed {
			a.outcome.Content = a.Reader.ShortContent(ctx)
		}
		return nil
	}
	if previewed, err := a.reportPreview(ctx); previewed || err != nil {
		return err
	}
	after, err := a.Reader.Refresh(ctx)
	if err != nil {
		return err
	}
	before, under := a.Reader.Baseline, a.Reader.Covered.Under(after)
	switch {
	case a.navigation || before == nil || before.Root.Doc != after.Root.Doc:
		a.reportOutline(ctx, after, a.MaxBytes)
	case outline.IsNewView(cmp.Or(under, before), after):
		a.reportNewView(ctx, cmp.Or(under, before), after)
	default:
		how := outline.Report{Near: a.nearIn(after), Quiet: a.Quiet, Under: under, MaxBytes: a.MaxBytes}
		a.outcome.Report = outline.Changes(before, after, how)
	}
	a.Reader.Tell(after)
	return nil
}

// reportPreview shows the start of a large new document while the rest is being read, and reports whether it could.
func (a *Action) reportPreview(ctx context.Context) (bool, error) {
	if a.afterReport != nil { // which would wait for the rest
		return false, nil
	}
	first, err := a.Reader.Preview(ctx, a.MaxBytes)
	if first == nil {
		return false, err
	}
	a.outcome.Report, a.outcome.Outline, a.outcome.Preview, a.outcome.Omitted = first.Text, &first.Excerpt, first, first.Omitted
	return true, nil
}

func (a *Action) reportOutline(ctx context.Context, after *outline.Snapshot, maxBytes int) {
	excerpt := after.Show(outline.View{MaxBytes: maxBytes})
	a.outcome.Report, a.outcome.Outline = cmp.Or(excerpt.Text, outline.EmptyPage), &excerpt
	a.outcome.Omitted = a.Reader.Omitted(ctx, after.Root)
	a.outcome.Content = a.Reader.ShortContent(ctx)
}

// reportNewView is reportOutline, after any new alert that lies beyond the outline's first page.
func (a *Action) reportNewView(ctx context.Context, before, after *outline.Snapshot) {
	const alertShare = 4
	room := a.MaxBytes / alertShare
	alerts := outline.Alerts(before, after, after.Show(outline.View{MaxBytes: a.MaxBytes - room}).Text, room)
	a.reportOutline(ctx, after, a.MaxBytes-len(alerts))
	a.outcome.Report = alerts + a.outcome.Report
}

// nearIn returns the element acted on, or the one that a redraw put in its place. It is nil if there is neither.
func (a *Action) nearIn(after *outline.Snapshot) *outline.Node {
	if n := after.At(a.near); n != nil {
		return n
	}
	if was := a.Reader.Baseline.At(a.near); was != nil {
		return after.Find(was.UID)
	}
	return nil
}

// skipReport only learns the title, if the page answers promptly. After a
// navigation, the client then knows nothing to compare with.
func (a *Action) skipReport(ctx context.Context) {
	if a.Page.Loading.State().Documents != a.start.documents {
		a.Reader.Baseline = nil
	}
	const titleLimit = time.Second
	ctx, cancel := context.WithTimeout(ctx, titleLimit)
	defer cancel()
	if main, err := a.Page.Frames.Main().World(ctx); err == nil {
		if title, err := cdpx.Run[string](ctx, main, "documentTitle"); err == nil {
			a.Page.SetTitle(title)
		}
	}
}
