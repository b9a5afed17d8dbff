package record

import (
	"context"
	"slices"
	"sync"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// mostRunning bounds the encoders of one client, each of which can fill a core.
	mostRunning = 4
	// mostKept bounds the recordings that have ended by themselves and wait to be reported.
	mostKept = 32
)

// AnyTab stands for every tab.
const AnyTab = 0

// Recordings holds one client's recordings, each until it is stopped. The zero value is ready to use.
type Recordings struct {
	starting sync.Mutex // held from the check of the limits until the new recording counts
	closed   bool       // guarded by starting

	mu  sync.Mutex
	all []*Recording
}

// Start films a tab that is not being filmed yet.
func (rs *Recordings) Start(ctx context.Context, tab *browser.Tab, output Output, options Options) (Status, error) {
	rs.starting.Lock()
	defer rs.starting.Unlock()
	if rs.closed {
		return Status{}, context.Canceled
	}
	if same := rs.running(tab.ID); len(same) > 0 {
		return Status{}, fault.New(fault.InvalidArgument, "tab %d is already being recorded into %s", tab.ID, same[0].Path).
			Then("Call browser_record_stop first.")
	}
	if len(rs.running(AnyTab)) >= mostRunning {
		return Status{}, fault.New(fault.Permission, "%d tabs are already being recorded", mostRunning).
			Then("Call browser_record_stop for one of them.")
	}
	r, err := Start(ctx, tab, output, options)
	if err != nil {
		return Status{}, err
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if len(rs.all) >= mostKept {
		oldest := slices.IndexFunc(rs.all, func(r *Recording) bool { return r.Status().State != Running })
		rs.all = slices.Delete(rs.all, oldest, oldest+1)
	}
	rs.all = append(rs.all, r)
	return r.Status(), nil
}

// Statuses describes a tab's recordings, oldest first.
func (rs *Recordings) Statuses(pageID int) []Status {
	statuses := []Status{}
	for _, r := range rs.of(pageID) {
		statuses = append(statuses, r.Status())
	}
	return statuses
}

// Stop completes a tab's recordings, and forgets them.
func (rs *Recordings) Stop(pageID int) []Status {
	chosen := rs.of(pageID)
	statuses := make([]Status, len(chosen))
	var stopping sync.WaitGroup
	for i, r := range chosen {
		stopping.Go(func() { statuses[i] = r.Stop() })
	}
	stopping.Wait()
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = slices.DeleteFunc(rs.all, func(r *Recording) bool { return slices.Contains(chosen, r) })
	return statuses
}

// Busy reports whether anything is being recorded.
func (rs *Recordings) Busy() bool { return len(rs.running(AnyTab)) > 0 }

// Close completes every recording, and allows no more.
func (rs *Recordings) Close() {
	rs.starting.Lock()
	defer rs.starting.Unlock()
	rs.closed = true
	rs.Stop(AnyTab)
}

func (rs *Recordings) running(pageID int) []Status {
	return slices.DeleteFunc(rs.Statuses(pageID), func(s Status) bool { return s.State != Running })
}

func (rs *Recordings) of(pageID int) []*Recording {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(rs.all), func(r *Recording) bool { return pageID != AnyTab && r.Status().PageID != pageID })
}
