package jar

import (
	"context"

	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// sessionStorage belongs to a tab, and the browser shows it only to a frame of its origin in that tab.

const (
	// storageWorld is an isolated world, where a page cannot have replaced the built-ins.
	storageWorld = "skiff-storage"
	// sessionReadLimit is how long a tab has to answer. One that shows a dialog never does.
	sessionReadLimit = 5 * time.Second
)

// A Seed is imported sessionStorage that waits for its origin to load.
type Seed struct {
	mu      sync.Mutex
	waiting map[string]storage.Origin
}

// SeedSessionStorage gives each origin its sessionStorage when it first loads in the tab, and never
// again, or signing out would not last.
func SeedSessionStorage(tab *wire.Session, origins []storage.Origin) *Seed {
	seed := &Seed{waiting: map[string]storage.Origin{}}
	for _, o := range origins {
		if len(o.SessionStorage) > 0 {
			seed.waiting[o.Origin] = storage.Origin{Origin: o.Origin, SessionStorage: o.SessionStorage}
		}
	}
	for _, o := range seed.origins() {
		args, _ := json.Marshal([]any{o.Origin, o.SessionStorage}) // they came from JSON
		added := wire.Send(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: functionOf("session.js", "seedSessionStorage") + "(..." + string(args) + ")", WorldName: storageWorld,
		})
		retire := sync.OnceFunc(func() {
			seed.mu.Lock()
			delete(seed.waiting, o.Origin)
			seed.mu.Unlock()
			if script, err := added.Wait(tab.Context()); err == nil {
				wire.Post(tab, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(script))
			}
		})
		wire.On(tab, page.FrameNavigated, func(event *page.EventFrameNavigated) {
			if storage.OriginOf(event.Frame.URL) == o.Origin { // an error page has an address of its own
				go retire()
			}
		})
	}
	return seed
}

func (s *Seed) origins() []storage.Origin {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.waiting))
}

// Tab is a tab whose sessionStorage is to be read.
type Tab struct {
	ID      int
	Session *wire.Session
}

// collectSessionStorage fills in the sessionStorage of each origin.
func collectSessionStorage(ctx context.Context, tabs []Tab, seed *Seed, origins []storage.Origin) []fault.Omission {
	readings := make([]tabStorage, len(tabs))
	var readers sync.WaitGroup
	for i, tab := range tabs {
		readers.Go(func() { readings[i] = readTab(ctx, tab.Session) })
	}
	readers.Wait()

	var found []storage.Origin
	var omitted []fault.Omission
	for i, reading := range readings {
		found = append(found, reading.shown...)
		omitted = append(omitted, reading.omissions(tabs[i].ID, origins)...)
	}
	if seed != nil {
		found = append(found, seed.origins()...)
	}
	for _, o := range found {
		if at := storage.IndexOf(origins, o.Origin); at >= 0 {
			origins[at].AddSessionStorage(o.SessionStorage)
		}
	}
	return omitted
}

// tabStorage is what could be read of one tab's sessionStorage.
type tabStorage struct {
	shown   []storage.Origin
	history []*page.NavigationEntry
	err     error
}

func readTab(ctx context.Context, tab *wire.Session) tabStorage {
	ctx, cancel := context.WithTimeout(ctx, sessionReadLimit)
	defer cancel()
	history, _ := cdp.Call(ctx, tab, page.GetNavigationHistory, cdp.Empty{}) // if the tab is in trouble, the next call says so
	tree, err := cdp.Call(ctx, tab, page.GetFrameTree, cdp.Empty{})
	reading := tabStorage{history: history.Entries, err: err}
	if err == nil {
		reading.err = reading.readFrames(ctx, tab, tree.FrameTree)
	}
	return reading
}

func (r *tabStorage) readFrames(ctx context.Context, tab *wire.Session, tree *page.FrameTree) error {
	if origin := storage.OriginOf(tree.Frame.URL); origin != "" && storage.IndexOf(r.shown, origin) < 0 {
		params := page.CreateIsolatedWorldParams{FrameID: tree.Frame.ID, WorldName: storageWorld}
		world, err := cdp.Call(ctx, tab, page.CreateIsolatedWorld, params)
		if err != nil {
			return err
		}
		read, err := callStorage(ctx, tab, world.ExecutionContextID, "readSessionStorage", "")
		if err == nil {
			r.shown = append(r.shown, read.Origin)
		} else if !errors.Is(err, errNoStorage) { // a sandboxed frame has none
			return err
		}
	}
	for _, child := range tree.ChildFrames {
		if err := r.readFrames(ctx, tab, child); err != nil {
			return err
		}
	}
	return nil
}

// omissions names only origins that are in reach.
func (r *tabStorage) omissions(tabID int, inReach []storage.Origin) []fault.Omission {
	if r.err != nil {
		what := fmt.Sprintf("any sessionStorage of tab %d, which did not answer", tabID)
		return []fault.Omission{{What: what, Next: "Answer its dialog or let it load, and export again."}}
	}
	var left []string
	for _, visit := range r.history {
		origin := storage.OriginOf(visit.URL)
		if storage.IndexOf(inReach, origin) >= 0 && storage.IndexOf(r.shown, origin) < 0 && !slices.Contains(left, origin) {
			left = append(left, origin)
		}
	}
	if len(left) == 0 {
		return nil
	}
	what := fmt.Sprintf("any sessionStorage of %s, which tab %d has left", strings.Join(left, ", "), tabID)
	return []fault.Omission{{What: what, Next: "If the sign-in is kept there, open the site in that tab and export again."}}
}
