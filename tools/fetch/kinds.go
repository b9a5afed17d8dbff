package fetch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/skiff/skiff/extract/source"
)

const (
	// mostKinds and mostLearnt bound what is remembered, where every page has scripts or styles of its own.
	mostKinds  = 64
	mostLearnt = 50_000
	// scriptedProofs is how many pages with the same scripts must read the same both ways, before any is trusted.
	scriptedProofs = 2
	// Pages are audited as the number that were trusted doubles, from firstAudit. With scripts, no gap is wider than widestGap.
	firstAudit = 4
	widestGap  = 100
	// largestAudit is the size, in bytes, above which a page is passed over for a later one.
	largestAudit = 64 << 10
)

// Kinds holds the evidence on which pages are read without the browser. The zero
// value has none. It is safe for concurrent use.
type Kinds struct {
	mu     sync.Mutex
	byID   map[string]*kind
	agent  string   // the browser's, once it is known
	walled sync.Map // the origins that answer only a browser
}

// of returns the kind of a page that is read with those options.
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
	ks.byID[id].met++
	return ks.byID[id]
}

// A kind is the pages of one origin that have the same scripts and style sheets.
type kind struct {
	id       string
	scripted bool
	met      int // pages; guarded by the lock of Kinds

	learning sync.RWMutex
	styles   source.Styles

	mu sync.Mutex
	// harmless says of each trait that has been checked whether its page read the same both ways.
	harmless   map[string]bool
	proofs     int  // pages that read the same both ways
	distrusted bool // a page did not, and no trait of its own explains that
	revision   int  // rises when what was trusted turns out wrong
	trusted    int  // pages read without the browser
	nextAudit  int
	checking   chan struct{} // closed when the check under way ends; nil if there is none

	asked      map[string]bool // the addresses that scripts may ask for
	firstLinks map[string]bool // of the first proof, in the browser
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

// A route is what to do with a page.
type route int

const (
	trust   route = iota // its reading from source
	compare              // that with the browser's
	browse               // and leave the source alone
	wait                 // for a check that may vouch for it
)

// A plan is the route for one page, and what that needs.
type plan struct {
	route
	name  string          // of the kind, if the page is trusted
	added []Link          // likewise
	after <-chan struct{} // what to wait for
	done  func()          // ends the comparison
}

// plan decides on a page of that address and size. Unless it is patient, it is never told to wait.
func (k *kind) plan(reading source.Reading, address string, size int, patient bool) plan {
	k.mu.Lock()
	defer k.mu.Unlock()
	unchecked, harmful := k.sort(reading.StyleTraits, reading.ScriptTraits)
	isNew := len(unchecked) > 0 || k.proofs == 0 || k.scripted && k.proofs < scriptedProofs
	// A script's menu names every page, and means nothing by it.
	isNamed := reading.Named && !slices.ContainsFunc(k.added, func(link Link) bool { return link.URL == address })
	switch {
	case k.distrusted || harmful || len(k.harmless) > mostLearnt:
		return plan{route: browse}
	case reading.Doubtful && k.proofs > 0:
		return plan{route: compare, done: func() {}}
	case isNew && k.checking != nil && patient:
		return plan{route: wait, after: k.checking}
	case isNew || isNamed || reading.Doubtful || k.isAuditDue(size):
		return plan{route: compare, done: k.startCheck()}
	}
	k.trusted++
	return plan{route: trust, name: k.name(), added: k.added}
}

// sort returns those of the traits that have not been checked, and whether any was found harmful.
func (k *kind) sort(sets ...map[string]bool) (unchecked []string, harmful bool) {
	for _, traits := range sets {
		for trait := range traits {
			harmless, checked := k.harmless[trait]
			if !checked {
				unchecked = append(unchecked, trait)
			}
			harmful = harmful || checked && !harmless
		}
	}
	return unchecked, harmful
}

func (k *kind) isAuditDue(size int) bool {
	return k.trusted >= k.nextAudit && (size <= largestAudit || k.trusted >= k.nextAudit+firstAudit)
}

// startCheck counts any comparison as an audit.
func (k *kind) startCheck() (done func()) {
	gap := max(firstAudit, k.trusted)
	if k.scripted {
		gap = min(gap, widestGap)
	}
	k.nextAudit = k.trusted + gap
	if k.checking != nil {
		return func() {}
	}
	ended := make(chan struct{})
	k.checking = ended
	return func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.checking = nil
		close(ended)
	}
}

