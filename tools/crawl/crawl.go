// Package crawl finds the pages of a site: which links to follow, which addresses are one page,
// and where a site has no end. It declares web_map, and skiff crawl runs on it.
package crawl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/tools/fetch"
)

// Limits bound a crawl.
type Limits struct {
	Depth int // of the last pages, the first being 0; negative for any
	Pages int
	// InOrder takes pages in the order that they were asked for. Each then has its least depth, and
	// every run stops at the same pages, at the price of waiting for a slow one.
	InOrder bool
	// SignedIn avoids links that would end the session.
	SignedIn bool
}

// Crawl is the links that are yet to be followed, and a few numbers for each page so far. It is not safe for concurrent use.
type Crawl struct {
	// Found, if set, hears of each link that is to be followed.
	Found func(Anchor)
	Limits

	scope    *Scope
	waiting  []Link
	queued   map[ID]int32 // every address so far, with the trap that it may lead into
	pages    map[ID]struct{}
	asking   map[ID][]Link // pages that are being visited, with the other spellings that wait for the outcome
	contents contents
	traps    traps
	kept     int    // pages with a record of their own
	tooDeep  int    // pages whose links were not followed
	linked   bool   // a page has had a link to follow
	stray    string // the first link that was out of the scope
}

// Anchor is a link on a page.
type Anchor = fetch.Link

// Link is an address to visit.
type Link struct {
	URL   string
	depth int32
	run   int32 // idle pages that led to it, one after the other
	role  role
}

type role uint8

const (
	linked  role = iota
	first        // sets the scope
	offered      // may be outside the scope
	leaf         // as offered, and its links are not followed
)

// IsFirst reports whether the crawl started at the link.
func (l Link) IsFirst() bool { return l.role == first }

// Page is what a visit found.
type Page struct {
	OK          bool
	URL         string // where the link led, if elsewhere
	Walled      bool   // a sign-in or a challenge stood in its place
	Title, Text string
	Canonical   string
	Links       []Anchor
}

// IsWall reports whether a page of that health stands in the place of the one that was asked for.
func IsWall(state string) bool {
	return slices.Contains([]health.Health{health.LoginWall, health.Blocked, health.Parked}, health.Health(state))
}

// Outcome is what a page is to the crawl. With only a URL, it is a page of its own.
type Outcome struct {
	URL      string // the page's clean address, after redirects
	Outside  bool   // a redirect left the scope
	Repeat   bool   // the crawl has had that address
	SameAs   ID     // the page that this is a copy of
	Replaces ID     // an earlier page that is a copy of this
}

// New returns a crawl from those addresses, whose folders it adds to scope.
func New(scope *Scope, limits Limits, starts ...string) *Crawl {
	c := &Crawl{
		Limits: limits, scope: scope, queued: map[ID]int32{}, pages: map[ID]struct{}{}, asking: map[ID][]Link{},
		contents: newContents(), traps: traps{numbers: map[trapKey]int32{}, idle: map[*trapKind]int{}},
	}
	for _, url := range starts {
		scope.open(url)
		c.push(Link{URL: url, role: first}, 0)
	}
	return c
}

// Offer adds a page to start from, if it turns out to be in the scope.
func (c *Crawl) Offer(url string) { c.push(Link{URL: url, role: offered}, 0) }

// Check adds a page whose links are not to be followed.
func (c *Crawl) Check(url string) { c.push(Link{URL: url, role: leaf}, 0) }

// Waiting returns how many links are yet to be followed.
func (c *Crawl) Waiting() int { return len(c.waiting) }

// Size returns about how many pages are known: those that have been read, and those to come.
func (c *Crawl) Size() int { return c.kept + len(c.asking) + len(c.waiting) }

// Stray returns a link that leaves the scope, if no page has had one that stays in it.
func (c *Crawl) Stray() string {
	if c.linked {
		return ""
	}
	return c.stray
}

// TooDeep returns how many pages had new links beyond the depth.
func (c *Crawl) TooDeep() int { return c.tooDeep }

// Traps says what was cut as endless.
func (c *Crawl) Traps() []string { return c.traps.report() }

// push reports whether the link is new. One that is found outside a trap is freed from it.
func (c *Crawl) push(link Link, trap int32) bool {
	id := Hash(link.URL)
	_, known := c.queued[id]
	if !known || trap == 0 {
		c.queued[id] = trap
	}
	if !known {
		c.waiting = append(c.waiting, link)
	}
	return !known
}

