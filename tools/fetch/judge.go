package fetch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/source"
)

// A comparison is one page, read both ways.
type comparison struct {
	address           string
	reading           source.Reading
	suspects          []string // the traits that were unchecked before its observation
	isExcerpt         bool
	observed, watched bool
	refuted           []string // by its observation
	sameText          bool
	own, browser      []Link
	assets            []render.Asset
}

func (c comparison) cost() (cost int) {
	if c.isExcerpt {
		cost += loadCost
	}
	if c.observed {
		cost += studyCost
	}
	if c.observed && c.watched {
		cost += watchCost
	}
	return cost
}

// A verdict is what a comparison has shown.
type verdict struct {
	files files  // on which the page rests, if its source then gives all that the browser does
	redo  string // the name under which earlier pages were wrongly trusted
}

func (k *kind) judge(c comparison) (v verdict) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.compared++
	k.spent += c.cost()
	if slices.ContainsFunc(c.refuted, func(trait string) bool { return k.harmless[trait] }) {
		v.redo = k.revise()
	}
	newStyles, newInterests := k.unchecked(c.reading.StyleTraits), k.unchecked(c.reading.ScriptTraits)
	sameLinks, asksMore := k.expectsLinks(c), k.asksMore(c.assets)
	switch {
	case c.sameText && sameLinks && !asksMore:
		k.proofs++
		if c.observed {
			k.vouchFor(newStyles)
			k.files = k.files.with(c.assets)
		}
		if c.observed && (c.watched || !k.scripted || c.reading.ReadWhole) {
			k.vouchFor(newInterests)
		}
		if !k.distrusted && !slices.ContainsFunc(c.assets, func(asset render.Asset) bool { return !k.files.has(asset) }) {
			v.files = k.files
		}
	case c.isExcerpt: // its page is compared next, and scripts may only have missed the rest of that
	case c.reading.Doubtful && sameLinks && !asksMore:
	case k.blames(newInterests, c.suspects), !k.scripted && k.blames(newStyles, c.suspects):
	case c.reading.Doubtful && !k.scripted: // a frame has links of its own
	default:
		k.distrusted = true
		v.redo = cmp.Or(v.redo, k.revise())
	}
	return v
}

// blames lays a difference to those of the traits that no trusted page has had, if there are any. The
// others came to light only with this observation. The next page is audited, in case the blame was wrong.
func (k *kind) blames(traits, suspects []string) bool {
	if traits = common(traits, suspects); len(traits) == 0 || k.proofs == 0 || len(k.blamed) == mostBlamed {
		return false
	}
	k.nextAudit = k.trusted
	for i, earlier := range k.blamed {
		if shared := common(earlier, traits); len(shared) > 0 {
			k.blamed[i] = shared
			return true
		}
	}
	k.blamed = append(k.blamed, traits)
	return true
}

func common(a, b []string) []string {
	b = slices.Sorted(slices.Values(b))
	return slices.DeleteFunc(slices.Clone(a), func(trait string) bool { _, found := slices.BinarySearch(b, trait); return !found })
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

func (k *kind) vouchFor(traits []string) {
	for _, trait := range traits {
		k.harmless[trait] = true
	}
}

// asksMore reports whether scripts asked for something that they did not on the first page. It may fill the next.
func (k *kind) asksMore(assets []render.Asset) (more bool) {
	for _, asset := range assets {
		if k.proofs == 0 {
			k.asked[asset.URL] = true
		}
		more = more || mayBringContent(asset) && !k.asked[asset.URL]
	}
	return more
}

// expectsLinks reports whether the browser found a page's own links, and beyond those only what scripts add
// to every page, or what leads where an earlier page did.
func (k *kind) expectsLinks(c comparison) bool {
	if k.proofs == 0 {
		k.firstLinks, k.knownLinks, k.added = addressesOf(c.browser), addressesOf(c.browser), nil
	}
	found, expected := addressesOf(c.browser), addressesOf(slices.Concat(c.own, k.added))
	found[c.address], expected[c.address] = true, true // any link within the page leads there
	isLost := func(link Link) bool { return !found[link.URL] }
	more := slices.DeleteFunc(slices.Clone(c.browser), func(link Link) bool { return expected[link.URL] })
	if slices.ContainsFunc(c.own, isLost) || slices.ContainsFunc(more, func(link Link) bool { return !k.knownLinks[link.URL] }) {
		return false
	}
	if len(k.knownLinks) < mostLearnt {
		maps.Copy(k.knownLinks, found)
	}
	if c.sameText && !c.isExcerpt {
		// What the first page had in its own text could not be told from an addition.
		more = slices.DeleteFunc(more, func(link Link) bool { return !k.firstLinks[link.URL] })
		k.added = slices.DeleteFunc(slices.Concat(k.added, more), isLost)
	}
	return true
}

func addressesOf(links []Link) map[string]bool {
	addresses := make(map[string]bool, len(links))
	for _, link := range links {
		addresses[link.URL] = true
	}
	return addresses
}
