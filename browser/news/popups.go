package news

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/wire"
)

const (
	keptPopups = 200
	// popupGrace is how long a popup may take to reach its address before it
	// is reported with the one that it is still loading.
	popupGrace = 2 * time.Second
)

// Popup is a tab that a page opened.
type Popup struct {
	ID        string    `json:"popupId"`
	PageID    int       `json:"pageId"`
	Opener    int       `json:"openerPageId,omitzero"`
	URL       string    `json:"url"`
	Closed    bool      `json:"closed,omitzero"`
	CreatedAt time.Time `json:"-"`
}

type popup struct {
	Popup
	delivery
	page  *cdpx.Page // nil once closed
	ready bool       // its address is as good as it will get for now
}

// An intent is a page's request for a new tab with an address.
type intent struct {
	opener int
	at     time.Time
	orphan bool // the tab will name no opener, as after a middle click
}

// WatchIntents notes each time that a frame of a tab asks for a new tab.
func (in *Inbox) WatchIntents(pageID int, s *wire.Session) {
	note := func(url string, orphan bool) {
		if strings.HasPrefix(url, "http") || strings.HasPrefix(url, "blob:") {
			in.mu.Change(func() { in.intents = bounded.Append(in.intents, intent{pageID, time.Now(), orphan}, keptPopups) })
		}
	}
	wire.On(s, page.WindowOpen, func(event *page.EventWindowOpen) { note(event.URL, false) })
	wire.On(s, page.FrameRequestedNavigation, func(event *page.EventFrameRequestedNavigation) {
		if event.Disposition == "newTab" || event.Disposition == "newWindow" {
			note(event.URL, true)
		}
	})
}

// WaitForPopup returns the oldest popup that is wanted and not yet consumed.
func (all Inboxes) WaitForPopup(ctx context.Context, w Wanted) (Popup, error) {
	var found Popup
	err := all.await(ctx, "popup", func(in *Inbox) bool {
		for _, p := range in.popups {
			if p.consumed || p.number <= w.After.popups || w.PageID != 0 && p.Opener != w.PageID || !w.fits(p.address()) {
				continue
			}
			if p.ready {
				p.deliver(w)
				found = p.describe()
			}
			return p.ready
		}
		return false
	})
	return found, err
}

// AddPopup notes a tab that a page opened. opener is 0 if unknown. running says that it did not wait for skiff.
func (in *Inbox) AddPopup(page *cdpx.Page, pageID, opener int, running bool) {
	p := &popup{page: page, delivery: delivery{number: int(in.count.popups.Add(1))}}
	p.Popup = Popup{ID: "pop-" + strconv.Itoa(p.number), PageID: pageID, Opener: opener, CreatedAt: timestamp()}
	p.ready = running && !p.isBlank()
	in.mu.Change(func() { in.open[pageID], in.popups = p, bounded.Append(in.popups, p, keptPopups) })
	time.AfterFunc(popupGrace, func() { in.mu.Change(func() { p.ready = true }) })
}

// OnNavigated is told of each new document in a frame of any tab.
func (in *Inbox) OnNavigated(pageID int, top bool) {
	in.mu.Change(func() {
		if p := in.open[pageID]; p != nil && top && !p.isBlank() {
			p.ready = true
		}
	})
}

// OnClosed is told of any tab that closes. It lets go of a popup's page, and with it of its logs.
func (in *Inbox) OnClosed(pageID int) {
	in.mu.Change(func() {
		if p := in.open[pageID]; p != nil {
			p.URL = p.address()
			p.Closed, p.ready, p.page = true, true, nil
			delete(in.open, pageID)
		}
	})
}

// ClaimOrphan returns the tab that has just asked for a tab without an opener, or 0.
func (in *Inbox) ClaimOrphan() (opener int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	at := slices.IndexFunc(in.intents, func(i intent) bool { return i.orphan && time.Since(i.at) < popupGrace })
	if at < 0 {
		return 0
	}
	in.intents[at].orphan = false
	return in.intents[at].opener
}

// The rest of this file runs under the lock.

// intentsMet reports whether as many popups have arrived as were lately asked for.
func (in *Inbox) intentsMet() bool {
	missing, since := 0, time.Now()
	for _, i := range slices.Backward(in.intents) {
		if time.Since(i.at) < popupGrace {
			missing, since = missing+1, i.at
		}
	}
	for _, p := range in.popups {
		if p.ready && (!p.told || p.consumed && since.Sub(p.CreatedAt) < popupGrace) {
			missing--
		}
	}
	return missing <= 0
}

// address returns where the popup is or, while it is still blank, what it is loading.
func (p *popup) address() string {
	if p.page == nil {
		return p.URL
	}
	if p.isBlank() {
		if requests, _ := p.page.Network.Requests(); len(requests) > 0 {
			return requests[0].URL
		}
	}
	return p.page.Info().URL
}

func (p *popup) describe() Popup {
	described := p.Popup
	described.URL = ShortURL(p.address())
	return described
}

func (p *popup) isBlank() bool { return launch.IsBlank(p.page.Info().URL) }