// isUntaught reports whether the kind has had no lesson.
func (k *kind) isUntaught() bool {
	k.learning.RLock()
	defer k.learning.RUnlock()
	return k.styles.Size() == 0
}

// learn takes in a lesson. It returns the traits that it refutes.
func (k *kind) learn(page *source.Page, lesson source.Lesson) []string {
	k.learning.Lock()
	defer k.learning.Unlock()
	if k.styles.Size() > mostLearnt {
		return nil
	}
	return k.styles.Learn(page, lesson)
}

// A comparison is one page, read both ways.
type comparison struct {
	reading      source.Reading
	refuted      []string // by its lesson
	sameText     bool
	own, browser []Link
	asked        []string // by its scripts
}

// A verdict is what a comparison has shown.
type verdict struct {
	same bool   // the source alone gives all that the browser does
	redo string // the name under which earlier pages were wrongly trusted
}

func (k *kind) judge(c comparison) (v verdict) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if slices.ContainsFunc(c.refuted, func(trait string) bool { return k.harmless[trait] }) {
		v.redo = k.revise()
	}
	newStyles, _ := k.sort(c.reading.StyleTraits)
	newInterests, _ := k.sort(c.reading.ScriptTraits)
	sameLinks, asksMore := k.expectsLinks(c.own, c.browser), k.asksMore(c.asked)
	switch {
	case c.sameText && sameLinks && !asksMore:
		k.proofs++
		k.mark(slices.Concat(newStyles, newInterests), true)
		v.same = !k.distrusted && len(k.added) == 0
	case c.reading.Doubtful && sameLinks && !asksMore:
	case len(newInterests) > 0 && k.proofs > 0:
		k.mark(newInterests, false)
	case len(newStyles) > 0 && k.proofs > 0 && !k.scripted:
		k.mark(newStyles, false)
	case c.reading.Doubtful && !k.scripted: // a frame has links of its own
	default:
		k.distrusted = true
		v.redo = cmp.Or(v.redo, k.revise())
	}
	return v
}

// revise returns the name that pages have been trusted under, if any has.
func (k *kind) revise() (name string) {
	if k.trusted > 0 {
		name = k.name()
		k.revision++
		k.trusted, k.nextAudit = 0, firstAudit
	}
	return name
}

func (k *kind) mark(traits []string, harmless bool) {
	for _, trait := range traits {
		k.harmless[trait] = harmless
	}
}

// asksMore reports whether scripts asked for something that they did not on the first page. It may fill the next.
func (k *kind) asksMore(asked []string) bool {
	if k.proofs == 0 {
		for _, address := range asked {
			k.asked[address] = true
		}
	}
	return slices.ContainsFunc(asked, func(address string) bool { return !k.asked[address] })
}

// expectsLinks reports whether the browser found a page's own links, and beyond those only what scripts add to every page.
func (k *kind) expectsLinks(own, browser []Link) bool {
	found, expected := addressesOf(browser), addressesOf(slices.Concat(own, k.added))
	if k.proofs == 0 {
		k.firstLinks, k.added, expected = found, nil, addressesOf(own)
	}
	more := slices.DeleteFunc(slices.Clone(browser), func(link Link) bool { return expected[link.URL] })
	// What the first page had in its own text could not be told from an addition.
	if slices.ContainsFunc(more, func(link Link) bool { return !k.firstLinks[link.URL] }) || len(expected)+len(more) != len(found) {
		return false
	}
	k.added = slices.Concat(k.added, more)
	return true
}

func addressesOf(links []Link) map[string]bool {
	addresses := make(map[string]bool, len(links))
	for _, link := range links {
		addresses[link.URL] = true
	}
	return addresses
}
