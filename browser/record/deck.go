package record

import (
	"context"
	"slices"
	"sync"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// mostRunning bounds the encoders of one deck, each of which can fill a core.
	mostRunning = 4
	// mostKept bounds the recordings that have ended by themselves and wait to be reported.
	mostKept = 32
)

// AnyTab stands for every tab.
const AnyTab = 0

// Deck holds one client's recordings, each until it is stopped. The zero value is ready to use.
type Deck struct {
	starting sync.Mutex // held from the check of the limits until the new recording counts
	closed   bool       // guarded by starting

	mu         sync.Mutex
	recordings []*Recording
}

// Start films a tab that the deck is not filming yet.
func (d *Deck) Start(ctx context.Context, tab *browser.Tab, output Output, options Options) (Status, error) {
	d.starting.Lock()
	defer d.starting.Unlock()
	if d.closed {
		return Status{}, context.Canceled
	}
	if same := d.running(tab.ID); len(same) > 0 {
		return Status{}, fault.New(fault.InvalidArgument, "tab %d is already being recorded into %s", tab.ID, same[0].Path).
			Then("Call browser_record_stop first.")
	}
	if len(d.running(AnyTab)) >= mostRunning {
		return Status{}, fault.New(fault.Permission, "%d tabs are already being recorded", mostRunning).
			Then("Call browser_record_stop for one of them.")
	}
	r, err := Start(ctx, tab, output, options)
	if err != nil {
		return Status{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.recordings) >= mostKept {
		oldest := slices.IndexFunc(d.recordings, func(r *Recording) bool { return r.Status().State != Running })
		d.recordings = slices.Delete(d.recordings, oldest, oldest+1)
	}
	d.recordings = append(d.recordings, r)
	return r.Status(), nil
}

// Statuses describes a tab's recordings, oldest first.
func (d *Deck) Statuses(pageID int) []Status {
	statuses := []Status{}
	for _, r := range d.of(pageID) {
		statuses = append(statuses, r.Status())
	}
	return statuses
}

// Stop completes a tab's recordings, and forgets them.
func (d *Deck) Stop(pageID int) []Status {
	chosen := d.of(pageID)
	statuses := make([]Status, len(chosen))
	var stopping sync.WaitGroup
	for i, r := range chosen {
		stopping.Go(func() { statuses[i] = r.Stop() })
	}
	stopping.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.recordings = slices.DeleteFunc(d.recordings, func(r *Recording) bool { return slices.Contains(chosen, r) })
	return statuses
}

// Busy reports whether anything is being recorded.
func (d *Deck) Busy() bool { return len(d.running(AnyTab)) > 0 }

// Close completes every recording, and allows no more.
func (d *Deck) Close() {
	d.starting.Lock()
	defer d.starting.Unlock()
	d.closed = true
	d.Stop(AnyTab)
}

func (d *Deck) running(pageID int) []Status {
	return slices.DeleteFunc(d.Statuses(pageID), func(s Status) bool { return s.State != Running })
}

func (d *Deck) of(pageID int) []*Recording {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.recordings), func(r *Recording) bool { return pageID != AnyTab && r.Status().PageID != pageID })
}
