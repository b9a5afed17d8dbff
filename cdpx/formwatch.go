package cdpx

import (
	"context"

	"github.com/skiff/skiff/cdpx/outline"
)

// Reading the whole page after each field would make a form's cost the square of
// its size. So between fields, the outline may fall behind as long as the next field is unaffected.

// stir mirrors the result of stirSinceReading in form.js.
type stir struct {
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
func (f *formFiller) survey(ctx context.Context, fields []FormField) error {
	snapshot, err := f.look(ctx)
	if err != nil {
		return err
	}
	f.rows = map[outline.Ref]string{}
	for _, field := range fields {
		uid, _ := outline.ParseUID(field.UID)
		if n := snapshot.Find(uid); n != nil && f.uids.Lookup(uid).Repeated {
			if now := settingOf(ctx, f.elementOf(n)); now != nil {
				f.rows[n.Ref()] = now.Row
			}
		}
	}
	return nil
}

// settingOf returns nil if el is gone or does not answer. The reading that follows says why.
func settingOf(ctx context.Context, el element) *setting {
	now, _ := run[*setting](ctx, el.doc, "settingOf", el.id)
	return now
}

// catchUp lets the page finish reacting to the last field.
func (f *formFiller) catchUp(ctx context.Context) error {
	if !f.acted {
		return nil
	}
	page, left, err := f.stirred(ctx)
	switch {
	case err != nil:
		return err
	case left || f.chose && peek(f.Page, func() bool { return len(f.requests.open) > 0 }):
		err = f.settle(ctx)
	case page.Busy || f.chose && page.Changed:
		err = f.pause(ctx)
	default:
		return f.keepUp(ctx, page, left)
	}
	if err != nil {
		return err
	}
	return f.keepUpAfterWait(ctx, left || page.Reshaped)
}

// makeWay leaves the last field, and waits for all that the form has started.
func (f *formFiller) makeWay(ctx context.Context) error {
	if !f.acted {
		return nil
	}
	for _, d := range f.watching {
		if err := d.do(ctx, "leaveTextField"); err != nil && !f.movedOn(d, err) {
			return err
		}
	}
	if err := f.settle(ctx); err != nil {
		return err
	}
	return f.keepUpAfterWait(ctx, false)
}

// stirred asks each document acted in what it has done, and reports whether one is leaving.
func (f *formFiller) stirred(ctx context.Context) (page stir, left bool, err error) {
	ctx, stop := f.whileStaying(ctx)
	defer stop()
	for _, d := range f.watching {
		if f.isGone(d) {
			continue
		}
		now, err := run[stir](ctx, d, "stirSinceReading")
		if err != nil && !f.movedOn(d, err) {
			return stir{}, false, err
		}
		page = stir{page.Changed || now.Changed, page.Busy || now.Busy, page.Reshaped || now.Reshaped}
		left = left || err != nil
	}
	return page, left, nil
}

func (f *formFiller) keepUpAfterWait(ctx context.Context, mustRead bool) error {
	page, left, err := f.stirred(ctx)
	if err != nil {
		return err
	}
	return f.keepUp(ctx, page, mustRead || left)
}

// keepUp reads the page again if it has other fields now. After a lesser change, findNow decides.
func (f *formFiller) keepUp(ctx context.Context, page stir, mustRead bool) error {
	f.behind = page.Changed
	if mustRead || page.Changed && page.Reshaped || f.latest == nil || f.isGone(f.documents[f.latest.Root.Doc]) {
		return f.reread(ctx)
	}
	return nil
}

func (f *formFiller) reread(ctx context.Context) error {
	f.behind = false
	_, err := f.look(ctx)
	return err
}

// findNow runs find on the latest outline, and on a new one unless that is still right about what it found.
func (f *formFiller) findNow(ctx context.Context, field FormField, find func(*outline.Snapshot) (element, error)) (element, error) {
	el, err := find(f.latest)
	if !f.behind || err == nil && f.isAsRead(ctx, el, field) {
		return el, err
	}
	if err := f.reread(ctx); err != nil {
		return element{}, err
	}
	return find(f.latest)
}

func (f *formFiller) isAsRead(ctx context.Context, el element, field FormField) bool {
	n, now := nodeAt(f.latest, el.ref()), settingOf(ctx, el)
	if n == nil || now == nil || now.Name != n.Name {
		return false
	}
	return field.UID == "" || !f.uids.Lookup(n.UID).Repeated || now.Row == f.rows[el.ref()]
}
