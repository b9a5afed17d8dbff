package action

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// Note adds a sentence to the outcome.
func (a *Action) Note(format string, args ...any) {
	a.outcome.Notes = append(a.outcome.Notes, fmt.Sprintf(format, args...))
}

// report fills in what changed since the client's previous call.
func (a *Action) report(ctx context.Context) error {
	if a.MaxBytes == 0 {
		if a.Page.Loading.State().Documents != a.start.documents {
			a.Reader.Baseline = nil // the client knows nothing to compare with
		}
		learnTitle(ctx, a.Page)
		if a.navigation && a.stage != cdpx.Committed {
			a.outcome.Content = a.Reader.ShortContent(ctx)
		}
		return nil
	}
	if a.afterReport == nil { // which would wait for the rest
		if first, err := a.Reader.Preview(ctx, a.MaxBytes); first != nil || err != nil {
			a.outcome.showPreview(first)
			return err
		}
	}
	after, err := a.Reader.Refresh(ctx)
	if err != nil {
		return err
	}
	before, under := a.Reader.Baseline, a.Reader.Covered.Under(after)
	switch {
	case a.navigation || before == nil || before.Root.Doc != after.Root.Doc:
		a.outcome.showOutline(ctx, a.Reader, after, a.MaxBytes)
	case outline.IsNewView(cmp.Or(under, before), after):
		a.outcome.showNewView(ctx, a.Reader, cmp.Or(under, before), after, a.MaxBytes)
	default:
		how := outline.Report{Near: successorOf(a.near, before, after), Quiet: a.Quiet, Under: under, MaxBytes: a.MaxBytes}
		a.outcome.Report = outline.Changes(before, after, how)
	}
	a.Reader.Tell(after)
	return nil
}

// showPreview shows the start of a large new document while the rest is being read.
func (o *Outcome) showPreview(first *read.Preview) {
	if first != nil {
		o.Report, o.Outline, o.Preview, o.Omitted = first.Text, &first.Excerpt, first, first.Omitted
	}
}

func (o *Outcome) showOutline(ctx context.Context, r *read.Reader, after *outline.Snapshot, maxBytes int) {
	excerpt := after.Show(outline.View{MaxBytes: maxBytes})
	o.Report, o.Outline = cmp.Or(excerpt.Text, outline.EmptyPage), &excerpt
	o.Omitted, o.Content = r.Omitted(ctx, after.Root), r.ShortContent(ctx)
}

// showNewView is showOutline, after any new alert that lies beyond the outline's first page.
func (o *Outcome) showNewView(ctx context.Context, r *read.Reader, before, after *outline.Snapshot, maxBytes int) {
	const alertShare = 4
	room := maxBytes / alertShare
	alerts := outline.Alerts(before, after, after.Show(outline.View{MaxBytes: maxBytes - room}).Text, room)
	o.showOutline(ctx, r, after, maxBytes-len(alerts))
	o.Report = alerts + o.Report
}

// successorOf returns the element that ref names, or the one that a redraw put in its place. It is nil if there is neither.
func successorOf(ref outline.Ref, before, after *outline.Snapshot) *outline.Node {
	if n := after.At(ref); n != nil {
		return n
	}
	if was := before.At(ref); was != nil {
		return after.Find(was.UID)
	}
	return nil
}

// learnTitle does so if the page answers promptly.
func learnTitle(ctx context.Context, tab *cdpx.Page) {
	const titleLimit = time.Second
	ctx, cancel := context.WithTimeout(ctx, titleLimit)
	defer cancel()
	if main, err := tab.Frames.Main().World(ctx); err == nil {
		if title, err := cdpx.Run[string](ctx, main, "documentTitle"); err == nil {
			tab.SetTitle(title)
		}
	}
}
