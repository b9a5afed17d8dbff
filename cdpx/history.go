package cdpx

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
)

// History is the tab's list of pages to go back and forward to.
type History struct {
	page.GetNavigationHistoryResult
	detours []int64
}

// History asks the browser for the tab's history.
func (l *Loading) History(ctx context.Context) (*History, error) {
	// Chrome refuses for a moment after it announces a new document, and no event says when that ends.
	const retryEvery, retryFor = 10 * time.Millisecond, 3 * time.Second
	found, err := Ask(ctx, l.page.session, page.GetNavigationHistory, cdp.Empty{})
	for deadline := time.Now().Add(retryFor); wire.Refused(err) && time.Now().Before(deadline); {
		time.Sleep(retryEvery)
		found, err = Ask(ctx, l.page.session, page.GetNavigationHistory, cdp.Empty{})
	}
	if err == nil && (found.CurrentIndex < 0 || int(found.CurrentIndex) >= len(found.Entries)) {
		err = PageChanged()
	}
	return &History{found, peek(l.page, func() []int64 { return l.detours })}, err
}

// Current returns the entry that the tab is at.
func (h *History) Current() *page.NavigationEntry { return h.Entries[h.CurrentIndex] }

// Beside returns the nearest entry in one direction that is no detour, or nil.
func (h *History) Beside(by int) *page.NavigationEntry {
	for at := int(h.CurrentIndex) + by; at >= 0 && at < len(h.Entries); at += by {
		if !slices.Contains(h.detours, h.Entries[at].ID) {
			return h.Entries[at]
		}
	}
	return nil
}

// PassOver makes entry a detour, which back and forward skip.
func (l *Loading) PassOver(entry *page.NavigationEntry) {
	const mostDetours = 50 // as many entries as Chrome's history holds
	l.page.update(func() { l.detours = bounded.Append(l.detours, entry.ID, mostDetours) })
}
