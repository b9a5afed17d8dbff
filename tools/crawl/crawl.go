// Package crawl finds the pages of a site: which links to follow, which addresses are one page,
// and where a site has no end. It declares web_map, and skiff crawl runs on it.
package crawl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/skiff/skiff/extract/health"
	"github.com/skiff/skiff/tools/crawl/spill"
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
	waiting  spill.Queue[Link]
	queued   spill.Map[ID, lead] // every address so far
	pages    spill.Map[ID, bool]
	asking   map[ID][]Link // pages that are being visited, with the other spellings that wait for the outcome
	contents contents
	traps    traps
	kept     int    // pages with a record of their own
	tooDeep  int    // pages whose links were not followed
	linked   bool   // a page has had a link to follow
	stray    string // the first link that was out of the scope
}

// A lead is what is known of an address that has been queued.
type lead struct {
	Known bool
	Trap  int32 // that it may lead into
}

// Anchor is a link on a page.
type Anchor = fetch.Link

// Link is an address to visit.
type Link struct {
	URL   string
	Depth int32
	Run   int32 // idle pages that led to it, one after the other
	Role  role
}

type role uint8

const (
	linked  role = iota
	first        // sets the scope
	offered      // may be outside the scope
	leaf         // as offered, and its links are not followed
)

// IsFirst reports whether the crawl started at the link.
func (l Link) IsFirst() bool { return l.Role == first }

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
		Limits: limits, scope: scope, asking: map[ID][]Link{},
		contents: newContents(), traps: traps{numbers: map[trapKey]int32{}, idle: map[*trapKind]int{}},
	}
	for _, url := range starts {
		scope.open(url)
		c.push(Link{URL: url, Role: first}, 0)
	}
	return c
}

// Close frees the files that a large crawl keeps.
func (c *Crawl) Close() {
	c.waiting.Close()
	c.queued.Close()
	c.pages.Close()
	c.contents.copies.Close()
}

// failure returns the first error of those files.
func (c *Crawl) failure() error {
	return cmp.Or(c.waiting.Err(), c.queued.Err(), c.pages.Err(), c.contents.copies.Err())
}

// Offer adds a page to start from, if it turns out to be in the scope.
func (c *Crawl) Offer(url string) { c.push(Link{URL: url, Role: offered}, 0) }

// Check adds a page whose links are not to be followed.
func (c *Crawl) Check(url string) { c.push(Link{URL: url, Role: leaf}, 0) }

// Waiting returns how many links are yet to be followed.
func (c *Crawl) Waiting() int { return c.waiting.Len() }

// Size returns about how many pages are known: those that have been read, and those to come.
func (c *Crawl) Size() int { return c.kept + len(c.asking) + c.waiting.Len() }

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
	known := c.queued.Get(id).Known
	if !known || trap == 0 {
		c.queued.Put(id, lead{Known: true, Trap: trap})
	}
	if !known {
		c.waiting.Push(link)
	}
	return !known
}

// next returns a link to visit. While a first page is loading, the scope is not settled, so only other first pages qualify.
func (c *Crawl) next(starting bool) (Link, bool) {
	for link, found := c.waiting.First(); found && (!starting || link.IsFirst()); link, found = c.waiting.First() {
		c.waiting.Drop()
		id, page := Hash(link.URL), PageID(link.URL)
		spellings, asking := c.asking[page]
		switch {
		case c.pages.Get(page):
		case link.Role >= offered && !c.Wants(link.URL):
		case asking:
			c.asking[page] = append(spellings, link)
		case c.traps.cuts(c.queued.Get(id).Trap, link.URL):
			c.queued.Put(id, lead{}) // a real page may yet link to it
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
	if !c.pages.Get(page) {
		for _, spelling := range c.asking[page] {
			c.waiting.Push(spelling)
		}
	}
	delete(c.asking, page)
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
	case c.pages.Get(id):
		return Outcome{URL: url, Repeat: true}
	case !page.OK: // another spelling of its address may yet work
		c.kept++
		return Outcome{URL: url}
	case !from.IsFirst() && !c.scope.Has(url):
		return Outcome{URL: url, Outside: true}
	}
	c.pages.Put(id, true)
	outcome := Outcome{URL: url}
	if outcome.SameAs, outcome.Replaces = c.contents.compare(url, page); outcome.SameAs == 0 && outcome.Replaces == 0 {
		c.kept++
	}
	if from.Role != leaf {
		c.follow(from, page, outcome)
	}
	return outcome
}

func (c *Crawl) follow(from Link, page Page, outcome Outcome) {
	added := yield{address: split(outcome.URL), isCopy: outcome.SameAs != 0 || outcome.Replaces != 0}
	added.dated = isDated(added.address)
	added.newLine, added.ownLine = c.contents.addsLines(page.Text, added.address, added.dated)
	links := c.weigh(page.Links, &added)
	inside := c.traps.charge(c.queued.Get(Hash(from.URL)).Trap, added)
	if c.Depth >= 0 && int(from.Depth) >= c.Depth {
		c.tooDeep += min(added.newLinks, 1)
		return
	}
	next := Link{Depth: from.Depth + 1}
	if added.idle(series) {
		next.Run = from.Run + 1
	}
	for _, link := range links {
		next.URL = link.URL
		if c.push(next, c.traps.behind(split(link.URL), added, inside, int(next.Run))) && c.Found != nil {
			c.Found(link)
		}
	}
}

// weigh returns the clean links that are new or wait in a trap, and counts the new ones.
func (c *Crawl) weigh(all []Anchor, added *yield) (links []Anchor) {
	free := lead{Known: true}
	for _, link := range all {
		if c.queued.Get(Hash(link.URL)) == free {
			continue // as most are, being those of a menu
		}
		link.URL = Clean(link.URL)
		queued := c.queued.Get(Hash(link.URL))
		if queued == free || link.URL == "" || c.pages.Get(PageID(link.URL)) {
			continue
		}
		if !c.Wants(link.URL) {
			c.stray = cmp.Or(c.stray, link.URL)
			continue
		}
		c.linked = true
		links = append(links, Anchor{URL: link.URL, Text: strings.Clone(link.Text)})
		if !queued.Known {
			added.count(split(link.URL))
		}
	}
	return links
}
