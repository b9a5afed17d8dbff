package browser

import (
	"context"
	"fmt"
)

// known finds the tabs that exist without launching anything. It fails if every browser was lost.
func (bs *browsers) known(ctx context.Context) error {
	switch t := bs.present.Load(); {
	case t != nil && len(bs.connected()) == 0:
		return t.lostError()
	case t != nil || !bs.launcher.Config.Attaches():
		return nil
	}
	_, err := bs.current(ctx, false)
	return err
}

// named returns the tab with exactly this id.
func (bs *browsers) named(ctx context.Context, pageID int) (*tabs, *entry, error) {
	if err := bs.known(ctx); err != nil {
		return nil, nil, err
	}
	if pageID == 0 {
		return nil, nil, noSuchTab(pageID)
	}
	return bs.existing(pageID)
}

// existing looks a tab up without waiting. Only for 0 may the entry be nil.
func (bs *browsers) existing(pageID int) (*tabs, *entry, error) {
	t := bs.holder(pageID)
	if t == nil {
		if pageID != 0 {
			return nil, nil, noSuchTab(pageID)
		}
		return nil, nil, nil
	}
	e, err := t.find(pageID)
	if t.browser.Lost() && (e != nil || err != nil) {
		return nil, nil, t.lostError()
	}
	return t, e, err
}

// obtain returns the active tab if it is suitable, and else a new one.
func (bs *browsers) obtain(ctx context.Context, replaceLost bool, suitable func(*entry) bool) (*Tab, error) {
	if err := bs.lock(ctx); err != nil {
		return nil, err
	}
	t, err := bs.running(ctx, replaceLost)
	var e *entry
	if err == nil {
		if e, _ = t.find(0); e == nil || !t.test(e, suitable) {
			e, err = t.create(ctx)
		}
	}
	bs.unlock()
	if err != nil {
		return nil, err
	}
	return t.use(ctx, e)
}

// replace opens a tab in place of a crashed one, which it closes unless it is the user's.
func (bs *browsers) replace(ctx context.Context, t *tabs, crashed *entry) (*Tab, error) {
	if err := bs.switchTo(ctx, t); err != nil {
		return nil, err
	}
	suitable := func(e *entry) bool { return e != crashed && e.isBlank() && !e.borrowed }
	tab, err := bs.obtain(ctx, true, suitable)
	// What killed one renderer may have killed Chrome's spare one too, which the new tab then gets.
	if e, _ := t.find(0); e != nil && t.test(e, suitable) && t.hasCrashed(e) {
		_ = t.close(ctx, e)
		tab, err = bs.obtain(ctx, true, suitable)
	}
	if err != nil {
		return nil, err
	}
	t.inbox.NoteRecovery(fmt.Sprintf("tab %d had crashed, so tab %d takes its place", crashed.id, tab.ID))
	if t.test(crashed, func(e *entry) bool { return !e.borrowed }) {
		_ = t.close(ctx, crashed) // a call that came with this one may have closed it
	}
	return tab, nil
}

// holder returns the browser in which a tab is open, and for 0 or any other id the present one.
func (bs *browsers) holder(pageID int) *tabs {
	if all := bs.all(); pageID != 0 && len(all) > 1 {
		for _, t := range all {
			if e, _ := t.find(pageID); e != nil {
				return t
			}
		}
	}
	return bs.present.Load()
}