// next returns a link to visit. While a first page is loading, the scope is not settled, so only other first pages qualify.
func (c *Crawl) next(starting bool) (Link, bool) {
	for len(c.waiting) > 0 && (!starting || c.waiting[0].IsFirst()) {
		link := c.waiting[0]
		c.waiting[0] = Link{}
		c.waiting = c.waiting[1:]
		id, page := Hash(link.URL), PageID(link.URL)
		spellings, asking := c.asking[page]
		switch {
		case c.has(page):
		case link.role >= offered && !c.Wants(link.URL):
		case asking:
			c.asking[page] = append(spellings, link)
		case c.traps.cuts(c.queued[id], link.URL):
			delete(c.queued, id) // a real page may yet link to it
		default:
			c.asking[page] = nil
			return link, true
		}
	}
	return Link{}, false
}

// visited ends the visit of a link from next. If that gave no page, the other spellings of its address get their turn.
func (c *Crawl) visited(link Link) {
	page := PageID(link.URL)
	if !c.has(page) {
		c.waiting = append(c.waiting, c.asking[page]...)
	}
	delete(c.asking, page)
}

func (c *Crawl) has(id ID) bool {
	_, found := c.pages[id]
	return found
}

var signOut = regexp.MustCompile(`(?i)\b(log|sign)[-_]?(out|off)\b`)

// Wants reports whether an address is in the scope, and may be that of a page to read.
func (c *Crawl) Wants(url string) bool {
	a := split(url)
	return c.scope.Has(url) && !isTextless(a) && (!c.SignedIn || !signOut.MatchString(a.path+a.suffix()))
}

// Redirect follows a link that is known to lead to url.
func (c *Crawl) Redirect(from Link, url string) (inScope bool) {
	if from.URL = Clean(url); from.IsFirst() || c.Wants(from.URL) {
		c.push(from, 0)
		return true
	}
	return false
}

// Add takes in the page that a link led to, and queues its links.
func (c *Crawl) Add(from Link, page Page) Outcome {
	url := from.URL
	if page.OK {
		url = cmp.Or(Clean(page.URL), url)
	}
	switch {
	case from.IsFirst() && page.Walled:
		url = from.URL
		c.scope.settle(url, url, nil)
	case from.IsFirst():
		c.scope.settle(from.URL, url, page.Links)
	}
	id := PageID(url)
	switch {
	case c.has(id):
		return Outcome{URL: url, Repeat: true}
	case !page.OK: // another spelling of its address may yet work
		c.kept++
		return Outcome{URL: url}
	case !from.IsFirst() && !c.scope.Has(url):
		return Outcome{URL: url, Outside: true}
	}
	c.pages[id] = struct{}{}
	outcome := Outcome{URL: url}
	if outcome.SameAs, outcome.Replaces = c.contents.compare(url, page); outcome.SameAs == 0 && outcome.Replaces == 0 {
		c.kept++
	}
	if from.role != leaf {
		c.follow(from, page, outcome)
	}
	return outcome
}

func (c *Crawl) follow(from Link, page Page, outcome Outcome) {
	added := yield{address: split(outcome.URL), isCopy: outcome.SameAs != 0 || outcome.Replaces != 0}
	added.dated = isDated(added.address)
	added.newLine, added.ownLine = c.contents.addsLines(page.Text, added.address, added.dated)
	links := c.weigh(page.Links, &added)
	inside := c.traps.charge(c.queued[Hash(from.URL)], added)
	if c.Depth >= 0 && int(from.depth) >= c.Depth {
		c.tooDeep += min(added.newLinks, 1)
		return
	}
	next := Link{depth: from.depth + 1}
	if added.idle(series) {
		next.run = from.run + 1
	}
	for _, link := range links {
		next.URL = link.URL
		if c.push(next, c.traps.behind(split(link.URL), added, inside, int(next.run))) && c.Found != nil {
			c.Found(link)
		}
	}
}

// weigh returns the clean links that are new or wait in a trap, and counts the new ones.
func (c *Crawl) weigh(all []Anchor, added *yield) (links []Anchor) {
	for _, link := range all {
		if trap, known := c.queued[Hash(link.URL)]; known && trap == 0 {
			continue // as most are, being those of a menu
		}
		link.URL = Clean(link.URL)
		trap, known := c.queued[Hash(link.URL)]
		if known && trap == 0 || link.URL == "" || c.has(PageID(link.URL)) {
			continue
		}
		if !c.Wants(link.URL) {
			c.stray = cmp.Or(c.stray, link.URL)
			continue
		}
		c.linked = true
		links = append(links, Anchor{URL: link.URL, Text: strings.Clone(link.Text)})
		if !known {
			added.count(split(link.URL))
		}
	}
	return links
}
