package fetch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/extract/source"
)

const (
	// These bound what is remembered, where every page has scripts or styles of its own.
	mostKinds  = 64
	mostLearnt = 50_000
	mostBlamed = 1000
	// mostRuns is how many runs a worker may serve at once, before it has to learn anew.
	mostRuns = 8
	// Beyond usualKinds, most are of one page, so a kind is studied from its second.
	usualKinds = 8
	// usualChecks is how many comparisons a kind may take before they have to pay, in pages that are trusted.
	// It gets only firstChecks to find a page that reads the same.
	usualChecks = 32
	firstChecks = 4
	// What a check adds to the browser's work, in thirds of a page.
	loadCost, studyCost, watchCost = 3, 1, 3
	// fewInterests is how many new things of interest to scripts a page may have, and still wait for the check of another.
	fewInterests = 8
	// scriptedProofs is how many pages with the same scripts must read the same both ways, before any is trusted.
	scriptedProofs = 2
	// With scripts, pages are audited as the number that were trusted doubles, from firstAudit, and no
	// gap is wider than widestGap. Without them, little can go wrong, and the gaps grow twice as fast.
	firstAudit = 4
	widestGap  = 100
	// A page of more bytes than shortPage is checked by an excerpt. An audit passes over a few such for a later one.
	shortPage      = 24 << 10
	mostPassedOver = 16
)

// Runs holds the evidence of the latest runs. None relies on that of another, since a site's
// scripts and styles may have changed between them. The zero value has none. It is safe for concurrent use.
type Runs struct {
	mu     sync.Mutex
	latest []*Kinds
}

// Of returns the evidence of a run.
func (r *Runs) Of(run string) *Kinds {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := &Kinds{run: run}
	if at := slices.IndexFunc(r.latest, func(ks *Kinds) bool { return ks.run == run }); at >= 0 {
		found = r.latest[at]
		r.latest = slices.Delete(r.latest, at, at+1)
	}
	r.latest = bounded.Append(r.latest, found, mostRuns)
	return found
}

// Kinds holds the evidence on which a run reads pages without the browser. It is safe for concurrent use.
type Kinds struct {
	run     string
	mu      sync.Mutex
	byID    map[string]*kind
	agent   atomic.Pointer[string] // the browser's, once it is known
	walled  sync.Map               // the origins that answer only a browser
	digests sync.Map               // of the files that earlier versions rest on, by address
}

// of returns the kind of a page that is read with those options, or nil if it is not yet worth a study.
func (ks *Kinds) of(page *source.Page, request Request) *kind {
	sum := sha256.Sum256(fmt.Append(page.Kind[:], request.Session, request.Format, request.FullPage, request.Lean, request.Links))
	id := fmt.Sprintf("%x", sum[:8])
	ks.mu.Lock()
	defer ks.mu.Unlock()
	if ks.byID == nil {
		ks.byID = map[string]*kind{}
	}
	if ks.byID[id] == nil {
		if len(ks.byID) == mostKinds {
			rarest := slices.MinFunc(slices.Collect(maps.Values(ks.byID)), func(a, b *kind) int { return cmp.Compare(a.met, b.met) })
			delete(ks.byID, rarest.id)
		}
		ks.byID[id] = newKind(id, page.Scripted)
	}
	k := ks.byID[id]
	if k.met++; k.met == 1 && len(ks.byID) > usualKinds {
		return nil
	}
	return k
}

// A kind is the pages of one origin that have the same scripts and style sheets.
type kind struct {
	id       string
	scripted bool
	met      int // pages; guarded by the lock of Kinds

	learning sync.RWMutex
	styles   source.Styles

	mu       sync.Mutex
	harmless map[string]bool // the traits of pages that read the same both ways
	// blamed has the new traits of each page that did not. Some may be innocent, so
	// they count only together, and two such pages narrow them to what both have.
	blamed     [][]string
	compared   int
	spent      int  // on checks
	proofs     int  // pages that read the same both ways
	distrusted bool // a page did not, and no trait of its own explains that
	revision   int  // rises when what was trusted turns out wrong
	trusted    int  // pages read without the browser
	nextAudit  int
	checking   chan struct{} // closed when the check under way ends; nil if there is none

	files      files           // that the evidence rests on; replaced, and never changed
	asked      map[string]bool // the addresses that scripts may ask for
	firstLinks map[string]bool // of the first proof, in the browser
	knownLinks map[string]bool // of all that were compared
	added      []Link          // by scripts, to every page
}

func newKind(id string, scripted bool) *kind {
	return &kind{id: id, scripted: scripted, harmless: map[string]bool{}, asked: map[string]bool{}, nextAudit: firstAudit}
}

// name changes with each revision, so that only the pages from before it are redone.
func (k *kind) name() string { return fmt.Sprint(k.id, "-", k.revision) }

func (k *kind) read(page *source.Page) source.Reading {
	k.learning.RLock()
	defer k.learning.RUnlock()
	return k.styles.Read(page)
}

func (k *kind) outdates(reading source.Reading) bool {
	k.learning.RLock()
	defer k.learning.RUnlock()
	return k.styles.Outdates(reading)
}

// learn takes in an observation. It returns the traits that it refutes.
func (k *kind) learn(page *source.Page, observation source.Observation) []string {
	k.learning.Lock()
	defer k.learning.Unlock()
	if k.styles.Size() > mostLearnt {
		return nil
	}
	return k.styles.Learn(page, observation)
}
