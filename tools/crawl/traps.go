package crawl

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A trap is a part of a site that makes pages without end. Size alone never shows one, since a catalogue is large
// too. It takes links of a telling kind, and then hundreds of pages behind them that add nothing.
type trap struct {
	kind  *trapKind
	idle  int    // pages that added nothing, less a credit for the others
	cut   int    // links that were not followed
	first string // of those
}

type trapKind struct {
	name  string
	limit int // of idle pages, in all traps of the kind together
}

var (
	calendar = &trapKind{"a calendar", 400}
	filters  = &trapKind{"combinations of filters", 400}
	nesting  = &trapKind{"ever deeper paths", 200}
	copies   = &trapKind{"copies under new addresses", 200}
	series   = &trapKind{"a series that differs only in numbers", 800}
)

const (
	// ownLimit is what a trap may spend of the reserve, once others of its kind have used up their limit.
	ownLimit = 25
	reserve  = 150
	// credit is how many idle pages one useful page makes up for.
	credit = 2
	// longSeries is how many idle pages must have led one to the next.
	longSeries = 20
	// listLinks is how many new links make a page a list, which is useful whatever its text.
	listLinks = 4
	// manyFilters is how many values in a query may be a combination. With more, new text no longer excuses it.
	manyFilters = 3
	deepPath    = 12
)

// yield is what a page added to the crawl.
type yield struct {
	address
	isCopy, dated       bool
	newLine, ownLine    bool // as from addsLines
	newLinks, newPlaces int  // places are links to other paths
	loops               bool // as a relative link does that resolves on every page
}

// count takes in a new link of the page.
func (y *yield) count(link address) {
	y.newLinks++
	if link.path != y.path {
		y.newPlaces++
	}
	if !y.ownLine && !y.loops && y.isAbove(link) {
		y.loops = repeatsIn(link.path) > repeatsIn(y.path) || strings.Count(link.path, "/") > deepPath
	}
}

func (y *yield) isAbove(link address) bool {
	return len(link.path) > len(y.path) && strings.HasPrefix(link.path, parentOf(y.path))
}

func (y *yield) idle(kind *trapKind) bool {
	switch kind {
	case copies:
		return y.isCopy
	case series:
		return !y.newLine && y.newLinks < listLinks
	case filters:
		return y.newPlaces == 0 && (!y.ownLine || valuesIn(y.query) > manyFilters)
	case calendar:
		return !y.newLine || isFarAhead(y.address)
	}
	return !y.ownLine
}

// traps are numbered from 1, and 0 is none.
type traps struct {
	all     []trap
	numbers map[trapKey]int32
	idle    map[*trapKind]int
}

type trapKey struct {
	kind  *trapKind
	shape string
}

// charge counts a page against the trap that led to it, and returns that trap if the page is idle.
func (t *traps) charge(number int32, page yield) int32 {
	if number == 0 {
		return 0
	}
	found := &t.all[number-1]
	change := 1
	if !page.idle(found.kind) {
		change, number = -min(credit, found.idle), 0
	}
	found.idle += change
	t.idle[found.kind] += change
	return number
}

// behind returns the trap that a link may lead into. inside is the one that its page is in, and run counts the idle pages before it.
func (t *traps) behind(link address, page yield, inside int32, run int) int32 {
	if inside != 0 && t.all[inside-1].kind.holds(link, page) {
		return inside
	}
	kind := suspect(link, page, run)
	if kind == nil {
		return 0
	}
	key := trapKey{kind, shapeOf(address{path: page.path})}
	if t.numbers[key] == 0 {
		t.all = append(t.all, trap{kind: kind})
		t.numbers[key] = int32(len(t.all))
	}
	return t.numbers[key]
}

// holds reports whether a link of an idle page stays in that page's trap.
func (k *trapKind) holds(link address, page yield) bool {
	switch k {
	case calendar:
		return isDated(link) || digits.MatchString(link.path+link.query) // as to each date of a weekly event
	case nesting:
		return page.isAbove(link)
	}
	return true
}

func suspect(link address, page yield, run int) *trapKind {
	switch {
	case page.dated && page.idle(calendar) && shapeOf(link) == shapeOf(page.address):
		return calendar
	case link.path == page.path && valuesIn(link.query) >= max(manyFilters, valuesIn(page.query)+1):
		return filters
	case page.loops && page.isAbove(link):
		return nesting
	case page.isCopy:
		return copies
	case run >= longSeries:
		return series
	}
	return nil
}

// cuts reports whether a link into a trap is not to be followed, and notes it if so.
func (t *traps) cuts(number int32, url string) bool {
	if number == 0 {
		return false
	}
	found := &t.all[number-1]
	if over := t.idle[found.kind] - found.kind.limit; over < 0 || over < reserve && found.idle < ownLimit {
		return false
	}
	if found.cut++; found.cut == 1 {
		found.first = url
	}
	return true
}

// report returns a sentence for each kind of trap that was cut.
func (t *traps) report() (lines []string) {
	cut, first := map[*trapKind]int{}, map[*trapKind]string{}
	for _, found := range slices.Backward(t.all) {
		if found.cut > 0 {
			cut[found.kind] += found.cut
			first[found.kind] = found.first
		}
	}
	for _, kind := range []*trapKind{calendar, filters, nesting, copies, series} {
		if cut[kind] > 0 {
			lines = append(lines, fmt.Sprintf("Cut a trap, %s, at the limit of %d pages that add nothing. Links not followed: %d, such as %.200s",
				kind.name, kind.limit, cut[kind], first[kind]))
		}
	}
	return lines
}

var (
	digits = regexp.MustCompile(`-?\d+`)
	values = regexp.MustCompile(`=[^&]*`)
	months = regexp.MustCompile(`(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b`)
	date   = regexp.MustCompile(`(?i)\b(19|20|21)\d\d[-/](0?[1-9]|1[0-2]|w\d\d?)\b|\b(year|month|week|day|date)[=/]|calendar|agenda`)
	year   = regexp.MustCompile(`\b2[01]\d\d\b`)
)

// shapeOf returns an address less what changes from one page of a series to the next.
func shapeOf(a address) string {
	return months.ReplaceAllString(digits.ReplaceAllString(a.path+"#"+a.route, "0"), "0") + "?" + values.ReplaceAllString(a.query, "")
}

func isDated(a address) bool { return date.MatchString(a.path + a.suffix()) }

// isFarAhead reports whether an address names a year for which nobody has plans yet.
func isFarAhead(a address) bool {
	named, _ := strconv.Atoi(year.FindString(a.path + a.suffix())) // 0 if it names none
	return named > time.Now().Year()+5
}

func valuesIn(query string) int {
	return strings.Count(query, "=") + strings.Count(query, ",") + strings.Count(query, "%2C")
}

// repeatsIn counts the folders in a path that have the name of one above them. Numbers repeat anywhere.
func repeatsIn(path string) (repeats int) {
	seen := map[string]bool{}
	for segment := range strings.SplitSeq(path, "/") {
		if seen[segment] && strings.Trim(segment, "0123456789") != "" {
			repeats++
		}
		seen[segment] = true
	}
	return repeats
}
