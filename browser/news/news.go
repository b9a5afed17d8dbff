// Package news keeps what happens outside a page, popups and downloads, until a reply tells of it or a wait takes it.
package news

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
)

const maxURLBytes = 300 // a download may be one huge data: URL

// News is what happened outside the page since the client last asked.
type News struct {
	Popups    []Popup    `json:"popups,omitempty"`
	Downloads []Download `json:"downloads,omitempty"`
	// Recovered says what was lost before a browser or tab was replaced.
	Recovered string `json:"recovered,omitempty"`
}

// Counters number the popups and downloads of inboxes that are open together.
type Counters struct{ popups, downloads atomic.Int64 }

// An Inbox holds the latest popups and downloads of one browser context, oldest first.
type Inbox struct {
	count  *Counters
	folder Folder

	mu        await.Monitor
	popups    []*popup
	open      map[int]*popup // by the id of its tab
	downloads []*download
	intents   []intent // since the news was last taken
	recovered string
}

// NewInbox returns an inbox whose waits fail once life ends.
func NewInbox(life context.Context, count *Counters, folder Folder) *Inbox {
	return &Inbox{count: count, folder: folder, mu: await.Monitor{Life: life}, open: map[int]*popup{}}
}

// Inboxes are those of all the browsers that a client has open.
type Inboxes []*Inbox

// delivery is what has become of a popup or download in the inbox.
type delivery struct {
	number   int
	told     bool // a reply has named it
	consumed bool // a wait has returned it, and no other will
}

// A Mark is a place in a client's popups and downloads. The zero Mark is their start.
type Mark struct{ popups, downloads int }

// Wanted says which popup or download a wait is for.
type Wanted struct {
	After  Mark
	PageID int               // the tab that it came from; 0 for any
	URL    func(string) bool // nil for any
	Peek   bool              // leave it for the next wait too
}

func (w Wanted) fits(url string) bool { return w.URL == nil || w.URL(url) }

func (d *delivery) deliver(w Wanted) { d.told, d.consumed = true, !w.Peek }

// Mark returns the place after the latest popup and download.
func (all Inboxes) Mark() Mark {
	if len(all) == 0 {
		return Mark{}
	}
	return Mark{int(all[0].count.popups.Load()), int(all[0].count.downloads.Load())}
}

// NoteRecovery says what was lost before a browser or tab was replaced.
func (in *Inbox) NoteRecovery(what string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	// A replacement can itself start in a renderer that is dying, and the first loss must still be told.
	if in.recovered != "" {
		what = in.recovered + "; " + what
	}
	in.recovered = what
}

// Take returns what happened since it was last called.
func (all Inboxes) Take() (news News) {
	for _, in := range all {
		in.takeInto(&news)
	}
	return news
}

// takeInto gives the popups that pages have asked for time to arrive, so
// that each is named in the reply to the action that opened it.
func (in *Inbox) takeInto(news *News) {
	ctx, cancel := context.WithTimeout(context.Background(), popupGrace)
	defer cancel()
	_ = in.mu.Await(ctx, in.intentsMet) // one that was blocked never comes

	in.mu.Lock()
	defer in.mu.Unlock()
	for _, p := range in.popups {
		if !p.told {
			p.told, news.Popups = true, append(news.Popups, p.describe())
		}
	}
	for _, d := range in.downloads {
		if !d.told {
			d.told, news.Downloads = true, append(news.Downloads, d.Download)
		}
	}
	news.Recovered = cmp.Or(news.Recovered, in.recovered)
	in.intents, in.recovered = nil, ""
}

// await waits on every inbox at once for a popup or download. Once done has reported true, it is not called again.
func (all Inboxes) await(ctx context.Context, awaited string, done func(*Inbox) bool) (err error) {
	if len(all) == 0 {
		return fault.New(fault.NotFound, "no page is open, so no %s can come", awaited).Then("Call browser_goto first.")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		mu    sync.Mutex
		found bool
	)
	results := make(chan error, len(all))
	for _, in := range all {
		go func() {
			results <- in.mu.Await(ctx, func() bool {
				mu.Lock()
				defer mu.Unlock()
				found = found || done(in)
				return found
			})
		}()
	}
	for range all {
		if err = <-results; err == nil {
			break
		}
	}
	return err
}

// ShortURL cuts an address to a length that a reply can hold.
func ShortURL(url string) string {
	if len(url) > maxURLBytes {
		return url[:maxURLBytes] + "..." // a browser's URLs are ASCII
	}
	return url
}

func timestamp() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
