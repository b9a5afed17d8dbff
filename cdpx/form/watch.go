package form

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// Reading the whole page after each field would make a form's cost the square of
// its size. So between fields, the outline may fall behind as long as the next field is unaffected.

// changes mirrors the result of changesSinceReading in form.js.
type changes struct {
	Changed  bool `json:"changed"`
	Busy     bool `json:"busy"`     // it has timers to run
	Reshaped bool `json:"reshaped"` // fields or frames came or went since the last question
}

// setting mirrors the result of settingOf in form.js.
type setting struct {
	Name string `json:"name"`
	Row  string `json:"row"`
}

// survey reads the page, and notes the row of each field whose uid only that row tells from others.
func (f *filler) survey(ctx context.Context, fields []Entry) error {
	snapshot, err := f.action.Look(ctx)
	if err != nil {
		return err
	}
	f.rows = map[outline.Ref]string{}
	for _, field := range fields {
		uid, _ := outline.ParseUID(field.UID)
		if n := snapshot.Find(uid); n != nil && f.action.Reader.UIDs.Lookup(uid).Repeated {
			if now := settingOf(ctx, f.action.Reader.ElementOf(n)); now != nil {
				f.rows[n.Ref()] = now.Row
			}
		}
	}
	return nil
}

// settingOf returns nil if el is gone or does not answer. The reading that follows says why.
func settingOf(ctx context.Context, el read.Element) *setting {
	now, _ := cdpx.Run[*setting](ctx, el.Doc, "settingOf", el.ID)
	return now
}

// catchUp lets the page finish reacting to the last field. Most have no need to, so the search for the next shares the round trip.
func (f *filler) catchUp(ctx context.Context, next Entry) error {
	if f.ahead = nil; !f.action.Acted {
		return nil
	}
	asked := f.askForChanges()
	if r := f.action.Reader; next.Locator == (locate.Locator{}) && r.Latest != nil {
		f.ahead = searchLabel(r.DocumentOf(r.Latest.Root), next.Label, false)
	}
	page, left, err := f.changesSinceReading(ctx, asked)
	switch {
	case err != nil:
		return err
	case left || f.chose && f.action.Page.Requests.Pending():
		err = f.action.Settle(ctx)
	case page.Busy || f.chose && page.Changed:
		err = f.action.AwaitReaction(ctx)
	default:
		return f.keepUp(ctx, page, left)
	}
	if err != nil {
		return err
	}
	return f.keepUpAfterWait(ctx, left || page.Reshaped)
}

// makeWay leaves the last field, and waits for all that the form has started.
func (f *filler) makeWay(ctx context.Context) error {
	if !f.action.Acted {
		return nil
	}
	for _, d := range f.action.Worlds() {
		if err := d.Do(ctx, "leaveTextField"); err != nil && !d.MovedOn(err) {
			return err
		}
	}
	if err := f.action.Settle(ctx); err != nil {
		return err
	}
	return f.keepUpAfterWait(ctx, false)
}

// askForChanges asks each document acted in what it has done.
func (f *filler) askForChanges() map[*cdpx.World]cdpx.Later[changes] {
	asked := map[*cdpx.World]cdpx.Later[changes]{}
	for _, d := range f.action.Worlds() {
		if !d.IsGone() {
			asked[d] = cdpx.Start[changes](d, "changesSinceReading")
		}
	}
	return asked
}

// changesSinceReading sums up the answers, and reports whether a document is leaving.
func (f *filler) changesSinceReading(
	ctx context.Context, asked map[*cdpx.World]cdpx.Later[changes],
) (page changes, left bool, err error) {
	ctx, stop := f.action.Page.Loading.WhileStaying(ctx)
	defer stop()
	for d, answer := range asked {
		now, err := answer(ctx)
		if err != nil && !d.MovedOn(err) {
			return changes{}, false, err
		}
		page = changes{page.Changed || now.Changed, page.Busy || now.Busy, page.Reshaped || now.Reshaped}
		left = left || err != nil
	}
	return page, left, nil
}

func (f *filler) keepUpAfterWait(ctx context.Context, mustRead bool) error {
	f.ahead = nil
	page, left, err := f.changesSinceReading(ctx, f.askForChanges())
	if err != nil {
		return err
	}
	return f.keepUp(ctx, page, mustRead || left)
}

// keepUp reads the page again if it has other fields now. After a lesser change, findNow decides.
func (f *filler) keepUp(ctx context.Context, page changes, mustRead bool) error {
	f.behind = page.Changed
	r := f.action.Reader
	if mustRead || page.Changed && page.Reshaped || r.Latest == nil || r.DocumentOf(r.Latest.Root).IsGone() {
		return f.reread(ctx)
	}
	return nil
}

func (f *filler) reread(ctx context.Context) error {
	f.behind, f.ahead = false, nil
	_, err := f.action.Look(ctx)
	return err
}

// findNow runs find on the latest outline, and on a new one unless that is still right about what it found.
func (f *filler) findNow(ctx context.Context, field Entry, find func(*outline.Snapshot) (read.Element, error)) (read.Element, error) {
	el, err := find(f.action.Reader.Latest)
	if !f.behind || err == nil && f.isAsRead(ctx, el, field) {
		return el, err
	}
	if err := f.reread(ctx); err != nil {
		return read.Element{}, err
	}
	return find(f.action.Reader.Latest)
}

func (f *filler) isAsRead(ctx context.Context, el read.Element, field Entry) bool {
	n, now := el.Node(), settingOf(ctx, el)
	if n == nil || now == nil || now.Name != n.Name {
		return false
	}
	return field.UID == "" || !f.action.Reader.UIDs.Lookup(n.UID).Repeated || now.Row == f.rows[el.Ref()]
}
