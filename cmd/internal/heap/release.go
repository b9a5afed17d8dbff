package heap

import (
	"runtime/debug"
	"sync"
)

var started sync.Once

// Release gives back what a resting server does not need. Left alone, the runtime keeps a large page's heap for minutes.
//
// The first call also unmaps the program's own file, since the initialisers have touched pages all over it:
// those of the script engine, SQLite and the rest. Later calls do not, or each tool call would fault its code in again.
func Release() {
	debug.FreeOSMemory()
	started.Do(unmapProgram)
}
