package fetch

import (
	"context"
	"slices"

	"github.com/skiff/skiff/extract/source"
)

// A route is what to do with a page.
type route int

const (
	trust   route = iota // its reading from source
	compare              // that with the browser's
	sample               // compare an excerpt that has its new traits, and then plan again
	browse               // and leave the source alone
	wait                 // for a check that may vouch for it
	reread               // since an observation has come in the meantime
)

// A candidate is a page that a route is sought for.
type candidate struct {
	size                int
	mayWait, wasSampled bool
}

// A plan is the route for one page, and what that needs.
type plan struct {
	route
	name   string   // of the kind, if the page is trusted
	added  []Link   // likewise
	files  files    // that the kind's evidence rests on
	done   func()   // ends the comparison
	traits []string // that have not been checked
	learn  bool     // it is to bring an observation
	watch  bool     // which is to say what scripts read
}

// plan decides on a page that has been read.
func (k *kind) plan(reading source.Reading, page candidate) plan {
	k.mu.Lock()
	defer k.mu.Unlock()
	newInterests := k.unchecked(reading.ScriptTraits)
	unchecked := append(k.unchecked(reading.StyleTraits), newInterests...)
	isNew := len(unchecked) > 0 || !k.isProven()
	p := plan{traits: unchecked, files: k.files, learn: true}
	// Watching costs as much as loading, and new styles alone give scripts nothing new to read.
	p.watch = k.scripted && !reading.ReadWhole && (len(newInterests) > 0 || k.proofs == 0)
	// A page with many values of its own for scripts to read will get no help from another.
	isAlone := reading.ReadWhole || k.isProven() && len(newInterests) > fewInterests
	switch {
	case k.distrusted || k.isBlamed(reading) || len(k.harmless) > mostLearnt, isNew && k.isProven() && k.isOverspent():
		p.route = browse
	case isNew && k.checking != nil && page.mayWait && k.checksPay() && !isAlone:
		p.route = wait
	case reading.ReadWhole || reading.Doubtful && k.compared > 0 && (len(unchecked) == 0 || !k.checksPay()):
		p.route, p.done, p.learn = compare, func() {}, len(unchecked) > 0 && k.checksPay()
	case isNew && k.isProven() && page.size > shortPage && !page.wasSampled && !reading.Doubtful && !k.suspects(unchecked):
		p.route, p.done = sample, k.startCheck()
	case isNew || k.isAuditDue(page.size):
		p.route, p.done = compare, k.startCheck()
	case k.outdates(reading):
		p.route = reread
	default:
		p.route, p.name, p.added = trust, k.name(), k.added
		k.trusted++
	}
	return p
}

func (k *kind) unchecked(traits source.Traits) (found []string) {
	for trait := range traits {
		if !k.harmless[trait] {
			found = append(found, trait)
		}
	}
	return found
}

func (k *kind) isBlamed(reading source.Reading) bool {
	lacks := func(trait string) bool { return !reading.Has(trait) }
	return slices.ContainsFunc(k.blamed, func(traits []string) bool { return !slices.ContainsFunc(traits, lacks) })
}

// suspects reports whether one of the traits came with a page that differed. An excerpt may lack what shows its effect.
func (k *kind) suspects(traits []string) bool {
	return slices.ContainsFunc(k.blamed, func(blamed []string) bool { return len(common(blamed, traits)) > 0 })
}

func (k *kind) isProven() bool { return k.proofs >= scriptedProofs || k.proofs > 0 && !k.scripted }

func (k *kind) hasChecked(traits []string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return !slices.ContainsFunc(traits, k.isUnchecked)
}

func (k *kind) isUnchecked(trait string) bool { return !k.harmless[trait] }

// await returns once no check is under way that could still vouch for the traits.
func (k *kind) await(ctx context.Context, traits []string) {
	for first := true; ; first = false {
		k.mu.Lock()
		check, needed := k.checking, first || k.isProven() && slices.ContainsFunc(traits, k.isUnchecked)
		k.mu.Unlock()
		if check == nil || !needed {
			return
		}
		select {
		case <-check:
		case <-ctx.Done():
			return
		}
	}
}

func (k *kind) checksPay() bool {
	return k.compared < firstChecks || k.proofs > 0 && k.compared < usualChecks+k.trusted
}

// isOverspent reports whether checks have cost more than the browser would have for the pages that they spared it.
func (k *kind) isOverspent() bool { return k.spent > loadCost*(usualChecks+k.trusted) }

func (k *kind) isAuditDue(size int) bool {
	late := k.trusted - k.nextAudit
	return k.checking == nil && late >= 0 && (size <= shortPage || late >= min(k.nextAudit, mostPassedOver))
}

// startCheck counts any comparison as an audit.
func (k *kind) startCheck() (done func()) {
	gap := max(firstAudit, 3*k.trusted)
	if k.scripted {
		gap = min(max(firstAudit, k.trusted), widestGap)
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
