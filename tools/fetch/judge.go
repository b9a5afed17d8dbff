package fetch

import (
	"cmp"
	"slices"

	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/source"
)

// A comparison is one page, read both ways.
type comparison struct {
	reading         source.Reading
	suspects        []string // the traits that were unchecked before its lesson
	isExcerpt       bool
	taught, watched bool
	refuted         []string // by its lesson
	sameText        bool
	own, browser    []Link
	assets          []render.Asset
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
	if slices.ContainsFunc(c.refuted, func(trait string) bool { return k.harmless[trait] }) {
		v.redo = k.revise()
	}
	newStyles, _ := k.sort(c.reading.StyleTraits)
	newInterests, _ := k.sort(c.reading.ScriptTraits)
	sameLinks, asksMore := k.expectsLinks(c.own, c.browser), k.asksMore(c.assets)
	switch {
	case c.sameText && sameLinks && !asksMore:
		k.proofs++
		if c.taught {
			k.mark(newStyles, true)
			k.files = k.files.with(c.assets)
		}
		if c.taught && (c.watched || !k.scripted || c.reading.ReadWhole) {
			k.mark(newInterests, true)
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
// others came to light only with this lesson. The next page is audited, in case the blame was wrong.
func (k *kind) blames(traits, suspects []string) bool {
	slices.Sort(suspects)
	traits = slices.DeleteFunc(traits, func(trait string) bool { _, found := slices.BinarySearch(suspects, trait); return !found })
	if len(traits) == 0 || k.proofs == 0 {
		return false
	}
	k.mark(traits, false)
	k.nextAudit = k.trusted
	return true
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
func (k *kind) asksMore(assets []render.Asset) (more bool) {
	for _, asset := range assets {
		if k.proofs == 0 {
			k.asked[asset.URL] = true
		}
		more = more || mayBringContent(asset) && !k.asked[asset.URL]
	}
	return more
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
