// Package heap keeps the garbage collector from running while the heap is small, unless GOGC is set.
//
// By default the first collection comes at 4 MB, in the middle of other packages' initialisers,
// and another with nearly every page that is read. Importing this package puts that off.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// floor is the heap below which nothing is collected. A server that rests gives it back.
	floor = 16 << 20
	// The runtime's own floor, at the usual percentage. It scales with that.
	runtimeFloor = 4 << 20
	usualPercent = 100
	// busyPercent spares a crawl of long pages a sixth of its processor time.
	busyPercent = 250
)

var busy atomic.Bool

// FavourSpeed lets the heap grow further between collections, for a command that parses pages without rest.
func FavourSpeed() { busy.Store(true) }

// Release gives free memory back. Left alone, the runtime keeps the heap of start-up or of a large page for minutes.
func Release() {
	runtime.GC() // pooled buffers outlast one collection
	debug.FreeOSMemory()
}

//nolint:gochecknoinits // by the time main runs, the first collection has begun
func init() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets when the next collection comes, and has itself called again after that one.
func pace(live uint64) {
	percent := percentFor(live)
	if busy.Load() {
		percent = max(percent, busyPercent)
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), func(struct{}) { pace(liveBytes()) }, struct{}{})
}

// percentFor returns the growth that takes a heap to the floor, or the usual one for a larger heap.
func percentFor(live uint64) int {
	const most = usualPercent * floor / runtimeFloor
	if 2*live >= floor {
		return usualPercent
	}
	return int(min(usualPercent*(floor-live)/max(live, 1), most))
}

func liveBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
